title: A command echoed into a named pipe to obtain SYSTEM
id: a45114a3-5842-4f34-a002-c43e7c2b13ef
status: stable
description: The getsystem technique impersonates a service that writes to the intruder's pipe.
references:
  - https://attack.mitre.org/techniques/T1134/001/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1134.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: '\becho\s+\w+\s*>\s*\\\\\.\\pipe\\|\.dll,a\s+/p:'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A service was installed that echoes into a named pipe
id: 6351399e-037e-40d7-aaff-6a09ceae3bc7
status: stable
description: The getsystem technique impersonates a service that writes to the intruder's pipe.
references:
  - https://attack.mitre.org/techniques/T1134/001/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1134.001]
logsource: {product: dart, service: service_install}
detection:
  selection:
    ImagePath|re|i: '\becho\s.*\\\\\.\\pipe\\|\.dll,a\s+/p:'
  condition: selection
falsepositives:
  - An authorised security test
level: critical
---
title: A token theft tool was run
id: 4191f4c4-01cf-4fd9-89f0-0d20e86390b8
status: stable
description: The program is named like a tool that turns impersonation rights into SYSTEM.
references:
  - https://attack.mitre.org/techniques/T1134/001/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.t1134.001]
logsource: {product: dart, service: program_run}
detection:
  way_name:
    Image|re|i|expand: '%token_tools%[^\\]*$'
  way_resource:
    OriginalFileName|contains|expand: '%token_tools%'
  filter_software:
    Image|contains|expand: '%software_folders%'
  condition: 1 of way_* and not filter_software
falsepositives:
  - An authorised security test
level: medium
---
title: A pipe was created to impersonate a system service
id: d116a1c3-1380-4727-9f3c-e82797477131
status: stable
description: Potato tools listen on a path that ends like the spooler's or the endpoint mapper's pipe.
references:
  - https://attack.mitre.org/techniques/T1134/001/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1134.001]
logsource: {product: windows, category: pipe_created}
detection:
  selection:
    PipeName|re|i: '.\\pipe\\(spoolss|epmapper|srvsvc)$'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A process of another account started a shell as SYSTEM
id: 7911c71c-85b0-4829-b491-94330b856011
status: stable
description: A child with more privilege than its parent has a stolen token.
references:
  - https://attack.mitre.org/techniques/T1134/002/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1134.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    IntegrityLevel: 'System'
    User: 'NT AUTHORITY\SYSTEM'
    ParentUser|re|i: '\w\\\w'
    Image|endswith|expand: ['%shells%', '\whoami.exe', '\net.exe', '\rundll32.exe']
  filter_same:
    ParentUser|fieldref: 'User'
  condition: selection and not filter_same
falsepositives:
  - An authorised security test
level: high
---
title: A program in a user's folder started a shell as SYSTEM
id: 4b5ef9bd-7c5a-481d-8441-84ca94e82bcc
status: stable
description: Exploits and token thieves end by opening a SYSTEM shell.
references:
  - https://attack.mitre.org/techniques/T1134/002/
  - https://attack.mitre.org/techniques/T1068/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.t1134.002, attack.t1068]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith|expand: '%shells%'
    IntegrityLevel: 'System'
    ParentImage|contains: [':\Users\', ':\Temp\', ':\Tools\', '\Windows\Temp\']
    CommandLine|re|i: '^"?[^"]*(cmd|powershell)(\.exe)?"?\s*$'
  condition: selection
falsepositives:
  - An installer that a deployment agent runs from a temporary folder
level: medium
---
title: A core Windows process appeared as the parent of a shell
id: bef1982a-f161-4656-9ac1-8787f1d8fbbf
status: stable
description: These processes never start interpreters, so the parent was spoofed or injected.
references:
  - https://attack.mitre.org/techniques/T1134/004/
  - https://attack.mitre.org/techniques/T1055/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1134.004, attack.t1055]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: [
      '\lsass.exe', '\winlogon.exe', '\wininit.exe', '\csrss.exe', '\smss.exe', '\lsm.exe', '\dwm.exe', '\logonui.exe',
      '\searchindexer.exe', '\fontdrvhost.exe']
    Image|endswith|expand: ['%shells%', '%script_hosts%', '\whoami.exe']
  filter_setup:
    CommandLine|contains: ['SetupComplete', '\Setup\Scripts\', 'ErrorHandler.cmd']
  condition: selection and not filter_setup
falsepositives:
  - An authorised security test
level: high
---
title: A Windows service opened an interactive shell as SYSTEM
id: a402a715-8e5e-4004-9cce-2beb38ee615f
status: stable
description: A bare shell under a service means that the service was made to run an intruder's code.
references:
  - https://attack.mitre.org/techniques/T1134/002/
  - https://attack.mitre.org/techniques/T1068/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.execution, attack.t1134.002, attack.t1068]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: [
      '\svchost.exe', '\taskeng.exe', '\werfault.exe', '\services.exe', '\spoolsv.exe', '\dllhost.exe',
      '\rundll32.exe', '\wmiprvse.exe', '\msiexec.exe']
    Image|endswith|expand: '%shells%'
    IntegrityLevel: 'System'
    CommandLine|re|i: '^"?[^"\s]*(cmd|powershell)(\.exe)?"?\s*$'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: Whoami was run in an interactive SYSTEM shell
id: fe7eabed-a435-452a-b7e9-47d2ca5e8a00
status: stable
description: Intruders check their identity after escalating.
references:
  - https://attack.mitre.org/techniques/T1033/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.discovery, attack.t1033]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\whoami.exe'
    IntegrityLevel: 'System'
    ParentCommandLine|re|i: '(cmd|powershell)(\.exe)?"?\s*$'
  condition: selection
falsepositives:
  - An administrator's shell from PsExec
level: medium
---
title: A logon session was created with other network credentials
id: 7c44caa4-0b2d-49bf-a095-193daf172d40
status: stable
description: Pass-the-hash tools create a NewCredentials session through the secondary logon service.
references:
  - https://attack.mitre.org/techniques/T1550/002/
  - https://attack.mitre.org/techniques/T1134/003/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4624
author: Agentic-DART
tags: [attack.lateral-movement, attack.defense-evasion, attack.privilege-escalation, attack.t1550.002, attack.t1134.003]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4624
    LogonType: 9
    LogonProcessName|startswith: 'seclogo'
  condition: selection
falsepositives:
  - An administrator using runas /netonly
level: medium
---
title: A SID history was added to an account
id: a07e37d3-cfc2-42af-a4af-7a6f5e248b09
status: stable
description: An account with another's SID in its history holds that account's rights.
references:
  - https://attack.mitre.org/techniques/T1134/005/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4765
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4766
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.persistence, attack.t1134.005]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: [4765, 4766]
  condition: selection
falsepositives:
  - A domain migration
level: medium
---
title: A program was run as SYSTEM or TrustedInstaller with a helper tool
id: 965d4389-42ac-4264-a69f-afc7da640b6e
status: stable
description: These launchers hand out the most privileged tokens.
references:
  - https://attack.mitre.org/techniques/T1134/002/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.t1134.002]
logsource: {product: windows, category: process_creation}
detection:
  way_psexec:
    Image|contains: ['\psexec', '\paexec']
    CommandLine|re|i: '\s[-/]s\s'
    CommandLine|contains|windash: ' -i '
  way_launcher:
    Image|contains: ['\nsudo', '\advancedrun', '\powerrun', '\runasti']
  filter_remote:
    CommandLine|contains: ' \\\\'
  condition: 1 of way_* and not filter_remote
falsepositives:
  - An administrator repairing a system
level: medium
---
title: A powerful user right was assigned
id: c48008d8-fdbb-4c95-a00f-1fd9299f1c65
status: stable
description: Debug, act-as-system and token creation rights each lead to full control.
references:
  - https://attack.mitre.org/techniques/T1134/
  - https://attack.mitre.org/techniques/T1098/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4704
author: Agentic-DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1134, attack.t1098]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4704
    PrivilegeList|contains: [
      'SeDebugPrivilege', 'SeTcbPrivilege', 'SeCreateTokenPrivilege', 'SeEnableDelegationPrivilege',
      'SeLoadDriverPrivilege', 'SeTakeOwnershipPrivilege']
  filter_policy:
    SubjectUserSid: 'S-1-5-18'
  condition: selection and not filter_policy
falsepositives:
  - Installing a product whose service account needs the right
level: medium
---
title: The print spooler started a shell or proxy program
id: d22bfe4e-16bb-46fc-a4d8-80bb871ff1af
status: stable
description: Spooler exploits such as PrintNightmare run their payload under it.
references:
  - https://attack.mitre.org/techniques/T1068/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.execution, attack.t1068]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: '\spoolsv.exe'
    Image|endswith|expand: [
      '%shells%', '%script_hosts%', '\powershell_ise.exe', '\whoami.exe', '\net.exe', '\certutil.exe']
  filter_driver:
    CommandLine|contains: ['\spool\', 'Program Files', 'route ']
  condition: selection and not filter_driver
falsepositives:
  - A printer driver's installer
level: medium
---
title: The print spooler failed to load a plug-in from an unusual path
id: fee29327-3e6c-4777-9dac-dc0021cc3674
status: stable
description: PrintNightmare leaves a failed load of its payload.
references:
  - https://attack.mitre.org/techniques/T1068/
  - https://attack.mitre.org/techniques/T1547/012/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.t1068, attack.t1547.012]
logsource: {product: windows, service: printservice-admin}
detection:
  selection:
    EventID: 808
  way_code:
    ErrorCode: '0x45a'
  way_path:
    PluginDllName|contains: ['\Users\', '\Temp\', '\old\', '\\\\']
  condition: selection and 1 of way_*
falsepositives:
  - A broken printer driver
level: medium
---
title: A printer port was pointed at a program or library
id: 09129e30-d2f6-4e1e-a083-5ad9ac01afe3
status: stable
description: Printing to such a port writes the file as SYSTEM (CVE-2020-1048).
references:
  - https://attack.mitre.org/techniques/T1068/
  - https://attack.mitre.org/techniques/T1547/010/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1068, attack.t1547.010]
logsource: {product: windows, category: registry_event}
detection:
  selection:
    TargetObject|contains: '\CurrentVersion\Ports\'
    TargetObject|endswith: ['.dll', '.exe', '.bat', '.ps1']
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A vulnerable driver used to reach the kernel was installed
id: 269b0a94-394b-472c-9af8-d55e2df49451
status: stable
description: These signed drivers let their caller write kernel memory or kill security software.
references:
  - https://attack.mitre.org/techniques/T1068/
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1068, attack.t1562.001]
logsource: {product: dart, service: service_install}
detection:
  selection:
    ImagePath|contains: [
      '\rtcore64.sys', '\gdrv.sys', '\dbutil_2_3.sys', '\capcom.sys', '\mhyprot2.sys', '\truesight.sys', '\zam64.sys',
      '\zamguard64.sys', '\iqvw64e.sys', '\kprocesshacker.sys']
  filter_installed:
    ImagePath|contains: ':\Program Files'
  condition: selection and not filter_installed
falsepositives:
  - The hardware utility that ships the driver
level: medium
---
title: A program took the place of an unquoted service path
id: e4e5cfeb-2195-4597-ba7a-14aa90147f9b
status: stable
description: Windows tries C:\Program.exe first when a service path has no quotes.
references:
  - https://attack.mitre.org/techniques/T1574/009/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1574.009]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|re|i: '^[a-z]:\\Program(\.exe| Files( \(x86\))?\\[^\\]+\.exe)$'
    ParentImage|endswith: '\services.exe'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: Installers were allowed to run elevated for every user
id: e95ddd29-03ee-41d1-bdcc-4e00d4dd28c3
status: stable
description: AlwaysInstallElevated gives any user's package SYSTEM.
references:
  - https://attack.mitre.org/techniques/T1548/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.t1548, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: '\Installer\AlwaysInstallElevated'
    Details: 'DWORD (0x00000001)'
  condition: selection
falsepositives:
  - A careless deployment policy
level: medium
---
title: A process of an unprivileged account started a program as SYSTEM
id: e51b502b-fd49-428f-b097-fbdfa4fa1c81
status: stable
description: The new process carries a token that its creator could only have stolen.
references:
  - https://attack.mitre.org/techniques/T1134/002/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4688
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1134.002]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4688
    TargetLogonId: '0x3e7'
    SubjectUserSid|startswith: ['S-1-5-19', 'S-1-5-20', 'S-1-5-21-', 'S-1-5-80-', 'S-1-5-82-']
    NewProcessName|endswith: ['\cmd.exe', '\powershell.exe', '\whoami.exe', '\rundll32.exe', '\net.exe']
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A script host or a user's program made a token from a password
id: 173b1c6f-21f6-424d-a30c-ad7eea981ee1
status: stable
description: Implants create a NewCredentials session to act as another account on the network.
references:
  - https://attack.mitre.org/techniques/T1134/003/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4624
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.lateral-movement, attack.t1134.003]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4624
    LogonType: 9
    ProcessName|contains|expand: ['%staging_folders%', '\rundll32.exe', '\regsvr32.exe', '\powershell.exe']
  condition: selection
falsepositives:
  - A script that impersonates an account to reach a share
level: medium
