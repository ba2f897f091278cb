title: A command ran with its output sent to an administrative share
id: 743aa101-7165-48fb-8bcb-309a8fd30873
status: stable
description: Impacket's wmiexec, smbexec and dcomexec collect output through a local share.
references:
  - https://attack.mitre.org/techniques/T1047/
  - https://attack.mitre.org/techniques/T1021/002/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1047, attack.t1021.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: '>\s*\\\\(127\.0\.0\.1|localhost|%computername%)\\(admin|[a-z])\$\\'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A command ran with its output sent to a temporary file as remote tools do
id: d204e2bb-d94c-48a8-b9e4-2e73305d007b
status: stable
description: Impacket's atexec and CrackMapExec collect output from a random file in the Windows temporary folder.
references:
  - https://attack.mitre.org/techniques/T1053/005/
  - https://attack.mitre.org/techniques/T1047/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1053.005, attack.t1047]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: '/c\s.*>\s*([a-z]:)?(\\windows|%windir%)\\temp\\([a-z]{6}|[a-z]{8}\.tmp)\s+2>&1'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A task was registered that sends a command's output to a temporary file
id: 9707a443-e7f8-4b85-974d-c35310a91e43
status: stable
description: Impacket's atexec runs each command as a task and collects the file.
references:
  - https://attack.mitre.org/techniques/T1053/005/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4698
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1053.005]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4698
    TaskContent|re|i: '\\Temp\\[a-z]{6,8}(\.tmp)?\s+2&gt;&amp;1'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A remote shell's output file was read over an administrative share
id: f178fc3c-ba29-4f06-acb3-d03fc8db6321
status: stable
description: Impacket's shells write each command's output to a file with this name.
references:
  - https://attack.mitre.org/techniques/T1021/002/
  - https://attack.mitre.org/techniques/T1047/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5145
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.002, attack.t1047]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5145
    RelativeTargetName|re|i: '(^|\\)__(output|\d{5,}(\.\d+)?)$'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A remote execution service was installed
id: d67bca25-d20f-4c42-9ce3-0374d0784cf4
status: stable
description: PsExec and its clones install a service on the target.
references:
  - https://attack.mitre.org/techniques/T1021/002/
  - https://attack.mitre.org/techniques/T1569/002/
  - https://attack.mitre.org/techniques/T1543/003/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.persistence, attack.t1021.002, attack.t1569.002, attack.t1543.003]
logsource: {product: dart, service: service_install}
detection:
  way_name:
    ServiceName|startswith: ['PSEXESVC', 'PAExec', 'RemComSvc', 'csexecsvc', 'winexesvc', 'BTOBTO']
  way_image:
    ImagePath|contains: ['\PSEXESVC', '\PAExec', '\RemComSvc', '\winexesvc']
  condition: 1 of way_*
falsepositives:
  - An administrator using PsExec
level: medium
---
title: A remote execution service started a program
id: b8a11e7a-7f88-4318-911e-461da8d53bb4
status: stable
description: The program was started through PsExec or a clone.
references:
  - https://attack.mitre.org/techniques/T1021/002/
  - https://attack.mitre.org/techniques/T1569/002/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.002, attack.t1569.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|contains: ['\PSEXESVC.exe', '\PAExec-', '\RemComSvc', '\winexesvc', '\csexecsvc']
  filter_console:
    Image|endswith: '\conhost.exe'
  condition: selection and not filter_console
falsepositives:
  - An administrator using PsExec
level: medium
---
title: A remote execution tool's pipes were opened over the network
id: 1aeba032-4417-4877-a43f-aeb54b83f4ea
status: stable
description: PsExec and its clones carry the console over named pipes.
references:
  - https://attack.mitre.org/techniques/T1021/002/
  - https://attack.mitre.org/techniques/T1569/002/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5145
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.002, attack.t1569.002]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5145
    ShareName|endswith: '\IPC$'
    RelativeTargetName|re|i: '-std(in|out|err)$|^(RemCom_|PSEXESVC|PAExec|csexecsvc)'
  condition: selection
falsepositives:
  - An administrator using PsExec
level: medium
---
title: A remote execution tool's pipe was created
id: 5acb5e88-9844-4cc4-9298-7102a20b2611
status: stable
description: PsExec and its clones carry the console over named pipes.
references:
  - https://attack.mitre.org/techniques/T1021/002/
  - https://attack.mitre.org/techniques/T1569/002/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.002, attack.t1569.002]
logsource: {product: windows, category: pipe_created}
detection:
  selection:
    PipeName|re|i: '-\d+-std(in|out|err)$|^\\(RemCom_|PSEXESVC|PAExec|csexecsvc)'
  condition: selection
falsepositives:
  - An administrator using PsExec
level: medium
---
title: PsExec was run against another host
id: 6825cb12-91c8-4c3c-bb89-68f9e0b66c62
status: stable
description: The tool runs a command on a remote computer.
references:
  - https://attack.mitre.org/techniques/T1021/002/
  - https://attack.mitre.org/techniques/T1569/002/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.002, attack.t1569.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|contains: ['\psexec', '\paexec']
    CommandLine|contains: [' \\\\', ' @']
  condition: selection
falsepositives:
  - Routine administration
level: low
---
title: A program or script was written to an administrative share
id: 366b4084-16ee-4e1f-b4ad-7d5069be06c4
status: stable
description: Remote execution starts by copying the payload to ADMIN$ or a drive share.
references:
  - https://attack.mitre.org/techniques/T1570/
  - https://attack.mitre.org/techniques/T1021/002/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5145
author: Agentic-DART
tags: [attack.lateral-movement, attack.t1570, attack.t1021.002]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5145
    ShareName|re|i: '\\(ADMIN|[a-z])\$$'
    RelativeTargetName|endswith: ['.exe', '.dll', '.bat', '.cmd', '.ps1', '.vbs', '.hta']
    AccessList|contains: '%%4417'
  way_windows:
    ShareName|endswith: '\ADMIN$'
  way_hideout:
    RelativeTargetName|re|i: '^\\?(Windows\\|Users\\Public\\|PerfLogs\\|(ProgramData\\)?[^\\]+$)'
  filter_machine:
    SubjectUserName|endswith: '$'
  filter_deployment:
    RelativeTargetName|contains: ['ccmsetup', 'AdminArsenal', 'Program Files', 'Veeam']
  condition: selection and 1 of way_* and not 1 of filter_*
falsepositives:
  - Software deployment by an administrator
level: medium
---
title: A file was written to a Startup folder over the network
id: 2931ca49-f2cd-4a86-aeb3-8f6b9a2ea26b
status: stable
description: The file will run when someone next logs on to this host.
references:
  - https://attack.mitre.org/techniques/T1570/
  - https://attack.mitre.org/techniques/T1547/001/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5145
author: Agentic-DART
tags: [attack.lateral-movement, attack.persistence, attack.t1570, attack.t1547.001]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5145
    ShareName|re|i: '\\[a-z]\$$'
    RelativeTargetName|contains: '\Programs\Startup\'
    AccessList|contains: '%%4417'
  filter_folder:
    RelativeTargetName|endswith: 'desktop.ini'
  condition: selection and not filter_folder
falsepositives:
  - Deployment of a shortcut by an administrator
level: medium
---
title: A program was copied to another host's administrative share
id: 66a598d2-dbf9-4dbf-98e9-71ed1dfc0bcb
status: stable
description: Remote execution starts by copying the payload to ADMIN$ or a drive share.
references:
  - https://attack.mitre.org/techniques/T1570/
  - https://attack.mitre.org/techniques/T1021/002/
author: Agentic-DART
tags: [attack.lateral-movement, attack.t1570, attack.t1021.002]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '\b(copy|xcopy|move|copy-item)\b.*\.(exe|dll|bat|ps1|vbs)\b.*\s"?\\\\[^\\\s]+\\(admin\$|c\$\\(windows|programdata|users\\public|perflogs))'
  condition: selection
falsepositives:
  - Software deployment by an administrator
level: medium
---
title: An administrative share was mapped
id: 7a130b8a-71f2-4f3c-8fbf-f62c12018ca7
status: stable
description: Mapping ADMIN$ or a drive share precedes copying tools.
references:
  - https://attack.mitre.org/techniques/T1021/002/
author: Agentic-DART
tags: [attack.lateral-movement, attack.t1021.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['\net.exe', '\net1.exe']
    CommandLine|re|i: '\suse\s.*\\(admin|ipc|[a-z])\$'
  condition: selection
falsepositives:
  - Routine administration
level: low
---
title: The service manager was reached over the network
id: ae10d9dc-682f-4c81-a040-fea5e0ce50bc
status: stable
description: This pipe creates and starts services on this host.
references:
  - https://attack.mitre.org/techniques/T1021/002/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5145
author: Agentic-DART
tags: [attack.lateral-movement, attack.t1021.002]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5145
    ShareName|endswith: '\IPC$'
    RelativeTargetName: 'svcctl'
  filter_machine:
    SubjectUserName|endswith: '$'
  condition: selection and not filter_machine
falsepositives:
  - Remote administration and monitoring
level: low
---
title: A remote execution script was invoked in PowerShell
id: 0fe9781a-3148-4b8b-b3cc-0a11bb73167c
status: stable
description: The code names a public function that runs commands on other hosts, often with a hash.
references:
  - https://attack.mitre.org/techniques/T1021/002/
  - https://attack.mitre.org/techniques/T1047/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.002, attack.t1047]
logsource: {product: dart, service: invocation}
detection:
  selection:
    CommandLine|contains: [
      'Invoke-SMBExec', 'Invoke-WMIExec', 'Invoke-PsExec', 'Invoke-TheHash', 'Invoke-DCOM ', 'Invoke-SharpRDP']
  condition: selection
falsepositives:
  - An authorised security test
level: high
