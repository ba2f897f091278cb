title: A credential theft tool was present on the host
id: aa57eda1-903c-44c6-a9d6-383608cd1e53
status: stable
description: An inventory of programs lists a known password dumper.
references:
  - https://attack.mitre.org/techniques/T1003/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003]
logsource: {product: dart, service: program_seen}
detection:
  way_name:
    path|re|i|expand: '%credential_tools%[^\\]*$'
  way_resource:
    original_name|contains|expand: '%credential_tools%'
  filter_software:
    path|contains|expand: '%software_folders%'
  condition: 1 of way_* and not filter_software
falsepositives:
  - An authorised security test
level: medium
---
title: A privilege escalation or reconnaissance tool was present on the host
id: bca299d4-067b-4509-8ce0-5276b44ccbde
status: stable
description: An inventory of programs lists a tool that intruders bring along.
references:
  - https://attack.mitre.org/techniques/T1134/001/
  - https://attack.mitre.org/techniques/T1087/002/
author: Agentic-DART
tags: [attack.privilege-escalation, attack.discovery, attack.t1134.001, attack.t1087.002]
logsource: {product: dart, service: program_seen}
detection:
  selection:
    path|re|i|expand: '(%token_tools%|%reconnaissance_tools%)[^\\]*$'
  filter_software:
    path|contains|expand: '%software_folders%'
  condition: selection and not filter_software
falsepositives:
  - An authorised security test
level: medium
---
title: A program with a Windows system name was present in a user-writable folder
id: 8bb595a6-4d13-49b4-975c-05b7e0c761b4
status: stable
description: Malware borrows the names of Windows' own processes.
references:
  - https://attack.mitre.org/techniques/T1036/005/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1036.005]
logsource: {product: dart, service: program_seen}
detection:
  selection:
    path|re|i|expand: '\\%system_process_names%\.exe$'
    path|contains|expand: ['%unwatched_folders%', '\Users\', '\ProgramData\', '\Temp\', '\tmp\']
  filter_image:
    path|contains: ['\System32\', '\SysWOW64\', '\WinSxS\']
  filter_software:
    path|contains|expand: '%software_folders%'
  condition: selection and not 1 of filter_*
falsepositives:
  - An unpacked Windows image
level: medium
---
title: A program was present in a folder that should hold none
id: 598acd95-c658-4c06-a748-6805e752e11d
status: stable
description: Intruders favour writable Windows folders that nobody looks into.
references:
  - https://attack.mitre.org/techniques/T1036/005/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1036.005]
logsource: {product: dart, service: program_seen}
detection:
  selection:
    path|contains|expand: ['%unwatched_folders%', '\Users\Public\']
    path|endswith: '.exe'
  condition: selection
falsepositives:
  - A deleted program in the Recycle Bin
level: low
---
title: A remote access tool was present on the host
id: dd221048-70a5-40ab-bf92-3143cc3b9396
status: stable
description: Intruders install commercial remote control as a back door.
references:
  - https://attack.mitre.org/techniques/T1219/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1219]
logsource: {product: dart, service: program_seen}
detection:
  selection:
    path|contains|expand: '%remote_access_tools%'
  condition: selection
falsepositives:
  - The organisation's own support tool
level: low
---
title: A tunnelling or bulk transfer tool was present on the host
id: 3dc7870f-3c53-4a5e-8a31-65e5e9b3c2ed
status: stable
description: These tools carry connections or data past the firewall.
references:
  - https://attack.mitre.org/techniques/T1572/
  - https://attack.mitre.org/techniques/T1567/002/
author: Agentic-DART
tags: [attack.command-and-control, attack.exfiltration, attack.t1572, attack.t1567.002]
logsource: {product: dart, service: program_seen}
detection:
  selection:
    path|re|i: '\\(chisel.exe|frpc.exe|frps.exe|ligolo|revsocks|htran.exe|lcx.exe|iox.exe|gost.exe|earthworm.exe|ssf.exe|ngrok.exe|plink.exe|rclone.exe|megasync.exe)$'
  condition: selection
falsepositives:
  - A developer's or a backup job's tool
level: low
---
title: A remote execution service's program was run
id: ed8fbf2b-1c59-473b-a151-849c2ac38b87
status: stable
description: PsExec and its clones run this program on the target.
references:
  - https://attack.mitre.org/techniques/T1021/002/
  - https://attack.mitre.org/techniques/T1569/002/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.002, attack.t1569.002]
logsource: {product: dart, service: program_run}
detection:
  selection:
    Image|contains: ['\PSEXESVC.exe', '\PAExec-', '\RemComSvc', '\winexesvc']
  condition: selection
falsepositives:
  - An administrator using PsExec
level: medium
---
title: A tool that intruders often bring along was run
id: 65233d4b-3984-49b7-a662-b5f782b3b575
status: stable
description: Directory exporters, memory dumpers and bulk copiers serve intruders as well as administrators.
references:
  - https://attack.mitre.org/techniques/T1588/002/
author: Agentic-DART
tags: [attack.resource-development, attack.t1588.002]
logsource: {product: dart, service: program_run}
detection:
  selection:
    Image|endswith: [
      '\adfind.exe', '\procdump.exe', '\procdump64.exe', '\rclone.exe', '\psexec.exe', '\psexec64.exe', '\plink.exe']
  condition: selection
falsepositives:
  - Routine administration
level: low
---
title: A script host read a script from a staging folder
id: c7ae4d3d-b53a-4cef-a35f-6f6654e32f30
status: stable
description: Prefetch lists the files that a program opened in its first seconds.
references:
  - https://attack.mitre.org/techniques/T1059/
author: Agentic-DART
tags: [attack.execution, attack.t1059]
logsource: {product: dart, service: prefetch}
detection:
  selection:
    name: ['WSCRIPT.EXE', 'CSCRIPT.EXE', 'MSHTA.EXE']
    files_loaded|re|i: '\\(USERS\\PUBLIC|TE?MP|DOWNLOADS|PERFLOGS)\\.*\.(VBS|VBE|JS|JSE|WSF|HTA)$'
  condition: selection
falsepositives:
  - An installer's script
level: low
---
title: A program opened a dump of LSASS memory
id: 98c87286-7535-4526-bee4-a83b3c2d9a6c
status: stable
description: Prefetch lists a file named as a dump of the process that holds credentials.
references:
  - https://attack.mitre.org/techniques/T1003/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: dart, service: prefetch}
detection:
  selection:
    files_loaded|re|i: '\\LSASS[^\\]*\.(DMP|DUMP)$'
  condition: selection
falsepositives:
  - A support engineer's dump
level: medium
---
title: A shortcut is set to run a concealed or downloading command
id: 5ae68bdd-3d1b-47ab-a3c3-2e9ebb534cc9
status: stable
description: Shortcuts that start stagers arrive by mail, in archives and on removable drives.
references:
  - https://attack.mitre.org/techniques/T1204/002/
author: Agentic-DART
tags: [attack.execution, attack.initial-access, attack.t1204.002]
logsource: {product: dart, service: lnk}
detection:
  selection:
    command_line|contains|expand: '%stager_marks%'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A concealed or downloading command was typed into the Run dialog
id: 42a72007-40df-49a2-8b56-5df31e47b54e
status: stable
description: Fake verification pages ask the user to paste such a command.
references:
  - https://attack.mitre.org/techniques/T1204/004/
author: Agentic-DART
tags: [attack.execution, attack.initial-access, attack.t1204.004]
logsource: {product: dart, service: recent_item}
detection:
  selection:
    list: 'run_dialog'
    command_line|re|i: '(powershell|mshta|curl|msiexec|bitsadmin).*(https?:|\s-enc|\biex\b)'
  condition: selection
falsepositives:
  - An administrator's one-line installer
level: medium
---
title: Macros were enabled in a document from mail or a download folder
id: 5e19f08c-9e83-4ae4-b3c3-4a33ecd61fae
status: stable
description: Office recorded that the user trusted the document's active content.
references:
  - https://attack.mitre.org/techniques/T1204/002/
  - https://attack.mitre.org/techniques/T1566/001/
author: Agentic-DART
tags: [attack.execution, attack.initial-access, attack.t1204.002, attack.t1566.001]
logsource: {product: dart, service: recent_item}
detection:
  selection:
    macros_enabled: 'true'
    path|contains: ['Downloads', 'Content.Outlook', 'Temp']
  condition: selection
falsepositives:
  - A business document with macros
level: low
