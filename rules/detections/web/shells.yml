title: A web page was given a system command and answered
id: 0545f95a-bc4c-51e3-ab8c-3645fb5952eb
name: web_command
status: stable
description: A parameter that holds a whole command is how a web shell is used.
references:
  - https://attack.mitre.org/techniques/T1505/003/
  - https://attack.mitre.org/techniques/T1059/
author: Agentic-DART
tags: [attack.persistence, attack.execution, attack.t1505.003, attack.t1059]
logsource: {product: dart, service: web_request}
detection:
  page:
    uri|re|i|expand: '\.%server_page_extensions%$|/cgi-bin/'
    status: 200
  way_command:
    decoded|re|i:
      - '[?&]\w+=\s*(whoami|ifconfig|ipconfig|systeminfo|netstat|nltest|tasklist\s+/\w+|uname\s+-\w+|ls\s+-\w+|ps\s+(aux|-ef))(\s|[;&|]|$)'
      - '[?&]\w+=\s*((cat|ls|cd|find|head|tail)\s+/|(dir|type)\s+[a-z]:\\|net\s+(user|group|localgroup|view)\b|chmod\s+[+0-7])'
      - '[?&]\w+=\s*(cmd(\.exe)?\s+/c|(powershell|certutil)(\.exe)?\s+-|(wget|curl)\s+(-|http)|(/bin/)?(ba)?sh\s+-[ci]|nc\s+-|python\d?\s+-c)'
  way_parameter:
    decoded|re|i: '[?&](cmd|exec|command|shell)=\s*(id|pwd|hostname|uname|tasklist)\s*([;&|]|$)'
  filter_front_page:
    uri|re|i: '^/+((index|default|home)\.\w+)?$'
  filter_search:
    decoded|re|i: '[?&](q|s|search|query|keywords?|term)=[^&;|`]*(&|$)'
  condition: page and 1 of way_* and not 1 of filter_*
falsepositives:
  - A site that answers every address with status 200
level: medium
---
title: One client ran several commands through one web page
id: 9055a457-f761-560c-99ce-a92b49bbb81f
status: stable
description: Different commands, each answered, show someone at work in a web shell.
references:
  - https://attack.mitre.org/techniques/T1505/003/
  - https://attack.mitre.org/techniques/T1059/
author: Agentic-DART
tags: [attack.persistence, attack.execution, attack.t1505.003, attack.t1059]
correlation:
  type: value_count
  rules: [web_command]
  group-by: [client_address, uri]
  timespan: 1h
  condition: {field: query, gte: 3}
  generate: true
falsepositives:
  - A scanner against a page that ignores its parameters
level: high
---
title: A script in a folder for uploads or pictures answered a POST
id: 83bf92c0-8817-5afa-9607-bc56cfb3d387
status: stable
description: Such folders hold no code of the site, and are where an uploaded web shell lands.
references:
  - https://attack.mitre.org/techniques/T1505/003/
author: Agentic-DART
tags: [attack.persistence, attack.t1505.003]
logsource: {product: dart, service: web_request}
detection:
  selection:
    method: 'POST'
    status: 200
    uri|re|i|expand: '/(uploads|images|img|attachments|avatars|userfiles|aspnet_client)/.*\.%server_page_extensions%$'
  filter_handler:
    uri|re|i: '/[^/]*(index|upload|ajax|handler|resize|thumb|crop|delete|edit)[^/]*$'
  filter_code:
    uri|contains: ['/plugins/', '/vendor/', '/admin/']
  condition: selection and not 1 of filter_*
falsepositives:
  - An application that keeps a handler among its uploads
level: medium
---
title: A page that Exchange does not ship answered among its logon pages
id: d05708f3-ba3d-57ad-8511-715a40101a1f
status: stable
description: The logon folders need no authentication, so web shells are put there.
references:
  - https://attack.mitre.org/techniques/T1505/003/
author: Agentic-DART
tags: [attack.persistence, attack.t1505.003]
logsource: {product: dart, service: web_request}
detection:
  selection:
    method: 'POST'
    status: 200
    uri|re|i: '^/(owa|ecp)/auth/.*\.as[hmp]x$'
  filter_shipped:
    uri|re|i: '/auth/(logon|logoff|signout|errorfe|expiredpassword|frowny|outlookcn|redirsuiteserviceproxy|timeoutlogout|getidtoken)\.aspx$'
  condition: selection and not filter_shipped
falsepositives:
  - A customised logon page
level: high
---
title: A script disguised as a picture or document was used
id: 3729e35d-d80d-5a38-947d-50df692bd151
status: stable
description: A second extension gets a script past an upload filter.
references:
  - https://attack.mitre.org/techniques/T1505/003/
  - https://attack.mitre.org/techniques/T1036/007/
author: Agentic-DART
tags: [attack.persistence, attack.defense-evasion, attack.t1505.003, attack.t1036.007]
logsource: {product: dart, service: web_request}
detection:
  selection:
    status: 200
    uri|re|i|expand:
      - '\.(jpe?g|png|gif|pdf)\.%server_page_extensions%$'
      - '\.%server_page_extensions%(;[^/=]*|%00)?\.(jpe?g|png|gif)$'
  used_by_post:
    method: 'POST'
  used_by_query:
    query|re|i: '^(cmd|c|exec|command)='
  condition: selection and 1 of used_*
falsepositives:
  - A generated picture that is named after its format
level: medium
---
title: A known web shell or its client was used
id: 21ced0f9-c37a-57bf-997f-898911a8448f
status: stable
description: The page has the name of a public web shell, or the client names itself as one that drives them.
references:
  - https://attack.mitre.org/techniques/T1505/003/
author: Agentic-DART
tags: [attack.persistence, attack.t1505.003]
logsource: {product: dart, service: web_request}
detection:
  answered:
    status: 200
    method: 'POST'
  way_name:
    uri|re|i|expand: '/(c99|r57|b374k|wso\d*|p0wny(-shell)?|aspxspy|jspspy|indoxploit|webshell|regeorg|tunnel\.nosocket)\.%server_page_extensions%$'
  way_client:
    user_agent|contains: 'antsword'
  condition: answered and 1 of way_*
falsepositives:
  - A site that answers every address with status 200
level: medium
---
title: A script was stored on the web server with PUT
id: 710c5fbc-0528-5982-a3dd-4e4e528da5e1
status: stable
description: The server created a page that it will run.
references:
  - https://attack.mitre.org/techniques/T1190/
  - https://attack.mitre.org/techniques/T1505/003/
author: Agentic-DART
tags: [attack.initial-access, attack.persistence, attack.t1190, attack.t1505.003]
logsource: {product: dart, service: web_request}
detection:
  selection:
    method: 'PUT'
    status: [201, 204]
    uri|re|i|expand: '\.%server_page_extensions%(/|%20|::\$DATA)?$'
  filter_account:
    user|exists: true
  condition: selection and not filter_account
falsepositives:
  - A developer who publishes by WebDAV without logging on
level: high
---
title: The web server ran a download command
id: eb11fb93-bb71-5a32-b8f0-66be6a57d950
status: stable
description: The report of wget saving a script or a temporary file comes from a command that a page started.
references:
  - https://attack.mitre.org/techniques/T1059/004/
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1059.004, attack.t1105]
logsource: {product: dart, service: web_error_log}
detection:
  selection:
    program_output: true
    message|re:
      - '^Saving to: .*(/tmp/|/dev/shm/|\.(sh|pl|py|php|elf)\W*$)'
  condition: selection
falsepositives:
  - An application that fetches files with wget
level: medium
