title: A script shows its own password prompt
id: d6a8578c-7842-49b4-9410-c393398cbbf3
status: stable
description: Stealers imitate a system dialog to learn the login password.
references:
  - https://attack.mitre.org/techniques/T1056/002/
author: Agentic-DART
tags: [attack.credential-access, attack.t1056.002]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|contains|all: ['osascript', 'display dialog', 'hidden answer']
  condition: selection
falsepositives:
  - A management script
level: medium
---
title: A command takes secrets from the keychain in bulk, or a browser's key
id: 4d5d5461-669f-4022-80b6-91bdb2fb317f
status: stable
description: With these, every saved password and cookie can be read.
references:
  - https://attack.mitre.org/techniques/T1555/001/
  - https://attack.mitre.org/techniques/T1555/003/
author: Agentic-DART
tags: [attack.credential-access, attack.t1555.001, attack.t1555.003]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\bsecurity\s+dump-keychain\s[^|;]*-d\b'
      - '\bsecurity\s.*find-generic-password\s[^|;]*\b(Chrome|Chromium|Brave|Microsoft Edge)\b'
      - '\b(cp|ditto|zip|tar|cat)\s[^|;]*login\.keychain[^|;]*(/tmp|/Users/Shared)\b'
      - '\bcurl\s[^|;]*login\.keychain'
  condition: selection
falsepositives:
  - A user moving to another password manager
level: high
