title: An archive was created with a password from the command line
id: 99cb6c12-5c70-4ce5-aa81-a4fed2711844
status: stable
description: Encrypted archives hide staged data from inspection.
references:
  - https://attack.mitre.org/techniques/T1560/001/
author: Agentic-DART
tags: [attack.collection, attack.t1560.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith|expand: '%archivers%'
    CommandLine|re|i: '\sa\s(.*\s)?-(hp|p)\S'
  filter_installed:
    ParentImage|contains: ':\Program Files'
  condition: selection and not filter_installed
falsepositives:
  - A backup script
level: medium
---
title: An archive was created from the command line
id: 96b66b6a-b72c-4ce5-af0f-63969ae86814
status: stable
description: Data is packed before it is taken.
references:
  - https://attack.mitre.org/techniques/T1560/001/
author: Agentic-DART
tags: [attack.collection, attack.t1560.001]
logsource: {product: windows, category: process_creation}
detection:
  way_archiver:
    Image|endswith|expand: '%archivers%'
    CommandLine|contains: ' a '
  way_powershell:
    CommandLine|contains: 'Compress-Archive'
  condition: 1 of way_*
falsepositives:
  - Backups and builds
level: low
---
title: An archive was written to a folder that should hold none
id: 1d4df568-2384-4565-a7c4-7f486d4d90cd
status: stable
description: Intruders stage data in writable Windows folders that nobody looks into.
references:
  - https://attack.mitre.org/techniques/T1074/001/
  - https://attack.mitre.org/techniques/T1560/
author: Agentic-DART
tags: [attack.collection, attack.t1074.001, attack.t1560]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|contains|expand: '%unwatched_folders%'
    TargetFilename|endswith: ['.zip', '.rar', '.7z']
  filter_bin:
    TargetFilename|contains: '\$Recycle.Bin\S-1-'
  condition: selection and not filter_bin
falsepositives:
  - Diagnostic collections
level: medium
---
title: Documents were gathered by type from a whole tree
id: 04d3c8d7-14cd-494e-8bf0-a635ace9899a
status: stable
description: A recursive search for office documents precedes their theft.
references:
  - https://attack.mitre.org/techniques/T1119/
  - https://attack.mitre.org/techniques/T1005/
author: Agentic-DART
tags: [attack.collection, attack.t1119, attack.t1005]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: '(\bdir\b|xcopy|robocopy|\bfor\s+/r|get-childitem).*\*\.(docx?|xlsx?|pdf|kdbx|pst)\b'
    CommandLine|contains: ['/s', '/r', '/e', '-recurse']
  condition: selection
falsepositives:
  - A backup or migration script
level: low
---
title: PowerShell code logged keystrokes
id: ca780f1e-e748-45b0-afb7-99197f27b00a
status: stable
description: Polling the keyboard's state records what the user types.
references:
  - https://attack.mitre.org/techniques/T1056/001/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.collection, attack.credential-access, attack.t1056.001]
logsource: {product: dart, service: invocation}
detection:
  way_api:
    CommandLine|contains|all: ['GetAsyncKeyState', 'GetKeyboardState']
  way_tool:
    CommandLine|contains: 'Get-Keystrokes'
  condition: 1 of way_*
falsepositives:
  - A hot-key utility
level: high
---
title: PowerShell code captured the screen
id: a2a07d1d-94f9-4faa-a886-bc5da866dae1
status: stable
description: Screenshots show what the user is working on.
references:
  - https://attack.mitre.org/techniques/T1113/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.collection, attack.t1113]
logsource: {product: dart, service: script}
detection:
  selection:
    CommandLine|contains: '.CopyFromScreen('
  condition: selection
falsepositives:
  - Test automation
level: low
---
title: The screen was recorded silently with the Steps Recorder
id: 5bb333ad-f1e3-4f04-bea8-d69bcce1c0f1
status: stable
description: Without its window the recorder captures a user's work unnoticed.
references:
  - https://attack.mitre.org/techniques/T1113/
author: Agentic-DART
tags: [attack.collection, attack.t1113]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\psr.exe'
    CommandLine|contains|all: ['/start', '/gui 0']
  condition: selection
falsepositives:
  - A support script
level: medium
---
title: A mailbox was exported to a file
id: a6ece036-83ba-4d86-90cc-e3869d4f83a5
status: stable
description: An export holds all of a user's mail.
references:
  - https://attack.mitre.org/techniques/T1114/002/
author: Agentic-DART
tags: [attack.collection, attack.t1114.002]
logsource: {product: windows, service: msexchange-management}
detection:
  selection:
    Data|contains: 'New-MailboxExportRequest'
  condition: selection
falsepositives:
  - Archiving or a legal request
level: low
