title: Regsvr32 ran a scriptlet
id: 8fccdcb1-81cd-4850-8f43-9f849a284685
status: stable
description: A signed Windows program ran script code from a file or address.
references:
  - https://attack.mitre.org/techniques/T1218/010/
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1218.010]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: '[/-]i:\s*["'']?(https?:|ftp:|\\\\)|[/-]i:.*scrobj|scrobj.*[/-]i:'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: Regsvr32 loaded a file that is not named as a library
id: a8abc9c5-fd1f-411c-bdd5-e559a0ba43e5
status: stable
description: Payloads are registered under the extensions of pictures and data.
references:
  - https://attack.mitre.org/techniques/T1218/010/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/regsvr32
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1218.010]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\regsvr32.exe'
    CommandLine|re|i: '\.(jpg|png|gif|txt|dat|tmp|bin|log|pdf|html?)"?\s*$'
  condition: selection
falsepositives:
  - An installer's temporary file
level: medium
---
title: Regsvr32 or rundll32 loaded a library from a staging folder
id: 18bcd816-b87a-4bb9-9efe-bffc02f63207
status: stable
description: Installed software does not keep libraries in public or download folders.
references:
  - https://attack.mitre.org/techniques/T1218/010/
  - https://attack.mitre.org/techniques/T1218/011/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1218.010, attack.t1218.011]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['\regsvr32.exe', '\rundll32.exe']
    CommandLine|re|i: '^("[^"]+"|\S+)\s+([/-]\w\s+)*"?[a-z]:\\(users\\public\\|perflogs\\|te?mp\\|windows\\tasks\\|programdata\\[^\\]+\.\w+([,"\s]|$)|users\\[^\\]+\\(downloads|desktop|appdata\\(roaming|local\\temp))\\[^\\]+\.\w+([,"\s]|$))'
  filter_installer:
    ParentImage|endswith: '\msiexec.exe'
  condition: selection and not filter_installer
falsepositives:
  - A portable tool
level: medium
---
title: Rundll32 ran script code
id: c92497c3-e515-4616-9ca1-c68602ec8809
status: stable
description: The HTML engine runs JavaScript given on the command line.
references:
  - https://attack.mitre.org/techniques/T1218/011/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/rundll32
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1218.011]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|contains: ['javascript:', 'vbscript:', 'RunHTMLApplication']
    Image|endswith: '\rundll32.exe'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: Rundll32 was used to launch another program
id: 299bee2f-b267-4dad-93e4-1e8a3b0db853
status: stable
description: These exports start any program or script under a signed parent.
references:
  - https://attack.mitre.org/techniques/T1218/011/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/rundll32
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1218.011]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\rundll32.exe'
  way_export:
    CommandLine|re|i: 'pcwutl(\.dll)?\W+LaunchApplication|advpack(\.dll)?\W+(RegisterOCX|#\+?12)|zipfldr(\.dll)?\W+RouteTheCall|(shdocvw|ieframe|url)(\.dll)?\W+OpenURLA?\s+"?(file:|[a-z]:\\)|(FileProtocolHandler|ShellExec_RunDLL)\s.*\.(exe|hta|vbs|js|bat|cmd|url)\b'
  way_inf:
    CommandLine|re|i: 'LaunchINFSection\w*\s+"?([^\\\s]+\.inf|\S*\\(Users|Temp)\\)|InstallHinfSection\s+\w+\s+128\s'
  filter_installer:
    CommandLine|contains: '\IXP0'
  filter_web:
    CommandLine|re|i: 'FileProtocolHandler\s+"?https?:'
  condition: selection and 1 of way_* and not 1 of filter_*
falsepositives:
  - An old installer or shortcut
level: medium
---
title: Rundll32 was started with no library
id: 6a99fff3-a4a7-405f-b671-382676164dcd
status: stable
description: An empty rundll32 is the default host for injected implants.
references:
  - https://attack.mitre.org/techniques/T1218/011/
  - https://attack.mitre.org/techniques/T1055/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/rundll32
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1218.011, attack.t1055]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\rundll32.exe'
    CommandLine|re|i: '^"?[^"\s]*rundll32(\.exe)?"?\s*$'
  filter_installed:
    ParentImage|contains|expand: ['%installed_folders%', '\svchost.exe', '\explorer.exe']
  condition: selection and not filter_installed
falsepositives:
  - A faulty shortcut or installer
level: medium
---
title: Rundll32 called a library by ordinal or under a false extension
id: 6ce41f35-86b8-4bff-8e6f-90220e9621e8
status: stable
description: Loaders hide their entry point and file type this way.
references:
  - https://attack.mitre.org/techniques/T1218/011/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/rundll32
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1218.011]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\rundll32.exe'
    CommandLine|re|i: '\.(jpg|png|gif|txt|dat|bin|log|pdf|db)"?\s*,\s*[\w#]|\\(Users|ProgramData)\\[^,]*,\s*#\d'
  condition: selection
falsepositives:
  - An installer's temporary file
level: medium
---
title: Mshta ran remote or inline script
id: 07ed86d5-7ca8-49b9-833c-54558770f934
status: stable
description: A signed Windows program ran script from an address or its command line.
references:
  - https://attack.mitre.org/techniques/T1218/005/
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1218.005]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\mshta.exe'
    CommandLine|contains: ['http:', 'https:', 'ftp:', 'javascript:', 'vbscript:', 'about:']
  filter_message:
    CommandLine|re|i: '^\S+\s+"?(vbscript|javascript):(execute\(")?(msgbox|alert)\b[^:;]*[:;]\s*(window\.)?close\W*$'
  condition: selection and not filter_message
falsepositives:
  - An intranet HTML application
level: high
---
title: Wmic ran a style sheet's script
id: dae2b68d-8567-429a-b019-dfd40b4a104e
status: stable
description: An XSL file given as output format can hold script.
references:
  - https://attack.mitre.org/techniques/T1220/
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1220]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: 'wmic.*[/-]format:\s*["'']?(https?:|ftp:|\\\\|[^\s"]*\.xsl)'
  filter_builtin:
    CommandLine|contains: ['\wbem\', 'htable', 'hform', 'csv.xsl', 'textvaluelist']
  condition: selection and not filter_builtin
falsepositives:
  - A custom report format
level: high
---
title: Msxsl ran a style sheet
id: 70130dac-8455-45e4-bada-99bb8dfd7bb0
status: stable
description: The XSL command-line tool runs script from local or remote style sheets.
references:
  - https://attack.mitre.org/techniques/T1220/
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1220]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\msxsl.exe'
  condition: selection
falsepositives:
  - A build step that transforms XML
level: medium
---
title: Cmstp installed a profile silently
id: 67242495-07da-4866-9e1a-57fbb0beb9e8
status: stable
description: A connection profile can run commands and scriptlets, elevated.
references:
  - https://attack.mitre.org/techniques/T1218/003/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/cmstp
author: Agentic-DART
tags: [attack.defense-evasion, attack.privilege-escalation, attack.t1218.003]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\cmstp.exe'
    CommandLine|re|i: '\s[/-](s|au|ni)\b'
    CommandLine|contains: ['.inf', '.ini']
  filter_installer:
    CommandLine|contains: ['\IXP0', ':\Program Files']
  condition: selection and not filter_installer
falsepositives:
  - Deployment of a VPN profile
level: medium
---
title: A .NET installer utility ran an assembly from a user's folder
id: 032eb1ae-7f2b-40e3-801b-48b697be41ac
status: stable
description: InstallUtil, RegAsm and RegSvcs run code in any assembly given to them.
references:
  - https://attack.mitre.org/techniques/T1218/004/
  - https://attack.mitre.org/techniques/T1218/009/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1218.004, attack.t1218.009]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['\installutil.exe', '\regasm.exe', '\regsvcs.exe']
  way_quiet:
    CommandLine|contains|all: ['/logfile= ', '/u']
  way_staged:
    CommandLine|contains|expand: '%staging_folders%'
  condition: selection and 1 of way_*
falsepositives:
  - A developer registering a component
level: medium
---
title: MSBuild ran a project from a staging folder
id: ba124383-43d8-467b-b2ad-fe50b0c207f0
status: stable
description: Inline tasks in a project file compile and run any code.
references:
  - https://attack.mitre.org/techniques/T1127/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1127.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\msbuild.exe'
    CommandLine|re|i: '\\(Users\\Public|Windows\\Temp|Windows\\Tasks|PerfLogs|ProgramData)\\[^\\]+\.\w+|\s"?[^\s/-]\S*\.(xml|txt|png|jpg)"?\s*$'
  condition: selection
falsepositives:
  - A developer building a downloaded sample
level: medium
---
title: Msiexec installed a package from the web
id: b31d9647-8e60-4aa8-abe6-3e54b4f10c40
status: stable
description: A remote package runs its custom actions under a signed installer.
references:
  - https://attack.mitre.org/techniques/T1218/007/
  - https://attack.mitre.org/techniques/T1105/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/msiexec
author: Agentic-DART
tags: [attack.defense-evasion, attack.command-and-control, attack.t1218.007, attack.t1105]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\msiexec.exe'
    CommandLine|re|i: '[/-](i|package)\s*["'']?https?://'
  filter_managed:
    ParentImage|contains: [':\Program Files', '\Windows\CCM\']
  condition: selection and not filter_managed
falsepositives:
  - Deployment from a vendor's address
level: medium
---
title: A Windows utility was used to launch another program
id: a98df8de-b396-4940-b6a6-007895a147fa
status: stable
description: These switches make a signed program start a command or library of the caller's choice.
references:
  - https://attack.mitre.org/techniques/T1202/
  - https://attack.mitre.org/techniques/T1218/
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1202, attack.t1218]
logsource: {product: windows, category: process_creation}
detection:
  way_pcalua:
    Image|endswith: '\pcalua.exe'
    CommandLine|re|i: '\s-a\s+"?(\\\\|\S*(cmd|powershell|mshta|calc)|[^\\\s]+(\s|$))'
  way_odbcconf:
    Image|endswith: '\odbcconf.exe'
    CommandLine|re|i: 'regsvr\s|\.rsp'
  way_appv:
    CommandLine|re|i: 'SyncAppvPublishingServer.*;'
  way_script:
    CommandLine|re|i: 'pubprn(\.vbs)?.*script:'
  way_runner:
    Image|endswith: '\scriptrunner.exe'
    CommandLine|contains: '-appvscript'
  way_shadow:
    Image|endswith: '\vshadow.exe'
    CommandLine|contains: '-exec'
  way_update:
    Image|endswith: '\wuauclt.exe'
    CommandLine|re|i: '/UpdateDeploymentProvider\s+"?[a-z]:\\(users|programdata|te?mp|windows\\temp)'
  way_provider:
    Image|endswith: '\register-cimprovider.exe'
    CommandLine|contains|expand: '%writable_folders%'
  way_desktop:
    Image|endswith: '\desktopimgdownldr.exe'
    CommandLine|contains: '/lockscreenurl:http'
  way_ftp:
    ParentImage|endswith: '\ftp.exe'
    Image|endswith|expand: '%shells%'
  way_explorer:
    Image|endswith: '\explorer.exe'
    CommandLine|re|i: '/root,\s*"?[^,]*\.(exe|bat|cmd|hta|vbs)\b'
  way_forfiles:
    ParentImage|endswith: '\forfiles.exe'
    Image|endswith|expand: ['%powershell_hosts%', '%script_hosts%', '\rundll32.exe', '\regsvr32.exe']
  way_console:
    Image|endswith: '\conhost.exe'
    CommandLine|re|i: '--headless\s+"?(cmd|powershell|mshta|wscript)'
  way_workflow:
    Image|endswith: '\microsoft.workflow.compiler.exe'
  condition: 1 of way_*
falsepositives:
  - A rare administrative use
level: medium
---
title: A diagnostic package was made to run a command
id: d001c738-64f4-41c6-9dbb-4f8ebf439f71
status: stable
description: The troubleshooter evaluates code in its parameters (CVE-2022-30190).
references:
  - https://attack.mitre.org/techniques/T1203/
  - https://attack.mitre.org/techniques/T1218/
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1203, attack.t1218]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|contains|all: ['IT_BrowseForFile', '$(']
  condition: selection
falsepositives:
  - An authorised security test
level: critical
---
title: A Control Panel item was run from a user's folder
id: c2cd04d0-45af-4b32-9c3d-4b06876ed1fa
status: stable
description: A .cpl file is a library that runs on a double click.
references:
  - https://attack.mitre.org/techniques/T1218/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1218.002]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['\control.exe', '\rundll32.exe']
    CommandLine|re|i: '(\\Users\\|\\Temp\\|\.\./)[^"]*\.cpl|\.cpl:'
  condition: selection
falsepositives:
  - A portable tool
level: medium
---
title: Certutil decoded a file
id: d8575d48-52b5-4d8f-ba6c-f1f16c3fc248
status: stable
description: Payloads are carried as Base64 or hexadecimal text and decoded on the host.
references:
  - https://attack.mitre.org/techniques/T1140/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/certutil
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1140]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\certutil.exe'
    CommandLine|contains|windash: ' -decode'
  filter_certificate:
    CommandLine|contains: ['.cer', '.pfx', '.der', '.p7b', '.crl']
  condition: selection and not filter_certificate
falsepositives:
  - Converting a certificate
level: medium
---
title: A proxy program connected to the internet
id: 7f0dc815-1548-4143-8ecf-c70e9fd399f0
status: stable
description: These Windows programs have no reason of their own to reach public addresses.
references:
  - https://attack.mitre.org/techniques/T1218/
  - https://attack.mitre.org/techniques/T1071/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.command-and-control, attack.t1218, attack.t1071.001]
logsource: {product: windows, category: network_connection}
detection:
  selection:
    Image|endswith: [
      '\regsvr32.exe', '\mshta.exe', '\cmstp.exe', '\installutil.exe', '\regasm.exe', '\regsvcs.exe', '\wmic.exe',
      '\notepad.exe', '\eqnedt32.exe', '\msxsl.exe', '\odbcconf.exe']
    Initiated: 'true'
  filter_private:
    DestinationIp|cidr|expand: '%private_networks%'
  filter_installed:
    Image|contains: ':\Program Files'
  condition: selection and not 1 of filter_*
falsepositives:
  - A certificate revocation check
level: medium
