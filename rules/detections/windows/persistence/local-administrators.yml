title: The account store gained a local account
id: 3f0c7c0e-6a4d-4f0b-9d55-1b6f8f2a7c41
name: sam_account_added
status: stable
description: Sysmon sees this where the Security log's account auditing is off or gone.
references:
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: '\SAM\Domains\Account\Users\Names\'
  filter_setup:
    TargetObject|contains: '\Names\defaultuser'
  condition: selection and not filter_setup
falsepositives:
  - Ordinary account administration
level: informational
---
title: The account store's list of local administrators was rewritten
id: 8a51d2b7-0e39-4c86-b1f4-5c7e9d03a6e2
name: sam_administrators_changed
status: stable
description: The alias 0x220 is the Administrators group in every language.
references:
  - https://learn.microsoft.com/en-us/windows-server/identity/ad-ds/manage/understand-security-identifiers
author: Agentic-DART
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: '\SAM\Domains\Builtin\Aliases\00000220\C'
  condition: selection
falsepositives:
  - Group Policy, which rewrites the list at each refresh
level: informational
---
title: A local account was created, and the local administrators then changed
id: c4e9b6f1-27d8-4a53-8e0a-92f3d1b57a08
status: stable
description: A new administrator is a way back in.
references:
  - https://attack.mitre.org/techniques/T1136/001/
  - https://attack.mitre.org/techniques/T1098/007/
author: Agentic-DART
tags: [attack.persistence, attack.t1136.001, attack.t1098.007]
correlation:
  type: temporal_ordered
  rules: [sam_account_added, sam_administrators_changed]
  group-by: [Computer]
  timespan: 15m
falsepositives:
  - An administrator who sets up a colleague's or a tool's account
level: medium
