title: An Office program started a shell or script host
id: 59ec0363-06e0-47a0-9fcc-64939869168f
status: stable
description: Documents that start interpreters carry macros or exploits.
references:
  - https://attack.mitre.org/techniques/T1204/002/
  - https://attack.mitre.org/techniques/T1566/001/
author: Agentic-DART
tags: [attack.execution, attack.initial-access, attack.t1204.002, attack.t1566.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith|expand: '%office_programs%'
    Image|endswith|expand: [
      '%shells%', '%script_hosts%', '\regsvr32.exe', '\certutil.exe', '\bitsadmin.exe', '\msbuild.exe',
      '\installutil.exe', '\wmic.exe', '\schtasks.exe', '\msdt.exe', '\curl.exe', '\forfiles.exe', '\scriptrunner.exe']
  condition: selection
falsepositives:
  - A business macro or add-in
level: medium
---
title: An Office program started a stager
id: bb5ae53d-70c9-4d2e-9cd0-77b9f26b46af
status: stable
description: The command that the document gave is encoded, or fetches code.
references:
  - https://attack.mitre.org/techniques/T1204/002/
  - https://attack.mitre.org/techniques/T1566/001/
author: Agentic-DART
tags: [attack.execution, attack.initial-access, attack.t1204.002, attack.t1566.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith|expand: '%office_programs%'
    Image|endswith|expand: ['%shells%', '%script_hosts%', '%proxy_programs%']
  way_marks:
    CommandLine|contains|expand: '%stager_marks%'
  way_download:
    CommandLine|re|i|expand: '\b%powershell_downloads%'
  condition: selection and 1 of way_*
falsepositives:
  - An authorised security test
level: high
---
title: An Office program ran a program or library from a user folder
id: b4f313dd-7c98-46f4-a850-132678a1adc9
status: stable
description: A document dropped a payload and started it.
references:
  - https://attack.mitre.org/techniques/T1204/002/
author: Agentic-DART
tags: [attack.execution, attack.t1204.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith|expand: '%office_programs%'
  way_program:
    Image|contains: ['\Users\Public\', '\AppData\Local\Temp\', '\Windows\Tasks\']
  way_library:
    Image|endswith: '\rundll32.exe'
    CommandLine|contains: ['\Users\', '\ProgramData\']
  condition: selection and 1 of way_*
falsepositives:
  - An add-in's updater
level: medium
---
title: The Equation Editor started a program
id: 25d813f0-2b7d-443e-a4f4-38b79741b910
status: stable
description: The Equation Editor starts nothing unless it is exploited.
references:
  - https://attack.mitre.org/techniques/T1203/
  - https://attack.mitre.org/techniques/T1566/001/
author: Agentic-DART
tags: [attack.execution, attack.initial-access, attack.t1203, attack.t1566.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: '\eqnedt32.exe'
  filter_crash:
    Image|endswith: ['\werfault.exe', '\dw20.exe']
  condition: selection and not filter_crash
falsepositives:
  - An authorised security test
level: critical
---
title: A mail client or document reader started a script host
id: 2a0f3653-88be-42dd-ba27-6e62db11f597
status: stable
description: An attachment or document ran a script.
references:
  - https://attack.mitre.org/techniques/T1204/002/
  - https://attack.mitre.org/techniques/T1566/001/
author: Agentic-DART
tags: [attack.execution, attack.initial-access, attack.t1204.002, attack.t1566.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: [
      '\outlook.exe', '\thunderbird.exe', '\acrord32.exe', '\acrobat.exe', '\foxitreader.exe', '\foxitpdfreader.exe',
      '\wordpad.exe', '\hwp.exe']
    Image|endswith|expand: ['%powershell_hosts%', '%script_hosts%', '\regsvr32.exe', '\certutil.exe', '\bitsadmin.exe']
  condition: selection
falsepositives:
  - A user opening a script that a colleague sent
level: medium
---
title: A help file started a shell or script host
id: 60c3abe2-344a-4698-9c6b-1c56eb13f9cf
status: stable
description: Compiled help files can run commands.
references:
  - https://attack.mitre.org/techniques/T1218/001/
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1218.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: '\hh.exe'
    Image|endswith|expand: ['%proxy_programs%', '%shells%', '%script_hosts%']
  condition: selection
falsepositives:
  - Old product help that launches a tool
level: high
---
title: An HTML application started a shell or proxy program
id: caccf0fa-c31a-45dc-bfcb-ef5857e5d4c8
status: stable
description: Mshta is a common first stage that hands over to another interpreter.
references:
  - https://attack.mitre.org/techniques/T1218/005/
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1218.005]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: '\mshta.exe'
    Image|endswith|expand: ['%proxy_programs%', '%powershell_hosts%', '\wscript.exe', '\cscript.exe', '\schtasks.exe']
  condition: selection
falsepositives:
  - An in-house HTML application
level: medium
---
title: A script was run from an archive, download or temporary folder
id: d3e555f6-5685-4dc7-85d0-00b5982da55c
status: stable
description: Scripts opened from these places usually arrived by mail or from the web.
references:
  - https://attack.mitre.org/techniques/T1204/002/
  - https://attack.mitre.org/techniques/T1059/005/
  - https://attack.mitre.org/techniques/T1059/007/
author: Agentic-DART
tags: [attack.execution, attack.t1204.002, attack.t1059.005, attack.t1059.007]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith|expand: '%script_hosts%'
    CommandLine|contains: [
      '\Downloads\', '\Temp\Temp1_', '\Temp\Rar$', '\Temp\7zO', '.zip\', '\Content.Outlook\', '\INetCache\',
      '\Temporary Internet Files\', '\Users\Public\']
  condition: selection
falsepositives:
  - An installer or a script that the user fetched on purpose
level: medium
---
title: A script host ran a file that is not named as a script
id: 7f657305-0a28-46f0-a39f-e276024da633
status: stable
description: Naming the engine lets a script hide under any extension.
references:
  - https://attack.mitre.org/techniques/T1059/005/
  - https://attack.mitre.org/techniques/T1059/007/
  - https://attack.mitre.org/techniques/T1036/008/
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1059.005, attack.t1059.007, attack.t1036.008]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['\wscript.exe', '\cscript.exe']
    CommandLine|re|i: '/e:\s*(jscript|vbscript|vbs|\{)'
  filter_script:
    CommandLine|contains: ['.vbs', '.js', '.bat', '.cmd', '.wsf']
  condition: selection and not filter_script
falsepositives:
  - An installer that runs a temporary script
level: medium
---
title: A script host started hidden or downloading PowerShell
id: a18724e6-03cd-4599-8c3e-4f917f7662bf
status: stable
description: A script that hands over to concealed PowerShell is a typical dropper.
references:
  - https://attack.mitre.org/techniques/T1059/005/
  - https://attack.mitre.org/techniques/T1059/001/
author: Agentic-DART
tags: [attack.execution, attack.t1059.005, attack.t1059.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: ['\wscript.exe', '\cscript.exe']
    Image|endswith|expand: '%powershell_hosts%'
    CommandLine|contains|expand: '%stager_marks%'
  condition: selection
falsepositives:
  - A logon script wrapper
level: high
---
title: A command pasted into the Run dialog fetched remote code
id: cbba0ca1-8294-43da-9808-b268cee41039
status: stable
description: Fake verification pages ask the user to paste a download command.
references:
  - https://attack.mitre.org/techniques/T1204/004/
author: Agentic-DART
tags: [attack.execution, attack.initial-access, attack.t1204.004]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: '\Explorer\RunMRU\'
    Details|contains: ['powershell', 'mshta', 'curl', 'msiexec', 'bitsadmin']
  detail:
    Details|contains: ['http', '-enc', 'iex']
  condition: selection and detail
falsepositives:
  - An administrator's one-line installer
level: medium
---
title: WMI started a script host or a concealed command
id: 8106c239-38f7-4eb4-b9bb-c4d8a22108a7
status: stable
description: Processes created through WMI lose their real parent and often come from another host.
references:
  - https://attack.mitre.org/techniques/T1047/
author: Agentic-DART
tags: [attack.execution, attack.t1047]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: '\wmiprvse.exe'
  way_host:
    Image|endswith: ['\mshta.exe', '\msbuild.exe', '\certutil.exe', '\bitsadmin.exe', '\installutil.exe']
  way_concealed:
    CommandLine|contains|expand: '%stager_marks%'
  way_dropped:
    Image|contains: ['\Users\Public\', '\AppData\', '\PerfLogs\']
  filter_servicing:
    Image|endswith: '\dismhost.exe'
  condition: selection and 1 of way_* and not filter_servicing
falsepositives:
  - Management software that runs commands through WMI
level: medium
---
title: WMI started a shell
id: 15648b45-4f65-4e37-a7c2-d002b9bdb064
status: stable
description: Processes created through WMI often come from another host.
references:
  - https://attack.mitre.org/techniques/T1047/
author: Agentic-DART
tags: [attack.execution, attack.t1047]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: '\wmiprvse.exe'
    Image|endswith|expand: ['%shells%', '\wscript.exe', '\cscript.exe', '\rundll32.exe']
  condition: selection
falsepositives:
  - Management and monitoring software
level: low
---
title: A process was created with wmic
id: 1154e064-7d2b-4a15-bc49-9d77657476a2
status: stable
description: Starting a program through WMI breaks the chain of parents.
references:
  - https://attack.mitre.org/techniques/T1047/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/wmic
author: Agentic-DART
tags: [attack.execution, attack.t1047]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\wmic.exe'
    CommandLine|contains|all: ['process', 'call', 'create']
  filter_remote:
    CommandLine|contains: '/node:'
  condition: selection and not filter_remote
falsepositives:
  - An old administration script
level: medium
---
title: A WMI script consumer started a program
id: 7ccfcf8a-4c9a-4a82-b8ab-d37cfd9716a4
status: stable
description: The script consumer host runs only scripts of WMI subscriptions.
references:
  - https://attack.mitre.org/techniques/T1047/
  - https://attack.mitre.org/techniques/T1546/003/
author: Agentic-DART
tags: [attack.execution, attack.persistence, attack.t1047, attack.t1546.003]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: '\scrcons.exe'
  filter_crash:
    Image|endswith: ['\werfault.exe', '\conhost.exe']
  condition: selection and not filter_crash
falsepositives:
  - A vendor's hardware monitor
level: medium
---
title: A scheduled task ran a concealed or downloading command
id: 6f2503d0-f696-4858-a14e-0a5b62c8a394
status: stable
description: The task scheduler started a command with marks of a stager.
references:
  - https://attack.mitre.org/techniques/T1053/005/
author: Agentic-DART
tags: [attack.execution, attack.persistence, attack.t1053.005]
logsource: {product: windows, category: process_creation}
detection:
  way_old:
    ParentImage|endswith: '\taskeng.exe'
  way_new:
    ParentCommandLine|contains: '-s Schedule'
  command:
    CommandLine|contains|expand: '%stager_marks%'
  condition: command and 1 of way_*
falsepositives:
  - A management agent's task
level: medium
---
title: A shell's input and output were tied to a network tool
id: b41930a6-bfc7-45c9-8623-065d051f9f1a
status: stable
description: Netcat and its relatives hand a shell to a remote party.
references:
  - https://attack.mitre.org/techniques/T1059/003/
  - https://attack.mitre.org/techniques/T1095/
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1059.003, attack.t1095]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: '\s(-e|-c|--exec|--sh-exec)\s+["'']?(\S*\\)?(cmd|powershell)(\.exe)?["'']?(\s|$)'
  detail:
    CommandLine|re|i: '\b(nc|nc64|ncat|netcat|socat)\b|\s\d{1,3}(\.\d{1,3}){3}\s+\d+|\s-l'
  condition: selection and detail
falsepositives:
  - An authorised security test
level: high
---
title: An obfuscated command line was given to the command shell
id: 2d7e9d12-42d7-4961-9c5e-a65263551733
status: stable
description: Carets inside words and chains of variable slices hide a command from matching.
references:
  - https://attack.mitre.org/techniques/T1027/010/
  - https://attack.mitre.org/techniques/T1059/003/
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1027.010, attack.t1059.003]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\cmd.exe'
    CommandLine|re|i: '([a-z]\^){4}[a-z]|(%[a-z0-9_]+:~-?\d+,\s*\d+%){4}'
  condition: selection
falsepositives:
  - A generated build script
level: medium
---
title: A program was run from a folder that should hold none
id: 6f03c040-9fd2-4783-99db-5396632b075c
status: stable
description: Intruders favour writable Windows folders that nobody looks into.
references:
  - https://attack.mitre.org/techniques/T1036/005/
  - https://attack.mitre.org/techniques/T1204/002/
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1036.005, attack.t1204.002]
logsource: {product: dart, service: program_run}
detection:
  selection:
    Image|contains|expand: '%unwatched_folders%'
  condition: selection
falsepositives:
  - A badly packaged utility
level: medium
---
title: A program was run from the public profile or the top of ProgramData
id: ea039524-1cf0-468f-8618-d5f89ce7f3b1
status: stable
description: Any account can write to these folders.
references:
  - https://attack.mitre.org/techniques/T1204/002/
author: Agentic-DART
tags: [attack.execution, attack.t1204.002]
logsource: {product: dart, service: program_run}
detection:
  selection:
    Image|re|i: '^([a-z]:|\\volume\{[^}]+\}|\\device\\harddiskvolume\d+)\\(Users\\Public\\.+|ProgramData\\[^\\]+|Windows\\Temp\\[^\\]+)$'
  condition: selection
falsepositives:
  - A portable utility shared between users
level: low
---
title: A program was run from a shadow copy
id: f10f0c02-5283-474b-994b-c4ea98f8db5a
status: stable
description: A payload can be deleted from the live volume and still run from a snapshot.
references:
  - https://attack.mitre.org/techniques/T1564/
  - https://attack.mitre.org/techniques/T1006/
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1564, attack.t1006]
logsource: {product: windows, category: process_creation}
detection:
  way_image:
    Image|contains: 'HarddiskVolumeShadowCopy'
  way_command:
    CommandLine|re|i: '^"?\\\\[?.]\\GLOBALROOT\\Device\\HarddiskVolumeShadowCopy\d+\\\S+\.exe'
  condition: 1 of way_*
falsepositives:
  - A backup verification
level: high
---
title: A program was run from a WebDAV share
id: 39b04125-c3a6-4ec4-83bd-eafb71013919
status: stable
description: A WebDAV path fetches the payload from a web server.
references:
  - https://attack.mitre.org/techniques/T1204/002/
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1204.002, attack.t1105]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith|expand: ['%shells%', '%script_hosts%', '\rundll32.exe', '\regsvr32.exe']
    CommandLine|re|i: '\\\\[^\\\s]+(@ssl|@\d+|\\davwwwroot)[^\s]*\.(exe|dll|bat|cmd|js|vbs|hta|ps1)'
  condition: selection
falsepositives:
  - A document library that holds scripts
level: medium
