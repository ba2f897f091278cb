# Level changes and exceptions for SigmaHQ's rules. docs/rules.md gives the format.
tuning:
  - rule: c3e5c1b1-45e9-4632-b242-27939c170239
    reason: Windows services zero their own database logs before reuse, which Sysmon takes for shredding.
    except:
      Image|startswith: 'C:\Windows\System32\'
      Image|endswith: ['\svchost.exe', '\SearchIndexer.exe', '\taskhostw.exe', '\dllhost.exe']
  - rule: 693a44e9-7f26-4cb6-b787-214867672d3a
    reason: It matches every new executable file, so it says nothing of what the file is.
    level: informational
  - rule: fd877b94-9bb5-4191-bb25-d79cbd93c167
    reason: Exporting one branch of the system's settings yields no secret, unless it is the branch of the boot key.
    except:
      CommandLine|re|i: '\sexport\s+"?HK(LM|EY_LOCAL_MACHINE)\\SYSTEM\\\w+\\(Services|Control\\[^L])'


  # Updaters and installers
  - rule: d635249d-86b5-4dad-a8c7-d7272b788586
    reason: Browsers' updaters fetch their components from their maker's cloud storage.
    except:
      - RemoteName|re|i: '^https://storage\.googleapis\.com/(update-delta|chrome-\w+|chromium-\w+)/'
      - LocalName|re|i: '\\(chrome|edge|msedge|brave|chromium)_BITS_[\d_]+\\[^\\.]+(\.(crx[3d]?|puff|zucc))?$'
  - rule: 90f138c1-f578-4ac3-8c49-eecfd847c8b7
    reason: Updaters are sent to caches of their maker's or the provider's, which have no name.
    except:
      RemoteName|re|i: '^https?://[^/]+/(.*/)?(filestreamingservice/files|msdownload/update|edgedl/(release2|chrome\w*|diffgen\S*))/'
  - rule: f8a56cb7-a363-44ed-a82f-5926bb44cd05
    reason: People save downloads to their desktop; only programs and scripts matter.
    except:
      LocalName|re|i: '\.(pdf|docx|xlsx|pptx|jpe?g|png|mp[34]|iso)$'
  - rule: 52182dfb-afb7-41db-b4bc-5336cb29b464
    reason: Much honest software is published on code-sharing sites.
    level: medium
  - rule: 8b48ad89-10d8-4382-a546-50588c410f0d
    reason: Much honest software is published on code-sharing sites.
    level: medium
  - rule: 5cdeaf3d-1489-477c-95ab-c318559fc051
    reason: People install application packages from their download folder.
    level: medium
  - rule: 9e2575e7-2cb9-4da1-adc8-ed94221dca5e
    reason: Installers that run from a temporary folder ask for a firewall rule.
    level: medium
  - rule: 8289bf8c-4aca-4f5a-9db3-dc3d7afe5c10
    reason: Portable programs and installers load their own unsigned libraries.
    level: low
  - rule: 37774c23-25a1-4adb-bb6d-8bb9fd59c0f8
    reason: Installers make a restore point from wherever they were unpacked.
    level: medium
  - rule: 416bc4a2-7217-4519-8dc7-c3271817f1d5
    reason: Portable programs load the debugging library for their crash reports.
    level: medium
  - rule: 1277f594-a7d1-4f28-a2d3-73af5cbeab43
    reason: Installation scripts put shortcuts on the public desktop, and PowerShell tests its policy there.
    except:
      - TargetFilename|startswith: 'C:\Users\Public\Desktop\'
        TargetFilename|endswith: ['.lnk', '.url', '.ico']
      - TargetFilename|contains: '\__PSScriptPolicyTest_'
  - rule: ce72ef99-22f1-43d4-8695-419dcb5d9330
    reason: Installers and administrators stop these services before an update.
    level: medium
  - rule: 1b2ae822-6fe1-43ba-aa7c-d1a3b3d1d5f2
    reason: Drivers and small utilities install their services this way.
    level: medium
  - rule: 71c276aa-49cd-43d2-b920-2dcd3e6962d5
    reason: Drivers and small utilities install their services this way.
    level: medium

  # Windows' own upkeep
  - rule: 9e3cb244-bdb8-4632-8c90-6079c8f4f16d
    reason: Windows replaces and disables its own update and antivirus tasks, under any spelling of its account.
    # The log also names the system when a person disables a task, so the other tasks still count.
    except:
      - UserName|expand: '%system_accounts%'
        TaskName|contains: ['\Windows Defender\', '\WindowsUpdate\', '\UpdateOrchestrator\']
      - UserName|endswith: '$'
        TaskName|contains: ['\Windows Defender\', '\WindowsUpdate\', '\UpdateOrchestrator\']
  - rule: 7595ba94-cf3b-4471-aa03-4f6baa9e5fad
    reason: Windows replaces and disables its own update and antivirus tasks.
    except:
      SubjectUserSid|expand: '%service_sids%'
  - rule: dbc1f800-0fe0-4bc0-9c66-292c2abe3f78
    reason: Windows Update removes its own tasks with schtasks.
    except:
      ParentImage|re|i: '^[a-z]:\\Windows\\(System32|UUS\\.*|WinSxS\\.*)\\(MusNotification|MoUsoCoreWorker|UsoClient|SIHClient|TiWorker)\.exe$'
  - rule: 9ac94dc8-9042-493c-ba45-3b5e7c86b980
    reason: Windows Update removes its own tasks with schtasks.
    except:
      ParentImage|re|i: '^[a-z]:\\Windows\\(System32|UUS\\.*|WinSxS\\.*)\\(MusNotification|MoUsoCoreWorker|UsoClient|SIHClient|TiWorker)\.exe$'
  - rule: ab4561b1-6c7e-48a7-ad08-087cfb9ce8f1
    reason: Group Policy sets the audit policy anew as SYSTEM.
    except:
      SubjectUserSid: 'S-1-5-18'
  - rule: 0eb46774-f1ab-4a74-8238-1155855f2263
    reason: Defender and the policy clients write these values themselves.
    except:
      Image|endswith: ['\MsMpEng.exe', '\System32\svchost.exe', '\omadmclient.exe', '\SecurityHealthService.exe']
  - rule: b28e58e4-2a72-4fae-bdee-0fbe904db642
    reason: Defender logs this when another antivirus takes over, when it is updated and when a policy applies.
    level: medium
  - rule: bc275be9-0bec-4d77-8c8f-281a2df6710f
    reason: Defender logs this when another antivirus takes over, when it is updated and when a policy applies.
    level: medium
  - rule: 686c0b4b-9dd3-4847-9077-d6c1bbe36fcb
    reason: Defender logs this when another antivirus takes over, when it is updated and when a policy applies.
    level: medium
  - rule: 801bd44f-ceed-4eb6-887c-11544633c0aa
    reason: Defender logs this when another antivirus takes over, when it is updated and when a policy applies.
    level: medium
  - rule: 49e5bc24-8b86-49f1-b743-535f332c2856
    reason: Defender logs this when another antivirus takes over, when it is updated and when a policy applies.
    level: medium
  - rule: 360a1340-398a-46b6-8d06-99b905dc69d2
    reason: It reports a fault, which updates and shutdowns cause far more often than intruders.
    level: low
  - rule: 545a5da6-f103-4919-a519-e9aec1026ee4
    reason: It reports a fault, which updates and shutdowns cause far more often than intruders.
    level: low
  - rule: 6c82cf5c-090d-4d57-9188-533577631108
    reason: It reports a fault, which updates and shutdowns cause far more often than intruders.
    level: low
  - rule: d6b5520d-3934-48b4-928c-2aa3f92d6963
    reason: It reports a fault, which updates and shutdowns cause far more often than intruders.
    level: low
  - rule: 56abae0c-6212-4b97-adc0-0b559bb950c3
    reason: It reports a fault, which updates and shutdowns cause far more often than intruders.
    level: low
  - rule: 0b0ea3cc-99c8-4730-9c53-45deee2a4c86
    reason: It reports a fault, which updates and shutdowns cause far more often than intruders.
    level: low
  - rule: 5daf11c3-022b-4969-adb9-365e6c078c7c
    reason: Old drivers and the libraries of installed products fail these signature checks every day.
    level: low
  - rule: e4be5675-4a53-426a-8c81-a8bb2387e947
    reason: Old drivers and the libraries of installed products fail these signature checks every day.
    level: low
  - rule: 9b72b82d-f1c5-4632-b589-187159bc6ec1
    reason: Old drivers and the libraries of installed products fail these signature checks every day.
    level: low
  - rule: 6f156c48-3894-4952-baf0-16193e9067d2
    reason: Old drivers and the libraries of installed products fail these signature checks every day.
    level: low
  - rule: 881b7725-47cc-4055-8000-425823344c59
    reason: Old drivers and the libraries of installed products fail these signature checks every day.
    level: low
  - rule: c92c24e7-f595-493f-9c98-53d5142f5c18
    reason: Old drivers and the libraries of installed products fail these signature checks every day.
    level: low
  - rule: 2f8cd7a0-9d5a-4f62-9f8b-2c951aa0dd1f
    reason: Old drivers and the libraries of installed products fail these signature checks every day.
    level: low
  - rule: 320fccbf-5e32-4101-82b8-2679c5f007c6
    reason: Old hardware comes with such drivers.
    level: medium
  - rule: 951f8d29-f2f6-48a7-859f-0673ff105e6f
    reason: Old hardware comes with such drivers.
    level: medium
  - rule: a0a278fe-2c0e-4de2-ac3c-c68b08a9ba98
    reason: The policy reports installed software and old devices all day.
    level: low
  - rule: 97b9ce1e-c5ab-11ea-87d0-0242ac130003
    reason: The policy reports installed software and old devices all day.
    level: low
  - rule: b4c8da4a-1c12-46b0-8a2b-0a8521d03442
    reason: The policy reports installed software and old devices all day.
    level: low
  - rule: a0cb7110-edf0-47a4-9177-541a4083128a
    reason: The policy reports installed software and old devices all day.
    level: low
  - rule: 6ea3bf32-9680-422d-9f50-e90716b12a66
    reason: Windows removes the key when it registers its applications again.
    except:
      EventType: ['DeleteKey', 'DeleteValue']
  - rule: 1f2b5353-573f-4880-8e33-7d04dcf97744
    reason: Sysmon stops when it is upgraded or given a new configuration.
    level: medium
  - rule: 32e19d25-4aed-4860-a55a-be99cb0bf7ed
    reason: A real controller has LDAP names beside the global catalogue's.
    except:
      ServicePrincipalNames|contains: 'ldap/'

  # What has an innocent reading, or rests on a name
  - rule: d99b79d2-0a6f-4f46-ad8b-260b6e17f982
    reason: Logs are also cleared when an image is prepared or a disk is full.
    level: medium
  - rule: 100ef69e-3327-481c-8e5c-6d80d9507556
    reason: Logs are also cleared when an image is prepared or a disk is full.
    level: medium
  - rule: cc36992a-4671-4f21-a91d-6c2b72a2edf5
    reason: Logs are also cleared when an image is prepared or a disk is full.
    level: medium
  - rule: 8fbf3271-1ef6-4e94-8210-03c2317947f6
    reason: It rests on file names alone, and those of common administration tools are among them.
    level: medium
  - rule: f376c8a7-a2d0-4ddc-aa0c-16c17236d962
    reason: Other software shares the name.
    except:
      Image|re|i|expand: '%software_folders%.*\\Bloodhound\.exe$'
  - rule: 89819aa4-bbd6-46bc-88ec-c7f7fe30efa6
    reason: Security agents set breakpoints on the names of attack tools.
    except:
      ScriptBlockText|re|i: '(?s)^\s*(<#.*?#>\s*)?(Set-PSBreakpoint|foreach\s*\().*Set-PSBreakpoint\s.*-Action'
  - rule: f772cee9-b7c2-4cb2-8f07-49870adc02e0
    reason: Security agents set breakpoints on the names of attack tools.
    except:
      ScriptBlockText|re|i: '(?s)^\s*(<#.*?#>\s*)?(Set-PSBreakpoint|foreach\s*\().*Set-PSBreakpoint\s.*-Action'
  - rule: dcd74b95-3f36-4ed9-9598-0490951643aa
    reason: Security agents set breakpoints on the names of attack tools.
    except:
      ScriptBlockText|re|i: '(?s)^\s*(<#.*?#>\s*)?(Set-PSBreakpoint|foreach\s*\().*Set-PSBreakpoint\s.*-Action'
