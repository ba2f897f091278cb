title: A command or service runs a cryptocurrency miner
id: 0e0e2047-4038-4f3b-8147-a0247810f3b5
status: stable
description: The line names a mining pool, its protocol or a miner's option.
references:
  - https://attack.mitre.org/techniques/T1496/
author: Agentic-DART
tags: [attack.impact, attack.t1496]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\bstratum[0-9]?\+(tcp|ssl|tls)://'
      - '--donate-level\b'
      - '\s(-o|--url)[\s=]\S*(xmr|monero|nanopool|c3pool|hashvault)\S*:[0-9]+'
  condition: selection
falsepositives:
  - A machine that is meant to mine
level: high
---
title: A command or service runs a program named like a miner
id: 8a8739a7-7fbc-4c2f-83fe-9fba38147300
status: stable
description: The name is that of a common mining program.
references:
  - https://attack.mitre.org/techniques/T1496/
author: Agentic-DART
tags: [attack.impact, attack.t1496]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '(^|[;&|]\s*|\b(nohup|setsid|exec|sh|bash|zsh|python[0-9.]*|perl)\s+(-c\s+)?["'']?)(\S*/)?(xmrig|xmr-stak|minerd|cpuminer)(\s|$)'
  condition: selection
falsepositives:
  - A machine that is meant to mine
level: medium
