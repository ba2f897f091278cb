title: An attack tool lies under another name
id: 00bb68e0-f11a-54f9-a268-094ebc8fca3b
status: stable
description: The program says that it is a known offensive tool, and its file has been renamed.
references:
  - https://attack.mitre.org/techniques/T1036/
  - https://attack.mitre.org/techniques/T1588/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1036, attack.t1588.002]
logsource: {product: dart, service: file}
detection:
  selection:
    original_name|contains|expand: '%attack_tool_resources%'
    renamed: true
  filter_software:
    path|contains|expand: '%software_folders%'
  condition: selection and not filter_software
falsepositives:
  - An authorised security test
level: high
---
title: An attack tool lies on disk
id: eb3fda85-ffb1-50fe-b02e-fb6c870d8828
status: stable
description: The program says that it is a known offensive tool.
references:
  - https://attack.mitre.org/techniques/T1588/002/
author: Agentic-DART
tags: [attack.resource-development, attack.t1588.002]
logsource: {product: dart, service: file}
detection:
  selection:
    original_name|contains|expand: '%attack_tool_resources%'
    renamed: false
  filter_software:
    path|contains|expand: '%software_folders%'
  condition: selection and not filter_software
falsepositives:
  - An authorised security test
level: medium
---
title: A remote access or administration tool lies under another name
id: 75204f60-dc09-5353-b4e0-9bea8317537c
status: stable
description: Intruders rename these tools to pass a block list; administrators have no reason to.
references:
  - https://attack.mitre.org/techniques/T1036/
  - https://attack.mitre.org/techniques/T1219/
author: Agentic-DART
tags: [attack.defense-evasion, attack.command-and-control, attack.t1036, attack.t1219]
logsource: {product: dart, service: file}
detection:
  way_original:
    original_name: [
      'psexec.c', 'paexec.exe', 'procdump', 'adfind.exe', 'rclone.exe', 'plink', 'ngrok.exe', 'ncat.exe',
      'client32.exe', 'rustdesk.exe', 'teamviewer.exe', 'winvnc.exe', 'tvnserver.exe']
    renamed: true
  way_product:
    product: 'AnyDesk'
  filter_product:
    name|contains: 'anydesk'
  filter_unfinished:
    extension: ['crdownload', 'part', 'partial', 'tmp']
  filter_cache:
    path|contains: ['/Cache/', '/Cache_Data/', '/cache2/', '/$Recycle.Bin/']
  condition: 1 of way_* and not 1 of filter_*
falsepositives:
  - A product that bundles the tool under its own name
level: medium
---
title: An accessibility program was replaced by a shell
id: 5b147129-4c5e-5786-888c-eb769dba0702
status: stable
description: Windows starts these from the logon screen as SYSTEM.
references:
  - https://attack.mitre.org/techniques/T1546/008/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1546.008]
logsource: {product: dart, service: file}
detection:
  selection:
    name|expand: '%accessibility_programs%'
    original_name: ['cmd.exe', 'powershell.exe', 'taskmgr.exe', 'explorer.exe']
  condition: selection
falsepositives:
  - An administrator who recovered a lost password this way
level: high
---
title: A Windows shell or script host lies under another name
id: 934113bd-ef8e-57a4-8466-9a5b00aa678e
status: stable
description: A renamed copy passes rules that go by the name of the program.
references:
  - https://attack.mitre.org/techniques/T1036/003/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1036.003]
logsource: {product: dart, service: file}
detection:
  selection:
    original_name: [
      'cmd.exe', 'powershell.exe', 'wscript.exe', 'cscript.exe', 'mshta.exe', 'certutil.exe', 'rundll32.exe',
      'regsvr32.exe']
    renamed: true
  filter_servicing:
    path|contains: ['/WinSxS/', '/servicing/', '/SoftwareDistribution/']
  condition: selection and not filter_servicing
falsepositives:
  - An installer that carries its own copy
level: medium
---
title: A program has the name of a Windows process and another origin
id: 9eae5a36-18ad-57ee-9bc3-29a8c494c023
status: stable
description: The file is named like a core process, and says that it is something else.
references:
  - https://attack.mitre.org/techniques/T1036/005/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1036.005]
logsource: {product: dart, service: file}
detection:
  selection:
    file_type: 'pe'
    name: [
      'svchost.exe', 'lsass.exe', 'csrss.exe', 'winlogon.exe', 'services.exe', 'smss.exe', 'wininit.exe',
      'spoolsv.exe']
  filter_genuine:
    company|contains: 'Microsoft'
    renamed: false
  filter_software:
    path|contains|expand: '%software_folders%'
  condition: selection and not 1 of filter_*
falsepositives:
  - A security product that disguises itself from malware
level: medium
---
title: A program is disguised as a picture or document
id: 86edea01-bace-59ac-afec-a52177cbe5f1
status: stable
description: The content is a program, and the extension says otherwise.
references:
  - https://attack.mitre.org/techniques/T1036/008/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1036.008]
logsource: {product: dart, service: file}
detection:
  selection:
    file_type: ['pe', 'elf']
    extension: ['jpg', 'jpeg', 'png', 'gif', 'bmp', 'pdf', 'doc', 'docx', 'xls', 'xlsx', 'txt', 'mp3', 'mp4']
  condition: selection
falsepositives:
  - A program that was renamed to pass a mail filter
level: medium
