title: A command blocked a security product's traffic
id: 5b0c41a4-2aa2-4b7e-a839-1bb80f41220b
status: stable
description: The product runs on, and its alerts never arrive.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/004/
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.004, attack.t1562.001]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '(firewall\s+add\s+rule|New-NetFirewallRule)\s.*\bblock\b'
    CommandLine|contains: [
      '\MsMpEng.exe', '\MsSense.exe', '\SenseIR.exe', '\CSFalconService.exe', '\SentinelAgent.exe',
      '\elastic-endpoint.exe', '\winlogbeat.exe', '\splunkd.exe']
  condition: selection
falsepositives:
  - Isolating a test machine
level: medium
---
title: A command registered a service to run in safe mode
id: 0afa9d06-147f-4994-a441-b55719433ef2
status: stable
description: Ransomware restarts into safe mode, where security software does not run.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/009/
author: Agentic-DART
tags: [attack.defense-evasion, attack.persistence, attack.t1562.009]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '\badd\s.*\\Control\\SafeBoot\\(Minimal|Network)\\'
  condition: selection
falsepositives:
  - Removing software in safe mode
level: medium
---
title: A shell changed the load order of a security product's driver
id: e6cbc5ec-2421-4381-9d60-9e61bb1b7a3c
status: stable
description: A filter driver whose altitude is taken or invalid fails to load at the next start.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|re|i|expand: '\\Services\\%security_services%\\Instances\\[^\\]+\\Altitude$'
    Image|endswith|expand: ['%registry_editors%', '%shells%']
  condition: selection
falsepositives:
  - Resolving a conflict between two drivers
level: medium
---
title: A shell turned off the block list of vulnerable drivers
id: ed2b5eaf-2423-4879-a4d1-087a17adda16
status: stable
description: A signed driver with a known flaw can then be loaded to reach the kernel.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: '\CI\Config\VulnerableDriverBlocklistEnable'
    Details: 'DWORD (0x00000000)'
    Image|endswith|expand: ['%registry_editors%', '%shells%']
  condition: selection
falsepositives:
  - A user who needs an old hardware driver
level: medium
---
title: A shell or a staged program lowered NTLM to its first version
id: 137c33e8-2379-4012-84d2-4dbc615ed8cc
status: stable
description: Responses of the first version can be cracked to the password hash itself.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/010/
  - https://attack.mitre.org/techniques/T1112/
author: Agentic-DART
tags: [attack.defense-evasion, attack.credential-access, attack.t1562.010, attack.t1112]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: '\Lsa\LmCompatibilityLevel'
    Details: ['DWORD (0x00000000)', 'DWORD (0x00000001)', 'DWORD (0x00000002)']
    Image|contains|expand: ['%registry_editors%', '%shells%', '%staging_folders%']
  condition: selection
falsepositives:
  - Support for an old file server
level: medium
