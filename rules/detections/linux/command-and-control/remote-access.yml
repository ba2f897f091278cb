title: A command runs a tunnelling tool that intruders favour
id: 584806bb-1631-4064-837b-7f5e60070fec
status: stable
description: It opens a way into the network that passes the firewall.
references:
  - https://attack.mitre.org/techniques/T1572/
  - https://attack.mitre.org/techniques/T1090/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1572, attack.t1090]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\bchisel\S*\s+(client|server)\s'
      - '\bgs-netcat\s|gsocket\.io/[xy]\b'
      - '\s-connect\s+\S+:[0-9]+\s+-ignore-cert\b'
      - '(^|[\s/])(iodine|dnscat2?|revsocks)\s+-'
  condition: selection
falsepositives:
  - An engineer reaching a lab network
level: medium
---
title: A command publishes a local port through a tunnel
id: 659540c3-df19-4652-b71e-c7ccf19743e2
status: stable
description: The port becomes reachable from outside the firewall.
references:
  - https://attack.mitre.org/techniques/T1572/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1572]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\b(auto)?ssh\s([^|;]*\s)?-[a-zA-Z]*R\s*\S*[0-9]'
      - '\bngrok\s+(tcp|http|start)\b'
      - '\bcloudflared\s+tunnel\s'
      - '\b(frpc\s+-c|tmate(\s|$))'
  condition: selection
falsepositives:
  - A developer sharing a service
level: low
---
title: A command or service runs a remote access tool on Unix
id: 6a7770ce-a468-4ba9-9034-f489a373767f
status: stable
description: Intruders install commercial remote control as a back door.
references:
  - https://attack.mitre.org/techniques/T1219/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1219]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|contains|expand: '%unix_remote_access_tools%'
  condition: selection
falsepositives:
  - The organisation's own support tool
level: low
---
title: A package for scanning, cracking or remote control was installed
id: 491ce26b-4536-4bcf-b003-6f12ba360109
status: stable
description: Intruders fetch their tools from the distribution when they can.
references:
  - https://attack.mitre.org/techniques/T1105/
  - https://attack.mitre.org/techniques/T1588/002/
author: Agentic-DART
tags: [attack.command-and-control, attack.discovery, attack.t1105, attack.t1588.002]
logsource: {product: dart, service: package_log}
detection:
  selection:
    action: 'package_installed'
    package: [
      'nmap', 'masscan', 'zmap', 'hydra', 'john', 'hashcat', 'proxychains', 'proxychains4', 'tor', 'anydesk',
      'teamviewer', 'rustdesk']
  condition: selection
falsepositives:
  - An administrator's own tools
level: low
