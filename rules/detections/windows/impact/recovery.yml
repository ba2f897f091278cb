title: Shadow copies were deleted
id: dabdc0cc-2f1d-4b88-8bd6-2a90cad6e197
status: stable
description: Ransomware removes snapshots so that files cannot be restored.
references:
  - https://attack.mitre.org/techniques/T1490/
author: Agentic-DART
tags: [attack.impact, attack.t1490]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: 'vssadmin(\.exe)?"?\s+delete\s+shadows|shadowcopy\s.{0,60}delete|shadowcopy\s+delete|Win32_ShadowCopy.{0,120}(\.Delete\(|Remove-(Wmi|Cim))|delete\s+shadows\s+all'
  filter_single:
    CommandLine|contains: ['/shadow=', '/oldest']
  condition: selection and not filter_single
falsepositives:
  - An administrator freeing space
level: high
---
title: Shadow copy storage was resized
id: 250b7b7a-70e8-4060-9d51-ce44b25a3536
status: stable
description: Shrinking the storage discards existing snapshots.
references:
  - https://attack.mitre.org/techniques/T1490/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/vssadmin
author: Agentic-DART
tags: [attack.impact, attack.t1490]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\vssadmin.exe'
    CommandLine|contains|all: ['resize', 'shadowstorage']
  condition: selection
falsepositives:
  - An administrator managing disk space
level: low
---
title: A shadow copy was created from the command line
id: d8a7af76-d24f-433f-99dc-9b87c86fd876
status: stable
description: A snapshot exposes locked credential databases.
references:
  - https://attack.mitre.org/techniques/T1003/003/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.003]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: 'vssadmin(\.exe)?"?\s+create\s+shadow|shadowcopy\s+call\s+create'
  condition: selection
falsepositives:
  - Backup scripts
level: low
---
title: Windows backups or their catalogue were deleted
id: e8aad24b-08fd-4a67-a088-2d5ae9a7f961
status: stable
description: Ransomware removes backups so that the system cannot be restored.
references:
  - https://attack.mitre.org/techniques/T1490/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/wbadmin
author: Agentic-DART
tags: [attack.impact, attack.t1490]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\wbadmin.exe'
    CommandLine|re|i: 'delete\s+(catalog|systemstatebackup|backup)'
  filter_pruning:
    CommandLine|re|i: '-keepVersions:[1-9]'
  condition: selection and not filter_pruning
falsepositives:
  - An administrator pruning old backups
level: medium
---
title: The backup catalogue was deleted
id: b64eeb9d-1b94-439a-b724-92093d3e5dcb
status: stable
description: Without its catalogue Windows Backup cannot restore.
references:
  - https://attack.mitre.org/techniques/T1490/
author: Agentic-DART
tags: [attack.impact, attack.t1490]
logsource: {product: windows, service: application}
detection:
  selection:
    Provider_Name: 'Microsoft-Windows-Backup'
    EventID: 524
  condition: selection
falsepositives:
  - An administrator resetting a damaged catalogue
level: medium
---
title: Boot recovery was turned off
id: 1bcae41d-ba50-45fc-b152-595193bac110
status: stable
description: Ransomware stops Windows from repairing itself.
references:
  - https://attack.mitre.org/techniques/T1490/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/bcdedit
author: Agentic-DART
tags: [attack.impact, attack.t1490]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\bcdedit.exe'
    CommandLine|re|i: 'recoveryenabled\s+(no|off)|bootstatuspolicy\s+ignoreallfailures'
  condition: selection
falsepositives:
  - Preparing a kiosk image
level: medium
---
title: A database, mail or backup service was stopped by command
id: 0fa817da-fe4c-4f7d-b416-03c7b5f96c36
name: data_service_stopped
status: stable
description: Ransomware stops the services that hold files open.
references:
  - https://attack.mitre.org/techniques/T1489/
author: Agentic-DART
tags: [attack.impact, attack.t1489]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['\net.exe', '\sc.exe', '\taskkill.exe']
    CommandLine|re|i: '(stop|/im)\s.*(sql|veeam|backup|exchange|vss|oracle|acronis|sophos|mepocs|memtas)'
  condition: selection
falsepositives:
  - Maintenance
level: low
---
title: Many database, mail and backup services were stopped at once
id: e380e12a-66a5-40d5-85d8-93425bcd978c
status: stable
description: Ransomware works through a list of services before it encrypts.
references:
  - https://attack.mitre.org/techniques/T1489/
author: Agentic-DART
tags: [attack.impact, attack.t1489]
correlation:
  type: value_count
  rules: [data_service_stopped]
  group-by: [Computer]
  timespan: 1m
  condition: {field: CommandLine, gte: 12}
  generate: true
falsepositives:
  - A maintenance script
level: medium
