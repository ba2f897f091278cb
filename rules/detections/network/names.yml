title: A host answered a local name lookup
id: 65657118-5db0-5100-b69e-ab680688aa45
name: llmnr_answer
status: stable
description: One answer is context for the rule that counts them.
author: Agentic-DART
logsource: {product: dart, service: dns}
detection:
  selection:
    service: 'llmnr'
    message: 'response'
    query_type: ['A', 'AAAA']
    answers|exists: true
  condition: selection
falsepositives:
  - A host that answers for its own name
level: informational
---
title: One host answered local lookups for many names
id: 1e994046-1ada-5e6d-9f88-641b5c877b61
status: stable
description: A host has one name; one that answers to any is collecting the credentials of those who ask.
references:
  - https://attack.mitre.org/techniques/T1557/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1557.001]
correlation:
  type: value_count
  rules: [llmnr_answer]
  group-by: [address]
  timespan: 1h
  condition: {field: domain, gte: 4}
falsepositives:
  - An authorised security test
level: high
---
title: A host claimed to be the web proxy in a local lookup
id: e1090603-fa2d-5363-a975-bf586bc7afb2
status: stable
description: Whoever answers for WPAD receives the web traffic and credentials of the asker.
references:
  - https://attack.mitre.org/techniques/T1557/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1557.001]
logsource: {product: dart, service: dns}
detection:
  selection:
    service: ['llmnr', 'mdns']
    domain: ['wpad', 'wpad.local']
    answers|exists: true
  condition: selection
falsepositives:
  - A real proxy with this host name
level: medium
---
title: A lookup had a long encoded name
id: e66bb80f-dade-5986-a923-1ff63547eb0b
name: encoded_lookup
status: stable
description: One is context for the rule that counts them.
author: Agentic-DART
logsource: {product: dart, service: dns}
detection:
  selection:
    service: 'dns'
    query_type: ['TXT', 'NULL', 'CNAME', 'MX']
    domain|re|i: '(^|\.)[^.]{40,}\.'
  filter_reputation:
    domain|contains: [
      '._domainkey.', '.sophosxl.', '.mcafee.com', '.e5.sk', '.spamhaus.', '.senderbase.org', '.trendmicro.com']
  condition: selection and not filter_reputation
falsepositives:
  - Reputation and telemetry services
level: informational
---
title: A host sent data through DNS
id: e256d546-59d2-577c-bf01-6853432475bb
status: stable
description: Many different long names of the types that carry data back are a tunnel.
references:
  - https://attack.mitre.org/techniques/T1071/004/
  - https://attack.mitre.org/techniques/T1048/003/
author: Agentic-DART
tags: [attack.command-and-control, attack.exfiltration, attack.t1071.004, attack.t1048.003]
correlation:
  type: value_count
  rules: [encoded_lookup]
  group-by: [source_address]
  timespan: 10m
  condition: {field: domain, gte: 50}
falsepositives:
  - A security product that looks up hashes by DNS
level: medium
---
title: A host looked up a service that confirms exploits
id: 37ef4d72-3331-5052-b734-a328dabb2209
status: stable
description: An injected command proves that it ran by looking up a name under these domains.
references:
  - https://attack.mitre.org/techniques/T1190/
author: Agentic-DART
tags: [attack.initial-access, attack.t1190]
logsource: {product: dart, service: dns}
detection:
  selection:
    domain|endswith: [
      '.oast.fun', '.oast.live', '.oast.me', '.oast.online', '.oast.pro', '.oast.site', '.oastify.com',
      '.burpcollaborator.net', '.interact.sh', '.dnslog.cn', '.ceye.io']
  condition: selection
falsepositives:
  - An authorised scan, or a mail filter that follows links
level: medium
---
title: A host looked up a tunnel service
id: 46bac28a-9cce-5c03-9cf9-a04061e857b8
status: stable
description: These services open a machine to the internet without a firewall change.
references:
  - https://attack.mitre.org/techniques/T1572/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1572]
logsource: {product: dart, service: dns}
detection:
  selection:
    domain|endswith: [
      '.ngrok.com', '.ngrok.io', '.ngrok-agent.com', '.ngrok-free.app', '.trycloudflare.com', '.argotunnel.com',
      'serveo.net', 'localhost.run']
  condition: selection
falsepositives:
  - A developer who shares a test site
level: low
