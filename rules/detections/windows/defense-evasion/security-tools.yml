title: Defender's real-time protection was turned off
id: c002ecca-03aa-4cbb-bfb2-fd94e5a5bbb6
status: stable
description: Files are no longer scanned as they are opened.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
  - https://learn.microsoft.com/en-us/defender-endpoint/troubleshoot-microsoft-defender-antivirus
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: windows, service: windefend}
detection:
  selection:
    EventID: [5001, 5010, 5012]
  condition: selection
falsepositives:
  - Installing another antivirus product or troubleshooting
level: low
---
title: A broad or suspicious Defender exclusion was added
id: 0cfb5b74-9edf-4630-861d-fc1ab33dab80
status: stable
description: A whole drive, a staging folder, an interpreter or a program type is no longer scanned.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
  - https://learn.microsoft.com/en-us/defender-endpoint/troubleshoot-microsoft-defender-antivirus
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: windows, service: windefend}
detection:
  selection:
    EventID: 5007
    NewValue|re|i: '\\Exclusions\\(Paths\\([a-z]:\\?|[a-z]:\\(windows|users|programdata|perflogs)\\?|.*\\(te?mp|public|downloads|appdata|mimikatz[^\\]*)(\\.*)?)|Extensions\\\.?(exe|dll|ps1|bat|vbs)|Processes\\.*(powershell|cmd|rundll32)\.exe)\s*='
  condition: selection
falsepositives:
  - A careless performance fix
level: medium
---
title: A Defender exclusion was added
id: 41b55d65-0b44-4e70-9d2b-6ca1d1272bd7
status: stable
description: The excluded files are no longer scanned.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
  - https://learn.microsoft.com/en-us/defender-endpoint/troubleshoot-microsoft-defender-antivirus
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: windows, service: windefend}
detection:
  selection:
    EventID: 5007
    NewValue|contains: '\Exclusions\'
  condition: selection
falsepositives:
  - Exclusions for databases and build folders
level: low
---
title: Tamper protection blocked a change to Defender
id: 7510eae7-e7c7-47a8-859f-15f283823d24
status: stable
description: Something tried to weaken the antivirus.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
  - https://learn.microsoft.com/en-us/defender-endpoint/troubleshoot-microsoft-defender-antivirus
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: windows, service: windefend}
detection:
  selection:
    EventID: 5013
  condition: selection
falsepositives:
  - A policy that conflicts with tamper protection
level: low
---
title: A command turned off Defender's protection
id: 393e6e3b-b50a-46f3-9469-5ecd8743a3df
status: stable
description: The command disables scanning or removes the signatures.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: 'Set-MpPreference\s.{0,200}-Disable(Realtime|Behavior|IOAV|Script|BlockAt|Intrusion)\w*[\s:]+(\$true|1)|mpcmdrun.{0,40}-removedefinitions\s+-all|Windows Defender.{0,60}/v\s+"?Disable\w+.{0,30}/d\s+"?1|(Uninstall|Remove)-WindowsFeature.{0,20}Windows-Defender|ThreatDefaultAction\s+(6|allow)'
  condition: selection
falsepositives:
  - An administrator troubleshooting or preparing a build machine
level: medium
---
title: A command added a Defender exclusion
id: ac5f3e96-76e2-45b6-9bae-9079bf11223e
status: stable
description: The excluded files are no longer scanned.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '(Add|Set)-MpPreference\s.{0,100}-Exclusion(Path|Process|Extension)\s+["'']?[a-z.%*]|\badd\s.{0,60}Windows Defender\\Exclusions|MSFT_MpPreference.{0,30}Exclusion'
  filter_product:
    CommandLine|contains: ':\Program Files'
  condition: selection and not filter_product
falsepositives:
  - An administrator excluding a database or build folder
level: medium
---
title: Defender was disabled in the registry
id: c858df47-08bb-4372-a738-ca9766c41440
status: stable
description: A shell or a user's program set a value that switches protection off.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: '\Windows Defender\'
    TargetObject|endswith: [
      '\DisableAntiSpyware', '\DisableAntiVirus', '\DisableRealtimeMonitoring', '\DisableBehaviorMonitoring',
      '\DisableOnAccessProtection', '\DisableIOAVProtection']
    Details: 'DWORD (0x00000001)'
    Image|endswith: '.exe'
  filter_managed:
    Image|endswith: [
      '\svchost.exe', '\msmpeng.exe', '\omadmclient.exe', '\securityhealthservice.exe', '\configsecuritypolicy.exe']
  condition: selection and not filter_managed
falsepositives:
  - An administrator preparing a build machine
level: medium
---
title: A command stopped or disabled a security service
id: ddb1c998-4fe1-4469-b08c-576547b3476e
status: stable
description: Antivirus, the firewall or event logging was to be stopped.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i|expand: '(\b(sc|net1?)(\.exe)?"?\s+(stop|delete|config)|(Stop|Set)-Service(\s+-Name)?|taskkill.{0,12}/im)\s+["'']?(%security_services%|msmpeng)\b'
  filter_enabling:
    CommandLine|re|i: 'start=\s*(auto|demand)|Automatic'
  condition: selection and not filter_enabling
falsepositives:
  - An administrator troubleshooting
level: medium
---
title: A security service was set not to start
id: aab06045-9ffc-4e3b-a4ab-5303cfc0e441
status: stable
description: Antivirus, the firewall or event logging will be off after the next start.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|re|i|expand: '\\Services\\%security_services%\\Start$'
    Details: 'DWORD (0x00000004)'
    Image|endswith: '.exe'
  condition: selection
falsepositives:
  - Installing another antivirus product
level: medium
---
title: A tool that kills security software was run
id: f9b4d46a-6060-440c-b84c-16495f9f5ec2
status: stable
description: Ransomware operators use these utilities to remove protection.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: dart, service: program_run}
detection:
  selection:
    Image|contains: [
      '\gmer.exe', '\pchunter', '\powertool64.exe', '\defendercontrol', '\dcontrol.exe', '\edrsandblast',
      '\edrsilencer', '\backstab', '\defender-remover']
  filter_software:
    Image|contains|expand: '%software_folders%'
  condition: selection and not filter_software
falsepositives:
  - An administrator removing a rootkit
level: medium
---
title: An antimalware scan provider was removed or disabled
id: 66781dfa-f8ec-47da-a801-cd39ae468e0c
status: stable
description: Scripts are no longer passed to the antivirus.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: windows, category: registry_event}
detection:
  way_removed:
    EventType: 'DeleteKey'
    TargetObject|contains: '\AMSI\Providers\{'
    Image|endswith|expand: ['%shells%', '%registry_editors%']
  way_script:
    TargetObject|endswith: '\Windows Script\Settings\AmsiEnable'
    Details: 'DWORD (0x00000000)'
  condition: 1 of way_*
falsepositives:
  - Removal of an antivirus product
level: high
---
title: LSASS protection was turned off
id: 68c7c0e2-57b2-4689-bff6-735495a16be5
status: stable
description: Without it any administrator's program can read credentials.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: ['\Lsa\RunAsPPL', '\Lsa\LsaCfgFlags']
    Details: 'DWORD (0x00000000)'
    Image|endswith|expand: ['%shells%', '%registry_editors%']
  condition: selection
falsepositives:
  - Troubleshooting an incompatible driver
level: medium
---
title: A command turned the firewall off
id: 4c498624-9473-4bc0-b524-0ee87d6b3cd3
status: stable
description: Every port of the host is then reachable.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/004/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.004]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: 'advfirewall\s+set\s+\w+\s+state\s+off|firewall\s+set\s+opmode\s+(mode=\s*)?disable|Set-NetFirewallProfile\s.{0,80}-Enabled\s+["''$]?(false|0)'
  condition: selection
falsepositives:
  - An administrator troubleshooting
level: medium
---
title: A firewall profile was turned off
id: 8f407b8a-09a2-4c19-a032-36c824960816
status: stable
description: Every port of the host is then reachable.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/004/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.004]
logsource: {product: windows, service: firewall-as}
detection:
  selection:
    EventID: [2003, 2082]
    SettingType: 1
    SettingValue: '00000000'
  condition: selection
falsepositives:
  - An administrator troubleshooting or a third-party firewall
level: low
---
title: A firewall rule was added from the command line
id: b9cba010-18f0-4c55-862a-100ae4b7f0d4
status: stable
description: A rule opens a port or lets a program through.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/004/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.004]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\netsh.exe'
    CommandLine|re|i: 'firewall\s+(add|set)\s'
  condition: selection
falsepositives:
  - Software installation
level: low
---
title: A firewall rule was added for a program in a staging folder
id: 23041ab5-74f0-47ec-90c4-fc6887ceccdc
status: stable
description: Installed software does not listen from temporary or public folders.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/004/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.004]
logsource: {product: windows, service: firewall-as}
detection:
  selection:
    EventID: [2004, 2071, 2097]
    Action: 3
    ApplicationPath|contains|expand: ['%unwatched_folders%', '\Users\Public\', ':\Temp\']
  condition: selection
falsepositives:
  - An installer that a user let through
level: medium
---
title: Office macro protection was lowered
id: 18c4b359-0325-45ca-9cc8-9aa4b3f5d299
status: stable
description: Macros then run unprompted or can rewrite other macros.
references:
  - https://attack.mitre.org/techniques/T1112/
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1112, attack.t1562.001]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: ['\Security\AccessVBOM', '\Security\VBAWarnings']
    Details: 'DWORD (0x00000001)'
    Image|endswith: '.exe'
  filter_policy:
    Image|endswith: ['\svchost.exe', '\omadmclient.exe']
  condition: selection and not filter_policy
falsepositives:
  - A developer of Office automation
level: medium
---
title: Driver signing or safe boot settings were changed
id: 37052372-262d-4b17-ab18-cd630ad911f3
status: stable
description: Test signing admits unsigned drivers, and safe mode starts without security software.
references:
  - https://attack.mitre.org/techniques/T1553/006/
  - https://attack.mitre.org/versions/v16/techniques/T1562/009/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/bcdedit
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1553.006, attack.t1562.009]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\bcdedit.exe'
    CommandLine|re|i: 'testsigning\s+(on|yes)|nointegritychecks\s+(on|yes)|[/-]set\s.*safeboot\s'
  condition: selection
falsepositives:
  - A driver developer or a repair
level: medium
---
title: A root certificate was installed from the command line
id: ed6b45db-aff0-402e-a279-782cb1a9a75a
status: stable
description: A rogue root makes forged sites and signatures trusted.
references:
  - https://attack.mitre.org/techniques/T1553/004/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/certutil
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1553.004]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\certutil.exe'
    CommandLine|contains|all: ['addstore', 'root']
  condition: selection
falsepositives:
  - Deploying a company's own authority
level: low
---
title: Defender's script, download or behaviour scanning was turned off
id: 3db47825-8696-45ef-a3fc-c64c36071fdc
status: stable
description: These switches are not offered in the settings window, so a command or policy set them.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
  - https://learn.microsoft.com/en-us/defender-endpoint/troubleshoot-microsoft-defender-antivirus
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: windows, service: windefend}
detection:
  selection:
    EventID: 5007
    NewValue|re|i: '\\Disable(ScriptScanning|IOAVProtection|BehaviorMonitoring) = 0x1$'
  condition: selection
falsepositives:
  - A policy for build machines
level: medium
---
title: A broad or suspicious Defender exclusion was written to the registry
id: 1fd9bd8c-23c2-4808-8e3a-ea470b24dad1
status: stable
description: A whole drive, a staging folder or a program type is no longer scanned.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|re|i: '\\Windows Defender\\Exclusions\\(Paths\\([a-z]:\\?|.*\\(te?mp|public|downloads|appdata|programdata)\\?)|Extensions\\\.?(exe|dll|ps1|bat|vbs))$'
  condition: selection
falsepositives:
  - A careless performance fix
level: medium
---
title: Defender was removed as a Windows feature
id: 78367a5f-857e-41a8-882a-2ad742e47eca
status: stable
description: A server without the feature scans nothing.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: windows, service: setup}
detection:
  selection:
    Provider_Name: 'Microsoft-Windows-Servicing'
    EventID: 10
    UpdateName: 'Windows-Defender'
  condition: selection
falsepositives:
  - A server that is being given another antivirus
level: medium
