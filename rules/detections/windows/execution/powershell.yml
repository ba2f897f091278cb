title: PowerShell ran an encoded command in a hidden window
id: 91804efb-e5f4-483d-8e0b-8d709bdd2aa8
status: stable
description: Encoding the command and hiding the window together conceal what ran.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1027/010/
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1059.001, attack.t1027.010]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains: ['powershell', 'pwsh']
    CommandLine|re|i: '\s[-/]e(c|n[a-z]*)?\s+["'']?[a-z0-9+/]{20}'
  hidden:
    CommandLine|re|i: '\s[-/]w[a-z]*\s+["'']?(h[a-z]*|1)\b'
  filter_managed:
    ParentImage|contains: [':\Program Files\', ':\Program Files (x86)\', '\Windows\CCM\']
  condition: selection and hidden and not filter_managed
falsepositives:
  - A management agent that wraps its scripts this way
level: high
---
title: PowerShell ran an encoded command
id: fb88be4e-bdab-4659-a8eb-4c841a1be373
status: stable
description: An encoded command hides its text from a casual reader.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1027/010/
author: Agentic-DART
tags: [attack.execution, attack.t1059.001, attack.t1027.010]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith|expand: '%powershell_hosts%'
    CommandLine|re|i: '\s[-/]e(c|n[a-z]*)?\s+["'']?[a-z0-9+/]{20}'
  condition: selection
falsepositives:
  - Configuration management and developer tools
level: low
---
title: PowerShell was told to download code and run it
id: 25cf578d-a97e-42e5-8bbe-64e3b30adcb0
status: stable
description: A download cradle runs remote code without writing it to disk.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1059.001, attack.t1105]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '(\biex\b|invoke-expression).{0,120}(downloadstring|downloaddata|\biwr\b|\birm\b|invoke-webrequest|invoke-restmethod)|(downloadstring|\biwr\b|\birm\b|invoke-webrequest|invoke-restmethod).{0,200}\|\s*(iex|invoke-expression)\b'
  filter_installer:
    CommandLine|contains: [
      'chocolatey.org/', 'get.scoop.sh', 'https://aka.ms/', 'https://dot.net/', 'https://astral.sh/']
  filter_install_script:
    CommandLine|re|i: 'https://[a-z][\w.-]+/[\w./-]*install[\w.-]*'
  condition: selection and not 1 of filter_*
falsepositives:
  - A one-line installer of a developer tool
level: medium
---
title: PowerShell ran code from a bare address, a paste site or in a hidden window
id: b4ab79f7-5b07-42fe-b573-b6b104a6edb6
status: stable
description: Installers that are run this way come from their maker's own site, in plain sight.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1059.001, attack.t1105]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '(\biex\b|invoke-expression).{0,120}(downloadstring|downloaddata|\biwr\b|\birm\b|invoke-webrequest|invoke-restmethod)|(downloadstring|\biwr\b|\birm\b|invoke-webrequest|invoke-restmethod).{0,200}\|\s*(iex|invoke-expression)\b'
  way_address:
    CommandLine|re|i: 'https?://\d+\.\d+\.\d+\.\d+[:/]'
  way_drop:
    CommandLine|contains|expand: '%file_drops%'
  way_hidden:
    CommandLine|re|i: '\s[-/]w[a-z]*\s+["'']?(h[a-z]*|1)\b'
  filter_managed:
    ParentImage|contains: [':\Program Files', '\Windows\CCM\']
  condition: selection and 1 of way_* and not filter_managed
falsepositives:
  - An in-house deployment server that has no name
level: high
---
title: PowerShell downloaded a file
id: 2eadef9f-c6e3-43d3-85e9-cb4de08fe526
status: stable
description: A command line fetches a file from the web.
references:
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1105]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith|expand: '%powershell_hosts%'
    CommandLine|contains|expand: '%powershell_downloads%'
  condition: selection
falsepositives:
  - Installation and update scripts
level: low
---
title: PowerShell unpacked and ran an embedded payload
id: f1d8e5c0-fa1c-475a-918e-e286bae8b749
status: stable
description: Code that decodes Base64, decompresses or decrypts it and runs the result is a stager.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1027/
  - https://attack.mitre.org/techniques/T1140/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1059.001, attack.t1027, attack.t1140]
logsource: {product: dart, service: script}
detection:
  selection:
    CommandLine|re|i: '(\biex\b|invoke-expression|scriptblock\]::create)[^;\n]{0,250}frombase64string|frombase64string.{0,250}\|\s*(iex|invoke-expression)\b'
  filter_ansible:
    CommandLine|contains: ['ansible', 'exec_wrapper']
  condition: selection and not filter_ansible
falsepositives:
  - A packed administration script
level: high
---
title: PowerShell code allocated executable memory and ran it
id: 5ccace77-e8a3-4432-8b97-7f77305869ce
status: stable
description: Allocating memory and starting a thread or delegate there runs shellcode.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1055/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1059.001, attack.t1055]
logsource: {product: dart, service: invocation}
detection:
  selection:
    CommandLine|contains: 'VirtualAlloc'
  detail:
    CommandLine|contains: ['CreateThread', 'CreateRemoteThread', 'GetDelegateForFunctionPointer']
  condition: selection and detail
falsepositives:
  - A security research tool
level: high
---
title: PowerShell loaded a .NET assembly from encoded or downloaded bytes
id: b15b0b74-e8d0-4105-a926-593159416fd1
status: stable
description: An assembly loaded from memory never touches the disk.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1620/
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1059.001, attack.t1620]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: 'assembly\]::load\(.{0,80}(frombase64string|downloaddata)'
  condition: selection
falsepositives:
  - A script that embeds a helper library
level: medium
---
title: PowerShell code opened an interactive shell over a socket
id: daff9394-eab6-43c7-9962-aa0c4ddfa874
status: stable
description: Code that reads a socket and runs what arrives is a reverse or bind shell.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1095/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1059.001, attack.t1095]
logsource: {product: dart, service: invocation}
detection:
  way_socket:
    CommandLine|re|i: '(?s)sockets\.tcp(client|listener).{0,300}getstream.{0,500}(\biex\b|invoke-expression)'
  way_tool:
    CommandLine|contains: ['Invoke-PowerShellTcp', 'powercat -', 'Invoke-ConPtyShell']
  condition: 1 of way_*
falsepositives:
  - An authorised security test
level: high
---
title: A function of a PowerShell attack framework was invoked
id: 8a07120e-facf-4c5c-88cc-eabce6a24b89
status: stable
description: The code names a function of PowerSploit, Empire, Nishang or a like framework.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.execution, attack.t1059.001]
logsource: {product: dart, service: invocation}
detection:
  selection:
    CommandLine|contains: [
      'Invoke-Shellcode', 'Invoke-ReflectivePEInjection', 'Invoke-DllInjection', 'Invoke-PSInject', 'Invoke-Empire',
      'Invoke-Obfuscation', 'PSAttack', 'MSF.Powershell']
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: PowerShell was given obfuscated code
id: 84e64c9e-038f-4452-9e10-da4c756558cf
status: stable
description: The text builds its keywords from variables, format strings or character codes.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1027/010/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1059.001, attack.t1027.010]
logsource: {product: dart, service: script}
detection:
  way_spelling:
    CommandLine|re|i: '\$(shellid|pshome|env:comspec|env:public)\[\s*\d+\s*[\],]|verbosepreference.{0,20}\[1,\s*3\]|\*mdr\*'
  way_format:
    CommandLine|re|i: '(\{\d+\}){3,}["'']\s*-f\s*''[^'']{1,12}''\s*,\s*''[^'']{1,12}''\s*,'
  way_characters:
    CommandLine|re|i: '(\[char\]\s*(0x)?[0-9a-f]+\s*\+\s*){6}'
  way_ticks:
    CommandLine|re|i: '[a-z]`[cdghijklmopqswxyz][a-z-]*`[a-z][a-z-]*`[a-z]'
  way_pieces:
    CommandLine|re|i: '(''[a-z0-9:/.-]{1,5}''\)*\s*\+\s*\(*){6}'
  way_symbols:
    CommandLine|re|i: '(\$\{[^\w\s{}]{1,4}\}[^a-z]{0,12}){8}'
  way_conversion:
    CommandLine|re|i: '\[convert\]::toint16\(.{0,60},\s*(2|8|16)\s*\).{0,200}\b(iex|invoke-expression)\b|-bxor.{0,80}\|\s*(iex|invoke-expression)\b'
  way_codes:
    CommandLine|re|i: '([0-9]{2,3}[^0-9.\r\n]{1,3}){40}[^0-9\n]{0,200}\[char(\[\])?\]|\[char\[\]\]\s*\(\s*([0-9]{2,3}\s*,\s*){40}'
  way_reversed:
    CommandLine|re|i: 'noisserpxe-ekovni|gnirtsdaolnwod|tneilcbew\.ten'
  way_secure:
    CommandLine|re|i: 'securestringto(bstr|globalallocunicode).{0,60}76492d1116743f04'
  condition: 1 of way_*
falsepositives:
  - A deliberately protected commercial script
level: medium
---
title: PowerShell code tried to blind the antimalware scan interface
id: 5dfc2aaa-d444-4592-bb0d-1b4bf4d8647d
status: stable
description: The text names internals that only a bypass of AMSI or script logging touches.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.001]
logsource: {product: dart, service: invocation}
detection:
  selection:
    CommandLine|contains: [
      'amsiInitFailed', 'Automation.AmsiUtils', 'AmsiScanBuffer', 'cachedGroupPolicySettings', 'PSEtwLogProvider']
  condition: selection
falsepositives:
  - A security research tool
level: high
---
title: PowerShell was downgraded to version 2
id: 1ae82ac1-55c6-4444-a08b-ef53da795c55
status: stable
description: Version 2 has neither script logging nor antimalware scanning.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/010/
  - https://attack.mitre.org/techniques/T1059/001/
author: Agentic-DART
tags: [attack.defense-evasion, attack.execution, attack.t1562.010, attack.t1059.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\powershell.exe'
    CommandLine|re|i: '\s-v[a-z]*\s+2(\.0)?\s'
  filter_managed:
    ParentImage|contains: [':\Program Files', '\Windows\CCM\']
  condition: selection and not filter_managed
falsepositives:
  - An old product that requires version 2
level: medium
---
title: The PowerShell engine was loaded by a proxy program
id: 8cda6e18-d679-4f6b-b8e9-dc415fd89cc7
status: stable
description: PowerShell inside another Windows program avoids controls on powershell.exe.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1218/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1059.001, attack.t1218]
logsource: {product: windows, category: image_load}
detection:
  selection:
    ImageLoaded|contains: '\System.Management.Automation.'
    Image|endswith|expand: '%unlikely_powershell_hosts%'
  condition: selection
falsepositives:
  - An installer's custom action
level: high
---
title: A PowerShell host pipe was created by a program that does not host PowerShell
id: 6c6a394e-484b-4395-b8e3-9e5975a5343c
status: stable
description: The engine's pipe in an ordinary Windows program shows injected or unmanaged PowerShell.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1055/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1059.001, attack.t1055]
logsource: {product: windows, category: pipe_created}
detection:
  selection:
    PipeName|startswith: '\PSHost'
    Image|endswith|expand: ['%unlikely_powershell_hosts%', '\explorer.exe']
  condition: selection
falsepositives:
  - An installer's custom action
level: medium
---
title: PowerShell ran code stored in the registry or a data stream
id: de1b25f2-4357-4060-9385-217aa4a239e5
status: stable
description: Code kept outside ordinary files is a mark of fileless malware.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1027/011/
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1059.001, attack.t1027.011]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains: ['powershell', 'pwsh']
  detail:
    CommandLine|contains: ['iex', 'Invoke-Expression']
  store:
    CommandLine|re|i: '(\bgp|get-itemproperty)\s.{0,20}hk(cu|lm):|\s-stream\s|iex\s*\(?\$env:'
  condition: selection and detail and store
falsepositives:
  - An authorised security test
level: high
---
title: PowerShell was hosted by a Windows program that has no use for it
id: 0cc342d7-0a4c-4f32-ac01-f7756bfdb6be
status: stable
description: The engine started inside another process, as injected and unmanaged runners do.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1055/
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1059.001, attack.t1055]
logsource: {product: windows, category: ps_classic_start}
detection:
  selection:
    Data|re|i: 'HostApplication="?([a-z]:\\windows\\\S*\\)?(svchost|rundll32|regsvr32|notepad|spoolsv|lsass|winlogon|werfault|mshta|installutil|explorer)\.exe"?\s*(\r|\n|-k\s)'
  condition: selection
falsepositives:
  - An installer's custom action
level: high
---
title: PowerShell code served a shell over a named pipe
id: 65018345-ef7d-4fd2-bcbc-e167ea2cd5e6
status: stable
description: Code that runs whatever arrives on a pipe is a bind shell over SMB.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1090/001/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1059.001, attack.t1090.001]
logsource: {product: dart, service: invocation}
detection:
  way_code:
    CommandLine|re|i: '(?s)NamedPipeServerStream.*ReadLine.*(\biex\b|invoke-expression)'
  way_tool:
    CommandLine|contains: ['Invoke-PipeShell', 'Invoke-Pbind']
  condition: 1 of way_*
falsepositives:
  - An administration tool's own remoting
level: medium
---
title: PowerShell read its commands from the clipboard, a variable or standard input
id: 5167e941-5374-476d-b259-fe1a5a973bfd
status: stable
description: These launchers keep the real command off PowerShell's command line.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1027/010/
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1059.001, attack.t1027.010]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '\|\s*clip(\.exe)?\s*&&.*powershell|\bset\s+\w+=.*&&.*powershell.*(env:|environment\]|executioncontext).*(invoke|iex)|\becho\s.*\b(iex|invoke-expression)\b.*\|\s*powershell'
  condition: selection
falsepositives:
  - A build script that pipes code
level: medium
---
title: PowerShell downloaded a file in a hidden window
id: 66a646c0-78f0-4652-9e19-5af959c42ae2
status: stable
description: A download that nobody is meant to see is typical of droppers.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.execution, attack.command-and-control, attack.t1059.001, attack.t1105]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '(powershell|pwsh).*\s[-/]w[a-z]*\s+["'']?(h[a-z]*|1)\b'
    CommandLine|contains|expand: '%powershell_downloads%'
  condition: selection
falsepositives:
  - An update script
level: medium
---
title: A PowerShell command line carried a compressed payload
id: fc84f5d8-1c78-48b6-b06d-958db7b3ce9b
status: stable
description: Stagers shrink their code to fit on one line.
references:
  - https://attack.mitre.org/techniques/T1059/001/
  - https://attack.mitre.org/techniques/T1027/
  - https://attack.mitre.org/techniques/T1140/
author: Agentic-DART
tags: [attack.execution, attack.defense-evasion, attack.t1059.001, attack.t1027, attack.t1140]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|contains|all: ['FromBase64String', 'IO.Compression.', 'MemoryStream']
  condition: selection
falsepositives:
  - A management agent that packs its scripts
level: high
