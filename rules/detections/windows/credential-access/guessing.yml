title: A logon failed on a wrong password or unknown account
id: 2b283a4a-eede-4ada-8bf5-5d6038f9a241
name: failed_logon
status: stable
description: One failure is context for the rules that count them.
references:
  - https://attack.mitre.org/techniques/T1110/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4625
author: Agentic-DART
tags: [attack.credential-access, attack.t1110]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4625
  way_detail:
    SubStatus: ['0xc000006a', '0xc0000064']
  way_status:
    Status: ['0xc000006a', '0xc0000064']
  filter_machine:
    TargetUserName|endswith: '$'
  condition: selection and 1 of way_* and not filter_machine
falsepositives:
  - A typing mistake or a stale saved password
level: informational
---
title: An account logged on over the network or by Remote Desktop
id: 62dd88ae-4a79-402e-9cc1-0b3882a9db17
name: remote_logon
status: stable
description: One logon is context for the rules that relate it to failures.
references:
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4624
author: Agentic-DART
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4624
    LogonType: [3, 8, 10]
  filter_anonymous:
    TargetUserSid: 'S-1-5-7'
  filter_machine:
    TargetUserName|endswith: '$'
  condition: selection and not 1 of filter_*
falsepositives:
  - Ordinary use
level: informational
---
title: One source failed to log on to many accounts
id: 4b6330bd-9722-47e6-9d28-cb0a270d784d
status: stable
description: Failures across many accounts in minutes are password spraying.
references:
  - https://attack.mitre.org/techniques/T1110/003/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110.003]
correlation:
  type: value_count
  rules: [failed_logon]
  group-by: [Computer, IpAddress]
  timespan: 10m
  condition: {field: TargetUserName, gte: 10}
falsepositives:
  - A gateway or terminal server that many users share
level: medium
---
title: Many passwords were tried against one account
id: fca0d2ca-27dd-4bb3-a923-84bbf42a9d2e
status: stable
description: Dozens of failures in minutes are faster than a person types.
references:
  - https://attack.mitre.org/techniques/T1110/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: event_count
  rules: [failed_logon]
  group-by: [Computer, IpAddress, TargetUserName]
  timespan: 5m
  condition: {gte: 30}
falsepositives:
  - A service retrying a stale password
level: medium
---
title: One source kept failing to log on to an account
id: 715117ad-7cb2-4d3d-9e67-4b8e932fd71d
name: password_guessing
status: stable
description: A run of failures is context for the rule that looks for a success after it.
references:
  - https://attack.mitre.org/techniques/T1110/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: event_count
  rules: [failed_logon]
  group-by: [Computer, IpAddress, TargetUserName]
  timespan: 10m
  condition: {gte: 30}
falsepositives:
  - A service retrying a stale password
level: informational
---
title: An account logged on from the source that had been guessing its password
id: 81972307-cbb9-434b-964a-3fb7cb7a4822
status: stable
description: A success after a run of failures means that the password was probably found.
references:
  - https://attack.mitre.org/techniques/T1110/001/
  - https://attack.mitre.org/techniques/T1078/
author: Agentic-DART
tags: [attack.credential-access, attack.initial-access, attack.t1110.001, attack.t1078]
correlation:
  type: temporal_ordered
  rules: [password_guessing, remote_logon]
  group-by: [Computer, IpAddress, TargetUserName]
  timespan: 30m
falsepositives:
  - A service whose stale password was corrected
level: high
---
title: Kerberos refused a wrong password or unknown account
id: 8faedef4-7b8f-4c4b-8b7e-2c31b78b775e
name: failed_kerberos
status: stable
description: One failure is context for the rules that count them.
references:
  - https://attack.mitre.org/techniques/T1110/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4768
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4771
author: Agentic-DART
tags: [attack.credential-access, attack.t1110]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: [4768, 4771]
    Status: ['0x6', '0x18']
  filter_machine:
    TargetUserName|endswith: '$'
  condition: selection and not filter_machine
falsepositives:
  - A typing mistake or a stale saved password
level: informational
---
title: One source failed Kerberos authentication for many accounts
id: 9c57eaba-18f2-4454-93d6-0a79290a8c50
status: stable
description: Failures across many names in a minute are spraying or account enumeration.
references:
  - https://attack.mitre.org/techniques/T1110/003/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110.003]
correlation:
  type: value_count
  rules: [failed_kerberos]
  group-by: [IpAddress]
  timespan: 1m
  condition: {field: TargetUserName, gte: 8}
falsepositives:
  - A mail or federation server that authenticates for many users
level: medium
---
title: Many Kerberos passwords were tried against one account
id: 7bdf9ab4-7542-4f23-a177-41c1ab935009
status: stable
description: Dozens of failures in minutes are faster than a person types.
references:
  - https://attack.mitre.org/techniques/T1110/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: event_count
  rules: [failed_kerberos]
  group-by: [IpAddress, TargetUserName]
  timespan: 2m
  condition: {gte: 40}
falsepositives:
  - A service retrying a stale password
level: medium
---
title: NTLM validation refused a wrong password or unknown account
id: 0da29220-4039-4058-8a1c-45b7596d0f2c
name: failed_ntlm
status: stable
description: One failure is context for the rules that count them.
references:
  - https://attack.mitre.org/techniques/T1110/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4776
author: Agentic-DART
tags: [attack.credential-access, attack.t1110]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4776
    Status: ['0xc000006a', '0xc0000064']
  filter_machine:
    TargetUserName|endswith: '$'
  condition: selection and not filter_machine
falsepositives:
  - A typing mistake or a stale saved password
level: informational
---
title: One workstation failed NTLM validation for many accounts
id: b47280d4-e792-4367-8129-7b73defffa6a
status: stable
description: Failures across many accounts in minutes are password spraying.
references:
  - https://attack.mitre.org/techniques/T1110/003/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110.003]
correlation:
  type: value_count
  rules: [failed_ntlm]
  group-by: [Computer, Workstation]
  timespan: 5m
  condition: {field: TargetUserName, gte: 10}
falsepositives:
  - A proxy that authenticates for many users
level: medium
---
title: A process logged on with explicit credentials
id: 92919f56-eb6e-4641-b561-bda99a9493b7
name: explicit_logon
status: stable
description: One use is context for the rule that counts them.
references:
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4648
author: Agentic-DART
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4648
  filter_service:
    SubjectUserSid|expand: '%service_sids%'
  condition: selection and not filter_service
falsepositives:
  - Run as, scheduled tasks and mapped drives
level: informational
---
title: One session tried the credentials of many accounts
id: 86b4dafe-7e46-42ad-8793-a3a56918a06d
status: stable
description: A user's session that supplies many other accounts' passwords is spraying from this host.
references:
  - https://attack.mitre.org/techniques/T1110/003/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110.003]
correlation:
  type: value_count
  rules: [explicit_logon]
  group-by: [Computer, SubjectLogonId]
  timespan: 5m
  condition: {field: TargetUserName, gte: 15}
falsepositives:
  - An application that verifies its users' passwords
level: medium
---
title: A SQL Server logon failed
id: cc5b47ba-9588-4999-aaad-aedf954a63f3
name: failed_sql_logon
status: stable
description: One failure is context for the rule that counts them.
references:
  - https://attack.mitre.org/techniques/T1110/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110]
logsource: {product: windows, service: application}
detection:
  selection:
    Provider_Name|startswith: 'MSSQL'
    EventID: 18456
  condition: selection
falsepositives:
  - A stale connection string
level: informational
---
title: SQL Server logons failed for many different logins or clients
id: 9402a326-23f8-46a6-a829-5d01a77e987f
status: stable
description: Varied failures within a minute are password guessing rather than one stale connection string.
references:
  - https://attack.mitre.org/techniques/T1110/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: value_count
  rules: [failed_sql_logon]
  group-by: [Computer]
  timespan: 1m
  condition: {field: Data, gte: 8}
falsepositives:
  - Many clients after a shared password was changed
level: medium
---
title: An OpenSSH logon failed
id: 865e3fd5-f7f9-48ea-894a-2dd635e36d53
name: failed_openssh_logon
status: stable
description: One failure is context for the rule that counts them.
references:
  - https://attack.mitre.org/techniques/T1110/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110]
logsource: {product: windows, service: openssh}
detection:
  selection:
    EventID: 4
    payload|startswith: 'Failed password'
  condition: selection
falsepositives:
  - A typing mistake
level: informational
---
title: OpenSSH logons failed in a burst
id: c544d1c5-8ba7-492c-9ec4-473f32cadb6c
status: stable
description: Failures faster than a person types are password guessing.
references:
  - https://attack.mitre.org/techniques/T1110/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: event_count
  rules: [failed_openssh_logon]
  group-by: [Computer]
  timespan: 30s
  condition: {gte: 5}
falsepositives:
  - A script with a stale password
level: medium
---
title: An account was locked out
id: 26922c26-13df-46ff-926d-9da020f830f5
status: stable
description: Lockouts follow repeated wrong passwords.
references:
  - https://attack.mitre.org/techniques/T1110/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4740
author: Agentic-DART
tags: [attack.credential-access, attack.t1110]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4740
  condition: selection
falsepositives:
  - A forgotten or stale password
level: low
---
title: A program in a user's folder failed to log on an account
id: c444bd70-ad71-4fc0-873a-f926db9443a7
name: failed_local_logon
status: stable
description: One failure is context for the rule that counts them.
references:
  - https://attack.mitre.org/techniques/T1110/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4625
author: Agentic-DART
tags: [attack.credential-access, attack.t1110]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4625
    ProcessName|contains|expand: '%writable_folders%'
  condition: selection
falsepositives:
  - A typing mistake
level: informational
---
title: A program in a user's folder tried many passwords
id: d37e0e5b-695e-433c-b277-bbc135dbd022
status: stable
description: A local program that keeps calling the logon interface is guessing.
references:
  - https://attack.mitre.org/techniques/T1110/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: event_count
  rules: [failed_local_logon]
  group-by: [Computer, ProcessName]
  timespan: 1m
  condition: {gte: 10}
falsepositives:
  - An application retrying a stale password
level: medium
---
title: One source failed to log on to several accounts within seconds
id: cc0c55c2-a749-4a14-88db-140cd8669973
status: stable
description: Different people do not mistype their passwords at the same moment.
references:
  - https://attack.mitre.org/techniques/T1110/003/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110.003]
correlation:
  type: value_count
  rules: [failed_logon]
  group-by: [Computer, IpAddress]
  timespan: 10s
  condition: {field: TargetUserName, gte: 5}
falsepositives:
  - A scanner trying its list of credentials
level: medium
