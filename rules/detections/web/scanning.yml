title: A vulnerability scanner made requests
id: aeb8b163-c910-5c2d-a078-6c2978a7e182
status: stable
description: The client names itself as a scanner or attack tool.
references:
  - https://attack.mitre.org/techniques/T1595/002/
author: Agentic-DART
tags: [attack.reconnaissance, attack.t1595.002]
logsource: {product: dart, service: web_request}
detection:
  selection:
    user_agent|contains: [
      'sqlmap', 'nikto', 'nuclei', 'nmap scripting engine', 'masscan', 'zgrab', 'gobuster', 'dirbuster', 'feroxbuster',
      'fuzz faster u fool', 'wfuzz', 'wpscan', 'acunetix', 'netsparker', 'nessus', 'openvas', 'qualys', 'whatweb',
      'commix', 'havij', 'arachni']
  condition: selection
falsepositives:
  - Every server on the internet receives these
level: low
---
title: A request named a page that does not exist
id: 5142f9a0-e428-5488-bf30-77efe7e5bd5a
name: web_not_found
status: stable
description: One is context for the rule that counts them.
author: Agentic-DART
logsource: {product: dart, service: web_request}
detection:
  selection:
    status: 404
  condition: selection
falsepositives:
  - A broken link
level: informational
---
title: One client searched for hidden pages
id: df8eacb8-d2db-570a-ba2b-0d69b73cb637
status: stable
description: A hundred different missing pages in minutes come from a word list.
references:
  - https://attack.mitre.org/techniques/T1595/003/
author: Agentic-DART
tags: [attack.reconnaissance, attack.t1595.003]
correlation:
  type: value_count
  rules: [web_not_found]
  group-by: [client_address]
  timespan: 5m
  condition: {field: uri, gte: 100}
falsepositives:
  - A crawler after a site was reorganised
level: low
---
title: A WordPress logon failed
id: 818b5026-ce8c-59b2-9c89-303d0a8f24a6
name: wordpress_logon_failed
status: stable
description: WordPress shows the form again after a wrong password.
references:
  - https://attack.mitre.org/techniques/T1110/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110]
logsource: {product: dart, service: web_request}
detection:
  selection:
    method: 'POST'
    uri|endswith: '/wp-login.php'
    status: 200
  condition: selection
falsepositives:
  - A typing mistake
level: informational
---
title: A WordPress logon succeeded
id: bd35cfe8-5606-5d8f-bcc9-1d230fe0050e
name: wordpress_logon
status: stable
description: WordPress redirects after a right password.
author: Agentic-DART
logsource: {product: dart, service: web_request}
detection:
  selection:
    method: 'POST'
    uri|endswith: '/wp-login.php'
    status: 302
  filter_other_form:
    query|contains: 'action='
  condition: selection and not filter_other_form
falsepositives:
  - Ordinary use
level: informational
---
title: One client guessed WordPress passwords
id: 26d70c24-c6be-5602-b657-041ab8923d2c
name: wordpress_guessing
status: stable
description: Dozens of failures in minutes are faster than a person types.
references:
  - https://attack.mitre.org/techniques/T1110/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1110.001]
correlation:
  type: event_count
  rules: [wordpress_logon_failed]
  group-by: [client_address]
  timespan: 10m
  condition: {gte: 20}
falsepositives:
  - Every server on the internet receives these
level: low
---
title: A client logged on to WordPress after guessing passwords
id: 823b9bba-04ee-58dd-8f5e-38d31b23d615
status: stable
description: A success after a run of failures means that the password was probably found.
references:
  - https://attack.mitre.org/techniques/T1110/001/
  - https://attack.mitre.org/techniques/T1078/
author: Agentic-DART
tags: [attack.credential-access, attack.initial-access, attack.t1110.001, attack.t1078]
correlation:
  type: temporal_ordered
  rules: [wordpress_guessing, wordpress_logon]
  group-by: [client_address]
  timespan: 30m
falsepositives:
  - A proxy that all visitors come through
level: high
