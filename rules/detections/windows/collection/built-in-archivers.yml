title: An archive was created with tar
id: 8c531d2e-9227-4ad5-a3a1-5b624a6d10f1
status: stable
description: Windows ships tar, so data can be packed without bringing a tool.
references:
  - https://attack.mitre.org/techniques/T1560/001/
author: Agentic-DART
tags: [attack.collection, attack.t1560.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\tar.exe'
    CommandLine|re: '\s(-[a-zA-Z]*c[a-zA-Z]*|c[a-z]*f|--create)\s'
  condition: selection
falsepositives:
  - Backups and builds
level: low
---
title: PowerShell code packed data into a temporary or public folder
id: 8624a268-0580-437a-93b0-890a6fb486f5
status: stable
description: Data is packed before it is taken, somewhere that any account can write to.
references:
  - https://attack.mitre.org/techniques/T1560/001/
  - https://attack.mitre.org/techniques/T1074/001/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.collection, attack.t1560.001, attack.t1074.001]
logsource: {product: windows, category: ps_script}
detection:
  selection:
    ScriptBlockText|re|i: '(Compress-Archive\s|::CreateFromDirectory\()[^\r\n;]{0,300}(\\Temp\\|\\Users\\Public\\|\\ProgramData\\|\$env:(te?mp|public)\\)[^\s\\]+\.zip'
  condition: selection
falsepositives:
  - A script that gathers logs for support
level: low
