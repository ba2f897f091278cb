title: A job or service runs a program from a temporary folder
id: aeb1a033-08ef-4c55-a9b8-c38a8990405b
status: stable
description: Installed software does not live where every account can write.
references:
  - https://attack.mitre.org/techniques/T1053/003/
  - https://attack.mitre.org/techniques/T1543/002/
author: Agentic-DART
tags: [attack.persistence, attack.execution, attack.t1053.003, attack.t1543.002]
logsource: {product: dart, service: unix_autostart}
detection:
  selection:
    command_line|re: '(^|[;&|]\s*|\b(nohup|setsid|exec|sh|bash|zsh|python[0-9.]*|perl)\s+(-c\s+)?["'']?)(/private)?/(tmp|var/tmp|dev/shm)/\S'
  condition: selection
falsepositives:
  - A test job that was never removed
level: high
---
title: A job or service runs a hidden program from a system folder
id: 14ecf8d3-6e2c-418b-be80-d47d81a977b0
status: stable
description: Dot names are usual in home folders, but elsewhere they serve to hide.
references:
  - https://attack.mitre.org/techniques/T1543/002/
  - https://attack.mitre.org/techniques/T1564/001/
author: Agentic-DART
tags: [attack.persistence, attack.defense-evasion, attack.t1543.002, attack.t1564.001]
logsource: {product: dart, service: unix_autostart}
detection:
  selection:
    command_line|re: '(^|[;&|]\s*|\b(nohup|setsid|exec|sh|bash|zsh|python[0-9.]*|perl)\s+(-c\s+)?["'']?)/(etc|bin|sbin|lib|lib64|boot|dev|usr/(local/)?(s?bin|lib|lib64|share)|var/(lib|log|spool|cache))/\.[^./\s]'
  condition: selection
falsepositives:
  - Software that keeps a virtual environment in a dot folder
level: medium
---
title: A job or service runs whatever a web address returns
id: ce3ca334-8170-4f9d-b65a-b2649e73fcb8
status: stable
description: Whoever controls the address controls the host each time the job runs.
references:
  - https://attack.mitre.org/techniques/T1053/003/
  - https://attack.mitre.org/techniques/T1543/002/
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.persistence, attack.command-and-control, attack.t1053.003, attack.t1543.002, attack.t1105]
logsource: {product: dart, service: unix_autostart}
detection:
  selection:
    command_line|re:
      - '\b(curl|wget)\s[^;]*\|\s*(sudo\s+(-\S+\s+)*)?(\S*/)?((ba|da|z|k|a)?sh|python[0-9.]*|perl|php|ruby|osascript)(\s*($|[;&|)>"'']|[12]>)|\s+-(\s|$|s\b))'
      - '\b(sh|bash|zsh|eval|source)\s+(-c\s+)?["'']?(\$\(|<\(|`)\s*(curl|wget)\s'
  filter_message:
    command_line|re: '^(echo|printf|alias)\s'
  condition: selection and not filter_message
falsepositives:
  - A self-updating agent installed by its vendor's script
level: medium
---
title: A library is preloaded into every program
id: e6d0d958-7b18-4e84-9e65-0a04649e2083
status: stable
description: User-space rootkits hide files and processes this way.
references:
  - https://attack.mitre.org/techniques/T1574/006/
author: Agentic-DART
tags: [attack.persistence, attack.defense-evasion, attack.t1574.006]
logsource: {product: dart, service: startup_script}
detection:
  selection:
    trigger: 'preload'
  filter_known:
    path|contains: [
      '/libarmmem', '/libsnoopy', '/liboneagentproc', '/libjemalloc', '/libhardened_malloc', '/libesets_pac',
      '/datadog']
  condition: selection and not filter_known
falsepositives:
  - A monitoring agent or a memory allocator
level: medium
---
title: A command writes the list of preloaded libraries
id: 105d5b6d-2624-4a21-8d00-ed8b13debba0
status: stable
description: User-space rootkits install themselves this way.
references:
  - https://attack.mitre.org/techniques/T1574/006/
author: Agentic-DART
tags: [attack.persistence, attack.defense-evasion, attack.t1574.006]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\.so\b.*(>|\btee\s+(-a\s+)?)\s*/etc/ld\.so\.preload'
  condition: selection
falsepositives:
  - The installation of a monitoring agent
level: medium
---
title: A command loads a kernel module from a temporary folder
id: 80519934-e3f3-4051-8bd3-a9af0010abe4
status: stable
description: Kernel rootkits are built and loaded there.
references:
  - https://attack.mitre.org/techniques/T1547/006/
  - https://attack.mitre.org/techniques/T1014/
author: Agentic-DART
tags: [attack.persistence, attack.defense-evasion, attack.t1547.006, attack.t1014]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\binsmod\s+/(tmp|var/tmp|dev/shm)/'
  condition: selection
falsepositives:
  - A driver developer
level: high
---
title: A command installs a cron job without an editor
id: 70ec4ad4-ed6b-454f-9166-20f17adcc403
status: stable
description: Scripts add jobs this way, for administrators and intruders alike.
references:
  - https://attack.mitre.org/techniques/T1053/003/
author: Agentic-DART
tags: [attack.persistence, attack.t1053.003]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\|\s*crontab\s+(-u\s+\S+\s+)?-(\s|$)'
      - '(>|\btee\s+(-a\s+)?)\s*(/etc/cron|/var/spool/cron)'
  condition: selection
falsepositives:
  - A provisioning script
level: low
---
title: A service account changed its own cron table
id: 94c4545b-a6a8-4803-8290-76f618a29786
status: stable
description: A web or database server that schedules a job has usually been taken over.
references:
  - https://attack.mitre.org/techniques/T1053/003/
author: Agentic-DART
tags: [attack.persistence, attack.t1053.003]
logsource: {product: dart, service: unix_auth}
detection:
  selection:
    action: 'crontab_changed'
    user|expand: '%unix_service_accounts%'
  condition: selection
falsepositives:
  - An administrator working as that account
level: medium
---
title: A systemd unit was added outside any package
id: 64049dd6-5e5d-4ea2-95ea-f86c940cf3fc
status: stable
description: Units here were written by an administrator, an installer or an intruder.
references:
  - https://attack.mitre.org/techniques/T1543/002/
  - https://man7.org/linux/man-pages/man5/systemd.service.5.html
author: Agentic-DART
tags: [attack.persistence, attack.t1543.002]
logsource: {product: dart, service: systemd_unit}
detection:
  selection:
    scope: ['local', 'user']
    setting: 'ExecStart'
  condition: selection
falsepositives:
  - Ordinary administration
level: informational
