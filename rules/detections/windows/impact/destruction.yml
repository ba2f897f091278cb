title: Free space or files were wiped
id: 3d0b7714-d11f-40f6-a566-4088a39071a6
status: stable
description: Overwriting prevents recovery of deleted data.
references:
  - https://attack.mitre.org/techniques/T1485/
  - https://attack.mitre.org/techniques/T1070/004/
author: Agentic-DART
tags: [attack.impact, attack.defense-evasion, attack.t1485, attack.t1070.004]
logsource: {product: windows, category: process_creation}
detection:
  way_cipher:
    Image|endswith: '\cipher.exe'
    CommandLine|contains: '/w:'
  way_sdelete:
    Image|endswith: ['\sdelete.exe', '\sdelete64.exe']
  way_zero:
    CommandLine|contains|all: ['fsutil', 'setzerodata']
  condition: 1 of way_*
falsepositives:
  - Disposal of sensitive data
level: low
---
title: A command wrote directly to a physical disk
id: 05de07ae-326a-4dce-a103-6c084f66e946
status: stable
description: Wipers overwrite the partition table through the raw device.
references:
  - https://attack.mitre.org/techniques/T1561/002/
author: Agentic-DART
tags: [attack.impact, attack.t1561.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: '(of=|>\s*)\\\\\.\\PhysicalDrive0'
  condition: selection
falsepositives:
  - Writing an image to a removable drive
level: medium
---
title: A command changed the hosts file
id: bb29c437-2393-4179-b3bf-1ed4219eb733
status: stable
description: Entries redirect or block chosen names.
references:
  - https://attack.mitre.org/techniques/T1565/001/
author: Agentic-DART
tags: [attack.impact, attack.defense-evasion, attack.t1565.001]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '(>|Add-Content|Set-Content).{0,60}\\drivers\\etc\\hosts'
  condition: selection
falsepositives:
  - Developers and administrators
level: low
