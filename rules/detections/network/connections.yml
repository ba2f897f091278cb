title: A system tool fetched a program from a bare public address
id: 83a59d16-c418-552a-b058-1ad97c6caf5d
status: stable
description: Scripts and built-in downloaders fetch the next stage of an intrusion this way.
references:
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1105]
logsource: {product: dart, service: http}
detection:
  selection:
    user_agent|contains: ['WindowsPowerShell', 'CertUtil', 'curl/', 'Wget/']
    uri|endswith: ['.exe', '.dll', '.msi', '.scr', '.ps1', '.bat', '.vbs', '.hta', '.sh', '.elf']
    domain|re: '^\d+\.\d+\.\d+\.\d+$'
  filter_private:
    address|cidr|expand: ['%private_networks%', '224.0.0.0/4', 'ff00::/8']
  condition: selection and not filter_private
falsepositives:
  - A deployment script that uses a server without a name
level: medium
---
title: A host reached a file share on the internet
id: d5da4664-51a1-591d-8497-bab7cb0fbd32
status: stable
description: Windows offers the credentials of its user to any share that it is led to.
references:
  - https://attack.mitre.org/techniques/T1187/
author: Agentic-DART
tags: [attack.credential-access, attack.t1187]
logsource: {product: dart, service: flow}
detection:
  selection:
    protocol: 'tcp'
    port: 445
    result: 'answered'
  filter_private:
    address|cidr|expand: ['%private_networks%', '224.0.0.0/4', 'ff00::/8']
  condition: selection and not filter_private
falsepositives:
  - A cloud file share, or a network that uses public addresses inside
level: low
---
title: A host sent a large amount of data to the internet
id: 6117f078-0d71-5a87-9c65-8635b917c8f7
status: stable
description: One connection carried more than 500 MB out.
references:
  - https://attack.mitre.org/techniques/T1048/
author: Agentic-DART
tags: [attack.exfiltration, attack.t1048]
logsource: {product: dart, service: flow}
detection:
  selection:
    bytes_sent|gte: 500000000
  filter_private:
    address|cidr|expand: ['%private_networks%', '224.0.0.0/4', 'ff00::/8']
  condition: selection and not filter_private
falsepositives:
  - Backups, synchronisation and video calls
level: low
---
title: A connection was refused or not answered
id: 6d16e828-6bd1-5c41-8007-c68a350af593
name: failed_connection
status: stable
description: One is context for the rule that counts them.
author: Agentic-DART
logsource: {product: dart, service: flow}
detection:
  selection:
    protocol: 'tcp'
    result: ['refused', 'unanswered']
  condition: selection
falsepositives:
  - A service that is down
level: informational
---
title: One host scanned the ports of another
id: da3a650a-1074-557e-b377-00460165ff29
status: stable
description: A hundred closed ports in a minute are a port scan.
references:
  - https://attack.mitre.org/techniques/T1046/
author: Agentic-DART
tags: [attack.discovery, attack.t1046]
correlation:
  type: value_count
  rules: [failed_connection]
  group-by: [source_address, address]
  timespan: 1m
  condition: {field: port, gte: 100}
falsepositives:
  - A vulnerability scanner
level: low
