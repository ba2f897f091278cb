title: A service was installed that runs a shell command
id: 22840ea7-4142-4cd3-9563-8a43d698c2e8
status: stable
description: A service whose image is an interpreter is how remote execution tools and stagers run as SYSTEM.
references:
  - https://attack.mitre.org/techniques/T1569/002/
  - https://attack.mitre.org/techniques/T1543/003/
author: Agentic-DART
tags: [attack.execution, attack.persistence, attack.privilege-escalation, attack.t1569.002, attack.t1543.003]
logsource: {product: dart, service: service_install}
detection:
  selection:
    ImagePath|re|i: '%comspec%|(^|[\\"\s])(cmd|powershell|pwsh|mshta|wscript|cscript|regsvr32)(\.exe)?"?(\s|$)'
  filter_wrapper:
    ImagePath|re|i: '^"?[a-z]:\\Program Files'
  condition: selection and not filter_wrapper
falsepositives:
  - An administrator wrapping a script as a service
level: medium
---
title: A service was installed that runs a stager or redirects a command
id: 2d5e3050-4881-49c3-a34e-d05f514ee985
status: stable
description: Remote execution tools and implants put their whole command in the service; an administrator names a script.
references:
  - https://attack.mitre.org/techniques/T1569/002/
  - https://attack.mitre.org/techniques/T1543/003/
author: Agentic-DART
tags: [attack.execution, attack.persistence, attack.privilege-escalation, attack.t1569.002, attack.t1543.003]
logsource: {product: dart, service: service_install}
detection:
  selection:
    ImagePath|re|i: '%comspec%|(^|[\\"\s])(cmd|powershell|pwsh|mshta|regsvr32)(\.exe)?"?\s'
    ImagePath|contains|expand: ['%stager_marks%', '^>', '/b /c start /b', '\\\\127.0.0.1\']
  filter_wrapper:
    ImagePath|re|i: '^"?[a-z]:\\Program Files'
  condition: selection and not filter_wrapper
falsepositives:
  - An authorised security test
level: high
---
title: A service was installed that runs a library through rundll32
id: 78492997-530d-443a-9603-ba24b3495cbc
status: stable
description: Services normally name their own program.
references:
  - https://attack.mitre.org/techniques/T1569/002/
  - https://attack.mitre.org/techniques/T1543/003/
author: Agentic-DART
tags: [attack.execution, attack.persistence, attack.t1569.002, attack.t1543.003]
logsource: {product: dart, service: service_install}
detection:
  selection:
    ImagePath|contains: 'rundll32'
  condition: selection
falsepositives:
  - A driver package's helper
level: medium
---
title: A service was installed from a user or temporary folder
id: d621d4fd-6cff-4e33-baa5-1ba438660b7c
status: stable
description: Installed software keeps its services where ordinary users cannot replace them.
references:
  - https://attack.mitre.org/techniques/T1543/003/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1543.003]
logsource: {product: dart, service: service_install}
detection:
  selection:
    ImagePath|contains|expand: ['%unwatched_folders%', '\Users\', '\Windows\Temp\', '\%temp\%', ':\Temp\', ':\tmp\']
  filter_driver:
    ImagePath|endswith: '.sys'
  condition: selection and not filter_driver
falsepositives:
  - A portable utility or an installer's helper
level: medium
---
title: A driver was installed from a user or temporary folder
id: b375cb74-04b0-4300-afaf-b85116ed1502
status: stable
description: Vulnerable drivers are brought along to reach the kernel.
references:
  - https://attack.mitre.org/techniques/T1543/003/
  - https://attack.mitre.org/techniques/T1068/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1543.003, attack.t1068]
logsource: {product: dart, service: service_install}
detection:
  selection:
    ImagePath|contains: ['\Users\', '\Temp\']
    ImagePath|endswith: '.sys'
  condition: selection
falsepositives:
  - Hardware monitors and firmware updaters
level: low
---
title: A service was installed from an administrative share
id: 3e8e0685-9157-4a97-8b35-4570d2038ee6
status: stable
description: Remote execution tools copy a program to ADMIN$ and run it from there.
references:
  - https://attack.mitre.org/techniques/T1021/002/
  - https://attack.mitre.org/techniques/T1569/002/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.002, attack.t1569.002]
logsource: {product: dart, service: service_install}
detection:
  selection:
    ImagePath|contains: ['\ADMIN$\', '\C$\', '\\\\127.0.0.1\']
  condition: selection
falsepositives:
  - A software deployment tool
level: high
---
title: A service with a random name was installed in the Windows folder
id: f1f9971c-3977-4a2f-8a9c-256121b09bda
status: stable
description: Impacket and Metasploit name their service and its program at random.
references:
  - https://attack.mitre.org/techniques/T1021/002/
  - https://attack.mitre.org/techniques/T1569/002/
author: Agentic-DART
tags: [attack.lateral-movement, attack.execution, attack.t1021.002, attack.t1569.002]
logsource: {product: dart, service: service_install}
detection:
  selection:
    ImagePath|re|i: '^%systemroot%\\[a-z]{8}\.exe$'
    ServiceName|re: '^([A-Za-z]{4}|[A-Za-z]{8}|[A-Za-z]{16})$'
  filter_psexec:
    ServiceName: 'PSEXESVC'
  condition: selection and not filter_psexec
falsepositives:
  - An authorised security test
level: high
---
title: A service was installed
id: 5120f7c8-bd51-4e3e-a8e6-9f61641a0ed5
status: stable
description: A new service runs with high privilege at every start.
references:
  - https://attack.mitre.org/techniques/T1543/003/
author: Agentic-DART
tags: [attack.persistence, attack.t1543.003]
logsource: {product: dart, service: service_install}
detection:
  selection:
    ImagePath|contains: '.exe'
  filter_installed:
    ImagePath|contains|expand: ['%installed_folders%', '\system32\', '\SysWOW64\', '\Microsoft.NET\', '\%ProgramFiles']
  condition: selection and not filter_installed
falsepositives:
  - Software installation
level: low
---
title: The service manager started a concealed shell command
id: 2e78c73e-5fbb-4779-88cf-2e28add2dc99
status: stable
description: A service ran an interpreter with redirection, a pipe or an encoded command.
references:
  - https://attack.mitre.org/techniques/T1569/002/
author: Agentic-DART
tags: [attack.execution, attack.privilege-escalation, attack.t1569.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: '\services.exe'
    Image|endswith|expand: ['%shells%', '%script_hosts%', '\regsvr32.exe']
    CommandLine|contains|expand: ['%stager_marks%', 'echo ', ' /b ', '/q /c', 'hidden', '>']
  condition: selection
falsepositives:
  - An administrator wrapping a script as a service
level: high
---
title: A service's program was set to a shell command
id: b4b6ec92-f99c-4486-83d8-0ce0a798405d
status: stable
description: A service that runs an interpreter gives its author SYSTEM.
references:
  - https://attack.mitre.org/techniques/T1543/003/
  - https://attack.mitre.org/techniques/T1569/002/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.execution, attack.t1543.003, attack.t1569.002]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: '\Services\'
    TargetObject|endswith: ['\ImagePath', '\FailureCommand']
    Details|re|i: '%comspec%|(^|[\\"\s])(cmd|powershell|pwsh|mshta|wscript|regsvr32)(\.exe)?"?(\s|$)'
  filter_wrapper:
    Details|re|i: '^"?[a-z]:\\Program Files'
  condition: selection and not filter_wrapper
falsepositives:
  - An administrator wrapping a script as a service
level: medium
---
title: A command pointed a service at a shell or user folder
id: 1731e61b-4b0f-4851-a2aa-b61b0c01e05b
status: stable
description: The service's program or failure action was set to something that installed software does not use.
references:
  - https://attack.mitre.org/techniques/T1543/003/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1543.003]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '(\bsc(\.exe)?"?\s.{0,80}(binpath|command)\s*=|(new|set)-service\s.{0,120}-binarypathname|\\services\\.{0,80}(imagepath|failurecommand|servicedll)).{0,60}(cmd(\.exe)?\s|powershell|%comspec%|rundll32|mshta|\\users\\|\\temp\\|\\tmp\\|\\perflogs\\|\bnc(64)?\.exe|\.(bat|ps1|vbs)\b)'
  condition: selection
falsepositives:
  - An administrator wrapping a script as a service
level: medium
---
title: A service was created from the command line
id: f10bb03f-f255-4a7d-a2a1-3afb1db019c4
status: stable
description: A new service runs with high privilege at every start.
references:
  - https://attack.mitre.org/techniques/T1543/003/
author: Agentic-DART
tags: [attack.persistence, attack.t1543.003]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\sc.exe'
    CommandLine|contains|all: ['create', 'binpath']
  condition: selection
falsepositives:
  - Software installation
level: low
---
title: A service's permissions were rewritten to hide it or open it to everyone
id: e5dc8deb-0877-465d-8e57-0cc81dbaaf6a
status: stable
description: A deny entry hides a service, and a grant on the service manager lets any user create one.
references:
  - https://attack.mitre.org/techniques/T1543/003/
  - https://attack.mitre.org/techniques/T1564/
  - https://attack.mitre.org/techniques/T1574/011/
author: Agentic-DART
tags: [attack.persistence, attack.defense-evasion, attack.privilege-escalation, attack.t1543.003, attack.t1564, attack.t1574.011]
logsource: {product: dart, service: command}
detection:
  way_hidden:
    CommandLine|re|i: '(sdset|SecurityDescriptorSddl)\s.{0,60}\(D;;[A-Z]*LC'
  way_opened:
    CommandLine|re|i: 'sdset\s.*\(A;;(KA|GA|[A-Z]*DC[A-Z]*);;;(WD|AU|BU|IU)\)'
  condition: 1 of way_*
falsepositives:
  - A hardening script
level: medium
---
title: A service library was registered from a user-writable folder
id: 61fccf26-421c-4dfe-9d82-72efc6524c74
status: stable
description: A service host will load the library as SYSTEM.
references:
  - https://attack.mitre.org/techniques/T1543/003/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1543.003]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: '\ServiceDll'
    Details|contains|expand: ['%writable_folders%', '\%temp\%', '\%appdata\%']
  filter_defender:
    Details|contains: '\Microsoft\Windows Defender\'
  condition: selection and not filter_defender
falsepositives:
  - A product that installs itself under ProgramData
level: medium
---
title: A service with a random name failed to start
id: 4e94c5ab-2790-42e7-aba5-ea2d6f800c25
status: stable
description: Metasploit's service runs its payload and never reports to the service manager.
references:
  - https://attack.mitre.org/techniques/T1569/002/
author: Agentic-DART
tags: [attack.execution, attack.lateral-movement, attack.t1569.002]
logsource: {product: windows, service: system}
detection:
  selection:
    Provider_Name: 'Service Control Manager'
    EventID: 7009
    param2|re: '^[A-Za-z]{16}$'
  mixed:
    param2|re: '([a-z][A-Z].*){3}'
  filter_words:
    param2|re: '[a-z]{5}'
  condition: selection and mixed and not filter_words
falsepositives:
  - An authorised security test
level: medium
---
title: A service was installed that runs a script or names no folder
id: ff38a444-3bbf-4081-bea8-a5f193dfdd76
status: stable
description: Installers give a service the full path of a program.
references:
  - https://attack.mitre.org/techniques/T1569/002/
  - https://attack.mitre.org/techniques/T1543/003/
author: Agentic-DART
tags: [attack.execution, attack.persistence, attack.privilege-escalation, attack.t1569.002, attack.t1543.003]
logsource: {product: dart, service: service_install}
detection:
  selection:
    ImagePath|re|i: '^"?[\w.-]+\.exe"?(\s|$)|^"?[^"\s]+\.(bat|cmd|ps1|vbs|js)"?(\s|$)'
  condition: selection
falsepositives:
  - An administrator's experiment
level: medium
