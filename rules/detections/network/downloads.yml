title: A program disguised as a document was downloaded
id: 1e485e70-aec4-5573-8c53-a71f34562f54
status: stable
description: A second extension or a reversed name hides what the file is.
references:
  - https://attack.mitre.org/techniques/T1566/002/
  - https://attack.mitre.org/techniques/T1036/007/
author: Agentic-DART
tags: [attack.initial-access, attack.defense-evasion, attack.t1566.002, attack.t1036.007]
logsource: {product: dart, service: download}
detection:
  selection:
    saved_as|re|i:
      - '\.(pdf|docx?|xlsx?|pptx?|jpe?g|png|txt)[\s_]*\.(exe|scr|pif|bat|cmd|js|vbs|hta|lnk)$'
      - '\x{202e}'
  condition: selection
falsepositives:
  - A self-extracting document
level: medium
---
title: A kind of file that serves mostly to deliver malware was downloaded
id: 1df042fc-f6e0-5db4-9217-e32a73409342
status: stable
description: Windows runs these on a double click, and sites have almost no honest use for them.
references:
  - https://attack.mitre.org/techniques/T1566/002/
  - https://attack.mitre.org/techniques/T1204/002/
author: Agentic-DART
tags: [attack.initial-access, attack.execution, attack.t1566.002, attack.t1204.002]
logsource: {product: dart, service: download}
detection:
  selection:
    path|re|i: '^[a-z]:\\.*\.(hta|pif|vbe|jse|wsf|xll)$'
  condition: selection
falsepositives:
  - An internal application that is published this way
level: medium
---
title: A script, shortcut or disc image was downloaded
id: 68d3ba76-906d-5954-abdc-825421201563
status: stable
description: These often carry a first stage, and have honest uses too.
references:
  - https://attack.mitre.org/techniques/T1566/002/
author: Agentic-DART
tags: [attack.initial-access, attack.t1566.002]
logsource: {product: dart, service: download}
detection:
  selection:
    saved_as|endswith: ['.vbs', '.ps1', '.bat', '.cmd', '.lnk', '.scr', '.chm', '.iso', '.img', '.vhd', '.one']
  condition: selection
falsepositives:
  - Installing software
level: low
---
title: The browser judged a download to be malicious
id: 4a90d8fd-dbc7-5265-9355-d78b44c7588a
status: stable
description: Safe Browsing knew the content, the address or the site as harmful.
references:
  - https://attack.mitre.org/techniques/T1189/
author: Agentic-DART
tags: [attack.initial-access, attack.t1189]
logsource: {product: dart, service: download}
detection:
  way_chromium:
    danger: ['dangerous_url', 'dangerous_content', 'dangerous_host']
  way_firefox:
    state: 'blocked_as_dangerous'
  condition: 1 of way_*
falsepositives:
  - A security tool that its user fetched on purpose
level: medium
---
title: A program was downloaded from a bare public address or a tunnel
id: 854d7003-8d00-5f88-a1ee-ba15c44f0e69
status: stable
description: Software makers publish under a name of their own.
references:
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1105]
logsource: {product: dart, service: download}
detection:
  program:
    saved_as|endswith: ['.exe', '.dll', '.msi', '.scr', '.ps1', '.bat', '.vbs', '.hta']
  way_address:
    domain|re: '^\d+\.\d+\.\d+\.\d+$'
  way_tunnel:
    domain|endswith: ['.ngrok.io', '.ngrok-free.app', '.trycloudflare.com', '.serveo.net', '.duckdns.org']
  filter_private:
    domain|re: '^(10|127|192\.168|169\.254|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.'
  condition: program and 1 of way_* and not filter_private
falsepositives:
  - A device or test server that has no name
level: medium
---
title: An attack tool was downloaded
id: 8465c261-b528-5d7f-b910-f52f6a8e9744
status: stable
description: The file is named like a known offensive tool.
references:
  - https://attack.mitre.org/techniques/T1588/002/
author: Agentic-DART
tags: [attack.resource-development, attack.t1588.002]
logsource: {product: dart, service: download}
detection:
  selection:
    saved_as|re|i: '[/\\](mimikatz|rubeus|sharphound|lazagne|(win|lin)peas|juicypotato|printspoofer|powersploit)[^/\\]*\.(exe|zip|7z|ps1|bat|sh)$'
  condition: selection
falsepositives:
  - An authorised security test
level: medium
---
title: A remote access tool was downloaded
id: 543fcd5a-3444-5406-9188-3ee3f3d363dc
status: stable
description: Callers who pose as support have their victim install one.
references:
  - https://attack.mitre.org/techniques/T1219/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1219]
logsource: {product: dart, service: download}
detection:
  selection:
    saved_as|re|i: '[/\\](anydesk|teamviewer|screenconnect|rustdesk|ultraviewer|supremo|ammyy)[^/\\]*\.(exe|msi|dmg)$'
  condition: selection
falsepositives:
  - The organisation's own support
level: low
