title: An account added itself to a group
id: 251b28f5-ef88-49bf-be9e-b83201811270
status: stable
description: Whoever can write a group's membership gains its rights this way.
references:
  - https://attack.mitre.org/techniques/T1098/007/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1098.007]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: [4728, 4756]
    MemberSid|fieldref: 'SubjectUserSid'
  condition: selection
falsepositives:
  - An administrator granting themselves access
level: low
---
title: An account was removed from the local Administrators group
id: f537c1c8-ffae-42d5-a1e1-33b626a4fc1e
name: admin_removed
status: stable
description: One removal is context for the rule that relates it to an addition.
references:
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4733
author: Agentic-DART
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4733
    TargetSid: 'S-1-5-32-544'
  filter_system:
    SubjectUserSid: 'S-1-5-18'
  condition: selection and not filter_system
falsepositives:
  - Ordinary account administration
level: informational
---
title: An account was an administrator for less than two minutes
id: 8477aa3c-ade4-48b9-8a8b-eb2058aa7113
status: stable
description: Rights granted for one action and withdrawn leave the group looking unchanged.
references:
  - https://attack.mitre.org/techniques/T1098/007/
  - https://attack.mitre.org/techniques/T1070/009/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.persistence, attack.defense-evasion, attack.t1098.007, attack.t1070.009]
correlation:
  type: temporal_ordered
  rules: [admin_added, admin_removed]
  group-by: [Computer, MemberSid]
  timespan: 2m
  generate: true
falsepositives:
  - An administrator correcting a mistake
level: medium
---
title: An extended right or a class's default permissions were altered
id: bdb857fd-6c04-4084-8c94-481682f37d55
status: stable
description: Such changes hide or plant permissions throughout the forest.
references:
  - https://attack.mitre.org/techniques/T1098/
  - https://attack.mitre.org/techniques/T1222/001/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5136
author: Agentic-DART
tags: [attack.persistence, attack.defense-evasion, attack.t1098, attack.t1222.001]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5136
  way_right:
    ObjectClass: 'controlAccessRight'
    AttributeLDAPDisplayName: ['localizationDisplayId', 'rightsGuid', 'validAccesses']
  way_schema:
    AttributeLDAPDisplayName: 'defaultSecurityDescriptor'
  way_heuristics:
    AttributeLDAPDisplayName: 'dSHeuristics'
  condition: selection and 1 of way_*
falsepositives:
  - A schema update
level: medium
---
title: The owner of a directory object was changed
id: c6643cc5-d762-4062-84d6-bbf8c8d78a29
status: stable
description: An owner can rewrite the object's permissions.
references:
  - https://attack.mitre.org/techniques/T1222/001/
  - https://attack.mitre.org/techniques/T1098/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4662
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1222.001, attack.t1098]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4662
    ObjectServer: 'DS'
    AccessMask: '0x80000'
  filter_machine:
    SubjectUserName|endswith: '$'
  condition: selection and not filter_machine
falsepositives:
  - Routine delegation
level: low
---
title: A certificate template was opened to subject names of the requester's choice
id: e9a5ae35-5c7a-456a-93b9-85575ca798b6
status: stable
description: With this flag a requester can name any account in the certificate.
references:
  - https://attack.mitre.org/techniques/T1649/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5136
author: Agentic-DART
tags: [attack.privilege-escalation, attack.credential-access, attack.t1649]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5136
    AttributeLDAPDisplayName: 'msPKI-Certificate-Name-Flag'
    AttributeValue: 1
    OperationType: '%%14674'
  condition: selection
falsepositives:
  - Creating a web server template
level: medium
---
title: A computer account was created with an ordinary user's quota
id: 39a9a633-197c-4cc6-be88-3ccd57053483
status: stable
description: Delegation and relay attacks start from a computer account that the intruder controls.
references:
  - https://attack.mitre.org/techniques/T1136/002/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4741
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1136.002]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4741
    PrivilegeList|contains: 'SeMachineAccountPrivilege'
  condition: selection
falsepositives:
  - A user joining a computer to the domain
level: low
---
title: A computer account was given services to delegate to
id: d32d952b-5c06-4f67-8c45-368a4fd3366c
status: stable
description: With constrained delegation it can act as any user towards those services.
references:
  - https://attack.mitre.org/techniques/T1098/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4738
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4742
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1098]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: [4738, 4742]
    AllowedToDelegateTo|re|i: '\b(ldap|krbtgt)/'
  condition: selection
falsepositives:
  - Configuring live migration or a multi-tier application
level: medium
---
title: A command weakened an account's Kerberos protection
id: 221516c3-f8cb-4e07-8f1a-33c5922cbb9a
status: stable
description: The account becomes roastable or able to impersonate others.
references:
  - https://attack.mitre.org/techniques/T1098/
  - https://attack.mitre.org/techniques/T1558/
author: Agentic-DART
tags: [attack.persistence, attack.credential-access, attack.t1098, attack.t1558]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: 'Set-ADAccountControl.{0,120}-(DoesNotRequirePreAuth|TrustedForDelegation|TrustedToAuthForDelegation|UseDESKeyOnly|AllowReversiblePasswordEncryption)\W+(true|1)|Add-DomainObjectAcl|Set-DomainObjectOwner|New-MachineAccount\s'
  condition: selection
falsepositives:
  - Configuring an account for a legacy system
level: medium
---
title: An account's password was changed by another account
id: 42227ec5-e494-4c0a-a194-f07b9db0e50e
status: stable
description: Knowing the old hash is enough to change a password without the right to reset it.
references:
  - https://attack.mitre.org/techniques/T1098/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4723
author: Agentic-DART
tags: [attack.persistence, attack.t1098]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4723
  filter_self:
    TargetSid|fieldref: 'SubjectUserSid'
  filter_system:
    SubjectUserSid: ['S-1-5-7', 'S-1-5-18']
  condition: selection and not 1 of filter_*
falsepositives:
  - A person changing the password of their second account
level: low
