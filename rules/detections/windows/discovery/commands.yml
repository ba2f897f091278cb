title: The current account and its privileges were looked up
id: 0aeeecfb-5720-4af3-99e1-f9fdf415a6bd
status: stable
description: Intruders first ask who they are.
references:
  - https://attack.mitre.org/techniques/T1033/
author: Agentic-DART
tags: [attack.discovery, attack.t1033]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['\whoami.exe', '\quser.exe', '\qwinsta.exe']
  condition: selection
falsepositives:
  - Administrators and scripts
level: low
---
title: Accounts or groups were listed
id: a107f9b0-a74f-4ae1-bca4-eebf08f02bbe
status: stable
description: Intruders look for accounts worth taking.
references:
  - https://attack.mitre.org/techniques/T1087/001/
  - https://attack.mitre.org/techniques/T1069/001/
author: Agentic-DART
tags: [attack.discovery, attack.t1087.001, attack.t1069.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['\net.exe', '\net1.exe']
    CommandLine|re|i: '\s(user|users|localgroup|group|accounts)\b'
  filter_change:
    CommandLine|contains: ['/add', '/del', '/active']
  condition: selection and not filter_change
falsepositives:
  - Administrators and scripts
level: low
---
title: The domain's administrators were listed
id: c7ebb3da-4168-4670-a2bc-6f2e2f77c387
name: admins_listed
status: stable
description: Intruders look for the accounts that control the domain.
references:
  - https://attack.mitre.org/techniques/T1069/002/
  - https://attack.mitre.org/techniques/T1087/002/
author: Agentic-DART
tags: [attack.discovery, attack.t1069.002, attack.t1087.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['\net.exe', '\net1.exe']
    CommandLine|re|i|expand: '\sgroups?\s+(/do\w*\s+)?"?(%domain_admin_groups%|%domain_controller_groups%)'
  filter_change:
    CommandLine|contains: ['/add', '/del']
  condition: selection and not filter_change
falsepositives:
  - An administrator checking membership
level: low
---
title: Domain controllers or trusts were listed
id: 919b4946-cb0f-4dd1-8ad3-451c4b657b36
name: trusts_listed
status: stable
description: Intruders map the domain before moving.
references:
  - https://attack.mitre.org/techniques/T1482/
  - https://attack.mitre.org/techniques/T1018/
author: Agentic-DART
tags: [attack.discovery, attack.t1482, attack.t1018]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\nltest.exe'
    CommandLine|contains: ['/domain_trusts', '/dclist', '/trusted_domains', '/all_trusts']
  condition: selection
falsepositives:
  - Administrators troubleshooting
level: low
---
title: The domain's administrators and its controllers or trusts were listed together
id: 1be9a6dc-5f00-42eb-876a-3c68cffc20b3
status: stable
description: Intruders who land in a domain ask both questions within minutes.
references:
  - https://attack.mitre.org/techniques/T1069/002/
  - https://attack.mitre.org/techniques/T1482/
author: Agentic-DART
tags: [attack.discovery, attack.t1069.002, attack.t1482]
correlation:
  type: temporal
  rules: [admins_listed, trusts_listed]
  group-by: [Computer]
  timespan: 10m
  generate: true
falsepositives:
  - An administrator documenting the domain
level: medium
---
title: Hosts, shares or sessions were listed
id: f94fd7dd-6add-4535-81b3-e704dec5487b
status: stable
description: Intruders look for places to move to.
references:
  - https://attack.mitre.org/techniques/T1135/
  - https://attack.mitre.org/techniques/T1018/
author: Agentic-DART
tags: [attack.discovery, attack.t1135, attack.t1018]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['\net.exe', '\net1.exe']
    CommandLine|re|i: '\s(view|session|share\s*$)'
  condition: selection
falsepositives:
  - Administrators and logon scripts
level: low
---
title: The system's configuration was listed
id: 253aa032-edc3-4629-8559-ff5233b4aab0
status: stable
description: Intruders survey a host that they have reached.
references:
  - https://attack.mitre.org/techniques/T1082/
  - https://attack.mitre.org/techniques/T1016/
  - https://attack.mitre.org/techniques/T1057/
author: Agentic-DART
tags: [attack.discovery, attack.t1082, attack.t1016, attack.t1057]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: [
      '\systeminfo.exe', '\tasklist.exe', '\netstat.exe', '\arp.exe', '\nbtstat.exe', '\ipconfig.exe', '\route.exe']
  condition: selection
falsepositives:
  - Administrators and inventory scripts
level: low
---
title: Installed security products were listed
id: 001b4f77-44b2-4d88-9329-9cacf08bd2ad
status: stable
description: Intruders check what will notice them.
references:
  - https://attack.mitre.org/techniques/T1518/001/
author: Agentic-DART
tags: [attack.discovery, attack.t1518.001]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains: 'AntiVirusProduct'
  condition: selection
falsepositives:
  - Inventory scripts
level: low
---
title: A survey command was run
id: 90b0152c-cbfd-4d96-9d73-51ac228ee515
name: survey_command
status: stable
description: One command is context for the rule that counts them.
references:
  - https://attack.mitre.org/techniques/T1082/
author: Agentic-DART
tags: [attack.discovery, attack.t1082]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: [
      '\whoami.exe', '\systeminfo.exe', '\tasklist.exe', '\netstat.exe', '\arp.exe', '\nbtstat.exe', '\ipconfig.exe',
      '\route.exe', '\net.exe', '\nltest.exe', '\quser.exe', '\qwinsta.exe', '\hostname.exe', '\dsquery.exe',
      '\klist.exe', '\cmdkey.exe', '\wmic.exe']
  filter_installed:
    ParentImage|contains: [':\Program Files', '\Windows\CCM\']
  condition: selection and not filter_installed
falsepositives:
  - Administrators and inventory scripts
level: informational
---
title: Many different survey commands were run within a minute
id: f9689a8e-179a-430e-9b58-274374209ad6
status: stable
description: A run of identity, network and account queries is how intruders get their bearings.
references:
  - https://attack.mitre.org/techniques/T1082/
  - https://attack.mitre.org/techniques/T1033/
  - https://attack.mitre.org/techniques/T1016/
author: Agentic-DART
tags: [attack.discovery, attack.t1082, attack.t1033, attack.t1016]
correlation:
  type: value_count
  rules: [survey_command]
  group-by: [Computer]
  timespan: 1m
  condition: {field: Image, gte: 5}
falsepositives:
  - A support script that gathers diagnostics
level: medium
---
title: Active Directory was queried with AdFind
id: 89be4136-bdb6-4b62-8f39-ca2a295ec160
status: stable
description: These queries export the domain's accounts, computers and trusts.
references:
  - https://attack.mitre.org/techniques/T1087/002/
  - https://attack.mitre.org/techniques/T1482/
  - https://attack.mitre.org/techniques/T1018/
author: Agentic-DART
tags: [attack.discovery, attack.t1087.002, attack.t1482, attack.t1018]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: '-sc\s+(trustdmp|dclist|admincountdmp|computers_pwdnotreqd)|\s-f\s+"?\(?objectcategory=(person|computer|group|organizationalunit|subnet)'
  condition: selection
falsepositives:
  - An administrator's report
level: medium
---
title: A reconnaissance tool was run
id: e355aff7-e949-44a2-b437-dbc3d0c950f1
status: stable
description: The program is named like a tool that maps attack paths.
references:
  - https://attack.mitre.org/techniques/T1087/002/
  - https://attack.mitre.org/techniques/T1069/002/
  - https://attack.mitre.org/techniques/T1482/
author: Agentic-DART
tags: [attack.discovery, attack.t1087.002, attack.t1069.002, attack.t1482]
logsource: {product: dart, service: program_run}
detection:
  way_name:
    Image|re|i|expand: '%reconnaissance_tools%[^\\]*$'
  way_resource:
    OriginalFileName|contains: ['sharphound', 'seatbelt', 'winpeas', 'sharpview', 'snaffler']
  filter_software:
    Image|contains|expand: '%software_folders%'
  condition: 1 of way_* and not filter_software
falsepositives:
  - An authorised security test
level: medium
---
title: A program was given the arguments of BloodHound's collector
id: 13b8eef0-d249-4aad-9cde-e72e06b9e774
status: stable
description: These switches choose which attack paths of the domain to map.
references:
  - https://attack.mitre.org/techniques/T1087/002/
  - https://attack.mitre.org/techniques/T1069/002/
  - https://attack.mitre.org/techniques/T1482/
author: Agentic-DART
tags: [attack.discovery, attack.t1087.002, attack.t1069.002, attack.t1482]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: '\s--?CollectionMethods?[\s=]+["'']?(all|default|dconly|session|loggedon|group|acl|trusts|computeronly|localadmin)\b'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: BloodHound's collection was written to disk
id: 933788ce-116d-41e7-b471-b4ffef460217
status: stable
description: The collector saves the domain's attack paths under these names.
references:
  - https://attack.mitre.org/techniques/T1087/002/
  - https://attack.mitre.org/techniques/T1069/002/
author: Agentic-DART
tags: [attack.discovery, attack.t1087.002, attack.t1069.002]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|re|i: '_BloodHound\.zip$|\\\d{14}_(computers|users|groups|gpos|domains)\.json$'
  condition: selection
falsepositives:
  - An authorised security test
level: medium
---
title: A domain reconnaissance script was invoked in PowerShell
id: 61cff66d-a5a2-48d5-b81b-bbcee4590160
status: stable
description: The code names a function of PowerView or BloodHound.
references:
  - https://attack.mitre.org/techniques/T1087/002/
  - https://attack.mitre.org/techniques/T1069/002/
  - https://attack.mitre.org/techniques/T1135/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.discovery, attack.t1087.002, attack.t1069.002, attack.t1135]
logsource: {product: dart, service: invocation}
detection:
  selection:
    CommandLine|contains: [
      'Invoke-BloodHound', 'Invoke-ShareFinder', 'Invoke-UserHunter', 'Find-LocalAdminAccess',
      'Get-NetDomainController', 'Get-DomainGPOLocalGroup', 'Find-InterestingDomainAcl', 'Get-NetLoggedon',
      'Find-DomainShare', 'Invoke-ACLScanner', 'Get-DomainUser ', 'Invoke-Portscan']
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: The directory was searched for roastable or delegating accounts
id: 9db87a95-d330-43e8-9232-d366def55357
status: stable
description: The filter selects accounts whose Kerberos settings can be abused.
references:
  - https://attack.mitre.org/techniques/T1087/002/
  - https://attack.mitre.org/techniques/T1558/
author: Agentic-DART
tags: [attack.discovery, attack.credential-access, attack.t1087.002, attack.t1558]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '1\.2\.840\.113556\.1\.4\.803:=(4194304|524288|16777216)\b|\(servicePrincipalName=\*\)|(DoesNotRequirePreAuth|TrustedForDelegation)\s+-eq'
  condition: selection
falsepositives:
  - A security audit
level: medium
---
title: A network scanner was run
id: b79bc65f-766f-4a4d-a3e3-795afc4d0e39
status: stable
description: Scanners find hosts and services to move to.
references:
  - https://attack.mitre.org/techniques/T1046/
author: Agentic-DART
tags: [attack.discovery, attack.t1046]
logsource: {product: dart, service: program_run}
detection:
  selection:
    Image|contains: [
      '\nmap.exe', '\masscan', 'advanced_ip_scanner', 'advanced_port_scanner', '\netscan', '\nbtscan', '\ipscan',
      '\rustscan']
  condition: selection
falsepositives:
  - Network administration
level: low
---
title: A shell loop probed a range of addresses
id: c99d0e3a-d064-495b-b65b-2922084183a5
status: stable
description: A ping or lookup sweep finds live hosts without any tool.
references:
  - https://attack.mitre.org/techniques/T1018/
  - https://attack.mitre.org/techniques/T1046/
author: Agentic-DART
tags: [attack.discovery, attack.t1018, attack.t1046]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: 'for\s+/l\s.*\bdo\b.*\b(ping|nslookup|nbtstat)\b.*\d+\.\d+\.\d+\.%'
  condition: selection
falsepositives:
  - An administrator's quick check
level: medium
---
title: A privileged domain group was read through the SAM interface
id: dfec76e3-814f-4c4a-b586-75a859173aed
status: stable
description: Net group and like tools open the group this way.
references:
  - https://attack.mitre.org/techniques/T1069/002/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4661
author: Agentic-DART
tags: [attack.discovery, attack.t1069.002]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4661
    ObjectType: 'SAM_GROUP'
    ObjectName|endswith: ['-512', '-519']
  filter_machine:
    SubjectUserName|endswith: '$'
  condition: selection and not filter_machine
falsepositives:
  - Administration and inventory tools
level: low
---
title: Local group membership was read by a shell or a user's program
id: cbd2d81a-7d28-43dc-8a65-4e914ac38741
status: stable
description: Intruders look for the local administrators.
references:
  - https://attack.mitre.org/techniques/T1069/001/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4798
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4799
author: Agentic-DART
tags: [attack.discovery, attack.t1069.001]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: [4798, 4799]
    CallerProcessName|contains: ['\powershell.exe', '\net1.exe', '\rundll32.exe', ':\Users\']
  condition: selection
falsepositives:
  - Administrators and inventory scripts
level: low
---
title: A host's session, account or registry pipe was opened over the network
id: 629248e0-a847-45ef-8cf6-28372cf33eed
name: enumeration_pipe
status: stable
description: One pipe is context for the rule that counts them.
references:
  - https://attack.mitre.org/techniques/T1087/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5145
author: Agentic-DART
tags: [attack.discovery, attack.t1087]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5145
    ShareName|endswith: '\IPC$'
    RelativeTargetName: ['srvsvc', 'wkssvc', 'winreg', 'samr', 'lsarpc']
  filter_machine:
    SubjectUserName|endswith: '$'
  condition: selection and not filter_machine
falsepositives:
  - Ordinary domain traffic
level: informational
---
title: One client queried a host's sessions, logged-on users and groups together
id: 7ca72337-3bd0-482e-b916-a8750c44f56f
status: stable
description: Session hunters such as BloodHound open all of these pipes at once.
references:
  - https://attack.mitre.org/techniques/T1087/
  - https://attack.mitre.org/techniques/T1033/
  - https://attack.mitre.org/techniques/T1069/001/
author: Agentic-DART
tags: [attack.discovery, attack.t1087, attack.t1033, attack.t1069.001]
correlation:
  type: value_count
  rules: [enumeration_pipe]
  group-by: [Computer, IpAddress, SubjectUserName]
  timespan: 3s
  condition: {field: RelativeTargetName, gte: 5}
falsepositives:
  - A vulnerability or inventory scanner
level: medium
