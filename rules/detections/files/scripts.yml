title: A script gives a remote host a shell
id: b093ffff-a7f5-5036-b1ab-a0eb3ae5b98e
status: stable
description: The script connects out and joins the connection to a command interpreter.
references:
  - https://attack.mitre.org/techniques/T1059/
  - https://attack.mitre.org/techniques/T1095/
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1059, attack.t1095]
logsource: {product: dart, service: file}
detection:
  way_bash:
    language: 'shell'
    content|re: '(?m)^[^#\n]*sh\s+-i\s*[>&<0-9 ]+/dev/(tcp|udp)/'
  way_python:
    language: 'python'
    content|re:
      - '(?s)\.connect\(\(.{0,200}os\.dup2\(\w+\.fileno\(\).{0,200}[''"](/bin/)?(ba)?sh[''"]'
  way_php:
    language: 'php'
    content|contains|all: ['fsockopen(', 'sh -i']
  way_powershell:
    language: 'powershell'
    content|contains|all: ['Sockets.TCPClient', '.GetStream()']
    content|re|i: '\b(iex|Invoke-Expression)\s.{0,40}2>&1'
  filter_prose:
    extension|expand: '%prose_extensions%'
  condition: 1 of way_* and not filter_prose
falsepositives:
  - An authorised security test
level: high
---
title: A script of an attack framework lies on disk
id: b9e4499c-e888-5995-ae68-36438b2eaeb4
status: stable
description: The script defines a function of a public offensive toolkit.
references:
  - https://attack.mitre.org/techniques/T1588/002/
  - https://attack.mitre.org/techniques/T1059/001/
author: Agentic-DART
tags: [attack.resource-development, attack.execution, attack.t1588.002, attack.t1059.001]
logsource: {product: dart, service: file}
detection:
  selection:
    language: 'powershell'
    content|re|i: '\bfunction\s+(Invoke-(Mimikatz|Kerberoast|BloodHound|Shellcode|ReflectivePEInjection|SMBExec|WMIExec|PowerDump|Inveigh)|Out-Minidump|Get-GPPPassword)\b'
  condition: selection
falsepositives:
  - An authorised security test
level: medium
