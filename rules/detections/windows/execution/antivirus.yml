title: Defender detected malware
id: 4ac7ea7e-4940-4b7b-bead-0eb41b400a63
status: stable
description: The antivirus engine named a threat on this host.
references:
  - https://attack.mitre.org/techniques/T1204/002/
  - https://learn.microsoft.com/en-us/defender-endpoint/troubleshoot-microsoft-defender-antivirus
author: Agentic-DART
tags: [attack.execution, attack.t1204.002]
logsource: {product: windows, service: windefend}
detection:
  selection:
    EventID: [1006, 1116, 1117]
  filter_unwanted:
    ThreatName|startswith: ['PUA:', 'Adware:', 'Misleading:', 'PUADlManager:', 'PUABundler:']
  filter_test:
    ThreatName|contains: 'EICAR'
  filter_named:
    ThreatName|startswith: ['HackTool:', 'Backdoor:', 'Behavior:', 'SettingsModifier:', 'Ransom:']
  filter_command:
    Path|startswith: 'CmdLine:'
  condition: selection and not 1 of filter_*
falsepositives:
  - A test file or a blocked download
level: medium
---
title: Defender detected a hacking tool
id: 3c77f347-4a03-4519-b01f-f8870141fd22
status: stable
description: The antivirus engine named a tool that intruders use.
references:
  - https://attack.mitre.org/techniques/T1204/002/
  - https://learn.microsoft.com/en-us/defender-endpoint/troubleshoot-microsoft-defender-antivirus
author: Agentic-DART
tags: [attack.execution, attack.t1204.002]
logsource: {product: windows, service: windefend}
detection:
  selection:
    EventID: [1006, 1116, 1117]
    ThreatName|startswith: 'HackTool:'
  filter_crack:
    ThreatName|contains: ['Keygen', 'AutoKMS', 'Crack', 'Patcher']
  condition: selection and not filter_crack
falsepositives:
  - A licence crack or an administrator's utility
level: medium
---
title: Defender detected a malicious command line
id: 111505c8-ac31-450c-bf60-d75368490851
status: stable
description: A command that matches a known attack was given on this host.
references:
  - https://attack.mitre.org/techniques/T1059/
  - https://learn.microsoft.com/en-us/defender-endpoint/troubleshoot-microsoft-defender-antivirus
author: Agentic-DART
tags: [attack.execution, attack.t1059]
logsource: {product: windows, service: windefend}
detection:
  selection:
    EventID: [1116, 1117]
    Path|startswith: 'CmdLine:'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: Defender detected malicious behaviour of a running program
id: 1dbfb5b4-f57d-44b1-a8af-b59266c187f1
status: stable
description: The behaviour monitor saw a process act as malware does.
references:
  - https://attack.mitre.org/techniques/T1059/
  - https://learn.microsoft.com/en-us/defender-endpoint/troubleshoot-microsoft-defender-antivirus
author: Agentic-DART
tags: [attack.execution, attack.t1059]
logsource: {product: windows, service: windefend}
detection:
  selection:
    EventID: [1015, 1116, 1117]
    ThreatName|startswith: 'Behavior:'
  condition: selection
falsepositives:
  - An administration tool that resembles an attack
level: medium
---
title: Defender detected a hostile change to system settings
id: ed029142-4dc6-468c-a2c0-589bced5185f
status: stable
description: A setting such as the hosts file was changed to block or redirect security services.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
  - https://attack.mitre.org/techniques/T1565/001/
  - https://learn.microsoft.com/en-us/defender-endpoint/troubleshoot-microsoft-defender-antivirus
author: Agentic-DART
tags: [attack.defense-evasion, attack.impact, attack.t1562.001, attack.t1565.001]
logsource: {product: windows, service: windefend}
detection:
  selection:
    EventID: [1116, 1117]
    ThreatName|startswith: 'SettingsModifier:'
  condition: selection
falsepositives:
  - A privacy tool that blocks telemetry
level: medium
---
title: Defender detected a back door or attack framework
id: 98c0316a-a58b-42e7-b76c-1d1a00a6354c
status: stable
description: The threat's name is that of a tool used in hands-on intrusions.
references:
  - https://attack.mitre.org/techniques/T1204/002/
  - https://attack.mitre.org/techniques/T1071/
  - https://learn.microsoft.com/en-us/defender-endpoint/troubleshoot-microsoft-defender-antivirus
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1204.002, attack.t1071]
logsource: {product: windows, service: windefend}
detection:
  selection:
    EventID: [1006, 1116, 1117]
    ThreatName|contains: [
      'Backdoor:', 'meterpreter', 'cobalt', 'sliver', 'swrort', 'powersploit', 'webshell', 'chopper', 'bruteratel']
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: Defender's history records malware
id: a231c377-65b8-49d0-8cca-449a884df62a
status: stable
description: The antivirus engine named a threat on this host.
references:
  - https://attack.mitre.org/techniques/T1204/002/
author: Agentic-DART
tags: [attack.execution, attack.t1204.002]
logsource: {product: dart, service: defender_detection}
detection:
  selection:
    threat|contains: ':'
  filter_unwanted:
    threat|startswith: ['PUA', 'Adware:', 'Misleading:']
  filter_harmless:
    threat|contains: ['EICAR', 'Keygen', 'AutoKMS', 'Crack']
  filter_credentials:
    threat|contains|expand: '%credential_threats%'
  condition: selection and not 1 of filter_*
falsepositives:
  - A test file or a blocked download
level: medium
