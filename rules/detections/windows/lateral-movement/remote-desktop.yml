title: A Remote Desktop logon arrived through a local tunnel
id: 69e8cf38-9f71-481a-b98f-777506509b13
status: stable
description: A session from the loopback address was forwarded by a program on this host.
references:
  - https://attack.mitre.org/techniques/T1021/001/
  - https://attack.mitre.org/techniques/T1572/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4624
author: Agentic-DART
tags: [attack.lateral-movement, attack.command-and-control, attack.t1021.001, attack.t1572]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4624
    LogonType: 10
    IpAddress: ['127.0.0.1', '::1']
  condition: selection
falsepositives:
  - An SSH tunnel or gateway that administrators use
level: medium
---
title: A Remote Desktop connection arrived through a local tunnel
id: 7e54200a-1540-48b9-9b84-420e1c19599d
status: stable
description: A connection from the loopback address was forwarded by a program on this host.
references:
  - https://attack.mitre.org/techniques/T1021/001/
  - https://attack.mitre.org/techniques/T1572/
author: Agentic-DART
tags: [attack.lateral-movement, attack.command-and-control, attack.t1021.001, attack.t1572]
logsource: {product: windows, service: terminalservices-remoteconnectionmanager}
detection:
  selection:
    EventID: 1149
    Param3|startswith: ['127.', '::1', '::%16777216']
  condition: selection
falsepositives:
  - An SSH tunnel or gateway that administrators use
level: medium
---
title: A Remote Desktop session was opened through a local tunnel
id: 65a0ec0d-e672-4cef-9c38-4507a8e13926
status: stable
description: A session from the loopback address was forwarded by a program on this host.
references:
  - https://attack.mitre.org/techniques/T1021/001/
  - https://attack.mitre.org/techniques/T1572/
author: Agentic-DART
tags: [attack.lateral-movement, attack.command-and-control, attack.t1021.001, attack.t1572]
logsource: {product: windows, service: terminalservices-localsessionmanager}
detection:
  selection:
    EventID: [21, 25]
    Address|startswith: ['127.', '::1', '::%16777216']
  condition: selection
falsepositives:
  - An SSH tunnel or gateway that administrators use
level: medium
---
title: A program relayed traffic to the local Remote Desktop port
id: 3d1ba285-f46e-416e-a9b2-15ebdd2a0836
status: stable
description: Loopback connections to port 3389 come from tunnels.
references:
  - https://attack.mitre.org/techniques/T1021/001/
  - https://attack.mitre.org/techniques/T1572/
author: Agentic-DART
tags: [attack.lateral-movement, attack.command-and-control, attack.t1021.001, attack.t1572]
logsource: {product: windows, category: network_connection}
detection:
  selection:
    DestinationPort: 3389
    DestinationIp|expand: '%loopback_addresses%'
  filter_installed:
    Image|contains|expand: '%installed_folders%'
  condition: selection and not filter_installed
falsepositives:
  - An SSH tunnel or gateway that administrators use
level: medium
---
title: A loopback connection to the Remote Desktop port was permitted
id: 88c9e1bb-8839-45e5-9040-25f9d977fb0a
status: stable
description: Loopback connections to port 3389 come from tunnels.
references:
  - https://attack.mitre.org/techniques/T1021/001/
  - https://attack.mitre.org/techniques/T1572/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5156
author: Agentic-DART
tags: [attack.lateral-movement, attack.command-and-control, attack.t1021.001, attack.t1572]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5156
    DestPort: 3389
    DestAddress: ['127.0.0.1', '::1']
  condition: selection
falsepositives:
  - An SSH tunnel or gateway that administrators use
level: medium
---
title: Another user's desktop session was taken over with tscon
id: ae7e759c-63ac-459f-abbf-50651d8634a0
status: stable
description: Run as SYSTEM, tscon connects to any session without its password.
references:
  - https://attack.mitre.org/techniques/T1563/002/
author: Agentic-DART
tags: [attack.lateral-movement, attack.privilege-escalation, attack.t1563.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: 'tscon(\.exe)?"?\s+\d+\s+/dest:rdp'
  condition: selection
falsepositives:
  - A test machine that keeps its console unlocked
level: high
---
title: A Remote Desktop session was shadowed without consent
id: 4c904acf-1b7f-481c-8fc8-a555ca36ca46
status: stable
description: The viewer sees and controls another user's session unannounced.
references:
  - https://attack.mitre.org/techniques/T1563/002/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/mstsc
author: Agentic-DART
tags: [attack.lateral-movement, attack.collection, attack.t1563.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\mstsc.exe'
    CommandLine|contains|all: ['/shadow', '/noconsentprompt']
  condition: selection
falsepositives:
  - Help desk work
level: medium
---
title: Remote Desktop was enabled from the command line
id: a8cc0c2f-0f77-4c5f-a321-1cb5a5af551b
status: stable
description: Intruders turn on Remote Desktop for comfortable access.
references:
  - https://attack.mitre.org/techniques/T1021/001/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.lateral-movement, attack.defense-evasion, attack.t1021.001, attack.t1112]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: 'fDenyTSConnections.{0,40}(/d|-value)\s+["'']?(0x)?0+\b|SetAllowTSConnections\W+1'
  condition: selection
falsepositives:
  - A provisioning script
level: medium
---
title: Remote Desktop was enabled
id: cf29e56b-010c-4cbb-a9e1-deedf281ff09
status: stable
description: The host now accepts Remote Desktop connections.
references:
  - https://attack.mitre.org/techniques/T1021/001/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.lateral-movement, attack.defense-evasion, attack.t1021.001, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: '\Terminal Server\fDenyTSConnections'
    Details: 'DWORD (0x00000000)'
  condition: selection
falsepositives:
  - An administrator enabling remote access
level: low
---
title: The Remote Desktop service was moved to another port or library
id: 18ea16ee-494c-440d-912c-1172cfa7bf06
status: stable
description: Another port evades filtering, and another library allows hidden parallel sessions.
references:
  - https://attack.mitre.org/techniques/T1021/001/
  - https://attack.mitre.org/techniques/T1505/005/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.defense-evasion, attack.lateral-movement, attack.persistence, attack.t1021.001, attack.t1505.005, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    Image|endswith: '.exe'
  way_port:
    TargetObject|endswith: '\RDP-Tcp\PortNumber'
  way_library:
    TargetObject|endswith: '\TermService\Parameters\ServiceDll'
  filter_default:
    Details|contains: ['0x00000d3d', '\termsrv.dll']
  condition: selection and 1 of way_* and not filter_default
falsepositives:
  - An administrator's own hardening
level: medium
---
title: Restricted Admin mode was enabled for Remote Desktop
id: 535c0674-9420-418d-bff0-337dbbfc53c6
status: stable
description: In this mode a password hash is enough to log on.
references:
  - https://attack.mitre.org/techniques/T1112/
  - https://attack.mitre.org/techniques/T1550/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.lateral-movement, attack.t1112, attack.t1550.002]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: 'DisableRestrictedAdmin.{0,40}(/d|-value)\s+["'']?(0x)?0+\b'
  condition: selection
falsepositives:
  - A hardening script
level: medium
---
title: A program was run from a Remote Desktop client's drive
id: b9a40352-93fd-430b-82d5-60bf57715073
status: stable
description: The program came straight from the connecting computer.
references:
  - https://attack.mitre.org/techniques/T1021/001/
  - https://attack.mitre.org/techniques/T1570/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.001, attack.t1570]
logsource: {product: windows, category: process_creation}
detection:
  way_image:
    Image|contains: '\tsclient\'
  way_command:
    Image|endswith|expand: '%shells%'
    CommandLine|re|i: '\\\\tsclient\\.*\.(exe|bat|ps1)'
  condition: 1 of way_*
falsepositives:
  - An administrator running an installer from their own machine
level: medium
---
title: The Remote Desktop client wrote to a Startup folder
id: 7dc482a8-b9a2-4fe2-bf0f-5a6e3a5c4526
status: stable
description: A hostile server can plant files on the client through shared drives.
references:
  - https://attack.mitre.org/techniques/T1021/001/
  - https://attack.mitre.org/techniques/T1547/001/
author: Agentic-DART
tags: [attack.lateral-movement, attack.persistence, attack.t1021.001, attack.t1547.001]
logsource: {product: windows, category: file_event}
detection:
  selection:
    Image|endswith: '\mstsc.exe'
    TargetFilename|contains: '\Programs\Startup\'
  condition: selection
falsepositives:
  - An authorised security test
level: high
