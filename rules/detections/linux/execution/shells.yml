title: A command connects a shell to the network
id: d372e121-cd60-40e4-9199-f045c014369f
status: stable
description: A reverse or bind shell gives its other end control of the host.
references:
  - https://attack.mitre.org/techniques/T1059/004/
  - https://attack.mitre.org/techniques/T1095/
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1059.004, attack.t1095]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\b(ba|z|k|da)?sh\s+-l?i\b[^|;]*/dev/(tcp|udp)/'
      - '/dev/(tcp|udp)/\S+\s+0[<>]&[0-9]'
      - '/dev/(tcp|udp)/.*(sh\s+(-i\s+)?0?<&[0-9]|while read \w+; do \$)'
      - '\b(nc|ncat|netcat)(\.\w+)?\s([^|;]*\s)?(-[a-z]*[ec]|--(sh-)?exec)\s+["'']?(\S*/)?(ba|da|z|k|a)?sh\b'
      - '\b(mkfifo|mknod)\s.*\b(ba|z)?sh\b.*\|\s*(nc|ncat|netcat|telnet|openssl s_client)\s'
      - '\b(nc|ncat|netcat|telnet)\s[^|;]*\|\s*(\S*/)?(ba|da|z|k|a)?sh\s*($|[|;]|-i|[12]?>)'
      - '(?i)\bsocat\s.*\b(exec|system):["'']?(\S*/)?(ba|da|z|k|a)?sh(\s+-l?i|["'']?(,|\s*$|\s+(tcp|udp|openssl)))'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A one-line script connects a shell to a socket
id: 96d874ea-6fad-4b92-ac9d-cba17b5fd0f5
status: stable
description: Python, Perl, PHP and Ruby stand in where netcat is missing.
references:
  - https://attack.mitre.org/techniques/T1059/006/
  - https://attack.mitre.org/techniques/T1095/
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1059.006, attack.t1095]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\b(python[0-9.]*|perl|php|ruby|node)\s+(-\S+\s+)*-[cer]\s'
  socket:
    command_line|contains: ['socket', 'fsockopen']
  shell:
    command_line|contains: ['dup2', 'pty.spawn', '/bin/sh', '/bin/bash', 'sh -i', 'IO.popen']
  condition: selection and socket and shell
falsepositives:
  - An authorised security test
level: high
---
title: A command gives a raw shell a terminal
id: de358819-01ca-4592-99a1-11ddb9c410f5
status: stable
description: This is the usual first step after a reverse shell or web shell connects.
references:
  - https://attack.mitre.org/techniques/T1059/006/
author: Agentic-DART
tags: [attack.execution, attack.t1059.006]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\bpython[0-9.]*\s+-c\s.*pty.*\.spawn\('
  condition: selection
falsepositives:
  - An administrator in a container without a terminal
level: medium
---
title: A command decodes text and runs it as a script
id: 441c53df-1749-4357-9ff2-5646a6a50087
status: stable
description: Encoding hides the script from logs and from anyone reading the line.
references:
  - https://attack.mitre.org/techniques/T1059/004/
  - https://attack.mitre.org/techniques/T1140/
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1059.004, attack.t1140]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\b(base64\s+(-d|-D|--decode)|xxd\s+-r|openssl\s+(enc|base64)\s[^|]*-d)[^;]*\|\s*(sudo\s+(-\S+\s+)*)?(\S*/)?((ba|da|z|k|a)?sh|python[0-9.]*|perl|php|ruby|osascript)(\s*($|[;&|)>"'']|[12]>)|\s+-(\s|$|s\b))'
      - '\bpython[0-9.]*\s+-c\s.*\bexec\(.*b64decode'
  condition: selection
falsepositives:
  - Automation that encodes a script to avoid quoting it
level: medium
---
title: A command runs a program from shared memory or a hidden temporary file
id: 3f9ab585-ca90-469d-bdea-6b10c965fa2e
status: stable
description: Such places are chosen because nobody looks there.
references:
  - https://attack.mitre.org/techniques/T1564/001/
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1564.001]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '(^|[;&|]\s*|\b(nohup|setsid|exec|sh|bash|zsh|python[0-9.]*|perl)\s+(-c\s+)?["'']?)(/dev/shm/\S|/(var/)?tmp/\.)'
  filter_appimage:
    command_line|contains: '/tmp/.mount_'
  condition: selection and not filter_appimage
falsepositives:
  - A build that uses shared memory for speed
level: medium
---
title: A web or database server's account asked who and where it is
id: 50aff4e8-198b-4890-824b-3d8a0d595662
status: stable
description: Applications do not run these commands; a person with a web shell does.
references:
  - https://attack.mitre.org/techniques/T1505/003/
  - https://attack.mitre.org/techniques/T1033/
author: Agentic-DART
tags: [attack.execution, attack.discovery, attack.t1505.003, attack.t1033]
logsource: {product: dart, service: auditd}
detection:
  selection:
    action: 'process_started'
    process|endswith: ['/whoami', '/id', '/w', '/ifconfig', '/netstat', '/nc', '/ncat']
    auid: 4294967295
  way_name:
    UID: ['www-data', 'apache', 'nginx', 'wwwrun', 'tomcat', 'redis']
  way_number:
    uid|re: '^(33|48)$'
  condition: selection and 1 of way_*
falsepositives:
  - An administrator working as that account
level: medium
---
title: A web or database server's account ran a program from a temporary folder
id: efeaeb3c-7ae2-4bf7-b5d6-454f31bdc710
status: stable
description: An exploit has to put its payload where that account can write.
references:
  - https://attack.mitre.org/techniques/T1059/004/
  - https://attack.mitre.org/techniques/T1505/003/
author: Agentic-DART
tags: [attack.execution, attack.t1059.004, attack.t1505.003]
logsource: {product: dart, service: auditd}
detection:
  selection:
    action: 'process_started'
    process|startswith: ['/tmp/', '/var/tmp/', '/dev/shm/']
  way_name:
    UID: ['www-data', 'apache', 'nginx', 'wwwrun', 'tomcat', 'redis', 'mysql', 'postgres']
  way_number:
    uid|re: '^(33|48)$'
  condition: selection and 1 of way_*
falsepositives:
  - An application that unpacks a converter
level: medium
---
title: A program ran from memory, with no file
id: e82b0749-fb92-4b18-9702-d664ff87a7c6
status: stable
description: Loaders start their payload from an anonymous file to leave nothing on disk.
references:
  - https://attack.mitre.org/techniques/T1620/
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1620]
logsource: {product: dart, service: auditd}
detection:
  selection:
    action: 'process_started'
    process|startswith: '/memfd:'
  filter_runtime:
    process|contains: ['runc', 'crun', 'lxc']
  condition: selection and not filter_runtime
falsepositives:
  - A packed commercial program
level: medium
