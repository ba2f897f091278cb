title: A command replaces a PAM module or makes logins run a program
id: ba18cf8b-597e-48f7-856d-b7231e118354
status: stable
description: A changed login stack can accept a secret password or record every real one.
references:
  - https://attack.mitre.org/techniques/T1556/003/
author: Agentic-DART
tags: [attack.persistence, attack.credential-access, attack.t1556.003]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\b(cp|mv|install)\s[^|;&]*\s(/usr)?/lib\S*/security/pam_unix\.so(\s*$|\s*[;&])'
      - '(pam_exec\.so[^|;]*expose_authtok|auth\s+sufficient\s+pam_permit\.so).*\s/etc/pam\.d/'
  condition: selection
falsepositives:
  - The repair of a damaged module
level: medium
---
title: A command points a kernel helper at a temporary file
id: e246eaa9-0435-45d8-b973-c5010f1c5370
status: stable
description: The kernel runs these helpers as root, outside any container.
references:
  - https://attack.mitre.org/techniques/T1611/
  - https://attack.mitre.org/techniques/T1546/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.persistence, attack.t1611, attack.t1546]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\becho\s+["'']?\|?\S*/(tmp|var/tmp|dev/shm)/[^>]*>\s*/proc/sys/kernel/modprobe'
      - '\becho\s+["'']?\|\S*/(tmp|var/tmp|dev/shm)/[^>]*>\s*/proc/sys/kernel/core_pattern'
      - '>\s*\S*/release_agent\b'
  condition: selection
falsepositives:
  - A kernel developer
level: medium
---
title: A command hooks a staged file or a download into package, device or login scripts
id: bf6e8981-e8af-445d-85b3-d835c5cb823e
status: stable
description: These hooks run as root at every update, device change or login, and few people read them.
references:
  - https://attack.mitre.org/techniques/T1546/016/
  - https://attack.mitre.org/techniques/T1546/017/
  - https://attack.mitre.org/techniques/T1037/
author: Agentic-DART
tags: [attack.persistence, attack.t1546.016, attack.t1546.017, attack.t1037]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\b(echo|printf)\s.*(/(tmp|var/tmp|dev/shm)/|/dev/tcp/|\b(curl|wget|nc)\s).*(>|\btee\s+(-a\s+)?)\s*/etc/(apt/apt\.conf\.d|udev/rules\.d|update-motd\.d)/'
  condition: selection
falsepositives:
  - A provisioning script
level: medium
---
title: A command writes a web shell
id: 1a1be650-fc10-4d7f-826c-a07f3d22647d
status: stable
description: The text that it saves is a page that runs what its visitor sends.
references:
  - https://attack.mitre.org/techniques/T1505/003/
author: Agentic-DART
tags: [attack.persistence, attack.t1505.003]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '(?i)\b(echo|printf)\s.*<\?(php|=).*\b(system|exec|shell_exec|passthru|eval|assert)\s*\(\s*@?\\?\$_(GET|POST|REQUEST|COOKIE).*(>|\btee\s)'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A command preloads a library from a temporary folder through sudo or a startup file
id: bf32a1ac-c593-4321-82c4-15813b933752
status: stable
description: The library then runs inside root's or every session's programs.
references:
  - https://attack.mitre.org/techniques/T1574/006/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.defense-evasion, attack.t1574.006]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\bsudo\s+LD_PRELOAD=/(tmp|var/tmp|dev/shm)/'
      - 'LD_PRELOAD=/(tmp|var/tmp|dev/shm)/.*>>\s*\S*(bashrc|profile|/etc/environment)'
  condition: selection
falsepositives:
  - A developer debugging a program
level: medium
