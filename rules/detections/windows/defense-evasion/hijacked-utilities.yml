title: A utility that can launch programs started a shell or a user's program
id: 3ab30643-a23c-45c4-930f-04cac89ba82c
status: stable
description: Intruders start their code through signed programs that nobody watches.
references:
  - https://attack.mitre.org/techniques/T1218/
  - https://attack.mitre.org/techniques/T1202/
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1218, attack.t1202]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: [
      '\diskshadow.exe', '\vshadow.exe', '\cmstp.exe', '\infdefaultinstall.exe', '\ie4uinit.exe', '\xwizard.exe',
      '\verclsid.exe', '\odbcconf.exe', '\presentationhost.exe', '\settingsynchost.exe', '\appvlp.exe', '\dxcap.exe',
      '\wlrmdr.exe', '\extexport.exe', '\scriptrunner.exe', '\regsvr32.exe', '\msxsl.exe', '\wmic.exe',
      '\installutil.exe', '\certutil.exe', '\wab.exe', '\msdt.exe', '\mavinject.exe']
  way_shell:
    Image|endswith|expand: ['%shells%', '%script_hosts%']
  way_user:
    Image|contains|expand: '%staging_folders%'
  condition: selection and 1 of way_*
falsepositives:
  - A rare administrative use
level: medium
---
title: A signed script or utility was made to run a command
id: f0bf8d35-dd7a-4d05-962b-c3c7954692f4
status: stable
description: These switches turn a Microsoft-signed file into a launcher.
references:
  - https://attack.mitre.org/techniques/T1216/
  - https://attack.mitre.org/techniques/T1218/
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1216, attack.t1218]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: 'winrm(\.vbs|\.cmd)?"?\s+i(nvoke)?\s+create\s.*win32_process|-LoadAndRunDiagScript|verclsid.*/s\s+/c\s+\{[^}]+\}\s*$|msiexec(\.exe)?"?\s+[/-][yz]\s+"?[a-z]:\\users\\|proxycommand="?(cmd|powershell)|mshtml(\.dll)?,\s*printhtml.*\.hta|rundll32.*\s[-/]sta\s+\{|\bcmd.*/c.*(/\.\.){4}'
  condition: selection
falsepositives:
  - A rare administrative use
level: medium
---
title: A registration or profile utility loaded the scriptlet engine
id: 3d5d9e19-6fbb-4345-9210-5b637d25c04a
status: stable
description: Scrobj.dll runs script from a local or remote scriptlet.
references:
  - https://attack.mitre.org/techniques/T1218/010/
  - https://attack.mitre.org/techniques/T1218/003/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1218.010, attack.t1218.003]
logsource: {product: windows, category: image_load}
detection:
  selection:
    Image|endswith: ['\regsvr32.exe', '\cmstp.exe', '\rundll32.exe']
    ImageLoaded|endswith: '\scrobj.dll'
  condition: selection
falsepositives:
  - Registering an old script component
level: medium
---
title: A script host loaded the .NET runtime
id: d739b537-db2e-4447-8950-fac1fa10face
status: stable
description: Script droppers deserialise a .NET payload in memory.
references:
  - https://attack.mitre.org/techniques/T1620/
  - https://attack.mitre.org/techniques/T1059/007/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1620, attack.t1059.007]
logsource: {product: windows, category: image_load}
detection:
  selection:
    Image|endswith: ['\mshta.exe', '\wscript.exe', '\msxsl.exe', '\wmic.exe']
    ImageLoaded|endswith: ['\clr.dll', '\mscorwks.dll']
  condition: selection
falsepositives:
  - A script that uses a .NET class through COM
level: medium
---
title: An Office macro reached for WMI
id: efef9f4d-024b-4915-8337-c4691c1f6daf
status: stable
description: Macros start programs through WMI so that Office is not their parent.
references:
  - https://attack.mitre.org/techniques/T1047/
  - https://attack.mitre.org/techniques/T1204/002/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1047, attack.t1204.002]
logsource: {product: windows, category: image_load}
detection:
  selection:
    Image|endswith: ['\winword.exe', '\excel.exe', '\powerpnt.exe']
    ImageLoaded|endswith: '\wbemdisp.dll'
  condition: selection
falsepositives:
  - A business macro that reads system details
level: medium
---
title: A program or script was written to a data stream
id: 3fa2c5f7-8cc6-4e54-b59e-13ce78157799
status: stable
description: Alternate data streams do not show in folder listings.
references:
  - https://attack.mitre.org/techniques/T1564/004/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1564.004]
logsource: {product: windows, category: create_stream_hash}
detection:
  selection:
    TargetFilename|re|i: '\\[^\\:]*:[^\\:]+\.(exe|dll|ps1|vbs|js|bat|hta)$'
  condition: selection
falsepositives:
  - An authorised security test
level: medium
---
title: An unsigned driver was loaded
id: e0594902-3460-4f7e-bd30-abd03d7b2b80
status: stable
description: Rootkits and tools that disable security software run in the kernel.
references:
  - https://attack.mitre.org/techniques/T1014/
  - https://attack.mitre.org/techniques/T1553/006/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.defense-evasion, attack.privilege-escalation, attack.t1014, attack.t1553.006]
logsource: {product: windows, category: driver_load}
detection:
  selection:
    Signed: 'false'
  filter_system:
    ImageLoaded|contains: [':\Windows\System32\', ':\Program Files']
  condition: selection and not filter_system
falsepositives:
  - A driver developer's test machine
level: medium
---
title: A compiler built a source file from a public or system folder
id: 15eb6b2c-6431-4dc3-8778-9d45d3373c18
status: stable
description: Source code passes scanners that a program would not.
references:
  - https://attack.mitre.org/techniques/T1027/004/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1027.004]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['\csc.exe', '\vbc.exe', '\jsc.exe']
    CommandLine|re|i: '\\(Users\\Public|ProgramData|PerfLogs|Windows\\Tasks)\\[^\\\s]+\.(cs|vb|js|txt)\b'
  condition: selection
falsepositives:
  - A developer trying a sample
level: medium
