title: A scheduled task was registered to run a concealed command or staged file
id: 90db7fdd-e3fd-47c0-b781-37727ad2ec95
status: stable
description: The task's action is a stager or a file in a temporary or public folder.
references:
  - https://attack.mitre.org/techniques/T1053/005/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4698
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4702
author: Agentic-DART
tags: [attack.persistence, attack.execution, attack.privilege-escalation, attack.t1053.005]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: [4698, 4702]
    TaskContent|re|i: '(?s)<Exec>.*(\s-enc\w*\s|frombase64string|downloadstring|\biex\b|mshta|scrobj|javascript:|\\Users\\Public\\|\\AppData\\Local\\Temp\\|\\Windows\\Temp\\|:\\PerfLogs\\|:\\te?mp\\).*</Exec>'
  condition: selection
falsepositives:
  - An installer's one-time task
level: medium
---
title: A scheduled task was created
id: c5f137da-c14a-4aaa-90bf-bf84439a3ad5
name: task_created
status: stable
description: A task runs its action again and again.
references:
  - https://attack.mitre.org/techniques/T1053/005/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4698
author: Agentic-DART
tags: [attack.persistence, attack.execution, attack.t1053.005]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4698
  filter_windows:
    TaskName|startswith: '\Microsoft\'
  condition: selection and not filter_windows
falsepositives:
  - Software installation
level: low
---
title: A scheduled task was deleted
id: 9ddb6681-ef31-4b5c-8dc4-ddaad47e4023
name: task_deleted
status: stable
description: One deletion is context for the rule that relates it to a creation.
references:
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4699
author: Agentic-DART
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4699
  filter_machine:
    SubjectUserName|endswith: '$'
  condition: selection and not filter_machine
falsepositives:
  - Software removal
level: informational
---
title: A scheduled task was created and deleted within a minute
id: 54817bd0-7284-48c8-99e3-2ed8e51ea8c1
status: stable
description: A task that lives for seconds was only a way to run a command.
references:
  - https://attack.mitre.org/techniques/T1053/005/
author: Agentic-DART
tags: [attack.execution, attack.lateral-movement, attack.t1053.005]
correlation:
  type: temporal_ordered
  rules: [task_created, task_deleted]
  group-by: [Computer, TaskName]
  timespan: 1m
  generate: true
falsepositives:
  - An installer that starts a program as the user
level: medium
---
title: A scheduled task was registered
id: 6702f54a-72a0-4ff2-b3e0-a6c2ce93318a
status: stable
description: A task runs its action again and again.
references:
  - https://attack.mitre.org/techniques/T1053/005/
author: Agentic-DART
tags: [attack.persistence, attack.execution, attack.t1053.005]
logsource: {product: windows, service: taskscheduler}
detection:
  selection:
    EventID: 106
  filter_windows:
    TaskName|startswith: '\Microsoft\'
  condition: selection and not filter_windows
falsepositives:
  - Software installation
level: low
---
title: A scheduled task started a program from a staging folder
id: 7466b7c7-6d28-4cd0-8729-6577b2f81785
status: stable
description: Installed software does not run its tasks from temporary or public folders.
references:
  - https://attack.mitre.org/techniques/T1053/005/
author: Agentic-DART
tags: [attack.persistence, attack.execution, attack.t1053.005]
logsource: {product: windows, service: taskscheduler}
detection:
  selection:
    EventID: 200
    ActionName|contains|expand: ['%unwatched_folders%', '\Users\Public\', ':\Temp\', ':\tmp\', 'mshta']
  condition: selection
falsepositives:
  - An installer's one-time task
level: medium
---
title: A command scheduled a concealed command or staged file
id: f7e3e873-2446-4f60-bd65-eccc27d5eea1
status: stable
description: The task's action is a stager or a file in a temporary or public folder.
references:
  - https://attack.mitre.org/techniques/T1053/005/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/schtasks
author: Agentic-DART
tags: [attack.persistence, attack.execution, attack.privilege-escalation, attack.t1053.005]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\schtasks.exe'
    CommandLine|contains: ['/create', '-create', '/change']
  detail:
    CommandLine|contains|expand: ['%stager_marks%', '%staging_folders%', '\%temp\%', 'regsvr32', ' hidden']
  filter_imported:
    CommandLine|contains: '/xml'
  condition: selection and detail and not filter_imported
falsepositives:
  - An administrator's one-time task
level: medium
---
title: A scheduled task was created from the command line
id: d957bc1e-856b-4b1b-82ad-57f05be1c909
status: stable
description: A task runs its action again and again.
references:
  - https://attack.mitre.org/techniques/T1053/005/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/schtasks
author: Agentic-DART
tags: [attack.persistence, attack.execution, attack.t1053.005]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\schtasks.exe'
    CommandLine|contains|windash: '-create'
  condition: selection
falsepositives:
  - Software installation
level: low
---
title: A job was scheduled with at.exe
id: 0f010fc8-66f7-4c75-9df1-786647e1c892
status: stable
description: The obsolete scheduler runs its jobs as SYSTEM.
references:
  - https://attack.mitre.org/techniques/T1053/002/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/at
author: Agentic-DART
tags: [attack.persistence, attack.execution, attack.privilege-escalation, attack.t1053.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\at.exe'
    CommandLine|re|i: '\s\d{1,2}:\d\d'
  condition: selection
falsepositives:
  - A very old administration script
level: medium
---
title: A scheduled task's security descriptor was deleted
id: f0139f54-96c1-44fb-a9e2-7ee6dbaa6b51
status: stable
description: A task without its descriptor is hidden from every listing.
references:
  - https://attack.mitre.org/techniques/T1053/005/
  - https://attack.mitre.org/techniques/T1564/
author: Agentic-DART
tags: [attack.defense-evasion, attack.persistence, attack.t1053.005, attack.t1564]
logsource: {product: windows, category: registry_event}
detection:
  selection:
    EventType: 'DeleteValue'
    TargetObject|contains: '\Schedule\TaskCache\Tree\'
    TargetObject|endswith: '\SD'
  filter_scheduler:
    Image|endswith: '\svchost.exe'
  condition: selection and not filter_scheduler
falsepositives:
  - An authorised security test
level: high
---
title: A command scheduled a task to run as SYSTEM every few minutes
id: f7177c67-b7dd-46d3-a099-bd89f0e68539
status: stable
description: A short interval keeps a back door alive.
references:
  - https://attack.mitre.org/techniques/T1053/005/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/schtasks
author: Agentic-DART
tags: [attack.persistence, attack.execution, attack.privilege-escalation, attack.t1053.005]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\schtasks.exe'
    CommandLine|contains|all: ['/create', '/sc minute']
    CommandLine|re|i|expand: '/ru\s+"?([^"\\]*\\)?%system_accounts%'
  filter_installed:
    CommandLine|contains: ['Program Files', 'PROGRA~']
  condition: selection and not filter_installed
falsepositives:
  - A monitoring script
level: medium
---
title: A user's scheduled task was registered
id: 203d85e3-455c-4cb0-aa1f-d66d97b9518d
name: task_registered
status: stable
description: One registration is context for the rule that relates it to a deletion.
author: Agentic-DART
logsource: {product: windows, service: taskscheduler}
detection:
  selection:
    EventID: 106
  filter_system:
    UserContext|contains: ['SYSTEM', '$']
  filter_windows:
    TaskName|startswith: ['\Microsoft\', '\CreateExplorerShell']
  condition: selection and not 1 of filter_*
falsepositives:
  - Software installation
level: informational
---
title: A scheduled task's registration was deleted
id: 7074734a-698c-42ad-a274-e46d1c119063
name: task_unregistered
status: stable
description: One deletion is context for the rule that relates it to a registration.
author: Agentic-DART
logsource: {product: windows, service: taskscheduler}
detection:
  selection:
    EventID: 141
  condition: selection
falsepositives:
  - Software removal
level: informational
---
title: A user's scheduled task was registered and deleted within seconds
id: a097160b-81b5-404d-a4ad-360d215e90ab
status: stable
description: A task that lives for seconds was only a way to run a command.
references:
  - https://attack.mitre.org/techniques/T1053/005/
author: Agentic-DART
tags: [attack.execution, attack.t1053.005]
correlation:
  type: temporal_ordered
  rules: [task_registered, task_unregistered]
  group-by: [Computer, TaskName]
  timespan: 15s
falsepositives:
  - An installer that starts a program as the user
level: medium
