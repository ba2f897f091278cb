title: A command encrypts files in bulk and removes the originals
id: fc4b2d86-ad25-4339-ac41-b7c08925c9a3
status: stable
description: Ransomware for servers is often no more than this loop.
references:
  - https://attack.mitre.org/techniques/T1486/
author: Agentic-DART
tags: [attack.impact, attack.t1486]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\b(find\s.*(-exec|xargs|while read)|for\s+\w+\s+in\s).*\b(openssl\s+(enc|aes-)|gpg\s[^;]*(-c|--symmetric)\b).*\b(rm|shred)\s'
  condition: selection
falsepositives:
  - A backup script that encrypts its archives
level: medium
---
title: A command erases the whole file system
id: f3b17ce2-a0b3-43e5-971d-0bde7ca7bb5f
status: stable
description: The switch overrides the guard against removing the root.
references:
  - https://attack.mitre.org/techniques/T1485/
author: Agentic-DART
tags: [attack.impact, attack.t1485]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\brm\s[^|;]*--no-preserve-root'
  condition: selection
falsepositives:
  - The disposal of a machine
level: medium
---
title: A command kills every virtual machine of a hypervisor
id: 47cf7153-73da-4a97-91db-a8e9b2d99829
status: stable
description: Ransomware stops the machines so that it can encrypt their disks.
references:
  - https://attack.mitre.org/techniques/T1489/
  - https://attack.mitre.org/techniques/T1529/
author: Agentic-DART
tags: [attack.impact, attack.t1489, attack.t1529]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: 'esxcli\s[^;]*vm\s+process\s+list.*vm\s+process\s+kill'
  condition: selection
falsepositives:
  - An emergency shutdown
level: medium
