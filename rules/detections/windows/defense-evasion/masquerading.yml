title: A program with a Windows system name ran outside the system folders
id: 2b2491e5-1d3a-4774-b195-383adc6129a6
status: stable
description: Malware borrows the names of Windows' own processes.
references:
  - https://attack.mitre.org/techniques/T1036/005/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1036.005]
logsource: {product: dart, service: program_run}
detection:
  selection:
    Image|re|i|expand: '^([a-z]:|\\volume\{[^}]+\}|\\device\\harddiskvolume\d+)\\(.*\\)?%system_process_names%\.exe$'
  filter_system:
    Image|re|i: '\\(Windows|WINNT)\\(System32|SysWOW64)\\(wbem\\)?[^\\]+$'
  filter_servicing:
    Image|contains: [
      '\Windows\WinSxS\', '\Program Files', '\$WINDOWS.~BT\', '\Windows\SoftwareDistribution\', '\Windows\servicing\',
      '\Windows\SysArm32\']
  filter_software:
    Image|contains|expand: '%software_folders%'
  condition: selection and not 1 of filter_*
falsepositives:
  - A product that ships a program with the same name
level: medium
---
title: A file with a Windows system name was written to a user-writable folder
id: 5db2f1e7-bb49-40b0-b0a3-e3299297830b
status: stable
description: Malware borrows the names of Windows' own processes.
references:
  - https://attack.mitre.org/techniques/T1036/005/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1036.005]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|re|i|expand: '\\%system_process_names%\.exe$'
    TargetFilename|contains|expand: '%writable_folders%'
  filter_image:
    TargetFilename|contains: ['\System32\', '\SysWOW64\', '\WinSxS\', '\amd64_', '\wow64_', '\x86_']
  filter_software:
    TargetFilename|contains|expand: '%software_folders%'
  condition: selection and not 1 of filter_*
falsepositives:
  - Unpacking a Windows image
level: medium
---
title: A program with a misspelt Windows system name was run
id: aa15e267-a49a-4493-9e8d-51a292dff4d6
status: stable
description: The name differs from a system process by a letter.
references:
  - https://attack.mitre.org/techniques/T1036/005/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1036.005]
logsource: {product: dart, service: program_run}
detection:
  selection:
    Image|endswith: [
      '\scvhost.exe', '\svch0st.exe', '\svhost.exe', '\svchosts.exe', '\svchost32.exe', '\svchost64.exe',
      '\svcchost.exe', '\lsas.exe', '\lsasss.exe', '\1sass.exe', '\isass.exe', '\csrs.exe', '\cssrs.exe', '\crss.exe',
      '\expl0rer.exe', '\explorar.exe', '\iexplorer.exe', '\winlogin.exe', '\winlog0n.exe', '\rundl132.exe',
      '\rund1l32.exe', '\spoolsvc.exe', '\taskhosts.exe']
  filter_software:
    Image|contains|expand: '%software_folders%'
  condition: selection and not filter_software
falsepositives:
  - An authorised security test
level: medium
---
title: A renamed copy of a Windows interpreter or utility was run
id: dfc33353-e8b5-4e1b-bf0a-7523804c9e97
status: stable
description: The version resource names a program that defenders watch, but the file is called something else.
references:
  - https://attack.mitre.org/techniques/T1036/003/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1036.003]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    OriginalFileName: [
      'cmd.exe', 'powershell.exe', 'wscript.exe', 'cscript.exe', 'mshta.exe', 'rundll32.exe', 'regsvr32.exe',
      'certutil.exe', 'bitsadmin.exe', 'wmic.exe', 'cmstp.exe', 'reg.exe', 'net.exe', 'schtasks.exe']
  filter_named:
    Image|endswith|expand: [
      '%script_hosts%', '\cmd.exe', '\powershell.exe', '\rundll32.exe', '\regsvr32.exe', '\certutil.exe',
      '\bitsadmin.exe', '\wmic.exe', '\cmstp.exe', '\reg.exe', '\net.exe', '\schtasks.exe']
  filter_installed:
    Image|contains: ':\Program Files'
  condition: selection and not 1 of filter_*
falsepositives:
  - A product that ships a renamed copy
level: medium
---
title: A renamed copy of an administration tool was run
id: e1d18852-50c4-46fa-acae-cf87483b0c45
status: stable
description: The version resource names a tool that intruders bring along, but the file is called something else.
references:
  - https://attack.mitre.org/techniques/T1036/003/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1036.003]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    OriginalFileName: ['psexec.c', 'procdump', 'adfind.exe', 'rclone.exe', 'sdelete.exe', 'psexesvc.exe']
  filter_named:
    Image|re|i: '\\(psexe|procdump|adfind|rclone|sdelete)[^\\]*$'
  condition: selection and not filter_named
falsepositives:
  - An administrator's own naming
level: medium
---
title: A program disguised as a document was run
id: 4e97460c-2591-4738-920a-77ea445b7301
status: stable
description: A double extension or a reversed name makes a program look like a document.
references:
  - https://attack.mitre.org/techniques/T1036/007/
  - https://attack.mitre.org/techniques/T1204/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1036.007, attack.t1204.002]
logsource: {product: dart, service: program_run}
detection:
  selection:
    Image|re|i: '\.(pdf|docx?|xlsx?|pptx?|rtf|txt|jpe?g|png|mp4)[\s_]*\.(exe|scr|com|pif)$|\x{202e}'
  filter_software:
    Image|contains|expand: '%software_folders%'
  condition: selection and not filter_software
falsepositives:
  - An authorised security test
level: medium
---
title: A program ran under an extension that is not a program's
id: 0b4e8220-d2c9-409e-8cc7-541c452d9d85
status: stable
description: Windows runs any file with a program's content, whatever it is called.
references:
  - https://attack.mitre.org/techniques/T1036/008/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1036.008]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['.jpg', '.png', '.gif', '.txt', '.pdf', '.log', '.doc', '.docx', '.ico', '.ini']
  condition: selection
falsepositives:
  - An installer's helper
level: medium
---
title: A system interpreter was copied under another name
id: aad2f899-76d3-4431-9707-987968c5e976
status: stable
description: A copy evades controls that go by name or path.
references:
  - https://attack.mitre.org/techniques/T1036/003/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1036.003]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: '\b(copy|xcopy|copy-item|cp)\s.{0,20}\\(system32|syswow64)\\(\S*\\)?(cmd|powershell|rundll32|certutil|mshta|wscript|cscript|regsvr32|bitsadmin)\.exe'
  condition: selection
falsepositives:
  - A script that builds a recovery image
level: medium
---
title: A service host was started by something other than the service manager
id: b53e670f-c0d9-4c51-b8f4-d0a1dbcc56dc
status: stable
description: A svchost with no service group under an ordinary parent is a shell for injected code.
references:
  - https://attack.mitre.org/techniques/T1036/005/
  - https://attack.mitre.org/techniques/T1055/012/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1036.005, attack.t1055.012]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\svchost.exe'
    CommandLine|re|i: '^"?[^"\s]*svchost(\.exe)?"?\s*$'
    ParentImage|endswith: '.exe'
  filter_manager:
    ParentImage|endswith: ['\services.exe', '\msmpeng.exe', '\svchost.exe', '\rpcnet.exe']
  condition: selection and not filter_manager
falsepositives:
  - Security software that sandboxes samples
level: medium
---
title: A program or script was hidden in or run from a data stream
id: 0c3e9ec8-ddf9-45ca-b34c-a2c629ef97da
status: stable
description: Alternate data streams do not show in folder listings.
references:
  - https://attack.mitre.org/techniques/T1564/004/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1564.004]
logsource: {product: windows, category: process_creation}
detection:
  way_image:
    Image|re|i: '\\[^\\:]+:[^\\:]+$'
  way_command:
    CommandLine|re|i: '(>\s*|wscript\s+|cscript\s+|rundll32\s+|call create\s+)"?\S*[\w-]{2,}\.\w{2,4}:[\w-]+\.(exe|dll|vbs|js|ps1|bat|hta)\b'
  condition: 1 of way_*
falsepositives:
  - An authorised security test
level: medium
---
title: A file was marked as hidden and system
id: 17245144-a522-4e38-9ecb-4b1ace38c9d5
status: stable
description: Explorer does not show such files by default.
references:
  - https://attack.mitre.org/techniques/T1564/001/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/attrib
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1564.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\attrib.exe'
    CommandLine|contains|all: ['+h', '+s']
  filter_folder:
    CommandLine|contains: 'desktop.ini'
  condition: selection and not filter_folder
falsepositives:
  - Installers and folder customisation
level: low
---
title: A Windows library's namesake was loaded from a user-writable folder
id: 64fcc02e-0a04-4120-9c06-2c774cf8b5b5
status: stable
description: A signed program loads the copy beside it in place of the one in System32.
references:
  - https://attack.mitre.org/techniques/T1574/001/
  - https://attack.mitre.org/versions/v16/techniques/T1574/002/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.defense-evasion, attack.persistence, attack.privilege-escalation, attack.t1574.001, attack.t1574.002]
logsource: {product: windows, category: image_load}
detection:
  selection:
    ImageLoaded|re|i: '\\(version|winmm|wininet|winhttp|userenv|uxtheme|dwmapi|cryptbase|cryptsp|secur32|sspicli|netutils|profapi|propsys|wtsapi32|mpsvc|mpclient|msimg32|iphlpapi|samlib|wlanapi|oleacc|mscoree|duser|dui70|edputil|srrstr|wwlib|ntmarta)\.dll$'
    ImageLoaded|contains|expand: '%writable_folders%'
    Signed: 'false'
  condition: selection
falsepositives:
  - A portable program that ships a proxy library
level: medium
---
title: An unsigned library was loaded into LSASS
id: dcda72dc-96af-4d85-a287-89b172f3d014
status: stable
description: Code inside LSASS sees every credential.
references:
  - https://attack.mitre.org/techniques/T1547/008/
  - https://attack.mitre.org/techniques/T1003/001/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.credential-access, attack.persistence, attack.t1547.008, attack.t1003.001]
logsource: {product: windows, category: image_load}
detection:
  selection:
    Image|endswith: '\lsass.exe'
    Signed: 'false'
  filter_installed:
    ImageLoaded|contains: ':\Program Files'
  filter_microsoft:
    Company|startswith: 'Microsoft'
  condition: selection and not 1 of filter_*
falsepositives:
  - An unsigned password filter or smart card module
level: medium
---
title: A system service loaded an unsigned library from a user-writable folder
id: 1f9086e2-3419-4d35-878f-d01270972121
status: stable
description: A library that users can replace runs with the service's privileges.
references:
  - https://attack.mitre.org/techniques/T1574/001/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.defense-evasion, attack.t1574.001]
logsource: {product: windows, category: image_load}
detection:
  selection:
    Image|endswith: [
      '\wuauclt.exe', '\svchost.exe', '\spoolsv.exe', '\msdtc.exe', '\searchindexer.exe', '\wmiprvse.exe',
      '\winlogon.exe', '\services.exe']
    Signed: 'false'
    ImageLoaded|contains: [':\Users\', '\Temp\', ':\PerfLogs\', ':\ProgramData\']
  filter_microsoft:
    Company|startswith: 'Microsoft'
  condition: selection and not filter_microsoft
falsepositives:
  - A badly packaged driver
level: medium
