title: LSASS memory was dumped with comsvcs.dll
id: 6b4fac64-0e0d-451b-bd22-d41a98b01048
status: stable
description: The MiniDump export of comsvcs.dll was called on a command line that names LSASS.
references:
  - https://attack.mitre.org/techniques/T1003/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|contains|all: ['comsvcs', 'lsass']
    CommandLine|contains: ['minidump', '#24', '#+24', '#-']
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: Process memory was dumped with comsvcs.dll
id: dfd3eb5f-9af7-4e65-a5b8-8be962df2fbe
status: stable
description: The MiniDump export of comsvcs.dll writes any process's memory to a file and is a common way to read LSASS.
references:
  - https://attack.mitre.org/techniques/T1003/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: 'comsvcs(\.dll)?["'']?[\s,]+["'']?(minidump|#\+?0*24|#-\d+)'
  filter_named:
    CommandLine|contains: 'lsass'
  condition: selection and not filter_named
falsepositives:
  - A developer dumping a process without a debugger
level: high
---
title: A dump tool was pointed at LSASS
id: bb723071-95dc-4403-a446-f04dca28bb20
status: stable
description: A command line names LSASS together with a memory dump switch or file.
references:
  - https://attack.mitre.org/techniques/T1003/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|contains: 'lsass'
  detail:
    CommandLine|contains: [' -ma ', ' /ma ', ' -mm ', ' -mp ', '.dmp', 'procdump', 'minidump', '.dump']
  filter_crash:
    Image|endswith: ['\werfault.exe', '\werfaultsecure.exe']
  filter_comsvcs:
    CommandLine|contains: 'comsvcs'
  condition: selection and detail and not 1 of filter_*
falsepositives:
  - A support engineer diagnosing a fault in LSASS
level: high
---
title: A Windows diagnostic program was used to dump a process's memory
id: 3b5760a4-6ddf-4c73-a67a-856c95c46620
status: stable
description: Signed diagnostic helpers can write a full memory dump, which intruders use against LSASS.
references:
  - https://attack.mitre.org/techniques/T1003/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, category: process_creation}
detection:
  way_leak:
    Image|endswith: '\rdrleakdiag.exe'
    CommandLine|contains: 'fullmemdmp'
  way_sql:
    Image|endswith: '\sqldumper.exe'
    CommandLine|contains: ['0x01100', ' 0x0110']
  way_trace:
    Image|endswith: '\tttracer.exe'
    CommandLine|contains: ['-dumpfull', '-attach']
  condition: 1 of way_*
falsepositives:
  - A support engineer collecting a dump
level: medium
---
title: ProcDump wrote a full memory dump
id: b33ac8b5-5a29-40c5-8573-4acffdcf415a
status: stable
description: A full dump by process number may be of LSASS.
references:
  - https://attack.mitre.org/techniques/T1003/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|contains: '\procdump'
    CommandLine|contains|windash: ' -ma '
  condition: selection
falsepositives:
  - Troubleshooting of any program
level: low
---
title: LSASS was opened by code that belongs to no file
id: 509b089e-d9ec-4d94-88eb-3c12cc1cc75b
status: stable
description: The call stack that opened LSASS for reading passes through memory that no module backs.
references:
  - https://attack.mitre.org/techniques/T1003/001/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, category: process_access}
detection:
  selection:
    TargetImage|endswith: '\lsass.exe'
    CallTrace|contains: 'UNKNOWN(0'
    GrantedAccess|re|i: '[13579bdf][0-9a-f]$'
  filter_installed:
    SourceImage|contains|expand: '%installed_folders%'
  filter_dotnet:
    CallTrace|contains: ['.ni.dll', '\clr.dll', '\coreclr.dll', 'UNKNOWN(00007FF']
  condition: selection and not 1 of filter_*
falsepositives:
  - Security software that generates code at run time
level: high
---
title: LSASS was opened by a memory dump library
id: 3351de64-c5b2-4e9a-9a60-28b24d567fb3
status: stable
description: The call stack that opened LSASS passes through the libraries that write minidumps.
references:
  - https://attack.mitre.org/techniques/T1003/001/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, category: process_access}
detection:
  selection:
    TargetImage|endswith: '\lsass.exe'
    CallTrace|contains: ['dbghelp.dll', 'dbgcore.dll', 'comsvcs.dll']
  filter_crash:
    SourceImage|endswith: ['\WerFault.exe', '\WerFaultSecure.exe']
  condition: selection and not filter_crash
falsepositives:
  - Windows Error Reporting after LSASS crashed
level: high
---
title: LSASS memory was opened by a script host or proxy program
id: 377d4e7f-af5f-4307-8318-a6c613688889
status: stable
description: A program that runs other people's code obtained the right to read LSASS memory.
references:
  - https://attack.mitre.org/techniques/T1003/001/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, category: process_access}
detection:
  selection:
    TargetImage|endswith: '\lsass.exe'
    SourceImage|endswith|expand: [
      '%shells%', '%script_hosts%', '\rundll32.exe', '\regsvr32.exe', '\msbuild.exe', '\installutil.exe',
      '\wsmprovhost.exe', '\python.exe', '\notepad.exe', '\winword.exe', '\excel.exe']
    GrantedAccess: ['0x1010', '0x1038', '0x1438', '0x143a', '0x1fffff', '0x1f1fff', '0x1f0fff']
  filter_process_list:
    CallTrace|contains: ['\System.ni.dll', '\System.Diagnostics.Process']
  condition: selection and not filter_process_list
falsepositives:
  - An inventory script that lists every process's modules
level: high
---
title: LSASS memory was opened by a program outside the installed software
id: 6c5f00dc-c4fd-4233-aac5-356b33e5318f
status: stable
description: A program outside the Windows and Program Files folders obtained the rights that credential dumpers ask for.
references:
  - https://attack.mitre.org/techniques/T1003/001/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, category: process_access}
detection:
  selection:
    TargetImage|endswith: '\lsass.exe'
    GrantedAccess: ['0x1010', '0x1038', '0x1438', '0x143a', '0x1fffff', '0x1f1fff', '0x1f0fff', '0x1f3fff']
  filter_installed:
    SourceImage|contains|expand: [
      '%installed_folders%', ':\Windows\System32\', ':\Windows\SysWOW64\', ':\Windows\WinSxS\', ':\Windows\Sysmon',
      ':\Windows\CCM\', ':\WindowsAzure\', ':\Windows\Microsoft.NET\']
  filter_viewer:
    SourceImage|contains: ['\procexp', '\procmon', '\handle64.exe', '\handle.exe', '\MpSigStub.exe', '\mrt.exe']
  filter_installer:
    SourceImage|re|i: '(setup|install|update)[^\\]*$|\.tmp$|\\AppData\\Local\\Programs\\'
  condition: selection and not 1 of filter_*
falsepositives:
  - A portable process viewer, debugger or memory acquisition tool
level: medium
---
title: A thread was started inside LSASS by another program
id: a64e2f9e-9f21-4559-9d94-bb6a9998cb2c
status: stable
description: Code injected into LSASS can read or intercept credentials.
references:
  - https://attack.mitre.org/techniques/T1003/001/
  - https://attack.mitre.org/techniques/T1055/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.credential-access, attack.defense-evasion, attack.t1003.001, attack.t1055]
logsource: {product: windows, category: create_remote_thread}
detection:
  selection:
    TargetImage|endswith: '\lsass.exe'
  filter_installed:
    SourceImage|contains|expand: '%installed_folders%'
  filter_system:
    SourceImage|endswith: ['\System32\csrss.exe', '\System32\wininit.exe']
  condition: selection and not 1 of filter_*
falsepositives:
  - Security software that instruments LSASS
level: high
---
title: A dump of LSASS memory was written to disk
id: 18c75e61-3f94-47b2-94a5-9b840b8a7faf
status: stable
description: A file is named as a dump of the process that holds credentials.
references:
  - https://attack.mitre.org/techniques/T1003/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|re|i: '\\(lsass|dumpert)[^\\]*\.(dmp|dump|mdmp|zip|rar|7z)$'
  condition: selection
falsepositives:
  - A dump taken for a support case
level: medium
---
title: An account obtained read access to LSASS memory
id: 1533f9a5-54fb-4afb-88cb-4ebd030a3395
status: stable
description: Object auditing recorded a handle to LSASS with the rights that credential dumpers ask for.
references:
  - https://attack.mitre.org/techniques/T1003/001/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4656
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4663
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: [4656, 4663]
    ObjectName|endswith: '\lsass.exe'
    AccessMask: ['0x10', '0x1010', '0x1038', '0x1438', '0x143a', '0x1fffff', '0x1f1fff', '0x1f0fff', '0x1f3fff']
  filter_installed:
    ProcessName|contains|expand: [
      '%installed_folders%', ':\Windows\Sysmon', ':\Windows\CCM\', ':\WindowsAzure\', '\procexp', '\procmon']
  filter_system:
    ProcessName|endswith: [
      '\wmiprvse.exe', '\svchost.exe', '\csrss.exe', '\wininit.exe', '\lsass.exe', '\services.exe', '\msiexec.exe',
      '\taskmgr.exe', '\mrt.exe', '\perfmon.exe', '\taskhostw.exe', '\lsm.exe']
  condition: selection and not 1 of filter_*
falsepositives:
  - A process viewer or debugger run by an administrator
level: medium
---
title: LSASS was set to be dumped when it exits
id: ea895056-d43c-41ce-a868-c829ecf0d87f
status: stable
description: Silent process exit monitoring makes Windows Error Reporting write LSASS memory to a file.
references:
  - https://attack.mitre.org/techniques/T1003/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, category: registry_event}
detection:
  selection:
    TargetObject|contains: '\SilentProcessExit\lsass.exe'
  condition: selection
falsepositives:
  - Diagnosis of a failing LSASS
level: high
---
title: LSASS was cloned
id: a3262e39-021c-49f4-a3ce-947fb61c15df
status: stable
description: A cloned LSASS is dumped in place of the original.
references:
  - https://attack.mitre.org/techniques/T1003/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: '\lsass.exe'
    Image|endswith: '\lsass.exe'
  condition: selection
falsepositives:
  - Windows Error Reporting taking a snapshot
level: high
