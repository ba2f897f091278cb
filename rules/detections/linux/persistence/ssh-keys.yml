title: A command adds an SSH key to an account
id: 7fefc8fe-ebac-4475-92d5-3dfd0f91f0fe
status: stable
description: A key keeps working after the password is changed.
references:
  - https://attack.mitre.org/techniques/T1098/004/
author: Agentic-DART
tags: [attack.persistence, attack.t1098.004]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '(>|\btee\s+(-a\s+)?)\s*\S*authorized_keys'
  condition: selection
falsepositives:
  - Ordinary administration
level: low
---
title: A command replaces or downloads an account's SSH keys in the way of a worm
id: d4805776-4196-42c0-9fb8-c316507932a4
status: stable
description: Worms wipe the key folder and write their own key in one line, or fetch it from a bare address.
references:
  - https://attack.mitre.org/techniques/T1098/004/
author: Agentic-DART
tags: [attack.persistence, attack.t1098.004]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\brm\s+-\w+\s+\S*\.ssh\b.*ssh-(rsa|ed25519)\s.*authorized_keys'
      - '\b(curl|wget)\s([^|;]*[\s"''])?((https?|ftp)://)?[0-9]{1,3}(\.[0-9]{1,3}){3}[:/].*(>|-[oO])\s*\S*authorized_keys'
  filter_metadata:
    command_line|contains: '169.254.169.254'
  condition: selection and not filter_metadata
falsepositives:
  - An authorised security test
level: high
---
title: A command locks a key file or cron table against change
id: 0ebd4bdb-77d1-4025-9074-3a37d1e01243
status: stable
description: The immutable flag stops administrators and rival intruders from removing an entry.
references:
  - https://attack.mitre.org/techniques/T1222/002/
author: Agentic-DART
tags: [attack.persistence, attack.defense-evasion, attack.t1222.002]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\bchattr\s+(-\w+\s+)*\+\w*i\w*\s[^|;]*(\.ssh\b|/cron|ld\.so\.preload)'
  condition: selection
falsepositives:
  - Deliberate hardening
level: medium
---
title: A Redis dump was written over an SSH key file or cron table
id: 2ba70295-e89d-4d4d-8bf2-ff67899a132f
status: stable
description: An open Redis server can be told to save its data, with a planted line, to any path.
references:
  - https://attack.mitre.org/techniques/T1190/
  - https://attack.mitre.org/techniques/T1098/004/
  - https://attack.mitre.org/techniques/T1053/003/
author: Agentic-DART
tags: [attack.persistence, attack.initial-access, attack.t1190, attack.t1098.004, attack.t1053.003]
logsource: {product: dart, service: unix_autostart}
detection:
  selection:
    unparsed: true
    line|re: '^REDIS[0-9]{4}'
  condition: selection
falsepositives:
  - None known
level: high
---
title: A command lets SSH accept empty passwords or keys from a temporary folder
id: 99afed31-822c-4a0e-aabe-4a492b585812
status: stable
description: Either setting opens the server to someone who has no account of their own.
references:
  - https://attack.mitre.org/techniques/T1556/
  - https://attack.mitre.org/techniques/T1098/004/
author: Agentic-DART
tags: [attack.persistence, attack.defense-evasion, attack.t1556, attack.t1098.004]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '(?i)(PermitEmptyPasswords\s+yes/?g?["'']?\s|AuthorizedKeysFile\s[^|;]*/(tmp|var/tmp|dev/shm)/)[^|;]*/etc/ssh/sshd_config'
  condition: selection
falsepositives:
  - A test image
level: medium
