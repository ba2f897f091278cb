title: A PHP page runs what its visitor sends
id: 117a3c72-eb50-5e51-b333-2e7888b47251
status: stable
description: A request parameter goes straight to a function that runs code or commands.
references:
  - https://attack.mitre.org/techniques/T1505/003/
author: Agentic-DART
tags: [attack.persistence, attack.t1505.003]
logsource: {product: dart, service: file}
detection:
  page:
    language: 'php'
  way_direct:
    content|re|i: '(^|[^\w>:$])(eval|assert|system|exec|shell_exec|passthru|popen|proc_open)\s*\(\s*@?((base64_decode|gzinflate|str_rot13|stripslashes|urldecode|trim)\s*\(\s*)*\$_(GET|POST|REQUEST|COOKIE)'
  way_called:
    content|re: '\$_(GET|POST|REQUEST|COOKIE)\[[^\]]+\]\s*\(\s*\$_(GET|POST|REQUEST|COOKIE)'
  way_encrypted:
    content|contains|all: ['php://input', 'openssl_decrypt', 'eval(', '$_SESSION']
  passed_in:
    content|re|i: '\$(cmd|command)\s*=\s*\(?@?\$_(GET|POST|REQUEST|COOKIE)'
  passed_on:
    content|re|i: '(^|[^\w>:$])(eval|assert|system|exec|shell_exec|passthru|popen|proc_open)\s*\(\s*@?\$(cmd|command)\b'
  filter_prose:
    extension|expand: '%prose_extensions%'
  condition: page and (1 of way_* or all of passed_*) and not filter_prose
falsepositives:
  - A deliberately vulnerable training application
level: high
---
title: A PHP page runs code that it hides
id: 9d24563b-ba23-52eb-81c5-e68701019775
status: stable
description: The page unpacks a long encoded string and evaluates it.
references:
  - https://attack.mitre.org/techniques/T1505/003/
  - https://attack.mitre.org/techniques/T1027/
author: Agentic-DART
tags: [attack.persistence, attack.defense-evasion, attack.t1505.003, attack.t1027]
logsource: {product: dart, service: file}
detection:
  selection:
    language: 'php'
    content|re|i: '\b(eval|assert)\s*\(\s*(@?(gzinflate|gzuncompress|gzdecode|str_rot13|strrev|base64_decode)\s*\(\s*)+[''"][\w+/=]{40}'
  filter_prose:
    extension|expand: '%prose_extensions%'
  condition: selection and not filter_prose
falsepositives:
  - A commercial theme or plugin that obscures its licence check
level: medium
---
title: A picture holds PHP code
id: 811056d2-cd80-557a-9908-bd482cd62ef0
status: stable
description: Code behind a picture header passes upload filters and runs when the file is included.
references:
  - https://attack.mitre.org/techniques/T1505/003/
  - https://attack.mitre.org/techniques/T1036/008/
author: Agentic-DART
tags: [attack.persistence, attack.defense-evasion, attack.t1505.003, attack.t1036.008]
logsource: {product: dart, service: file}
detection:
  selection:
    file_type: ['gif', 'jpeg', 'png']
    content|re|i: '<\?php\s'
  condition: selection
falsepositives:
  - A test file of an upload library
level: high
---
title: An ASP page runs what its visitor sends
id: 60308976-ead3-562e-a06b-41912ccf80cd
status: stable
description: The page evaluates a request value, loads it as an assembly, or hands input to a command shell.
references:
  - https://attack.mitre.org/techniques/T1505/003/
author: Agentic-DART
tags: [attack.persistence, attack.t1505.003]
logsource: {product: dart, service: file}
detection:
  page:
    language: 'asp'
  way_evaluate:
    content|re|i: '(^|[^\w.])(eval|execute|executeglobal)\s*\(?\s*(\S*GetString\(\S*FromBase64String\()?request\s*[.(\[]'
  way_assembly:
    content|contains|all: ['Assembly.Load(', 'CreateDecryptor', 'CreateInstance', 'Request']
  shell_started:
    content|contains: ['ProcessStartInfo', 'Process.Start', 'new Process(', 'WScript.Shell']
  shell_named:
    content|contains: ['cmd.exe', 'cmd /c', 'powershell', '%comspec%']
  shell_input:
    content|re|i: '\brequest\s*(\[|\(|\.(form|querystring|params|item|headers))|<asp:textbox'
  filter_prose:
    extension|expand: '%prose_extensions%'
  condition: page and (1 of way_* or all of shell_*) and not filter_prose
falsepositives:
  - An administration page that wraps a command
level: high
---
title: A JSP page runs what its visitor sends
id: 23de902e-3a1f-53c9-baff-963a3ba4182b
status: stable
description: The page starts a process with a request value, or defines a class from the request body.
references:
  - https://attack.mitre.org/techniques/T1505/003/
author: Agentic-DART
tags: [attack.persistence, attack.t1505.003]
logsource: {product: dart, service: file}
detection:
  page:
    language: 'jsp'
  way_process:
    content|contains: ['getRuntime().exec(', 'new ProcessBuilder(']
    content|re: 'request\.get(Parameter|Header)\('
  way_class:
    content|contains|all: ['defineClass(', 'ClassLoader', 'request.get']
  filter_prose:
    extension|expand: '%prose_extensions%'
  condition: page and 1 of way_* and not filter_prose
falsepositives:
  - An administration page that wraps a command
level: high
