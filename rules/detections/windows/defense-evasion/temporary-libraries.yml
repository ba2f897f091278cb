title: Rundll32 ran a library from the top of the system's temporary folder
id: a03032e0-a9f1-417f-a27c-6c9ed7d9266a
status: stable
description: Installers unpack into a folder of their own, while a hijacked service drops its library where it can.
references:
  - https://attack.mitre.org/techniques/T1218/011/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/rundll32
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1218.011]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\rundll32.exe'
    CommandLine|re|i: '^("[^"]+"|\S+)\s+"?[a-z]:\\windows\\temp\\[^\\]+\.dll"?[,\s]'
  filter_installer:
    ParentImage|endswith: '\msiexec.exe'
  condition: selection and not filter_installer
falsepositives:
  - A driver's installer
level: medium
