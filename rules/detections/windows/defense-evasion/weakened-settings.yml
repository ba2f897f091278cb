title: The event log service's start type was changed
id: 902cf966-bd97-4536-80bd-7e75299909bb
status: stable
description: With the service disabled nothing is logged after the next start.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.002]
logsource: {product: windows, service: system}
detection:
  selection:
    Provider_Name: 'Service Control Manager'
    EventID: 7040
    param4: 'EventLog'
  condition: selection
falsepositives:
  - An authorised security test
level: medium
---
title: The event log service's process crashed
id: 4b65c387-1470-4ccc-9a6f-e697aea84cc1
status: stable
description: Crashing the service stops logging without a clearing event.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\werfault.exe'
    ParentCommandLine|contains: '-s EventLog'
  condition: selection
falsepositives:
  - A fault in the service
level: medium
---
title: Windows started with driver signature checks off or a kernel debugger on
id: 80827599-600f-40f0-8206-c18c8a2170dc
status: stable
description: Unsigned code can then run in the kernel.
references:
  - https://attack.mitre.org/techniques/T1553/006/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4826
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1553.006]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4826
  way_test:
    TestSigning: '%%1842'
  way_integrity:
    DisableIntegrityChecks: '%%1842'
  way_debugger:
    KernelDebug: '%%1842'
  condition: selection and 1 of way_*
falsepositives:
  - A driver developer's test machine
level: medium
---
title: PowerShell's constrained language mode was lifted
id: 31ad7575-0ddf-48c8-8e39-312e6c57b53c
status: stable
description: Without the lockdown variable scripts can call any Windows interface.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001, attack.t1112]
logsource: {product: windows, category: registry_event}
detection:
  selection:
    EventType: 'DeleteValue'
    TargetObject|endswith: '\__PSLockdownPolicy'
  condition: selection
falsepositives:
  - An administrator removing a trial policy
level: medium
---
title: A record of a user's activity was deleted from the registry by hand
id: ade62ebb-a6d7-4fa6-a321-7745eab1aa7e
status: stable
description: These keys list the commands, paths and remote hosts that the account used.
references:
  - https://attack.mitre.org/techniques/T1070/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070, attack.t1112]
logsource: {product: windows, category: registry_event}
detection:
  selection:
    EventType: 'DeleteKey'
    TargetObject|contains: [
      '\Explorer\RunMRU', '\Explorer\TypedPaths', '\Explorer\UserAssist', '\Terminal Server Client\Servers']
    Image|endswith|expand: ['%shells%', '%registry_editors%']
  condition: selection
falsepositives:
  - A privacy clean-up script
level: medium
---
title: A program or script was marked as hidden
id: d522e46a-267e-40ca-957d-6a0bb84963b3
status: stable
description: Explorer does not show hidden files by default.
references:
  - https://attack.mitre.org/techniques/T1564/001/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/attrib
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1564.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\attrib.exe'
    CommandLine|re|i: '\+h\s.*\.(exe|dll|ps1|vbs|bat|js|aspx)"?\s*$'
  filter_installed:
    CommandLine|contains: 'Program Files'
  condition: selection and not filter_installed
falsepositives:
  - A product hiding its helper
level: medium
---
title: A firewall rule was added that admits all traffic
id: f967d21a-1272-4052-af4f-a0f4289b669e
status: stable
description: The rule allows any protocol from any address to any program.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/004/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.004]
logsource: {product: windows, service: firewall-as}
detection:
  selection:
    EventID: [2004, 2071, 2097]
    Direction: 1
    Action: 3
    Protocol: 256
    RemoteAddresses: '\*'
    ApplicationPath: ''
    ServiceName: ''
    ModifyingUser|startswith: 'S-1-5-21-'
  filter_packaged:
    ModifyingApplication|endswith: '\svchost.exe'
  condition: selection and not filter_packaged
falsepositives:
  - An administrator troubleshooting
level: medium
---
title: An antivirus exclusion was written to the registry by command
id: 18b09904-581d-4fa3-82b5-50d405113d00
status: stable
description: The excluded files are no longer scanned.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001, attack.t1112]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '\breg(\.exe)?"?\s+add\s.*(McAfee|Symantec|TrendMicro|Sophos|ESET|Kaspersky|Microsoft Antimalware).*(Exclu|Exception|NoScan)'
  condition: selection
falsepositives:
  - A deployment script
level: medium
---
title: Security software was uninstalled with wmic
id: b5652898-bf8f-4665-82c6-68395d7d6d84
status: stable
description: Intruders remove the antivirus before they deploy ransomware.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: 'product\s+where.*(antivirus|endpoint|sophos|eset|mcafee|symantec|crowdstrike|sentinel|malwarebytes|sysmon).*call\s+uninstall'
  condition: selection
falsepositives:
  - Migration to another product
level: medium
---
title: The DNS server's logging was turned off
id: 5a9a5b81-2641-40ce-be80-e013b2bf6648
status: stable
description: Changes and errors of the server are no longer recorded.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.002]
logsource: {product: windows, service: dns-server-audit}
detection:
  selection:
    EventID: 541
    Setting: ['EventLogLevel', 'UseSystemEventLog']
    NewValue: 0
  condition: selection
falsepositives:
  - An administrator reducing log volume
level: medium
---
title: Auditing on a certificate authority was turned off
id: 915ab2a1-9174-460f-b1d1-5bbb64a80b08
status: stable
description: Certificate requests are no longer recorded.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.002]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4885
    AuditFilter: 0
  condition: selection
falsepositives:
  - An administrator reducing log volume
level: medium
---
title: A script that kills event logging was invoked in PowerShell
id: 26cac0b8-7482-401e-8d6e-1d4bb058ae28
status: stable
description: The script ends the event log service's threads while the service appears to run.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.002]
logsource: {product: dart, service: invocation}
detection:
  selection:
    CommandLine|contains: 'Invoke-Phant0m'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: The system time was changed by a shell or a user's program
id: e5f712ef-ea16-48eb-a619-e8c5ba03faa2
status: stable
description: A shifted clock falsifies the times of files and events.
references:
  - https://attack.mitre.org/techniques/T1070/006/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4616
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.006]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4616
    ProcessName|contains: ['\powershell.exe', '\cmd.exe', ':\Users\']
  condition: selection
falsepositives:
  - An administrator correcting the clock
level: medium
---
title: A user's program gave a program the creation time of a much older file
id: d75ac78c-06c8-4794-b9e1-68b54b7ecf4c
status: stable
description: Times in 2009 or earlier on a new program imitate the files that Windows shipped with.
references:
  - https://attack.mitre.org/techniques/T1070/006/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.006]
logsource: {product: windows, category: file_change}
detection:
  selection:
    TargetFilename|endswith: ['.exe', '.dll', '.sys', '.ps1', '.bat', '.vbs', '.aspx']
    CreationUtcTime|re|i: '^(1\d{3}|200\d)-'
    Image|contains: ['\powershell.exe', '\Users\Public\', '\Desktop\', '\AppData\Roaming\', '\rundll32.exe']
  condition: selection
falsepositives:
  - An archiver restoring an old file's times
level: medium
---
title: A firewall profile was turned off by a command or script
id: c3bd7479-3bbf-46e1-95c6-c42501e236e3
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
    ModifyingApplication|endswith: ['\netsh.exe', '\wmiprvse.exe', '\powershell.exe']
    ModifyingUser|startswith: 'S-1-5-21-'
  condition: selection
falsepositives:
  - An administrator troubleshooting
level: medium
