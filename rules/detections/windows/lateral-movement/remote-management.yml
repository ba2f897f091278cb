title: A process was started on another host with WMI
id: fa01109d-c9b1-4428-b437-3370bf544d2e
status: stable
description: WMI runs the command on the named computer.
references:
  - https://attack.mitre.org/techniques/T1047/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1047]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '/node:.*process\s+call\s+create|Invoke-(Wmi|Cim)Method(?:.{0,200}-ComputerName.{0,200}Win32_Process|.{0,200}Win32_Process.{0,200}-ComputerName)'
  condition: selection
falsepositives:
  - An administration script
level: medium
---
title: A service or task was created on another host
id: bc55a93d-03d9-42c4-bad7-8415976f56a0
status: stable
description: The command makes a remote computer run a program.
references:
  - https://attack.mitre.org/techniques/T1021/002/
  - https://attack.mitre.org/techniques/T1053/005/
  - https://attack.mitre.org/techniques/T1569/002/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.002, attack.t1053.005, attack.t1569.002]
logsource: {product: windows, category: process_creation}
detection:
  way_service:
    Image|endswith: '\sc.exe'
    CommandLine|re|i: '\s\\\\\S+\s+(create|config)\s.*binpath'
  way_task:
    Image|endswith: '\schtasks.exe'
    CommandLine|re|i: '/create\s(.*\s)?/s\s|/s\s.*/create'
  condition: 1 of way_*
falsepositives:
  - An administration script
level: medium
---
title: A command was run through WinRM
id: 2caa8250-ee32-44bf-8214-ce462f758f07
status: stable
description: A remote PowerShell or WinRS session started a program.
references:
  - https://attack.mitre.org/techniques/T1021/006/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.006]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: ['\wsmprovhost.exe', '\winrshost.exe']
  filter_console:
    Image|endswith: '\conhost.exe'
  condition: selection and not filter_console
falsepositives:
  - Remote administration
level: low
---
title: A WinRM session ran a discovery or concealed command
id: 51131350-4905-42ab-b162-ff5cf20b5f90
status: stable
description: The remote session's commands are those of an intruder finding their way.
references:
  - https://attack.mitre.org/techniques/T1021/006/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.006]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: ['\wsmprovhost.exe', '\winrshost.exe']
    CommandLine|contains|expand: [
      'whoami', 'nltest', 'certutil', 'comsvcs', '%domain_admin_groups%',
      'FromBase64String', 'DownloadString', 'mshta']
  condition: selection
falsepositives:
  - An administrator checking a session
level: medium
---
title: A DCOM server started a shell
id: 1d65a2d0-979b-43c8-926b-c1b03dbb061e
status: stable
description: MMC and Office objects activated from another host run commands for the caller.
references:
  - https://attack.mitre.org/techniques/T1021/003/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.003]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: ['\mmc.exe', '\excel.exe', '\visio.exe']
    ParentCommandLine|contains: '-Embedding'
    Image|endswith|expand: ['%shells%', '%script_hosts%', '\regsvr32.exe']
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: Mshta was activated through DCOM
id: cf20b220-487d-44da-bbbc-17c59c25a01e
status: stable
description: A remote caller can make the HTML application host load any script.
references:
  - https://attack.mitre.org/techniques/T1021/003/
  - https://attack.mitre.org/techniques/T1218/005/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.defense-evasion, attack.t1021.003, attack.t1218.005]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\mshta.exe'
    CommandLine|contains: '-Embedding'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: PowerShell code created a DCOM object that runs commands
id: f9de31f5-a05d-4977-819e-aae3dd9e4418
status: stable
description: MMC20, ShellWindows and ShellBrowserWindow run a command on a remote host.
references:
  - https://attack.mitre.org/techniques/T1021/003/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.003]
logsource: {product: dart, service: script}
detection:
  selection:
    CommandLine|re|i: 'GetTypeFrom(ProgID|CLSID)\(\s*["'']\{?(MMC20\.Application|9BA05972-F6A8-11CF-A442-00A0C90A8F39|C08AFD90-F2A1-11D1-8455-00A0C91F3880)'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A pipe or share was opened to anonymous clients
id: 061a6be5-873f-48a3-868e-b102f3f26f6c
status: stable
description: Implants that talk over SMB add their pipe to the null session list.
references:
  - https://attack.mitre.org/techniques/T1021/002/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.lateral-movement, attack.defense-evasion, attack.t1021.002, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: ['\LanmanServer\Parameters\NullSessionPipes', '\LanmanServer\Parameters\NullSessionShares']
    Image|endswith: '.exe'
  filter_system:
    Image|endswith: ['\svchost.exe', '\services.exe', '\lsass.exe', '\tiworker.exe', '\msiexec.exe']
  condition: selection and not filter_system
falsepositives:
  - A legacy application
level: medium
---
title: A whole drive was shared from the command line
id: 0e156be7-d639-4c21-8d02-df1b192aac05
status: stable
description: Sharing a drive's root exposes every file on it.
references:
  - https://attack.mitre.org/techniques/T1021/002/
author: Agentic-DART
tags: [attack.lateral-movement, attack.collection, attack.t1021.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['\net.exe', '\net1.exe']
    CommandLine|re|i: '\sshare\s+\S+="?[a-z]:\\?"?(\s|$)'
  condition: selection
falsepositives:
  - A careless file transfer
level: medium
---
title: The legacy scheduler's pipe was opened over the network
id: ddae2c1a-c408-4c16-b905-2fd94261c7e4
status: stable
description: Current Windows tools schedule over TCP, whereas at.exe and Impacket use this pipe.
references:
  - https://attack.mitre.org/techniques/T1053/002/
  - https://attack.mitre.org/techniques/T1021/002/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5145
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1053.002, attack.t1021.002]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5145
    ShareName|endswith: '\IPC$'
    RelativeTargetName: 'atsvc'
  filter_machine:
    SubjectUserName|endswith: '$'
  condition: selection and not filter_machine
falsepositives:
  - A very old administration script
level: medium
---
title: A desktop program accepted a remote procedure call from another host
id: 70485202-99bb-4165-9014-d04c9cd8ace8
status: stable
description: Explorer, Office and the HTML application host listen only when a DCOM object in them is activated.
references:
  - https://attack.mitre.org/techniques/T1021/003/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.003]
logsource: {product: windows, category: network_connection}
detection:
  selection:
    Image|endswith: ['\explorer.exe', '\excel.exe', '\winword.exe', '\mshta.exe']
    Initiated: 'false'
    Protocol: 'tcp'
  filter_loopback:
    SourceIp|expand: '%loopback_addresses%'
  condition: selection and not filter_loopback
falsepositives:
  - Remote automation of Office
level: medium
---
title: WMI ran a command that identifies the account or the domain
id: ed42a70d-4cf5-4bee-aaf2-325b71420f41
status: stable
description: Intruders test remote execution with these commands.
references:
  - https://attack.mitre.org/techniques/T1047/
  - https://attack.mitre.org/techniques/T1033/
author: Agentic-DART
tags: [attack.execution, attack.lateral-movement, attack.discovery, attack.t1047, attack.t1033]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: '\wmiprvse.exe'
    CommandLine|re|i: '\b(whoami|nltest|quser)\b|\bnet1?(\.exe)?"?\s+(user|group|localgroup)\b'
  condition: selection
falsepositives:
  - An inventory script
level: medium
---
title: A script host loaded the task scheduler's library
id: 9d1ca85f-bea9-4251-91ea-e3ca8d66f4a2
name: script_loads_scheduler
status: stable
description: Scripts load it to read or register tasks.
references:
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
logsource: {product: windows, category: image_load}
detection:
  selection:
    Image|endswith|expand: ['%script_hosts%', '\powershell.exe', '\pwsh.exe']
    ImageLoaded|endswith: '\taskschd.dll'
  condition: selection
falsepositives:
  - Any script that manages tasks
level: informational
---
title: A script host asked another computer for an RPC endpoint
id: 97fe956a-dd73-4d50-88f8-d4ca84af8049
name: script_calls_rpc
status: stable
description: Remote WMI, DCOM and task scheduling all start on port 135.
author: Agentic-DART
logsource: {product: windows, category: network_connection}
detection:
  selection:
    Image|endswith|expand: ['%script_hosts%', '\powershell.exe', '\pwsh.exe']
    Initiated: 'true'
    DestinationPort: 135
  filter_itself:
    DestinationIp|fieldref: SourceIp
  condition: selection and not filter_itself
falsepositives:
  - Remote administration
level: informational
---
title: A script reached the task scheduler of another computer
id: 530ee6c8-d8cb-4ad1-b0b1-ad68ca0a1415
status: stable
description: Through COM, a script can run a task elsewhere with no schtasks command to log.
references:
  - https://attack.mitre.org/techniques/T1053/005/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1053.005]
correlation:
  type: temporal_ordered
  rules: [script_loads_scheduler, script_calls_rpc]
  group-by: [ProcessGuid]
  timespan: 30s
falsepositives:
  - An administrator's script that deploys tasks
level: medium
