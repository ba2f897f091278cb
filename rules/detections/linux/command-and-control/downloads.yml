title: A command runs a script straight from the web
id: 77c35d7a-c3cb-4f4f-b709-2ed455162b5a
status: stable
description: Nothing is left on disk to show what ran.
references:
  - https://attack.mitre.org/techniques/T1059/004/
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1059.004, attack.t1105]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\b(curl|wget)\s[^;]*\|\s*(sudo\s+(-\S+\s+)*)?(\S*/)?((ba|da|z|k|a)?sh|python[0-9.]*|perl|php|ruby|osascript)(\s*($|[;&|)>"'']|[12]>)|\s+-(\s|$|s\b))'
      - '\b(sh|bash|zsh|eval|source)\s+(-c\s+)?["'']?(\$\(|<\(|`)\s*(curl|wget)\s'
  condition: selection
falsepositives:
  - Many products are installed this way
level: low
---
title: A command runs a script from a bare public address or a paste site
id: 8d5a3e67-422d-43ec-8998-2c8f3c345b27
status: stable
description: Vendors publish installers under their own names.
references:
  - https://attack.mitre.org/techniques/T1059/004/
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1059.004, attack.t1105]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\b(curl|wget)\s[^;]*\|\s*(sudo\s+(-\S+\s+)*)?(\S*/)?((ba|da|z|k|a)?sh|python[0-9.]*|perl|php|ruby|osascript)(\s*($|[;&|)>"'']|[12]>)|\s+-(\s|$|s\b))'
      - '\b(sh|bash|zsh|eval|source)\s+(-c\s+)?["'']?(\$\(|<\(|`)\s*(curl|wget)\s'
  paste:
    command_line|contains|expand: '%file_drops%'
  bare:
    command_line|re: '\b(curl|wget)\s([^|;]*[\s"''])?((https?|ftp)://)?[0-9]{1,3}(\.[0-9]{1,3}){3}[:/]'
  filter_private:
    command_line|re: '[/\s"''](10|127|169\.254|192\.168|172\.(1[6-9]|2[0-9]|3[01]))(\.[0-9]{1,3}){2,3}[:/]'
  condition: selection and (paste or (bare and not filter_private))
falsepositives:
  - An in-house server that has no name
level: high
---
title: A command runs a script from an improvised server on the private network
id: 012a2aa4-8cd7-4aa3-bf36-4ce975e7cdb9
status: stable
description: A bare address with a high port is usually a server that someone started for the occasion.
references:
  - https://attack.mitre.org/techniques/T1059/004/
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1059.004, attack.t1105]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\b(curl|wget)\s[^;]*\|\s*(sudo\s+(-\S+\s+)*)?(\S*/)?((ba|da|z|k|a)?sh|python[0-9.]*|perl|php|ruby|osascript)(\s*($|[;&|)>"'']|[12]>)|\s+-(\s|$|s\b))'
      - '\b(sh|bash|zsh|eval|source)\s+(-c\s+)?["'']?(\$\(|<\(|`)\s*(curl|wget)\s'
  improvised:
    command_line|re: '[/\s"''](10|127|169\.254|192\.168|172\.(1[6-9]|2[0-9]|3[01]))(\.[0-9]{1,3}){2,3}:[0-9]{4,5}/'
  filter_local:
    command_line|contains: '127.0.0.1'
  condition: selection and improvised and not filter_local
falsepositives:
  - An administrator sharing a script from a workstation
level: medium
---
title: A command downloads a file from a bare address and makes it executable
id: b1fb1624-ac28-4e18-888f-bbb6a50867c8
status: stable
description: Droppers fetch, mark and start their payload in one line.
references:
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1105]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\b(curl|wget)\s([^|;]*[\s"''])?((https?|ftp)://)?[0-9]{1,3}(\.[0-9]{1,3}){3}[:/].*\bchmod\s+(\S*\+x|0?7[0-7]{2})\s'
  filter_private:
    command_line|re: '[/\s"''](10|127|169\.254|192\.168|172\.(1[6-9]|2[0-9]|3[01]))(\.[0-9]{1,3}){2,3}/'
  condition: selection and not filter_private
falsepositives:
  - An in-house server that has no name
level: high
---
title: A command downloads a script, or into a temporary folder, from a bare public address
id: 4d0598e2-b63a-4833-b43d-15502a8ebb0e
status: stable
description: Vendors publish software under their own names.
references:
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1105]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\b(curl|wget)\s([^|;]*[\s"''])?((https?|ftp)://)?[0-9]{1,3}(\.[0-9]{1,3}){3}[:/]'
  way_script:
    command_line|re: '[0-9]{1,3}(\.[0-9]{1,3}){3}(:[0-9]+)?/\S*\.(sh|elf|py|pl|so|ko)\b'
  way_folder:
    command_line|re: '(-[oOP]|>)\s*/(tmp|var/tmp|dev/shm)\b'
  filter_private:
    command_line|re: '[/\s"''](10|127|169\.254|192\.168|172\.(1[6-9]|2[0-9]|3[01]))(\.[0-9]{1,3}){2,3}[:/]'
  condition: selection and 1 of way_* and not filter_private
falsepositives:
  - An in-house server that has no name
level: medium
