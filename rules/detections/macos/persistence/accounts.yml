title: A command makes a Mac account an administrator
id: 6edd8451-2d62-4ee3-87a8-960e3e50fe29
status: stable
description: An administrator can become root.
references:
  - https://attack.mitre.org/techniques/T1098/007/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1098.007]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\bdseditgroup\s.*-a\s.*\badmin\b'
      - '\bdscl\s.*append\s+/Groups/admin\b'
      - '\bsysadminctl\s.*-addUser\s.*-admin\b'
  condition: selection
falsepositives:
  - Ordinary administration
level: low
---
title: A command hides a Mac account from the login window
id: 32a9d3ee-b100-45e1-9a70-4deda21c40b8
status: stable
description: The owner of the Mac does not see that the account exists.
references:
  - https://attack.mitre.org/techniques/T1564/002/
author: Agentic-DART
tags: [attack.persistence, attack.defense-evasion, attack.t1564.002]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\bdscl\s.*\bIsHidden\s+(1|true)'
      - '\bdefaults\s+write\s.*\b(HiddenUsersList|Hide500Users)\b'
  condition: selection
falsepositives:
  - A management tool's own account
level: medium
