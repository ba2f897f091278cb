title: A launchd job outside the system poses as Apple's
id: 8db1c306-56b5-4e15-95e2-bbf0bb0ee9db
status: stable
description: Apple's own jobs lie under /System and run Apple's programs.
references:
  - https://attack.mitre.org/techniques/T1543/001/
  - https://attack.mitre.org/techniques/T1543/004/
  - https://attack.mitre.org/techniques/T1036/004/
author: Agentic-DART
tags: [attack.persistence, attack.defense-evasion, attack.t1543.001, attack.t1543.004, attack.t1036.004]
logsource: {product: dart, service: launchd}
detection:
  selection:
    scope: ['user', 'local']
    label|startswith: 'com.apple.'
  filter_apple:
    process|startswith:
      - '/System/'
      - '/usr/libexec/'
      - '/usr/sbin/'
      - '/Library/Apple/'
      - '/Library/Developer/'
      - '/Library/Application Support/Apple/'
      - '/Library/PrivilegedHelperTools/com.apple.'
      - '/Applications/Xcode'
      - '/Applications/Server.app/'
      - '/Applications/Safari.app/'
      - '/Applications/iTunes.app/'
  condition: selection and not filter_apple
falsepositives:
  - An old Apple product
level: high
---
title: A launchd job runs a program from the shared folder or a hidden one
id: 38355927-7287-4851-bc3c-f009520844e5
status: stable
description: Applications keep their helpers in their bundles or in plainly named support folders.
references:
  - https://attack.mitre.org/techniques/T1543/001/
  - https://attack.mitre.org/techniques/T1564/001/
author: Agentic-DART
tags: [attack.persistence, attack.t1543.001, attack.t1564.001]
logsource: {product: dart, service: launchd}
detection:
  selection:
    command_line|re: '(^|[;&|]\s*|\b(nohup|setsid|exec|sh|bash|zsh|python[0-9.]*|perl)\s+(-c\s+)?["'']?)(/Users/Shared/|(/Users/[^/]+)?/Library/(Application Support/|Caches/)?\.|/Users/[^/]+/\.[^/\s]+(\s|$))'
  condition: selection
falsepositives:
  - A developer's own job
level: medium
---
title: A launchd job injects a library
id: 64c205a6-01fa-472e-a7a5-c9f12dac1c23
status: stable
description: The library runs with the rights and privacy permissions of the job's program.
references:
  - https://attack.mitre.org/techniques/T1574/006/
author: Agentic-DART
tags: [attack.persistence, attack.defense-evasion, attack.t1574.006]
logsource: {product: dart, service: launchd}
detection:
  selection:
    environment|startswith: 'DYLD_INSERT_LIBRARIES='
  filter_system:
    scope: 'system'
  condition: selection and not filter_system
falsepositives:
  - A debugging set-up
level: medium
---
title: A launchd job runs a script given on its command line
id: 63dcf46c-da85-4aea-bf97-60598086abcd
status: stable
description: There is no file to sign or to scan.
references:
  - https://attack.mitre.org/techniques/T1543/001/
  - https://attack.mitre.org/techniques/T1059/002/
author: Agentic-DART
tags: [attack.persistence, attack.t1543.001, attack.t1059.002]
logsource: {product: dart, service: launchd}
detection:
  selection:
    scope: ['user', 'local']
    command_line|re: '^(\S*/)?((ba|z)?sh|python[0-9.]*|perl|ruby|osascript)\s+-[ce]\s'
  condition: selection
falsepositives:
  - A management tool or a user's own job
level: low
---
title: A launchd job that is not part of macOS starts by itself
id: 50a3e8f7-2aaf-4112-a634-ea8588912bbd
status: stable
description: Most persistence on a Mac is among these jobs.
references:
  - https://attack.mitre.org/techniques/T1543/001/
  - https://attack.mitre.org/techniques/T1543/004/
author: Agentic-DART
tags: [attack.persistence, attack.t1543.001, attack.t1543.004]
logsource: {product: dart, service: launchd}
detection:
  selection:
    scope: ['user', 'local']
  way_load:
    run_at_load: true
  way_alive:
    keep_alive: true
  condition: selection and 1 of way_*
falsepositives:
  - Updaters and helpers of installed applications
level: informational
---
title: A login or logout hook is set
id: 0c68398c-5cfe-4c4e-b76a-a96e5059db89
status: stable
description: The script runs as root whenever anyone logs in or out.
references:
  - https://attack.mitre.org/techniques/T1037/002/
author: Agentic-DART
tags: [attack.persistence, attack.t1037.002]
logsource: {product: dart, service: plist}
detection:
  selection:
    key: ['/LoginHook', '/LogoutHook']
  condition: selection
falsepositives:
  - An old management tool
level: low
