title: A named pipe of an attack framework was opened
id: 5f124b1c-8691-48d9-8448-91a106182a44
status: stable
description: The name follows a default of Cobalt Strike or another implant.
references:
  - https://attack.mitre.org/techniques/T1071/002/
  - https://attack.mitre.org/techniques/T1055/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.command-and-control, attack.defense-evasion, attack.t1071.002, attack.t1055]
logsource: {product: windows, category: pipe_created}
detection:
  selection:
    PipeName|re|i: '^\\(msagent_[0-9a-f]{2,4}|MSSE-\d+-server|postex_(ssh_)?[0-9a-f]{4}|status_[0-9a-f]{2}|gruntsvc|demoagent_\d+|jaccdpqnvbrrxlaf|meterpreter.*)$'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: Certutil downloaded a file
id: da3d16c3-bb6c-4ac8-b0a5-784b2bd850ea
status: stable
description: The certificate tool fetches any address for its caller.
references:
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.command-and-control, attack.defense-evasion, attack.t1105]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: '[-/](urlcache|verifyctl)\b.*(https?|ftp)://'
  filter_revocation:
    CommandLine|contains: ['.crl', '.crt', '.cer', ' delete']
  condition: selection and not filter_revocation
falsepositives:
  - An administrator testing a revocation address
level: medium
---
title: Bitsadmin downloaded a file
id: 82b69723-3025-4c59-ac17-c4215b6dc383
status: stable
description: The transfer service fetches the file, so the caller makes no connection itself.
references:
  - https://attack.mitre.org/techniques/T1105/
  - https://attack.mitre.org/techniques/T1197/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/bitsadmin
author: Agentic-DART
tags: [attack.command-and-control, attack.defense-evasion, attack.persistence, attack.t1105, attack.t1197]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\bitsadmin.exe'
    CommandLine|contains: ['/transfer', '/addfile']
  condition: selection
falsepositives:
  - An old deployment script
level: medium
---
title: A BITS job fetched a file from a bare address or a file-sharing site
id: aad87572-1cd5-41f1-a04d-bcd5f3966789
status: stable
description: Updaters use their vendors' names, not public addresses or paste sites.
references:
  - https://attack.mitre.org/techniques/T1105/
  - https://attack.mitre.org/techniques/T1197/
author: Agentic-DART
tags: [attack.command-and-control, attack.defense-evasion, attack.t1105, attack.t1197]
logsource: {product: windows, service: bits-client}
detection:
  selection:
    EventID: 59
    url|re|i: '^https?://(\d+\.\d+\.\d+\.\d+[:/].*\.(exe|dll|ps1|bat|vbs|hta)$|[^/]*(pastebin\.com|raw\.githubusercontent\.com|transfer\.sh|cdn\.discordapp\.com|ngrok))'
  filter_private:
    url|re|i: '^https?://(10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.)'
  condition: selection and not filter_private
falsepositives:
  - An in-house updater
level: medium
---
title: PowerShell created a BITS job
id: cdd2f720-428e-4a1e-b313-17a40a764217
status: stable
description: The transfer service fetches the file, so the script makes no connection itself.
references:
  - https://attack.mitre.org/techniques/T1197/
author: Agentic-DART
tags: [attack.command-and-control, attack.defense-evasion, attack.t1197]
logsource: {product: windows, service: bits-client}
detection:
  selection:
    EventID: 3
    processPath|endswith: '\powershell.exe'
  condition: selection
falsepositives:
  - A deployment script
level: low
---
title: A Windows utility that is not a downloader fetched a file
id: 662b8456-5e42-4114-8149-35ebd23e310f
status: stable
description: These signed programs copy from a web address when asked.
references:
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.command-and-control, attack.defense-evasion, attack.t1105]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: [
      '\mpcmdrun.exe', '\certreq.exe', '\esentutl.exe', '\expand.exe', '\extrac32.exe', '\findstr.exe', '\replace.exe',
      '\imewdbld.exe', '\hh.exe', '\presentationhost.exe', '\ieexec.exe', '\certoc.exe']
    CommandLine|re|i: '\s["'']?https?://'
  filter_search:
    Image|endswith: '\findstr.exe'
  condition: selection and not filter_search
falsepositives:
  - An authorised security test
level: medium
---
title: A program or script was downloaded to a staging folder
id: 87fe08c3-1c83-4def-9a56-4da1293436e7
status: stable
description: A command line saved runnable content from the web into a public or system folder.
references:
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1105]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains|expand: ['%powershell_downloads%', 'curl', 'wget']
    CommandLine|re|i: 'https?://.*(\\Users\\Public|\\ProgramData|\\PerfLogs|\\Windows\\Tasks|env:public|%public%)\\[^\\\s]+\.(exe|dll|ps1|bat|vbs|hta|js)\b'
  condition: selection
falsepositives:
  - An installation script
level: medium
---
title: A script host looked up a paste, tunnel or chat service
id: 377cb24f-9ab7-4c4c-83fe-f81c98c29273
status: stable
description: Stagers fetch code and report through public services.
references:
  - https://attack.mitre.org/techniques/T1102/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.command-and-control, attack.t1102]
logsource: {product: windows, category: dns_query}
detection:
  selection:
    Image|endswith|expand: ['%powershell_hosts%', '%script_hosts%', '\rundll32.exe', '\regsvr32.exe', '\certutil.exe']
    QueryName|endswith: [
      'pastebin.com', 'paste.ee', 'hastebin.com', 'transfer.sh', '.ngrok.io', '.ngrok-free.app', '.trycloudflare.com',
      'api.telegram.org', 'discordapp.com', '.duckdns.org', '.onion']
  condition: selection
falsepositives:
  - An administration script that posts notifications
level: medium
---
title: A script host connected to the internet
id: 68d892bd-7324-4d94-bc96-9081db765be7
status: stable
description: Stagers and implants run inside interpreters.
references:
  - https://attack.mitre.org/techniques/T1071/001/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1071.001]
logsource: {product: windows, category: network_connection}
detection:
  selection:
    Image|endswith|expand: ['%powershell_hosts%', '\wscript.exe', '\cscript.exe', '\rundll32.exe', '\certutil.exe']
    Initiated: 'true'
  filter_private:
    DestinationIp|cidr|expand: '%private_networks%'
  condition: selection and not filter_private
falsepositives:
  - Administration and update scripts
level: low
---
title: A command ran code fetched from DNS text records
id: a011092d-5be6-4f63-b846-6d563dd020fa
status: stable
description: Text records carry commands past web filtering.
references:
  - https://attack.mitre.org/techniques/T1071/004/
author: Agentic-DART
tags: [attack.command-and-control, attack.execution, attack.t1071.004]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '(nslookup|Resolve-DnsName).{0,60}(=|-type\s+)txt.{0,200}\b(iex|invoke-expression)\b|\b(iex|powershell \.)\W.{0,20}(nslookup|Resolve-DnsName).{0,60}txt|\bdnscat2?\b'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A script host accepted a connection from another host
id: eb9cf6ca-1f9c-4c1b-bbb9-2c9488aea40b
status: stable
description: An interpreter that listens on the network is a bind shell or a relay.
references:
  - https://attack.mitre.org/techniques/T1059/
  - https://attack.mitre.org/techniques/T1095/
author: Agentic-DART
tags: [attack.command-and-control, attack.execution, attack.t1059, attack.t1095]
logsource: {product: windows, category: network_connection}
detection:
  selection:
    Image|endswith|expand: ['%shells%', '%script_hosts%', '\rundll32.exe', '\regsvr32.exe', '\nc.exe', '\ncat.exe']
    Initiated: 'false'
    Protocol: 'tcp'
  filter_loopback:
    SourceIp|expand: '%loopback_addresses%'
  condition: selection and not filter_loopback
falsepositives:
  - A developer's test listener
level: medium
---
title: A program in a download or staging folder connected to an unusual port
id: 1f3d055b-090c-4707-adc9-a4a3b98cca73
status: stable
description: Implants often call home on a port of their own.
references:
  - https://attack.mitre.org/techniques/T1571/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1571]
logsource: {product: windows, category: network_connection}
detection:
  selection:
    Image|contains|expand: '%staging_folders%'
    Initiated: 'true'
  filter_usual:
    DestinationPort: [53, 80, 443]
  condition: selection and not filter_usual
falsepositives:
  - Installers and portable tools
level: low
---
title: A web request was made with a chosen user agent
id: efad6d19-54a0-496e-ae1c-967ce96e97d0
status: stable
description: Implants and their operators imitate other clients.
references:
  - https://attack.mitre.org/techniques/T1071/001/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1071.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: ['\curl.exe', '\wget.exe']
    CommandLine|re: '\s(-A|-U|--user-agent)[\s=]'
  condition: selection
falsepositives:
  - Testing a web application
level: low
---
title: A batch file looked up a host name
id: 55dc4308-3a55-4f20-899c-41ba8eb0a6ba
status: stable
description: Scripts test whether their servers can be reached, or carry data in the names.
references:
  - https://attack.mitre.org/techniques/T1071/004/
  - https://attack.mitre.org/techniques/T1016/
  - https://learn.microsoft.com/en-us/windows-server/administration/windows-commands/nslookup
author: Agentic-DART
tags: [attack.command-and-control, attack.discovery, attack.t1071.004, attack.t1016]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\nslookup.exe'
    ParentCommandLine|contains: ['.bat', '.cmd']
  condition: selection
falsepositives:
  - A network check in a logon or monitoring script
level: low
---
title: The lock screen downloader fetched something other than a picture
id: 1f239ec2-7f36-45cd-b973-28e679d0e1be
status: stable
description: The personalisation tool downloads any address that it is given.
references:
  - https://attack.mitre.org/techniques/T1105/
  - https://attack.mitre.org/techniques/T1197/
author: Agentic-DART
tags: [attack.command-and-control, attack.defense-evasion, attack.t1105, attack.t1197]
logsource: {product: windows, service: bits-client}
detection:
  selection:
    EventID: 59
    name: ['Download LockScreen Image', 'Download Desktop Image']
  filter_picture:
    url|contains: ['.jpg', '.jpeg', '.png', '.bmp']
  condition: selection and not filter_picture
falsepositives:
  - A picture served without an extension
level: medium
---
title: Bitsadmin created a transfer job
id: d4503487-9729-48f5-b2d4-ba59b997c205
status: stable
description: The deprecated tool is now mostly used to fetch payloads.
references:
  - https://attack.mitre.org/techniques/T1197/
  - https://attack.mitre.org/techniques/T1105/
author: Agentic-DART
tags: [attack.command-and-control, attack.defense-evasion, attack.persistence, attack.t1197, attack.t1105]
logsource: {product: windows, service: bits-client}
detection:
  selection:
    EventID: 3
    processPath|endswith: '\bitsadmin.exe'
  condition: selection
falsepositives:
  - An old deployment script
level: medium
