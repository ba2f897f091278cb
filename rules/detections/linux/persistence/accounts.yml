title: A second Unix account was given the user id of root
id: 48fa20aa-43aa-46ce-bfa5-e1a09c325348
status: stable
description: Any account with id 0 is root under another name.
references:
  - https://attack.mitre.org/techniques/T1136/001/
  - https://attack.mitre.org/techniques/T1098/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1136.001, attack.t1098]
logsource: {product: dart, service: unix_auth}
detection:
  selection:
    action: ['user_added', 'user_changed']
    uid: 0
  filter_root:
    target_user: 'root'
  filter_auditd:
    log: 'auditd'
  condition: selection and not 1 of filter_*
falsepositives:
  - An emergency account made by an old convention
level: high
---
title: A Unix account other than root has user id 0
id: d98d73f8-87f4-4519-8747-f9be9c76f9dc
status: stable
description: Any account with id 0 is root under another name.
references:
  - https://attack.mitre.org/techniques/T1136/001/
  - https://man7.org/linux/man-pages/man5/passwd.5.html
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1136.001]
logsource: {product: dart, service: unix_account}
detection:
  selection:
    uid: 0
  filter_root:
    user: 'root'
  filter_bsd:
    user: 'toor'
    description: 'Bourne-again Superuser'
  condition: selection and not 1 of filter_*
falsepositives:
  - An emergency account made by an old convention
level: high
---
title: A command makes an account with user id 0 or writes one into the password file
id: e03edd3e-dfd3-4246-bee3-814a3aecb647
status: stable
description: This gives root access that outlasts a change of the root password.
references:
  - https://attack.mitre.org/techniques/T1136/001/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1136.001]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\b(useradd|usermod|adduser)\s([^|;]*\s)?(-o?u|--uid)[\s=]*0(\s|$)'
      - ':0:0:.*(>>|tee\s+-a)\s*/etc/passwd\b'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A Unix account that can log in was created
id: ec0f227a-6164-4dcf-a85a-1cf857132d7b
status: stable
description: A new account is a way back in.
references:
  - https://attack.mitre.org/techniques/T1136/001/
author: Agentic-DART
tags: [attack.persistence, attack.t1136.001]
logsource: {product: dart, service: unix_auth}
detection:
  selection:
    action: 'user_added'
  filter_service:
    shell|endswith: ['/nologin', '/false']
  condition: selection and not filter_service
falsepositives:
  - Ordinary administration
level: low
---
title: A Unix account was added to an administrators' group
id: 87c22f48-2765-496c-b13a-b29c03d637ad
status: stable
description: Members of these groups can become root.
references:
  - https://attack.mitre.org/techniques/T1098/007/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1098.007]
logsource: {product: dart, service: unix_auth}
detection:
  selection:
    action: 'group_member_added'
    group: ['sudo', 'wheel', 'admin', 'root', 'docker', 'lxd', 'disk', 'shadow']
  condition: selection
falsepositives:
  - Ordinary administration
level: low
---
title: A Unix service account was given a password or administrators' rights
id: 75410e2e-380a-4a2c-9938-16a6e1e7c177
status: stable
description: Nobody is meant to log in as these accounts, so a change to one is easily overlooked.
references:
  - https://attack.mitre.org/techniques/T1098/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1098]
logsource: {product: dart, service: unix_auth}
detection:
  selection:
    target_user|expand: '%unix_service_accounts%'
  way_password:
    action: 'password_changed'
  way_group:
    action: 'group_member_added'
    group: ['sudo', 'wheel', 'admin', 'root']
  condition: selection and 1 of way_*
falsepositives:
  - A deployment that logs in as the web server's account
level: medium
---
title: A Unix service account logged in with a password
id: 90f8e201-a67b-4703-871a-bc7e2790a617
status: stable
description: These accounts come without a password, so someone has set one.
references:
  - https://attack.mitre.org/techniques/T1078/003/
author: Agentic-DART
tags: [attack.persistence, attack.initial-access, attack.t1078.003]
logsource: {product: dart, service: unix_auth}
detection:
  selection:
    action: 'login_succeeded'
    user|expand: '%unix_service_accounts%'
    method|startswith: ['password', 'keyboard-interactive']
  condition: selection
falsepositives:
  - A deployment that logs in as the web server's account
level: medium
---
title: A Unix account has an empty password
id: 70817581-4bfb-439a-bfdf-bdb394d03b1e
status: stable
description: Anyone who reaches a login prompt or su can use it.
references:
  - https://attack.mitre.org/techniques/T1098/
  - https://man7.org/linux/man-pages/man5/shadow.5.html
author: Agentic-DART
tags: [attack.persistence, attack.t1098]
logsource: {product: dart, service: unix_password}
detection:
  selection:
    password: 'empty'
    backup: false
  condition: selection
falsepositives:
  - A kiosk or live system
level: medium
---
title: A service account, or everyone, may run anything through sudo without a password
id: 7cb4ef8b-18d2-40b2-aa88-f79aef8b236f
status: stable
description: Whoever takes over the service is root at once.
references:
  - https://attack.mitre.org/techniques/T1548/003/
  - https://www.sudo.ws/docs/man/sudoers.man/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1548.003]
logsource: {product: dart, service: sudoers}
detection:
  selection:
    user|expand: ['%unix_service_accounts%', 'ALL']
    commands: 'ALL'
    no_password: true
  condition: selection
falsepositives:
  - A careless shortcut, which needs mending too
level: medium
---
title: A command writes a sudo rule without visudo
id: cab7090d-6a55-4129-a6e1-7efb2b49b209
status: stable
description: A rule that needs no password turns the account into root.
references:
  - https://attack.mitre.org/techniques/T1548/003/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1548.003]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: 'NOPASSWD.*(>|\btee\s+(-a\s+)?)\s*/etc/sudoers'
  condition: selection
falsepositives:
  - A provisioning script
level: low
