title: A program was run from a download folder
id: d66d8871-bc17-4177-ac47-26e35f76a4fc
status: stable
description: Many intrusions begin with a downloaded program.
references:
  - https://attack.mitre.org/techniques/T1204/002/
author: Agentic-DART
tags: [attack.execution, attack.t1204.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|contains: '\Downloads\'
  condition: selection
falsepositives:
  - Installing software
level: low
---
title: A screen saver or Control Panel file was run from a download or temporary folder
id: 0970158c-619b-43ba-8cb5-dd4ddfe2ed17
status: stable
description: These are programs under extensions that users do not recognise.
references:
  - https://attack.mitre.org/techniques/T1204/002/
author: Agentic-DART
tags: [attack.execution, attack.t1204.002]
logsource: {product: dart, service: program_run}
detection:
  selection:
    Image|contains: ['\Downloads\', '\Temp\', '\Content.Outlook\', '\Desktop\']
    Image|endswith: ['.scr', '.cpl', '.pif']
  condition: selection
falsepositives:
  - A user trying a downloaded screen saver
level: medium
---
title: A script host started a program from a temporary or public folder
id: 31d71d05-9efc-45bf-9783-45b7bc89312b
status: stable
description: Droppers write their payload and start it.
references:
  - https://attack.mitre.org/techniques/T1204/002/
  - https://attack.mitre.org/techniques/T1059/
author: Agentic-DART
tags: [attack.execution, attack.t1204.002, attack.t1059]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith|expand: ['%script_hosts%', '\regsvr32.exe']
    Image|contains: ['\Users\Public\', '\AppData\Local\Temp\', '\AppData\Roaming\']
  condition: selection
falsepositives:
  - A script that unpacks and runs an installer
level: medium
---
title: A program in a user's folder claimed to be a Windows accessory
id: fce65e08-8c07-43a7-bcd4-68149eb02903
status: stable
description: Malware copies the version resource of a harmless Windows program.
references:
  - https://attack.mitre.org/techniques/T1036/005/
  - https://attack.mitre.org/techniques/T1204/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1036.005, attack.t1204.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    OriginalFileName: [
      'calc.exe', 'notepad.exe', 'mspaint.exe', 'svchost.exe', 'explorer.exe', 'lsass.exe', 'taskmgr.exe', 'osk.exe']
    Image|contains|expand: '%writable_folders%'
  filter_named:
    Image|endswith: ['\calc.exe', '\notepad.exe', '\mspaint.exe', '\explorer.exe', '\taskmgr.exe', '\osk.exe']
  condition: selection and not filter_named
falsepositives:
  - A user's own copy of the accessory
level: medium
---
title: The management console started a program from a staging folder
id: da9bb4c7-3bf0-4299-b36d-4efba04f2682
status: stable
description: A crafted console file runs code, elevated without a prompt.
references:
  - https://attack.mitre.org/techniques/T1218/014/
  - https://attack.mitre.org/techniques/T1548/002/
author: Agentic-DART
tags: [attack.execution, attack.privilege-escalation, attack.defense-evasion, attack.t1218.014, attack.t1548.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: '\mmc.exe'
    Image|contains|expand: '%staging_folders%'
  filter_servicing:
    Image|endswith: '\dismhost.exe'
  condition: selection and not filter_servicing
falsepositives:
  - A snap-in that unpacks a helper
level: medium
---
title: A package was installed from a web address
id: c172edd9-41ee-4fce-af94-b7cb20991673
status: stable
description: Windows Installer fetched and ran a remote package.
references:
  - https://attack.mitre.org/techniques/T1218/007/
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1218.007]
logsource: {product: windows, service: application}
detection:
  selection:
    Provider_Name: 'MsiInstaller'
    EventID: [1040, 1042]
    Data|startswith: ['http://', 'https://']
  filter_managed:
    Data|contains: ['.microsoft.com/', '.windowsupdate.com/', '/SMS_DP_', '.azureedge.net/']
  condition: selection and not filter_managed
falsepositives:
  - Deployment from a vendor's or management service's address
level: medium
---
title: A file type or protocol was set to run a shell command
id: 84dd06f3-d76e-4566-a789-60b4129b77b0
status: stable
description: Opening such a file or address runs the command.
references:
  - https://attack.mitre.org/techniques/T1546/001/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.execution, attack.t1546.001]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: '\shell\open\command'
    Details|re|i: '^"?(\S*\\)?(cmd|powershell|mshta)(\.exe)?"?\s'
  filter_passes_file:
    Details|contains: ['%1', '%L', '%V']
  condition: selection and not filter_passes_file
falsepositives:
  - A developer's own context menu entry
level: medium
---
title: An archive was unpacked with a password from the command line
id: 2d2a1b74-a407-4b5c-8e21-65e4a34ea65a
status: stable
description: Tools travel in encrypted archives to get past scanning.
references:
  - https://attack.mitre.org/techniques/T1140/
  - https://attack.mitre.org/techniques/T1027/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1140, attack.t1027]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith|expand: ['%archivers%', '\unrar.exe']
    CommandLine|re|i: '\s[ex]\s(.*\s)?-p\S'
  condition: selection
falsepositives:
  - An installation script
level: low
---
title: A windowed script host ran a file from a user's temporary or roaming folder
id: 8d473f45-28f4-457c-a073-ddd9fde5ac90
status: stable
description: Droppers unpack their scripts there.
references:
  - https://attack.mitre.org/techniques/T1059/005/
  - https://attack.mitre.org/techniques/T1059/007/
  - https://attack.mitre.org/techniques/T1204/002/
author: Agentic-DART
tags: [attack.execution, attack.t1059.005, attack.t1059.007, attack.t1204.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['\wscript.exe', '\mshta.exe']
    CommandLine|re|i: '\\(AppData\\(Roaming|Local\\Temp)|ProgramData)\\[^\\]+\.(vbs|vbe|js|jse|wsf|hta)\b'
  condition: selection
falsepositives:
  - An installer's script
level: medium
