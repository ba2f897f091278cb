title: A command turns on remote login or screen sharing on a Mac
id: f3b06861-7f6c-4b2d-804d-0b9e3d2470f9
status: stable
description: The Mac can then be controlled over the network.
references:
  - https://attack.mitre.org/techniques/T1021/004/
  - https://attack.mitre.org/techniques/T1021/005/
author: Agentic-DART
tags: [attack.persistence, attack.lateral-movement, attack.t1021.004, attack.t1021.005]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '(?i)\bsystemsetup\s.*-setremotelogin\s+on'
      - '\bkickstart\s.*-activate\b'
      - '\blaunchctl\s+(load|enable)\s.*com\.apple\.screensharing'
  condition: selection
falsepositives:
  - Ordinary administration
level: low
---
title: A remote access tool was downloaded to a Mac
id: 3919e09a-a2e6-4940-831c-9997077b529b
status: stable
description: Callers who pose as support staff have their victims install one.
references:
  - https://attack.mitre.org/techniques/T1219/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1219]
logsource: {product: dart, service: lsquarantine}
detection:
  selection:
    url|contains|expand: '%unix_remote_access_tools%'
  condition: selection
falsepositives:
  - The organisation's own support tool
level: low
