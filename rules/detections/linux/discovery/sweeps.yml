title: A shell loop probes many ports or hosts with a raw socket
id: d5619566-5f61-407a-9d42-07dce943b872
status: stable
description: The shell stands in for a scanner that is not installed.
references:
  - https://attack.mitre.org/techniques/T1046/
author: Agentic-DART
tags: [attack.discovery, attack.t1046]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\bfor\s+\w+\s+in\s+(\{[0-9]+\.\.[0-9]{3,}\}|\$\(seq\s+([0-9]+\s+)?[0-9]{3,}\)).*/dev/tcp/\S*\$'
  condition: selection
falsepositives:
  - An administrator's quick check
level: medium
