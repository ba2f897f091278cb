title: An account was added to a group that controls the domain
id: b5af0fa5-468b-452c-af04-c08ea77c6a12
status: stable
description: Members of these groups can take over every host.
references:
  - https://attack.mitre.org/techniques/T1098/007/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4732
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1098.007]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: [4728, 4732, 4756]
  way_domain:
    TargetSid|re|i: '^S-1-5-21-.*-(512|516|518|519|520|526|527)$'
  way_operators:
    TargetSid: ['S-1-5-32-548', 'S-1-5-32-549', 'S-1-5-32-550', 'S-1-5-32-551']
  way_no_fixed_sid:
    TargetUserName: [
      'DnsAdmins', 'Organization Management', 'Exchange Trusted Subsystem', 'Exchange Windows Permissions']
  filter_setup:
    SubjectUserSid: ['S-1-5-18', 'S-1-5-7']
  condition: selection and 1 of way_* and not filter_setup
falsepositives:
  - Appointing an administrator
level: medium
---
title: An account was added to the local Administrators group
id: 993673b6-5d17-4e22-9340-68545d20c339
name: admin_added
status: stable
description: Members control the host.
references:
  - https://attack.mitre.org/techniques/T1098/007/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4732
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1098.007]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4732
    TargetSid: 'S-1-5-32-544'
  condition: selection
falsepositives:
  - Setting up a computer or appointing an administrator
level: low
---
title: A guest, service or catch-all identity was made an administrator
id: 6a1c4caa-c74b-4d0f-ab80-33427fa857b6
status: stable
description: These identities are never meant to control the host.
references:
  - https://attack.mitre.org/techniques/T1098/007/
  - https://attack.mitre.org/techniques/T1078/001/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4732
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1098.007, attack.t1078.001]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4732
    TargetSid: 'S-1-5-32-544'
    MemberSid|re|i: '^S-1-(1-0|5-7|5-11|5-21-.*-(501|503|514))$'
  condition: selection
falsepositives:
  - A careless workaround
level: medium
---
title: Group Policy was changed to run a task or script
id: ad99734a-6243-4043-a676-87c6f377bec6
status: stable
description: A policy's task or script runs on every computer in its scope.
references:
  - https://attack.mitre.org/techniques/T1484/001/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5136
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.execution, attack.t1484.001]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5136
    AttributeLDAPDisplayName: ['gPCMachineExtensionNames', 'gPCUserExtensionNames']
    AttributeValue|contains: [
      'CAB54552-DEEA-4691-817E-ED4A4D1AFC72', '42B5FAAE-6536-11D2-AE5A-0000F87571E3',
      '803E14A0-B4FB-11D0-A0D0-00A0C90F574B']
  condition: selection
falsepositives:
  - Routine policy administration
level: low
---
title: Permissions on the domain root or AdminSDHolder were changed
id: fe897638-1f8c-4679-ae60-37221729e622
status: stable
description: An entry here grants replication rights or control of every protected account.
references:
  - https://attack.mitre.org/techniques/T1222/001/
  - https://attack.mitre.org/techniques/T1098/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5136
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.defense-evasion, attack.t1222.001, attack.t1098]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5136
    AttributeLDAPDisplayName: 'nTSecurityDescriptor'
  way_root:
    ObjectClass: 'domainDNS'
  way_holder:
    ObjectDN|startswith: 'CN=AdminSDHolder,'
  condition: selection and 1 of way_*
falsepositives:
  - Installing Exchange or directory synchronisation
level: medium
---
title: Permissions on a directory object were changed
id: 499296a8-4648-464c-b9bc-e2631d2abffd
status: stable
description: A new entry can give quiet control of an account, group or policy.
references:
  - https://attack.mitre.org/techniques/T1222/001/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5136
author: Agentic-DART
tags: [attack.persistence, attack.defense-evasion, attack.t1222.001]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5136
    AttributeLDAPDisplayName: 'nTSecurityDescriptor'
  condition: selection
falsepositives:
  - Routine delegation
level: low
---
title: A domain trust was created
id: b1db22b4-5596-4251-90a7-c0ac07effddd
status: stable
description: A trust lets another domain's accounts in.
references:
  - https://attack.mitre.org/techniques/T1484/002/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4706
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4865
author: Agentic-DART
tags: [attack.privilege-escalation, attack.defense-evasion, attack.t1484.002]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: [4706, 4865]
  condition: selection
falsepositives:
  - A merger or a migration
level: medium
---
title: Resource-based delegation was granted on an account
id: cbeaf544-92ab-4a8f-96fd-90133e2a0346
status: stable
description: The named principal can then impersonate any user to that host.
references:
  - https://attack.mitre.org/techniques/T1098/
  - https://attack.mitre.org/techniques/T1134/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5136
author: Agentic-DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1098, attack.t1134]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5136
    AttributeLDAPDisplayName: 'msDS-AllowedToActOnBehalfOfOtherIdentity'
  condition: selection
falsepositives:
  - Configuring a cluster or a management gateway
level: medium
---
title: An account was trusted for delegation
id: 22eb06dc-1516-463f-9c56-63938f9e8143
status: stable
description: A delegating account can act as the users who connect to it.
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
    UserAccountControl|contains: ['%%2093', '%%2098']
  filter_controller:
    UserAccountControl|contains: '%%2088'
  filter_promotion:
    NewUacValue: '0x2100'
  condition: selection and not 1 of filter_*
falsepositives:
  - Configuring a multi-tier application or promoting a domain controller
level: medium
---
title: A key credential was added to an account by another user
id: 0d436524-fd1a-4242-bb02-77191eae601d
status: stable
description: A shadow credential lets its holder log on as the account without the password.
references:
  - https://attack.mitre.org/techniques/T1098/
  - https://attack.mitre.org/techniques/T1556/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5136
author: Agentic-DART
tags: [attack.persistence, attack.credential-access, attack.t1098, attack.t1556]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5136
    AttributeLDAPDisplayName: 'msDS-KeyCredentialLink'
    OperationType: '%%14674'
  filter_machine:
    SubjectUserName|endswith: '$'
  filter_sync:
    SubjectUserName|startswith: ['MSOL_', 'AAD_']
  condition: selection and not 1 of filter_*
falsepositives:
  - Windows Hello provisioning under a custom service account
level: medium
---
title: A service principal name was put on a user account
id: c593006e-c6ce-4ee1-af88-e23759d3f302
status: stable
description: Any user with a principal name can be Kerberoasted.
references:
  - https://attack.mitre.org/techniques/T1098/
  - https://attack.mitre.org/techniques/T1558/003/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5136
author: Agentic-DART
tags: [attack.persistence, attack.credential-access, attack.t1098, attack.t1558.003]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5136
    ObjectClass: 'user'
    AttributeLDAPDisplayName: 'servicePrincipalName'
    OperationType: '%%14674'
  filter_self:
    SubjectUserName|endswith: '$'
  filter_database:
    AttributeValue|startswith: 'MSSQLSvc/'
  condition: selection and not 1 of filter_*
falsepositives:
  - Setting up a service account
level: medium
---
title: An account's Kerberos or password protection was weakened
id: d32e2b88-c1fc-48a5-b2be-1da302ca1998
status: stable
description: No pre-authentication, DES keys or reversible encryption each expose the password.
references:
  - https://attack.mitre.org/techniques/T1098/
  - https://attack.mitre.org/techniques/T1556/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4738
author: Agentic-DART
tags: [attack.persistence, attack.credential-access, attack.t1098, attack.t1556]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4738
    UserAccountControl|contains: ['%%2096', '%%2095', '%%2091']
  condition: selection
falsepositives:
  - An account for a legacy system
level: medium
---
title: An account's password was set never to expire
id: 871140d3-fa5c-4782-b531-c80f1579aecb
status: stable
description: Intruders keep their accounts usable this way.
references:
  - https://attack.mitre.org/techniques/T1098/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4738
author: Agentic-DART
tags: [attack.persistence, attack.t1098]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4738
    UserAccountControl|contains: '%%2089'
  condition: selection
falsepositives:
  - Service accounts
level: low
---
title: A computer was given a domain controller's replication name
id: 344f75b1-8f89-46dd-9835-abefe7fe801e
status: stable
description: DCShadow registers an ordinary host as a domain controller to push changes. A real one has LDAP names too.
references:
  - https://attack.mitre.org/techniques/T1207/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4742
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1207]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4742
    ServicePrincipalNames|contains: ['GC/', 'E3514235-4B06-11D1-AB04-00C04FC2DCD2']
  filter_machine:
    SubjectUserName|endswith: '$'
  filter_anonymous:
    SubjectUserSid: ['S-1-5-7', 'S-1-5-18']
  filter_controller:
    ServicePrincipalNames|contains: 'ldap/'
  condition: selection and not 1 of filter_*
falsepositives:
  - Promotion of a domain controller
level: high
---
title: A user account changed the directory's replication topology
id: 14e6d4d6-ebfc-4509-b074-9f287bb270cb
status: stable
description: DCShadow needs the rights to install a replica and to manage the topology.
references:
  - https://attack.mitre.org/techniques/T1207/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4662
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1207]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4662
    Properties|contains: '9923a32a-3607-11d2-b9be-0000f87a36b2'
  filter_machine:
    SubjectUserName|endswith: '$'
  condition: selection and not filter_machine
falsepositives:
  - Promotion of a domain controller
level: medium
---
title: The DNS server was told to load a plug-in
id: 99d581b2-4234-4bc8-a912-0a50db1b8ce4
status: stable
description: A member of DnsAdmins gains SYSTEM on a domain controller this way.
references:
  - https://attack.mitre.org/techniques/T1574/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1574, attack.t1112]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains: 'serverlevelplugindll'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A DNS server plug-in was registered
id: c6d32f75-adf8-43bd-a3f6-deb994ddf90e
status: stable
description: The DNS service loads the library as SYSTEM.
references:
  - https://attack.mitre.org/techniques/T1574/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1574, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: '\DNS\Parameters\ServerLevelPluginDll'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: The DNS server loaded or failed to load a plug-in
id: 19e1ba6d-dd48-4c75-a78e-9b02a64029b4
status: stable
description: Server-level plug-ins are rare outside attacks by members of DnsAdmins.
references:
  - https://attack.mitre.org/techniques/T1574/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1574]
logsource: {product: windows, service: dns-server}
detection:
  selection:
    EventID: [150, 770]
  condition: selection
falsepositives:
  - A DNS filtering product
level: medium
