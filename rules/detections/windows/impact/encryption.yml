title: Defender detected ransomware
id: a519fd1e-466d-4c48-9477-059e4f18f42e
status: stable
description: The threat's name is that of a file encryptor.
references:
  - https://attack.mitre.org/techniques/T1486/
  - https://learn.microsoft.com/en-us/defender-endpoint/troubleshoot-microsoft-defender-antivirus
author: Agentic-DART
tags: [attack.impact, attack.t1486]
logsource: {product: windows, service: windefend}
detection:
  selection:
    EventID: [1006, 1116, 1117]
    ThreatName|startswith: 'Ransom:'
  condition: selection
falsepositives:
  - A sample kept for analysis
level: critical
---
title: A ransom note was written
id: 13652252-82a4-4729-a7a3-af441e1fdbfe
name: ransom_note
status: stable
description: The file is named like instructions for paying a ransom.
references:
  - https://attack.mitre.org/techniques/T1486/
author: Agentic-DART
tags: [attack.impact, attack.t1486]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|re|i: '\\[^\\]*(how[\W_]*to[\W_]*(decrypt|recover|restore)|(decrypt|recover|restore)[\W_]*(my|your)?[\W_]*files|decrypt[\W_]*instruction|read[\W_]*me[\W_]*(for|to)[\W_]*decrypt|files[\W_]*(are[\W_]*)?encrypted)[^\\]*\.(txt|html?|hta|rtf)$'
  condition: selection
falsepositives:
  - Documentation of an encryption product
level: low
---
title: Ransom notes were written to many folders
id: d26099c0-f4cf-44f9-b7e7-9d50e9e92186
status: stable
description: Ransomware leaves its instructions wherever it encrypts.
references:
  - https://attack.mitre.org/techniques/T1486/
author: Agentic-DART
tags: [attack.impact, attack.t1486]
correlation:
  type: value_count
  rules: [ransom_note]
  timespan: 10m
  condition: {field: TargetFilename, gte: 10}
  generate: true
falsepositives:
  - An authorised security test
level: critical
---
title: A drive was encrypted with a BitLocker password from the command line
id: 0f9da3a0-b647-4a98-a5af-3e34e9fbd753
status: stable
description: Some extortionists lock drives with Windows' own encryption.
references:
  - https://attack.mitre.org/techniques/T1486/
author: Agentic-DART
tags: [attack.impact, attack.t1486]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: 'manage-bde(\.exe)?"?\s+-on\s.*\s-(pw|password)\b|Enable-BitLocker\s.{0,160}-PasswordProtector'
  condition: selection
falsepositives:
  - An administrator protecting a removable drive
level: medium
---
title: A document was renamed with a second extension
id: 8d02deb3-8019-4452-b144-c20686709171
name: document_renamed
status: stable
description: One rename is context for the rule that counts them.
references:
  - https://attack.mitre.org/techniques/T1486/
author: Agentic-DART
tags: [attack.impact, attack.t1486]
logsource: {product: dart, service: usnjrnl}
detection:
  selection:
    action: 'renamed_to'
    reasons: 'close'
    name|re|i: '\.(docx?|xlsx?|pptx?|pdf|jpe?g|png|txt|csv|rtf|zip)\.[^\\]{3,}$'
  filter_ordinary:
    name|re|i: '\.(te?mp|bak|old|lnk|url|part|partial|crdownload|download|json|xml|txt|log|pdf|docx?|xlsx?|jpe?g|png|zip|gz|mui|meta|new|done|lock|cache|deploy|manifest|pri)$'
  condition: selection and not filter_ordinary
falsepositives:
  - Backup, download and synchronisation programs
level: informational
---
title: Hundreds of documents were given a new extension within minutes
id: a2817870-0de8-408b-aaba-ca887ba5c0d6
status: stable
description: Ransomware renames each file that it encrypts.
references:
  - https://attack.mitre.org/techniques/T1486/
author: Agentic-DART
tags: [attack.impact, attack.t1486]
correlation:
  type: value_count
  rules: [document_renamed]
  group-by: [action]
  timespan: 5m
  condition: {field: name, gte: 200}
falsepositives:
  - A bulk conversion or a file encryption product
level: high
