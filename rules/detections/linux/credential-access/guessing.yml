title: A Unix login failed
id: 15622701-89be-4fff-a5c8-6cc4f1c1a45b
name: unix_failed_login
status: stable
description: One failure is context for the rules that count them.
references:
  - https://attack.mitre.org/techniques/T1110/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110]
logsource: {product: dart, service: unix_auth}
detection:
  selection:
    action: 'login_failed'
  condition: selection
falsepositives:
  - A typing mistake or a stale saved password
level: informational
---
title: A Unix login failed from a private address
id: c66370c4-cdc9-4ed5-b11c-9f36de46f011
name: unix_failed_inside_login
status: stable
description: One failure is context for the rule that counts them.
references:
  - https://attack.mitre.org/techniques/T1110/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110]
logsource: {product: dart, service: unix_auth}
detection:
  selection:
    action: 'login_failed'
    address|cidr: ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7']
  condition: selection
falsepositives:
  - A typing mistake or a stale saved password
level: informational
---
title: A Unix login succeeded, not known to be by key
id: 8472e08e-edd5-4835-9a7f-4d4121c42f1f
name: unix_password_login
status: stable
description: One login is context for the rules that relate it to failures.
author: Agentic-DART
logsource: {product: dart, service: unix_auth}
detection:
  selection:
    action: 'login_succeeded'
  filter_key:
    method|startswith: ['publickey', 'pubkey', 'hostbased', 'gssapi']
  condition: selection and not filter_key
falsepositives:
  - Ordinary use
level: informational
---
title: One source failed many Unix logins
id: 32da2708-8b4b-4425-88f6-57663ae9ad48
status: stable
description: This is password guessing, which reaches every server that faces the internet.
references:
  - https://attack.mitre.org/techniques/T1110/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: value_sum
  rules: [unix_failed_login]
  group-by: [log, address]
  timespan: 1h
  condition: {field: count, gte: 20}
falsepositives:
  - A script with a stale password
level: low
---
title: A host on the private network failed many Unix logins
id: 0c038c06-2ad2-40a7-98ac-f10b95c010df
status: stable
description: Fast guessing from inside means that the source is compromised or is being misused.
references:
  - https://attack.mitre.org/techniques/T1110/001/
author: Agentic-DART
tags: [attack.credential-access, attack.lateral-movement, attack.t1110.001]
correlation:
  type: value_sum
  rules: [unix_failed_inside_login]
  group-by: [log, address]
  timespan: 5m
  condition: {field: count, gte: 30}
falsepositives:
  - A vulnerability scanner, or a gateway that hides outside addresses
level: medium
---
title: Many passwords were tried against one Unix account
id: b0980cbf-574b-4215-8c38-5e11499a3c46
name: unix_password_guessing
status: stable
description: Twenty failures in minutes are more than a person types.
references:
  - https://attack.mitre.org/techniques/T1110/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: value_sum
  rules: [unix_failed_login]
  group-by: [log, address, user]
  timespan: 10m
  condition: {field: count, gte: 20}
falsepositives:
  - A script with a stale password
level: low
---
title: One source failed to log in to many Unix accounts
id: 980517d9-d533-48f3-8d06-ba857b72ad6c
name: unix_password_spray
status: stable
description: Failures across many names are spraying or a list of default passwords.
references:
  - https://attack.mitre.org/techniques/T1110/003/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110.003]
correlation:
  type: value_count
  rules: [unix_failed_login]
  group-by: [log, address]
  timespan: 10m
  condition: {field: user, gte: 10}
falsepositives:
  - A gateway that many users share
level: low
---
title: A Unix account logged in from the source that had been guessing its password
id: 564e7674-9653-4ac4-8e73-231ea0da1811
status: stable
description: A success after a run of failures means that the password was probably found.
references:
  - https://attack.mitre.org/techniques/T1110/001/
  - https://attack.mitre.org/techniques/T1078/003/
  - https://attack.mitre.org/techniques/T1021/004/
author: Agentic-DART
tags: [attack.credential-access, attack.initial-access, attack.t1110.001, attack.t1078.003, attack.t1021.004]
correlation:
  type: temporal_ordered
  rules: [unix_password_guessing, unix_password_login]
  group-by: [log, address, user]
  timespan: 1h
falsepositives:
  - A script whose stale password was corrected
level: high
---
title: A source that had tried many Unix accounts logged in
id: d557a808-9014-432d-a5d7-c1da4a1f4ba3
status: stable
description: A success after failures across many names means that one password was probably found.
references:
  - https://attack.mitre.org/techniques/T1110/003/
  - https://attack.mitre.org/techniques/T1078/003/
  - https://attack.mitre.org/techniques/T1021/004/
author: Agentic-DART
tags: [attack.credential-access, attack.initial-access, attack.t1110.003, attack.t1078.003, attack.t1021.004]
correlation:
  type: temporal_ordered
  rules: [unix_password_spray, unix_password_login]
  group-by: [log, address]
  timespan: 1h
falsepositives:
  - A gateway that many users share
level: high
---
title: A change of Unix user failed
id: 08d52a95-4a20-4bd4-82a1-8e6eb78da303
name: unix_failed_su
status: stable
description: One failure is context for the rule that counts them.
references:
  - https://attack.mitre.org/techniques/T1110/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110]
logsource: {product: dart, service: unix_auth}
detection:
  selection:
    action: 'su_failed'
  condition: selection
falsepositives:
  - A typing mistake
level: informational
---
title: One account tried many passwords with su
id: 16f41802-04db-4bab-8101-6903e95b42c9
status: stable
description: Someone who already has a shell is guessing the passwords of other accounts.
references:
  - https://attack.mitre.org/techniques/T1110/001/
author: Agentic-DART
tags: [attack.credential-access, attack.privilege-escalation, attack.t1110.001]
correlation:
  type: value_sum
  rules: [unix_failed_su]
  group-by: [log, user]
  timespan: 5m
  condition: {field: count, gte: 15}
falsepositives:
  - A script with a stale password
level: medium
