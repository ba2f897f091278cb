title: A command clears or turns off the shell history
id: 1b0bb68d-db2e-46d5-a807-805a8ce1b1c0
status: stable
description: What was typed next, or before, is not on record.
references:
  - https://attack.mitre.org/techniques/T1070/003/
  - https://attack.mitre.org/versions/v16/techniques/T1562/003/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.003, attack.t1562.003]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\bhistory\s+-\w*c'
      - '\bunset\s+(\w+\s+)*HISTFILE\b'
      - '\bHIST(FILE=/dev/null|(FILE)?SIZE=0\b)'
      - '\bset\s+\+o\s+history'
  condition: selection
falsepositives:
  - An administrator who typed a password, or is preparing an image
level: low
---
title: A command destroys a shell history file
id: 1b11d124-ff1b-4ab2-9168-3c445f4d094d
status: stable
description: Removing the file or pointing it at nothing hides every session of the account.
references:
  - https://attack.mitre.org/techniques/T1070/003/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.003]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '(\b(rm|shred|unlink|truncate|ln)\s[^|;&]*|(^|[^>])>\s*\S*)\.(bash|zsh)_history(\*|\s|$|[;&|"''])'
  condition: selection
falsepositives:
  - The preparation of a machine image
level: medium
---
title: A command empties or deletes the current login or audit log
id: 0dfae091-42e3-4fbb-8480-4ccb909c1c23
status: stable
description: Freeing space calls for removing old logs, not the record of who is logged in now.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1070/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.002]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '(\b(rm|shred|unlink|truncate|ln)\s[^|;&]*|(^|[^>])>\s*)/var/log/(auth\.log|secure|wtmp|lastlog|audit/audit\.log)(\*|\s|$|[;&|"''])'
      - '\b(rm|shred)\s+(-\w+\s+)*/var/log(/|/\*|/journal/?\*?)?(\s|$|;)'
  condition: selection
falsepositives:
  - The preparation of a machine image
level: medium
---
title: A command removes chosen lines from a login log
id: 8fdf608e-08f6-400e-b0e1-dabb7b860215
status: stable
description: Editing single entries out of a log serves only to hide them.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1070/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.002]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\bsed\s+(-\w+\s+)*-\w*i.*[/0-9$]d["'']?\s[^|;]*/var/log/(auth\.log|secure|syslog|messages|audit/)'
      - '\butmpdump\s+(-r|--reverse)\b.*/var/log/[wb]tmp'
  condition: selection
falsepositives:
  - A request to erase personal data
level: high
---
title: A login record was overwritten with zeros
id: 3dd1f2f8-7836-4afb-8264-cd35fc27f3e9
status: stable
description: Log cleaners blank the records of their own sessions.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1070/002/
  - https://man7.org/linux/man-pages/man5/utmp.5.html
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.002]
logsource: {product: dart, service: utmp}
detection:
  selection:
    action: 'zeroed'
  condition: selection
falsepositives:
  - A crash while the file was being written
level: medium
---
title: A command turns off auditing, logging or access control
id: 5c8ac37f-4983-4742-bf83-952081639049
status: stable
description: Later actions are not recorded or not confined.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
  - https://attack.mitre.org/versions/v16/techniques/T1562/012/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001, attack.t1562.012]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\bauditctl\s+-e\s*0'
      - '\bsetenforce\s+0'
      - '\bsystemctl\s+(stop|disable|mask)\s+(--now\s+)?(auditd|rsyslog|apparmor)\b'
      - '\bservice\s+(auditd|rsyslog|apparmor)\s+stop'
  condition: selection
falsepositives:
  - Troubleshooting
level: low
---
title: A command gives a file the times of another
id: 07e29869-9b41-4f9e-9384-796b1a2694a5
status: stable
description: A planted file then looks as old as its neighbours.
references:
  - https://attack.mitre.org/techniques/T1070/006/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.006]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\btouch\s+(-\w+\s+)*-\w*r\s+/(s?bin|usr|etc|lib)'
  condition: selection
falsepositives:
  - A build or packaging script
level: low
---
title: A command hides a process or names it like a kernel thread
id: 9fce2b23-9397-4555-b8c3-9057389a3d3c
status: stable
description: Nothing but concealment calls for this.
references:
  - https://attack.mitre.org/techniques/T1036/004/
  - https://attack.mitre.org/techniques/T1564/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1036.004, attack.t1564]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\bexec\s+-a\s+["'']?\['
      - '\bmount\s+(--bind|-o\s*bind|-B)\s+\S+\s+/proc/[0-9]+(\s|$)'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A command copies a shell to a temporary folder
id: 8bf42ecc-aa01-4d2f-b713-9822b3b3ac6d
status: stable
description: A copy runs under another name, and can be made to run as root.
references:
  - https://attack.mitre.org/techniques/T1036/003/
author: Agentic-DART
tags: [attack.defense-evasion, attack.privilege-escalation, attack.t1036.003]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\bcp\s+(-\w+\s+)*(/usr)?/bin/(ba|da|z)?sh\s+/(tmp|var/tmp|dev/shm)/[^/\s]*(\s|$|;)'
  condition: selection
falsepositives:
  - A build of a small root file system
level: medium
---
title: A command kills a security agent
id: 61a9662b-b053-4c91-9d88-b1d0018821bf
status: stable
description: Administrators stop a service through its manager; malware kills the process.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '(?i)\b(pkill|killall)\s+(-\S+\s+)*["'']?(falcon-sensor|wazuh-|ossec-|osqueryd|auditd|wdavdaemon|sentinelone|s1-agent|aliyundun|ydservice|cbagentd)'
  condition: selection
falsepositives:
  - An agent that has hung
level: medium
