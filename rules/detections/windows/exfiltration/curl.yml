title: A file was uploaded with curl
id: 0a12445f-aa08-486d-a381-938677820478
status: stable
description: Windows ships curl, which sends a local file when given one of these short options.
references:
  - https://attack.mitre.org/techniques/T1048/
author: Agentic-DART
tags: [attack.exfiltration, attack.t1048]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\curl.exe'
    CommandLine|re: '\s(-[a-zA-Z]*T\s|(-F|--form)\s+"?[^\s=]+=@|(-d|--data-binary)\s+"?@)'
  condition: selection
falsepositives:
  - Build and reporting scripts
level: low
