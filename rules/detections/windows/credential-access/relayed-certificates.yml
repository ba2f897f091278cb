title: A computer account logged on with NTLM
id: f0aae47a-3621-4c15-a333-24136aac5e22
name: computer_ntlm_logon
status: stable
description: One logon is context for the rule that relates it to a certificate.
references:
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4624
author: Agentic-DART
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4624
    LogonType: 3
    AuthenticationPackageName: 'NTLM'
    TargetUserName|endswith: '$'
  condition: selection
falsepositives:
  - A server reached by its address
level: informational
---
title: A certificate was issued to a computer account
id: b51d77f2-e9ed-4eb3-ba01-98be3d341dd9
name: computer_certificate
status: stable
description: One certificate is context for the rule that relates it to a logon.
author: Agentic-DART
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4887
    Requester|endswith: '$'
  condition: selection
falsepositives:
  - Automatic enrolment
level: informational
---
title: A computer's certificate was issued seconds after a computer's NTLM logon
id: 41557e5d-0af9-4ccd-8410-2ac0bd194dbf
status: stable
description: Computers enrol with Kerberos. A logon that is relayed to the authority's web enrolment uses NTLM.
references:
  - https://attack.mitre.org/techniques/T1557/001/
  - https://attack.mitre.org/techniques/T1649/
author: Agentic-DART
tags: [attack.credential-access, attack.t1557.001, attack.t1649]
correlation:
  type: temporal_ordered
  rules: [computer_ntlm_logon, computer_certificate]
  group-by: [Computer]
  timespan: 5s
falsepositives:
  - A busy authority that also serves other things, or a computer that cannot reach Kerberos
level: medium
---
title: A computer account obtained a Kerberos ticket with a certificate
id: 1c1e9b04-e1c1-4093-95f4-c38d004ca26c
name: computer_certificate_ticket
status: stable
description: One ticket is context for the rule that relates it to replication.
references:
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4768
author: Agentic-DART
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4768
    Status: '0x0'
    PreAuthType: [16, 17]
    TargetUserName|endswith: '$'
  condition: selection
falsepositives:
  - Credential Guard's device keys
level: informational
---
title: A computer account replicated directory secrets
id: d1504b7c-9378-4c5e-b1bb-625c887dcaa7
name: computer_replication
status: stable
description: One replication is context for the rule that relates it to a certificate.
references:
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4662
author: Agentic-DART
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4662
    Properties|contains: '1131f6ad-9c07-11d1-f79f-00c04fc2dcd2'
    SubjectUserName|endswith: '$'
  condition: selection
falsepositives:
  - Domain controllers
level: informational
---
title: Directory secrets were replicated by a computer account that logged on with a certificate
id: 8d127955-143e-4894-92ca-198a119fed04
status: stable
description: Domain controllers log on to one another with their passwords. Whoever has stolen one's certificate can ask for every secret.
references:
  - https://attack.mitre.org/techniques/T1003/006/
  - https://attack.mitre.org/techniques/T1649/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.006, attack.t1649]
correlation:
  type: temporal_ordered
  rules: [computer_certificate_ticket, computer_replication]
  aliases:
    account: {computer_certificate_ticket: TargetUserName, computer_replication: SubjectUserName}
  group-by: [account]
  timespan: 10h
falsepositives:
  - A domain controller that is set to authenticate with a device key
level: high
---
title: A Kerberos ticket named its realm in lower case
id: 4a29aa51-e8da-4a62-b778-e6ea6594edb2
status: stable
description: A domain controller writes the realm in capitals, while a forged ticket has it as its maker typed it.
references:
  - https://attack.mitre.org/techniques/T1558/001/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4769
author: Agentic-DART
tags: [attack.credential-access, attack.t1558.001]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4769
    Status: '0x0'
    TargetDomainName|re: '^[a-z0-9-]+(\.[a-z0-9-]+)+$'
  condition: selection
falsepositives:
  - A Kerberos client other than Windows
level: low
