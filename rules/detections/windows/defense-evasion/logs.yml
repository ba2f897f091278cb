title: The Security log was cleared
id: 09cecf89-e2ef-4a53-8f8d-effc295c7f05
status: stable
description: Clearing removes the record of earlier activity.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1070/001/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-1102
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.001]
logsource: {product: windows, service: security}
detection:
  selection:
    Provider_Name: 'Microsoft-Windows-Eventlog'
    EventID: 1102
  condition: selection
falsepositives:
  - Preparing a system image
level: medium
---
title: The System log or a security product's log was cleared
id: 130de556-a3cc-43ef-b08d-e79dad5b96a1
status: stable
description: These logs record new services, remote sessions and detections.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1070/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.001]
logsource: {product: windows, service: system}
detection:
  selection:
    Provider_Name: 'Microsoft-Windows-Eventlog'
    EventID: 104
  way_system:
    Data_Channel: 'System'
  way_security:
    Data_Channel|contains: ['Sysmon', 'Windows Defender', 'TerminalServices-']
  condition: selection and 1 of way_*
falsepositives:
  - Preparing a system image
level: medium
---
title: An event log other than Security was cleared
id: 94274ccd-2ab1-4d59-b8d7-ef1a17dea05e
name: log_cleared
status: stable
description: Clearing removes the record of earlier activity.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1070/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.001]
logsource: {product: windows, service: system}
detection:
  selection:
    Provider_Name: 'Microsoft-Windows-Eventlog'
    EventID: 104
  condition: selection
falsepositives:
  - Preparing a system image or troubleshooting
level: low
---
title: Many event logs were cleared at once
id: 8b3b4d50-92c6-4f54-9fb9-d53d81a405c3
status: stable
description: Ransomware and clean-up scripts loop over every log.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1070/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.001]
correlation:
  type: value_count
  rules: [log_cleared]
  group-by: [Computer]
  timespan: 2m
  condition: {field: Data_Channel, gte: 10}
  generate: true
falsepositives:
  - Preparing a system image
level: medium
---
title: A command cleared or disabled an event log
id: 6b8f9f4b-66b1-49d7-b46a-6076c66bbfce
status: stable
description: Clearing or disabling a log removes the record of activity.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1070/001/
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.001, attack.t1562.002]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: 'wevtutil(\.exe)?"?\s+(cl|clear-log)\s|wevtutil(\.exe)?"?\s+(sl|set-log)\s.*/e(nabled)?:false|(^|[\s;|{"''])(Clear|Remove)-EventLog\s+[-\w$]|nteventlog.{0,80}cleareventlog|\.ClearLog\('
  filter_trace:
    CommandLine|contains: ['/Analytic', '/Debug', '/Diagnostic']
  condition: selection and not filter_trace
falsepositives:
  - Preparing a system image
level: medium
---
title: A command turned auditing off
id: 07e943e7-f2c1-4762-a6fd-fb28e8665c24
status: stable
description: Without its audit policy Windows stops recording logons and processes.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/auditpol
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\auditpol.exe'
    CommandLine|contains: ['/clear', '/remove', '/success:disable']
  condition: selection
falsepositives:
  - A hardening script that resets the policy before applying its own
level: medium
---
title: An account removed auditing from the audit policy
id: 1e5a4e99-736e-4856-a6ab-9933e70b22aa
status: stable
description: Success auditing was switched off by hand rather than by Group Policy.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4719
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.002]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4719
    AuditPolicyChanges|contains: '%%8448'
  filter_policy:
    SubjectUserSid: 'S-1-5-18'
  condition: selection and not filter_policy
falsepositives:
  - An administrator reducing log volume
level: medium
---
title: Event logging was disabled in the registry
id: 06aa70c2-b90c-4587-ba31-572261ec1fd5
status: stable
description: The MiniNt key makes Windows behave as a setup environment that keeps no Security log.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.002, attack.t1112]
logsource: {product: windows, category: registry_event}
detection:
  selection:
    TargetObject|contains: '\Control\MiniNt'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A command disabled event logging or .NET tracing
id: 008b3b26-1db5-408a-9219-b35aef0fe7f2
status: stable
description: The command sets a switch whose only use is to blind monitoring.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
  - https://attack.mitre.org/versions/v16/techniques/T1562/006/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.002, attack.t1562.006]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '\\Control\\MiniNt|COMPlus_ETWEnabled|\.NETFramework.{0,30}ETWEnabled|logman(\.exe)?"?\s+(stop|delete|update)\s.{0,20}(EventLog-|Sysmon)'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: Tracing of .NET programs was turned off
id: 7ba94fea-3ce0-4e13-9266-70ddac235555
status: stable
description: Security products lose sight of assemblies loaded in memory.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/006/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.006, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: ['\.NETFramework\ETWEnabled', '\COMPlus_ETWEnabled']
    Details: ['DWORD (0x00000000)', 0]
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: PowerShell logging was turned off
id: a196b391-df37-4ea3-88da-143e2b9ecec8
status: stable
description: Script blocks and module calls are no longer recorded.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.002, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: ['\EnableScriptBlockLogging', '\EnableModuleLogging', '\EnableTranscripting']
    Details: 'DWORD (0x00000000)'
    Image|endswith: '.exe'
  filter_policy:
    Image|endswith: ['\svchost.exe', '\omadmclient.exe']
  condition: selection and not filter_policy
falsepositives:
  - An administrator reducing log volume
level: medium
---
title: A security event channel was disabled
id: d01ac451-7464-41b3-9021-fea32d5339dd
status: stable
description: The channel's events are no longer recorded.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.002]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|re|i: '\\WINEVT\\Channels\\Microsoft-Windows-(Sysmon|PowerShell|Windows Defender)/Operational\\Enabled$'
    Details: 'DWORD (0x00000000)'
  filter_servicing:
    Image|endswith: ['\tiworker.exe', '\trustedinstaller.exe', '\wevtutil.exe']
  condition: selection and not filter_servicing
falsepositives:
  - An administrator reducing log volume
level: medium
---
title: Sysmon was unloaded or uninstalled
id: 9792dd31-5835-422c-b291-956119f0deac
status: stable
description: Without its driver Sysmon records nothing.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: windows, category: process_creation}
detection:
  way_driver:
    Image|endswith: '\fltmc.exe'
    CommandLine|contains|all: ['unload', 'sysmon']
  way_uninstall:
    Image|endswith: ['\sysmon.exe', '\sysmon64.exe']
    CommandLine|re|i: '\s[-/]u\b'
  condition: 1 of way_*
falsepositives:
  - An upgrade of Sysmon
level: medium
---
title: The event log service was opened for tampering
id: 699acdeb-16ea-413f-b976-ae17f68104c7
status: stable
description: A script host obtained full access to a service host, as when the log's threads are killed.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.002]
logsource: {product: windows, category: process_access}
detection:
  selection:
    TargetImage|endswith: '\svchost.exe'
    SourceImage|endswith: '\powershell.exe'
    GrantedAccess: '0x1f3fff'
    CallTrace|contains: 'UNKNOWN'
  condition: selection
falsepositives:
  - A diagnostic script
level: high
---
title: The event log service crashed
id: b5f0f1c6-a4e3-4a36-a026-b5b053a3023e
status: stable
description: Crashing the service stops logging without a clearing event.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.002]
logsource: {product: windows, service: system}
detection:
  selection:
    Provider_Name: 'Service Control Manager'
    EventID: [7031, 7034]
  way_name:
    param1: ['Windows Event Log', 'Sysmon', 'Sysmon64']
  # The service's key name, EventLog, in UTF-16. Its display name is translated.
  way_key:
    Binary|startswith: ['4500760065006E0074004C006F0067000000', '6500760065006E0074006C006F0067000000']
  condition: selection and 1 of way_*
falsepositives:
  - A fault in the service
level: medium
---
title: PowerShell history was deleted or turned off
id: fa9c5b91-cfb4-4ec1-9078-77796a593b23
status: stable
description: The history file is the only record of commands on many hosts.
references:
  - https://attack.mitre.org/techniques/T1070/003/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.003]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '-HistorySaveStyle\s+SaveNothing|\b(del|rm|remove-item|clear-content)\b.{0,120}(ConsoleHost_history|HistorySavePath)'
  condition: selection
falsepositives:
  - A user removing a password typed by mistake
level: medium
---
title: The change journal was deleted
id: 811b487c-793f-4444-8217-195a0a4d703f
status: stable
description: The journal records which files were created and removed.
references:
  - https://attack.mitre.org/techniques/T1070/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/fsutil
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\fsutil.exe'
    CommandLine|contains|all: ['usn', 'deletejournal']
  condition: selection
falsepositives:
  - Reclaiming space or repairing a volume
level: medium
---
title: A command deleted logs or traces of execution
id: 8f06c268-ff73-4218-a449-d70ac6d05599
status: stable
description: Event logs, Prefetch files and Remote Desktop history show what an intruder did.
references:
  - https://attack.mitre.org/techniques/T1070/004/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.004]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: '\b(del|erase|rm|remove-item)\b.{0,60}(\\winevt\\logs|\\prefetch\\)|\bdelete\s.{0,60}(Terminal Server Client\\|\\RunMRU)'
  condition: selection
falsepositives:
  - A clean-up script
level: medium
---
title: A program deleted itself after a delay
id: 80319b44-bc03-4be5-98ab-9d737b53f1b6
status: stable
description: Droppers wait with ping or timeout and then remove their own file.
references:
  - https://attack.mitre.org/techniques/T1070/004/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.004]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\cmd.exe'
    CommandLine|re|i: '(ping|timeout|choice)\s.*&\s*(del|erase)\s.*\.exe'
  condition: selection
falsepositives:
  - Uninstallers
level: low
---
title: A file's times were set by a command
id: 5b5f51c4-ee46-41db-9bb0-8eba4a4c6084
status: stable
description: Setting a creation time makes a new file look old.
references:
  - https://attack.mitre.org/techniques/T1070/006/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.006]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '\.CreationTime(Utc)?\s*=\s*(["'']|\(?get-date\s+["''\d])|\btimestomp\b'
  condition: selection
falsepositives:
  - A script that preserves times when copying
level: medium
---
title: A program's creation time was moved back by a shell or a user's program
id: b7911880-8760-4a45-9ede-9bf5334dfa44
status: stable
description: Backdating hides a new file among old ones.
references:
  - https://attack.mitre.org/techniques/T1070/006/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.006]
logsource: {product: windows, category: file_change}
detection:
  selection:
    TargetFilename|endswith: ['.exe', '.dll', '.sys', '.aspx', '.ps1']
    Image|contains: ['\powershell.exe', '\Users\Public\', '\Desktop\', '\rundll32.exe']
  condition: selection
falsepositives:
  - Installers and archivers
level: low
---
title: IIS request logging was turned off
id: 7b643309-2bbb-4d03-8ff6-d10f915365c3
status: stable
description: Requests to a web shell then leave no trace.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\appcmd.exe'
    CommandLine|contains|all: ['httplogging', 'dontlog:true']
  condition: selection
falsepositives:
  - An administrator reducing log volume
level: medium
