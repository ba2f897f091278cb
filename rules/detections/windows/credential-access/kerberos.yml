title: Directory secrets were replicated by a user account
id: 2f485c70-fd8a-4378-bb3d-b85543c081e6
status: stable
description: An account that is no domain controller used the right to replicate password hashes, as DCSync does.
references:
  - https://attack.mitre.org/techniques/T1003/006/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4662
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.006]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4662
    Properties|contains: '1131f6ad-9c07-11d1-f79f-00c04fc2dcd2'
  filter_machine:
    SubjectUserName|endswith: '$'
  filter_sync:
    SubjectUserName|startswith: ['MSOL_', 'AAD_', 'Sync_']
  filter_system:
    SubjectUserSid: 'S-1-5-18'
  condition: selection and not 1 of filter_*
falsepositives:
  - A directory synchronisation account with a custom name
level: high
---
title: A service ticket for a user account was issued with RC4
id: 27d10dfd-a00d-40fb-8d70-b87c9d9ca881
name: rc4_service_ticket
status: stable
description: An RC4 ticket can be cracked offline to recover the service account's password.
references:
  - https://attack.mitre.org/techniques/T1558/003/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4769
author: Agentic-DART
tags: [attack.credential-access, attack.t1558.003]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4769
    TicketEncryptionType: '0x17'
    Status: '0x0'
  filter_machine:
    ServiceName|endswith: '$'
  filter_krbtgt:
    ServiceName|startswith: 'krbtgt'
  filter_client:
    TargetUserName|contains: '$@'
  condition: selection and not 1 of filter_*
falsepositives:
  - A service account that has no AES keys
level: low
---
title: One client requested RC4 tickets for many service accounts
id: 9a661f8a-ed16-4a83-8b33-4cfea8132b92
status: stable
description: Requesting crackable tickets for several accounts at once is Kerberoasting.
references:
  - https://attack.mitre.org/techniques/T1558/003/
author: Agentic-DART
tags: [attack.credential-access, attack.t1558.003]
correlation:
  type: value_count
  rules: [rc4_service_ticket]
  group-by: [TargetUserName, IpAddress]
  timespan: 2m
  condition: {field: ServiceName, gte: 5}
  generate: true
falsepositives:
  - A scanner that logs on to many legacy services
level: high
---
title: A crackable ticket was issued without pre-authentication
id: b6d02986-7b82-41d4-8a22-47e60eccd027
status: stable
description: An RC4 reply for an account without pre-authentication can be cracked offline, which is AS-REP roasting.
references:
  - https://attack.mitre.org/techniques/T1558/004/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4768
author: Agentic-DART
tags: [attack.credential-access, attack.t1558.004]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4768
    PreAuthType: 0
    TicketEncryptionType: '0x17'
    Status: '0x0'
  condition: selection
falsepositives:
  - A legacy client whose account is exempt from pre-authentication
level: medium
---
title: A Kerberos ticket was requested with the options of an attack toolkit
id: 4bf8441a-53d0-4224-9243-c3c7eed5517b
status: stable
description: Impacket and Rubeus ask for RC4 tickets with option sets that Windows does not use.
references:
  - https://attack.mitre.org/techniques/T1558/
author: Agentic-DART
tags: [attack.credential-access, attack.t1558]
logsource: {product: windows, service: security}
detection:
  selection:
    TicketEncryptionType: '0x17'
  way_initial:
    EventID: 4768
    TicketOptions: '0x50800000'
  way_service:
    EventID: 4769
    TicketOptions: '0x40800010'
  condition: selection and 1 of way_*
falsepositives:
  - A third-party Kerberos client limited to RC4
level: medium
---
title: A Kerberos attack command was run
id: bccbfdf1-8871-4119-878a-859b1cd4a5ec
status: stable
description: The text holds a roasting, forging or ticket-passing command of a public toolkit.
references:
  - https://attack.mitre.org/techniques/T1558/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.credential-access, attack.t1558]
logsource: {product: dart, service: invocation}
detection:
  selection:
    CommandLine|contains: [
      'kerberoast /', 'Invoke-Kerberoast', ' asreproast', 'Invoke-ASREPRoast', ' asktgt ', ' tgtdeleg',
      '/impersonateuser:', ' ptt /ticket:', 'GetUserSPNs', 'GetNPUsers', 'Get-DomainSPNTicket']
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: PowerShell code requested a service ticket directly
id: 04498309-f7e8-4a82-b173-ebfd9dd292f2
status: stable
description: The .NET ticket request class is the usual way to Kerberoast from a script.
references:
  - https://attack.mitre.org/techniques/T1558/003/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.credential-access, attack.t1558.003]
logsource: {product: dart, service: invocation}
detection:
  selection:
    CommandLine|contains: 'KerberosRequestorSecurityToken'
  condition: selection
falsepositives:
  - A script that tests Kerberos configuration
level: medium
---
title: A Kerberos ticket was saved to a file
id: f572bcc1-2ebf-4a5b-8f5c-92e0df76bf73
status: stable
description: Exported tickets are reused on other hosts or cracked.
references:
  - https://attack.mitre.org/techniques/T1558/
author: Agentic-DART
tags: [attack.credential-access, attack.t1558]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|endswith: '.kirbi'
  condition: selection
falsepositives:
  - An authorised security test
level: medium
---
title: All service principal names in the domain were listed
id: 9eb4e417-ed8d-4f5d-a922-97efa039c25f
status: stable
description: A wildcard query finds the accounts that can be Kerberoasted.
references:
  - https://attack.mitre.org/techniques/T1558/003/
  - https://attack.mitre.org/techniques/T1087/002/
author: Agentic-DART
tags: [attack.credential-access, attack.discovery, attack.t1558.003, attack.t1087.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\setspn.exe'
    CommandLine|contains: '\*/\*'
  condition: selection
falsepositives:
  - An administrator auditing service accounts
level: medium
---
title: A Kerberos logon carried a domain name written as forging tools write it
id: 3d244ffb-6eb7-4d3f-8b78-4cbf14ad9315
status: stable
description: Older versions of Mimikatz leave their signature in the domain field of a forged ticket.
references:
  - https://attack.mitre.org/techniques/T1558/001/
  - https://attack.mitre.org/techniques/T1550/003/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4624
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4769
author: Agentic-DART
tags: [attack.credential-access, attack.lateral-movement, attack.t1558.001, attack.t1550.003]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: [4624, 4769, 4672]
  way_target:
    TargetDomainName|contains: ['eo.oe', '<3']
  way_subject:
    SubjectDomainName|contains: ['eo.oe', '<3']
  condition: selection and 1 of way_*
falsepositives:
  - An authorised security test
level: high
---
title: A logon process was registered under Rubeus's name
id: 944870ae-ceaf-40e5-9bc3-a6147ba84b56
status: stable
description: Rubeus registers with LSA under a misspelt name to read other sessions' tickets.
references:
  - https://attack.mitre.org/techniques/T1558/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4611
author: Agentic-DART
tags: [attack.credential-access, attack.t1558]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4611
    LogonProcessName: 'User32LogonProcesss'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A computer account was renamed to look like a user
id: 9b26d86d-e53a-494a-93af-812952e94fd1
status: stable
description: Dropping the dollar sign lets a computer account obtain a domain controller's tickets (CVE-2021-42278).
references:
  - https://attack.mitre.org/techniques/T1068/
  - https://attack.mitre.org/techniques/T1558/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4781
author: Agentic-DART
tags: [attack.privilege-escalation, attack.credential-access, attack.t1068, attack.t1558]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4781
    OldTargetUserName|endswith: '$'
  filter_still_machine:
    NewTargetUserName|endswith: '$'
  condition: selection and not filter_still_machine
falsepositives:
  - A mistake in a provisioning script
level: high
---
title: A computer account's password was changed anonymously
id: a8c8f014-811c-4810-86f7-ca4222941951
name: anonymous_machine_password
status: stable
description: Zerologon (CVE-2020-1472) resets a domain controller's password without authenticating.
references:
  - https://attack.mitre.org/techniques/T1098/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4742
author: Agentic-DART
tags: [attack.privilege-escalation, attack.credential-access, attack.t1098]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4742
    SubjectUserSid: 'S-1-5-7'
    TargetUserName|endswith: '$'
  filter_unchanged:
    PasswordLastSet: '-'
  condition: selection and not filter_unchanged
falsepositives:
  - The routine monthly change, which Netlogon makes anonymously
level: low
---
title: Netlogon refused a computer's secure channel
id: 46090516-ffdd-48b1-9efd-7004ad600103
name: refused_secure_channel
status: stable
description: One refusal is context for the rule that relates it to a password change.
author: Agentic-DART
logsource: {product: windows, service: system}
detection:
  selection:
    Provider_Name: 'NETLOGON'
    EventID: 5805
  condition: selection
falsepositives:
  - A computer whose password is out of date
level: informational
---
title: A computer's password was changed anonymously just as Netlogon refused a session
id: 27e0767d-f018-4ebb-9b89-5846a66f924d
status: stable
description: Zerologon (CVE-2020-1472) fails many times before it succeeds and blanks the password.
references:
  - https://attack.mitre.org/techniques/T1210/
  - https://attack.mitre.org/techniques/T1068/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.credential-access, attack.lateral-movement, attack.t1210, attack.t1068]
correlation:
  type: temporal
  rules: [refused_secure_channel, anonymous_machine_password]
  group-by: [Computer]
  timespan: 10s
  generate: true
falsepositives:
  - Two unrelated computers at the same moment
level: medium
---
title: Netlogon refused an attack tool's secure channel
id: aa8c74c0-bffa-4387-a24c-5caf97e131c3
status: stable
description: Netlogon logged a session from a machine name that Zerologon tools use.
references:
  - https://attack.mitre.org/techniques/T1210/
author: Agentic-DART
tags: [attack.credential-access, attack.lateral-movement, attack.t1210]
logsource: {product: windows, service: system}
detection:
  selection:
    Provider_Name: 'NETLOGON'
    EventID: [5805, 5723]
    Data|re|i: '(^|[\s,])(mimikatz|kali)\$?($|[\s,])'
  condition: selection
falsepositives:
  - An authorised security test
level: medium
---
title: A certificate was requested for another identity
id: 447a9b29-523f-4952-8438-3bc79cdc6d57
status: stable
description: A request attribute supplies a user principal name, which a permissive template or authority turns into a logon as that user.
references:
  - https://attack.mitre.org/techniques/T1649/
author: Agentic-DART
tags: [attack.credential-access, attack.privilege-escalation, attack.t1649]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: [4886, 4887]
    Attributes|contains|all: ['san:', 'upn=']
  condition: selection
falsepositives:
  - An enrolment service that requests on behalf of users
level: medium
---
title: A certificate abuse or relay tool's command was run
id: fba6ed60-449d-4a51-b9a6-703f04a60da0
status: stable
description: The text holds a command of the public tools that abuse certificate services or relay NTLM.
references:
  - https://attack.mitre.org/techniques/T1649/
  - https://attack.mitre.org/techniques/T1557/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1649, attack.t1557.001]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains: [
      'find /vulnerable', '/altname:', 'ntlmrelayx', 'petitpotam', 'certipy ', 'spoolsample', 'dfscoerce',
      'Responder.py']
  condition: selection
falsepositives:
  - An authorised security test
level: medium
---
title: A pipe used to coerce authentication was opened anonymously
id: 3804bb26-77f1-4864-a9c8-83efea5594b3
status: stable
description: Calls on the EFS, DFS or shadow copy pipes make a server authenticate to the caller, ready to be relayed.
references:
  - https://attack.mitre.org/techniques/T1187/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5145
author: Agentic-DART
tags: [attack.credential-access, attack.t1187]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5145
    ShareName|endswith: '\IPC$'
    RelativeTargetName: ['efsrpc', 'netdfs', 'FssagentRpc', 'spoolss']
    SubjectUserSid: 'S-1-5-7'
  condition: selection
falsepositives:
  - A vulnerability scanner
level: medium
---
title: The built-in administrator logged on with Kerberos
id: 04225abc-20b2-463a-8f56-d6706644122d
name: administrator_ticket
status: stable
description: One logon is context for the rule that compares their names.
references:
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4624
author: Agentic-DART
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4624
    AuthenticationPackageName: 'Kerberos'
    TargetUserSid|re|i: '^S-1-5-21-.*-500$'
  condition: selection
falsepositives:
  - Ordinary administration
level: informational
---
title: Kerberos tickets gave the built-in administrator's SID to different names
id: 84b1f82a-d9e8-4fc9-8521-7a4d6c1cafb9
status: stable
description: A forged ticket can pair any name with the administrator's identifier.
references:
  - https://attack.mitre.org/techniques/T1558/001/
  - https://attack.mitre.org/techniques/T1550/003/
author: Agentic-DART
tags: [attack.credential-access, attack.lateral-movement, attack.t1558.001, attack.t1550.003]
correlation:
  type: value_count
  rules: [administrator_ticket]
  group-by: [TargetUserSid]
  timespan: 1h
  condition: {field: TargetUserName, gte: 2}
falsepositives:
  - The account was renamed at that time
level: high
