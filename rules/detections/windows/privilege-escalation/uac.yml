title: A handler used by auto-elevating programs was hijacked
id: 0c93a6fa-5e33-45be-a854-894a8b5936dc
status: stable
description: Auto-elevating Windows programs run whatever the user's own class registration names.
references:
  - https://attack.mitre.org/techniques/T1548/002/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002]
logsource: {product: windows, category: registry_event}
detection:
  selection:
    TargetObject|re|i: '(_Classes|\\Software\\Classes)\\(ms-settings|mscfile|exefile|Folder|Launcher\.SystemSettings|AppX82a6gwre4fdg3bt635tn5ctqjf8msdd2)\\(shell\\(open|runas)\\command|CurVer)'
    TargetObject|startswith: ['HKU', 'HKCU', '\REGISTRY\USER\']
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A command hijacked a handler used by auto-elevating programs
id: cc9cc257-ccb9-4b9a-8200-8e3c3e200f82
status: stable
description: Auto-elevating Windows programs run whatever the user's own class registration names.
references:
  - https://attack.mitre.org/techniques/T1548/002/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '(hkcu|hkey_current_user):?\\software\\classes\\(ms-settings|mscfile|exefile|folder)\\shell\\(open|runas)\\command'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A user's environment redefined the Windows folder
id: db23bbbd-5d67-452b-8313-b0d7303cb228
status: stable
description: Elevated tasks such as SilentCleanup expand the user's own windir variable.
references:
  - https://attack.mitre.org/techniques/T1548/002/
  - https://attack.mitre.org/techniques/T1574/007/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002, attack.t1574.007]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|startswith: ['HKU', 'HKCU', '\REGISTRY\USER\']
    TargetObject|endswith: ['\Environment\windir', '\Environment\systemroot', '\Volatile Environment\SYSTEMROOT']
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: The Control Panel's path was redirected for one user
id: cb68c5a4-c000-459a-bd4f-486805e32d23
status: stable
description: Sdclt elevates itself and starts the program that this key names.
references:
  - https://attack.mitre.org/techniques/T1548/002/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: '\App Paths\control.exe'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A registry symbolic link was planted in a user's hive
id: ba771c3a-e95e-4555-a626-27fd39652a90
status: stable
description: A link redirects the reads or writes of an elevated program.
references:
  - https://attack.mitre.org/techniques/T1548/002/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|startswith: 'HKU'
    TargetObject|endswith: '\SymbolicLinkValue'
  filter_system:
    Image|contains|expand: ['%installed_folders%', ':\Windows\System32\', ':\Windows\SysWOW64\', ':\Windows\WinSxS\']
  condition: selection and not filter_system
falsepositives:
  - Application virtualisation
level: medium
---
title: An auto-elevating Windows program started a shell or a user's program
id: b65fa905-1bc9-400b-9066-a9ef423d5e14
status: stable
description: These programs elevate without a prompt and do not normally start interpreters.
references:
  - https://attack.mitre.org/techniques/T1548/002/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: [
      '\fodhelper.exe', '\computerdefaults.exe', '\eventvwr.exe', '\sdclt.exe', '\slui.exe', '\changepk.exe',
      '\wsreset.exe', '\compmgmtlauncher.exe', '\sysprep.exe', '\cliconfg.exe', '\pkgmgr.exe', '\dccw.exe',
      '\msconfig.exe', '\winsat.exe', '\migwiz.exe', '\systempropertiesadvanced.exe',
      '\systempropertiescomputername.exe', '\systempropertieshardware.exe', '\systempropertiesprotection.exe',
      '\systempropertiesremote.exe', '\mcx2prov.exe', '\iscsicpl.exe', '\netplwiz.exe', '\consent.exe', '\credwiz.exe',
      '\wusa.exe', '\perfmon.exe', '\oobe.exe', '\bitlockerwizardelev.exe']
  way_shell:
    Image|endswith|expand: ['%shells%', '%script_hosts%', '\regsvr32.exe']
  way_user:
    Image|contains|expand: '%writable_folders%'
  filter_tools_tab:
    ParentImage|endswith: '\msconfig.exe'
    CommandLine|contains: ' /k '
  filter_servicing:
    Image|endswith: '\dismhost.exe'
  condition: selection and 1 of way_* and not 1 of filter_*
falsepositives:
  - An authorised security test
level: high
---
title: An elevated COM object started a shell or a user's program
id: bb6946fa-3ffc-4547-a008-1a84e91da3e6
status: stable
description: The CMSTPLUA, colour management and like interfaces run a command elevated without a prompt.
references:
  - https://attack.mitre.org/techniques/T1548/002/
  - https://attack.mitre.org/techniques/T1218/003/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002, attack.t1218.003]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: '\dllhost.exe'
    ParentCommandLine|contains: [
      '3E5FC7F9-9A51-4367-9063-A120244FBEC7', 'D2E7041B-2927-42FB-8E9F-7CE93B6DC937',
      'BDB57FF2-79B9-4205-9447-F5FE85F37312', 'E9495B87-D950-4AB5-87A5-FF6D70BF3E90',
      '752438CB-E941-433F-BCB4-8B7D2329F0C8']
  way_shell:
    Image|endswith|expand: ['%shells%', '%script_hosts%', '\regsvr32.exe', '\rundll32.exe']
  way_user:
    Image|contains|expand: '%writable_folders%'
  condition: selection and 1 of way_*
falsepositives:
  - A VPN profile's installer
level: high
---
title: The disk clean-up task ran something other than the clean-up
id: 5f90995c-59af-4847-9a9e-3bcdd26b9f3e
status: stable
description: SilentCleanup runs elevated from a path that the user can redefine.
references:
  - https://attack.mitre.org/techniques/T1548/002/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|contains|all: ['\system32\cleanmgr.exe', '/autoclean']
  filter_genuine:
    Image|endswith: ':\Windows\System32\cleanmgr.exe'
  condition: selection and not filter_genuine
falsepositives:
  - An authorised security test
level: high
---
title: A program ran from a folder that imitates the Windows folder
id: d2f37a95-8f45-41ec-a314-8fb712811d77
status: stable
description: A trailing space makes a user's folder pass for a trusted one.
references:
  - https://attack.mitre.org/techniques/T1548/002/
  - https://attack.mitre.org/techniques/T1036/005/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002, attack.t1036.005]
logsource: {product: dart, service: program_run}
detection:
  selection:
    Image|contains: ['\Windows \', '\System32 \']
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A file was written to a folder that imitates the Windows folder
id: ef2b05a9-ad8c-47ef-84f8-31d0f70d1634
status: stable
description: A trailing space makes a user's folder pass for a trusted one.
references:
  - https://attack.mitre.org/techniques/T1548/002/
  - https://attack.mitre.org/techniques/T1036/005/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002, attack.t1036.005]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|contains: ':\Windows \'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: An auto-elevating program loaded an unsigned library
id: ce6ba5be-e4aa-48b7-88b5-001b07aa9b5f
status: stable
description: A library planted beside one of these programs runs elevated without a prompt.
references:
  - https://attack.mitre.org/techniques/T1548/002/
  - https://attack.mitre.org/techniques/T1574/001/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002, attack.t1574.001]
logsource: {product: windows, category: image_load}
detection:
  selection:
    Image|endswith: [
      '\sysprep.exe', '\cliconfg.exe', '\migwiz.exe', '\mcx2prov.exe', '\pkgmgr.exe', '\dism.exe', '\winsat.exe',
      '\consent.exe', '\dccw.exe', '\wusa.exe', '\iscsicpl.exe', '\systempropertiesadvanced.exe',
      '\computerdefaults.exe', '\fodhelper.exe', '\setupsqm.exe', '\inetmgr.exe', '\credwiz.exe']
    Signed: 'false'
  filter_native:
    ImageLoaded|contains: '\assembly\'
  filter_microsoft:
    Company|startswith: 'Microsoft'
  condition: selection and not 1 of filter_*
falsepositives:
  - A system whose signature catalogues are damaged
level: high
---
title: A library was planted where an elevated Windows program looks for it
id: 607c6c6e-f400-48b2-87a3-92a2fb9f6c1e
status: stable
description: Windows programs and services try to load these missing libraries.
references:
  - https://attack.mitre.org/techniques/T1574/001/
  - https://attack.mitre.org/techniques/T1548/002/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.persistence, attack.defense-evasion, attack.t1574.001, attack.t1548.002]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|re|i: '\\(sysprep|migwiz|ehome|oobe)\\(cryptbase|shcore|unattend|dbgcore|wdscore)\.dll$|\\System32\\(wlbsctrl|TSMSISrv|TSVIPSrv|WptsExtensions|ualapi|windowscoredeviceinfo|phoneinfo|SprintCSP|ntwdblib|oci|wow64log|elsext|wbem\\wbemcomn)\.dll$|\\cdpsgshims\.dll$|\\WindowsApps\\srrstr\.dll$|\\System32\\[^\\]+\.exe\.local\\'
  filter_servicing:
    Image|endswith: ['\tiworker.exe', '\trustedinstaller.exe', '\poqexec.exe', '\msiexec.exe', '\setuphost.exe']
  condition: selection and not filter_servicing
falsepositives:
  - An authorised security test
level: medium
---
title: A cabinet was extracted into the Windows folder with wusa
id: 2755ecfd-29c2-40fc-bf15-6871a40a6b35
status: stable
description: Older versions of wusa elevate themselves and write wherever they are told.
references:
  - https://attack.mitre.org/techniques/T1548/002/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\wusa.exe'
    CommandLine|re|i: '/extract:\s*"?([a-z]:\\windows|%windir%|%systemroot%)'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: User Account Control was turned off
id: f45b4544-25e3-4979-9c3b-f6cd41f8b317
status: stable
description: Administrators' programs then run elevated without a prompt.
references:
  - https://attack.mitre.org/techniques/T1548/002/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: '\Policies\System\EnableLUA'
    Details: 'DWORD (0x00000000)'
  by_hand:
    Image|endswith|expand: ['%shells%', '%script_hosts%', '%registry_editors%']
  condition: selection and by_hand
falsepositives:
  - A policy for kiosks or build machines
level: medium
---
title: Remote token filtering for local administrators was turned off
id: 1aeaec0e-b27e-4f07-bb58-34dafe3df6cb
status: stable
description: Local administrators' hashes then work over the network.
references:
  - https://attack.mitre.org/techniques/T1112/
  - https://attack.mitre.org/techniques/T1550/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.lateral-movement, attack.t1112, attack.t1550.002]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: '\LocalAccountTokenFilterPolicy'
    Details: 'DWORD (0x00000001)'
  condition: selection
falsepositives:
  - Setting up remote management or a scanner
level: low
---
title: A Windows utility opened an elevated interactive shell
id: 2a332ee5-f06d-4f0d-a23f-3f327f7b54e4
status: stable
description: A system program that is no launcher starts a bare shell only when it has been hijacked.
references:
  - https://attack.mitre.org/techniques/T1548/002/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith|expand: '%shells%'
    CommandLine|re|i: '^"?([a-z]:\\[^"]*\\)?(cmd|powershell)(\.exe)?"?\s*$'
    IntegrityLevel: 'High'
    ParentImage|contains: [':\Windows\System32\', ':\Windows\SysWOW64\']
  filter_launcher:
    ParentImage|endswith: [
      '\cmd.exe', '\powershell.exe', '\powershell_ise.exe', '\userinit.exe', '\runas.exe', '\svchost.exe',
      '\conhost.exe', '\runtimebroker.exe', '\sihost.exe', '\taskmgr.exe', '\wsl.exe', '\bash.exe',
      '\servermanager.exe', '\sshd.exe', '\winrshost.exe', '\wsmprovhost.exe', '\openwith.exe', '\rdpinit.exe',
      '\rdpshell.exe', '\winpeshl.exe', '\ssh-shellhost.exe', '\cexecsvc.exe', '\sacsess.exe', '\vmicsvc.exe',
      '\tlntsess.exe', '\runonce.exe', '\winlogon.exe', '\services.exe', '\taskeng.exe', '\wscript.exe',
      '\cscript.exe']
  condition: selection and not filter_launcher
falsepositives:
  - An administrator starting a shell from a program's file dialog
level: medium
---
title: A command turned User Account Control off
id: dfe6fc3c-3e53-4c97-b8b4-f8b8755db133
status: stable
description: Administrators' programs then run elevated without a prompt.
references:
  - https://attack.mitre.org/techniques/T1548/002/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1548.002, attack.t1112]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '\b(EnableLUA|ConsentPromptBehaviorAdmin)\b.{0,40}(/d|-value)\s+["'']?(0x)?0+\b'
  condition: selection
falsepositives:
  - A script that prepares build machines
level: medium
