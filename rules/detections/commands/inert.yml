title: A command scheduled or registered an attack command to run later
id: 2675c017-6411-4789-b31b-061280881d34
status: stable
description: What it stores is hardly ever innocent. This record does not show that it ran.
references:
  - https://attack.mitre.org/techniques/T1053/
  - https://attack.mitre.org/techniques/T1547/
author: Agentic-DART
tags: [attack.persistence, attack.t1053, attack.t1547]
logsource: {product: dart, service: stored_hit}
detection:
  selection:
    level: ['high', 'critical']
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A command scheduled or registered a suspicious command to run later
id: 33082ff8-2540-4e9c-b34f-f19205e85895
status: stable
description: What it stores would be an alert if it ran. This record does not show that it did.
references:
  - https://attack.mitre.org/techniques/T1053/
  - https://attack.mitre.org/techniques/T1547/
author: Agentic-DART
tags: [attack.persistence, attack.t1053, attack.t1547]
logsource: {product: dart, service: stored_hit}
detection:
  selection:
    level: 'medium'
  condition: selection
falsepositives:
  - An administrator's scheduled job
level: medium
---
title: A script names an attack tool or technique without using it
id: d20ba3a4-eed6-415f-b6da-ccd053e254bc
status: stable
description: The name stands only in a comment, a list, a search or a breakpoint.
references:
  - https://attack.mitre.org/techniques/T1059/001/
author: Agentic-DART
tags: [attack.execution, attack.t1059.001]
logsource: {product: dart, service: mentioned_hit}
detection:
  selection:
    level: ['medium', 'high', 'critical']
  condition: selection
falsepositives:
  - The scripts of security products and responders
level: informational
