title: A command makes a shell or a temporary file run as its owner
id: c06fdf8d-a3bd-4e0b-8c34-22c6cb711903
status: stable
description: A set-user-id shell gives root to anyone who starts it.
references:
  - https://attack.mitre.org/techniques/T1548/001/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1548.001]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\bchmod\s+([ua]*\+[rwx]*s[rwx]*|0?[46][0-7]{3})\s+(/(tmp|var/tmp|dev/shm)/|\S*/((ba|da|z)?sh|python[0-9.]*|perl|find|vim?)(\s|$|;))'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A command escapes to a shell from a program that sudo allows
id: 18cc0f42-6f0a-42a0-ad5e-709ab53e8d64
status: stable
description: The account gets a full root shell out of a narrow permission.
references:
  - https://attack.mitre.org/techniques/T1548/003/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.t1548.003]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\bfind\s.*-exec\s+(\S*/)?(ba|da|z|k|a)?sh\s+(-p\s+)?\\?;'
      - '\bvim?\s.*-c\s+["'']?:?(!(\S*/)?(ba|da|z|k|a)?sh|shell)\b'
      - '\bawk\s+["'']?BEGIN\s*\{\s*system\("(\S*/)?(ba|da|z|k|a)?sh"'
      - '--checkpoint-action=exec=(\S*/)?(ba|da|z|k|a)?sh\b'
      - '\bsudo\s+-u\s*\\?#(-1|4294967295)\b'
  condition: selection
falsepositives:
  - An administrator taking a shortcut
level: medium
---
title: A service account tried sudo and was refused
id: 2a4c8f3b-9875-43ab-ac40-09b14535f50a
status: stable
description: A web or database server has no reason to try, unless someone has a shell in it.
references:
  - https://attack.mitre.org/techniques/T1548/003/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.t1548.003]
logsource: {product: dart, service: unix_auth}
detection:
  selection:
    action: 'sudo_denied'
    user|expand: '%unix_service_accounts%'
  condition: selection
falsepositives:
  - An application with a missing sudo rule
level: medium
---
title: A service account opened a root shell
id: cb0a7f31-3009-42b2-8dad-34d03c87febb
status: stable
description: A web or database server has no reason to, unless someone has taken it over.
references:
  - https://attack.mitre.org/techniques/T1548/003/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.t1548.003]
logsource: {product: dart, service: unix_auth}
detection:
  selection:
    user|expand: '%unix_service_accounts%'
    target_user: 'root'
  way_su:
    action: 'su'
  way_sudo:
    action: 'sudo'
    command_line|re: '^\S*/((ba|da|z)?sh|su)( -[il]?)?$'
  condition: selection and 1 of way_*
falsepositives:
  - An administrator working as that account
level: high
---
title: A command runs a tool that hunts for ways to become root
id: 1244c806-c2f5-4e01-b7a7-877613e78523
status: stable
description: Intruders run these soon after they get a shell.
references:
  - https://attack.mitre.org/techniques/T1082/
  - https://attack.mitre.org/techniques/T1083/
author: Agentic-DART
tags: [attack.discovery, attack.privilege-escalation, attack.t1082, attack.t1083]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '(?i)\b(linpeas|linenum|linux-exploit-suggester|linuxprivchecker|unix-privesc-check|pspy(32|64)s?|pwnkit|dirty_?(c[o0]w|pipez?))\b'
  condition: selection
falsepositives:
  - An authorised security test
level: medium
---
title: A command lists every set-user-id program
id: 0084c02c-d3a2-4b25-8791-f3ea45fb2f44
status: stable
description: This is a first step in looking for a way to root.
references:
  - https://attack.mitre.org/techniques/T1083/
author: Agentic-DART
tags: [attack.discovery, attack.t1083]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\bfind\s+/\s.*-perm\s+[-/+](0?[46]000|u=s)'
  condition: selection
falsepositives:
  - A compliance check
level: low
---
title: A command lets an interpreter change its user id
id: f32a3089-0a64-4002-b1dc-068a5213819d
status: stable
description: With this capability any account that starts the program becomes root.
references:
  - https://attack.mitre.org/techniques/T1548/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1548]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\bsetcap\s+\S*cap_setuid\S*\s+\S*/(python[0-9.]*|perl|ruby|php[0-9.]*|node|(ba|da|z)?sh|vim?)(\s|$|;)'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A command enters the host's root through a container
id: 27c43586-9530-4962-8210-c062508ac9b8
status: stable
description: An account that may start containers becomes root on the host this way.
references:
  - https://attack.mitre.org/techniques/T1611/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.t1611]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\b(docker|podman)\s[^|;]*\brun\s[^|;]*(-v|--volume)[\s=]+/:/\S+\s[^|;]*\bchroot\s'
  condition: selection
falsepositives:
  - An administrator who has lost sudo
level: medium
