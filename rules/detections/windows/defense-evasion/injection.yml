title: A thread was started in another process from unbacked memory
id: 750f076e-2cd7-4ccd-b519-f3568bfe20df
status: stable
description: A remote thread whose start belongs to no module runs injected code.
references:
  - https://attack.mitre.org/techniques/T1055/002/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.defense-evasion, attack.privilege-escalation, attack.t1055.002]
logsource: {product: windows, category: create_remote_thread}
detection:
  way_absent:
    StartModule: null
  way_blank:
    StartModule: ['', '-']
  filter_installed:
    SourceImage|contains|expand: '%installed_folders%'
  filter_system:
    SourceImage|re|i: ':\\Windows\\(System32|SysWOW64)\\'
  filter_kernel:
    SourceImage: ['System', '<unknown process>']
  condition: 1 of way_* and not 1 of filter_*
falsepositives:
  - Security or accessibility software that hooks processes
level: medium
---
title: A library was injected into another process
id: 2293de9f-ee5e-477c-a531-5a380fd68eca
status: stable
description: A remote thread that starts at LoadLibrary loads the caller's library.
references:
  - https://attack.mitre.org/techniques/T1055/001/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.defense-evasion, attack.privilege-escalation, attack.t1055.001]
logsource: {product: windows, category: create_remote_thread}
detection:
  selection:
    StartFunction|startswith: 'LoadLibrary'
  filter_installed:
    SourceImage|contains|expand: '%installed_folders%'
  condition: selection and not filter_installed
falsepositives:
  - Overlay and accessibility software
level: medium
---
title: A script host or Office program started a thread in another process
id: 1e16979a-7935-4621-97a7-a7d7025e426d
status: stable
description: Interpreters and documents have no reason to run code in other processes.
references:
  - https://attack.mitre.org/techniques/T1055/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.defense-evasion, attack.privilege-escalation, attack.t1055]
logsource: {product: windows, category: create_remote_thread}
detection:
  selection:
    SourceImage|endswith|expand: [
      '%script_hosts%', '\powershell.exe', '\regsvr32.exe', '\rundll32.exe', '\winword.exe', '\excel.exe',
      '\msbuild.exe']
  filter_console:
    StartFunction: 'CtrlRoutine'
  condition: selection and not filter_console
falsepositives:
  - An authorised security test
level: high
---
title: A Windows process was opened for writing by code that belongs to no file
id: aca4f398-12bb-4bd1-8328-4df2eebf9b70
status: stable
description: Shellcode opened another process with the rights that injection needs.
references:
  - https://attack.mitre.org/techniques/T1055/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.defense-evasion, attack.privilege-escalation, attack.t1055]
logsource: {product: windows, category: process_access}
detection:
  selection:
    CallTrace|re|i: '^[^|]*ntdll\.dll\+\w+\|([^|]*(wow64\w*|ntdll|kernelbase|kernel32)\.dll\+\w+\|)*UNKNOWN\(\w+\)$'
    TargetImage|contains: ':\Windows\'
    GrantedAccess: ['0x1fffff', '0x1f3fff', '0x1f1fff', '0x143a', '0x147a']
  filter_installed:
    SourceImage|contains|expand: '%installed_folders%'
  filter_self:
    SourceImage|fieldref: 'TargetImage'
  filter_compiled:
    CallTrace|contains: 'UNKNOWN(00007FF'
  condition: selection and not 1 of filter_*
falsepositives:
  - Programs that generate code at run time
level: medium
---
title: A process was opened with a direct system call
id: 8ca7ec22-b75b-42c1-a7c5-f67d2a5b97c1
status: stable
description: A call stack that does not begin in ntdll bypasses the hooks of security software.
references:
  - https://attack.mitre.org/techniques/T1106/
  - https://attack.mitre.org/techniques/T1055/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1106, attack.t1055]
logsource: {product: windows, category: process_access}
detection:
  selection:
    CallTrace|re|i: '^(UNKNOWN\(0|[a-z]:\\Users\\)'
  filter_installed:
    SourceImage|contains|expand: '%installed_folders%'
  condition: selection and not filter_installed
falsepositives:
  - Anti-cheat and copy protection software
level: medium
---
title: A running Windows program's image was replaced
id: 04eee725-fa48-4dc2-8476-331cfae6e44e
status: stable
description: The code in memory no longer matches the file, as after hollowing.
references:
  - https://attack.mitre.org/techniques/T1055/012/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.defense-evasion, attack.privilege-escalation, attack.t1055.012]
logsource: {product: windows, category: process_tampering}
detection:
  selection:
    Type: 'Image is replaced'
    Image|contains: ':\Windows\'
  filter_wmi:
    Image|endswith: '\wmiadap.exe'
  condition: selection and not filter_wmi
falsepositives:
  - Packed programs and self-updating browsers
level: medium
---
title: Mavinject injected a library
id: 00126eef-3036-4edf-8e6e-8979588c0605
status: stable
description: A signed App-V helper injects any library into a running process.
references:
  - https://attack.mitre.org/techniques/T1218/013/
  - https://attack.mitre.org/techniques/T1055/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.privilege-escalation, attack.t1218.013, attack.t1055.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|contains: '/injectrunning'
  filter_appv:
    ParentImage|endswith: '\appvclient.exe'
  condition: selection and not filter_appv
falsepositives:
  - App-V itself
level: high
---
title: A program that starts nothing started a shell
id: 029c0f72-016c-45db-892a-6dba9c2bcee4
status: stable
description: Shells under these programs show that code was injected into them.
references:
  - https://attack.mitre.org/techniques/T1055/
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1055]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: [
      '\notepad.exe', '\wuauclt.exe', '\werfault.exe', '\calc.exe', '\mspaint.exe', '\gpupdate.exe',
      '\searchprotocolhost.exe', '\regasm.exe', '\regsvcs.exe', '\upnpcont.exe', '\ctfmon.exe']
    Image|endswith|expand: ['%shells%', '\whoami.exe', '\net.exe', '\rundll32.exe']
  filter_printing:
    CommandLine|contains: ['printui', 'shell32.dll']
  condition: selection and not filter_printing
falsepositives:
  - An authorised security test
level: high
---
title: A program in a user's folder started a thread in a Windows process
id: 5bff3801-9e1b-493a-84ff-2f4a20c92265
status: stable
description: Implants move into system processes to hide and to gain their rights.
references:
  - https://attack.mitre.org/techniques/T1055/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.defense-evasion, attack.privilege-escalation, attack.t1055]
logsource: {product: windows, category: create_remote_thread}
detection:
  selection:
    SourceImage|contains|expand: '%writable_folders%'
    TargetImage|contains: ':\Windows\'
  filter_defender:
    SourceImage|contains: '\Microsoft\Windows Defender\'
  filter_console:
    StartFunction: ['CtrlRoutine', 'DbgUiRemoteBreakin', 'RtlpQueryProcessDebugInformationRemote']
  condition: selection and not 1 of filter_*
falsepositives:
  - A portable debugger or overlay
level: medium
