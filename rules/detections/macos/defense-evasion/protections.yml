title: A command removes the quarantine mark from a download
id: 0cd9fddd-cef6-4f3e-8070-e174f173e975
status: stable
description: Gatekeeper then lets the file run unchecked.
references:
  - https://attack.mitre.org/techniques/T1553/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1553.001]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\bxattr\s+(-\w+\s+)*(-\w*d\w*\s+(-\w+\s+)*com\.apple\.quarantine|-r?cr?)\s'
  condition: selection
falsepositives:
  - A user opening unsigned software
level: low
---
title: A command removes the quarantine mark from a temporary file or a fresh download
id: f58350f6-4884-4c5f-b297-eea42baa0b5a
status: stable
description: Installers of malware fetch, unmark and start their payload without the user seeing it.
references:
  - https://attack.mitre.org/techniques/T1553/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1553.001]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\bxattr\s+(-\w+\s+)*(-\w*d\w*\s+(-\w+\s+)*com\.apple\.quarantine|-r?cr?)\s'
  way_folder:
    command_line|re: '\bxattr\s[^|;&]*\s["'']?((/private)?/(var/)?tmp|/Users/Shared)/'
  way_download:
    command_line|re: '\bcurl\s.*\bxattr\s.*\bchmod\s'
  condition: selection and 1 of way_*
falsepositives:
  - A vendor's installation script
level: medium
---
title: A command turns off Gatekeeper or System Integrity Protection
id: 6d06cab2-516f-4e1c-9b97-b289980728ca
status: stable
description: Unsigned programs can then run, or change the system.
references:
  - https://attack.mitre.org/techniques/T1553/001/
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1553.001, attack.t1562.001]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\bspctl\s+--(master|global)-disable'
      - '\bcsrutil\s+disable'
  condition: selection
falsepositives:
  - A developer's machine
level: medium
---
title: A command writes to the database of privacy permissions
id: 962ff97a-0dad-4c98-8f4c-97b797c0f7a8
status: stable
description: This grants access to files, camera or screen without asking the user.
references:
  - https://attack.mitre.org/techniques/T1548/006/
author: Agentic-DART
tags: [attack.defense-evasion, attack.privilege-escalation, attack.t1548.006]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '(?i)\bsqlite3\s.*TCC\.db.*\b(insert|replace|update)\s'
  condition: selection
falsepositives:
  - The preparation of a build machine
level: medium
---
title: A command erases the unified log or the record of downloads
id: 01fb4edc-548c-4e85-bc04-a2ea5b72c1f7
status: stable
description: Both show how a program arrived and what it did.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1070/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1070.002]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '(^|[\s/])log\s+erase\b'
      - '(?i)\bdelete\s+from\s+LSQuarantineEvent'
      - '\brm\s[^|;]*QuarantineEventsV2'
  condition: selection
falsepositives:
  - Troubleshooting a full disk
level: medium
