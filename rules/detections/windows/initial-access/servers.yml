title: A web server started a shell or discovery command
id: db5efc4d-005e-48d0-84a9-c86a42d8d07f
status: stable
description: Commands under a web server's worker come from a web shell or an exploit.
references:
  - https://attack.mitre.org/techniques/T1505/003/
  - https://attack.mitre.org/techniques/T1190/
author: Agentic-DART
tags: [attack.persistence, attack.execution, attack.initial-access, attack.t1505.003, attack.t1190]
logsource: {product: windows, category: process_creation}
detection:
  way_server:
    ParentImage|endswith|expand: '%web_servers%'
  way_tomcat:
    ParentImage|contains: '\tomcat'
  child:
    Image|endswith|expand: [
      '%shells%', '%script_hosts%', '\whoami.exe', '\net.exe', '\net1.exe', '\nltest.exe', '\systeminfo.exe',
      '\certutil.exe', '\bitsadmin.exe', '\ipconfig.exe', '\tasklist.exe', '\quser.exe', '\curl.exe']
  filter_rotation:
    CommandLine|contains: 'rotatelogs'
  condition: child and 1 of way_* and not filter_rotation
falsepositives:
  - A web application that calls system tools
level: medium
---
title: A web server ran a command that surveys the host or fetches code
id: 9ab6a7a2-d8c9-4c9f-ad22-3d7fee304307
status: stable
description: Applications call converters and scripts of their own; these commands come from a person with a web shell.
references:
  - https://attack.mitre.org/techniques/T1505/003/
  - https://attack.mitre.org/techniques/T1190/
author: Agentic-DART
tags: [attack.persistence, attack.execution, attack.initial-access, attack.t1505.003, attack.t1190]
logsource: {product: windows, category: process_creation}
detection:
  way_server:
    ParentImage|endswith|expand: '%web_servers%'
  way_tomcat:
    ParentImage|contains: '\tomcat'
  command_survey:
    CommandLine|re|i: '\b(whoami|nltest|quser)\b|\bnet1?(\.exe)?"?\s+(user|group|localgroup|view)\b'
  command_stager:
    CommandLine|contains|expand: '%stager_marks%'
  condition: 1 of way_* and 1 of command_*
falsepositives:
  - A diagnostic page
level: high
---
title: A Java server ran a discovery or download command
id: da79cccf-59c9-4450-8560-c7fca80637b8
status: stable
description: Exploited Java services typically run these first.
references:
  - https://attack.mitre.org/techniques/T1190/
  - https://attack.mitre.org/techniques/T1059/
author: Agentic-DART
tags: [attack.initial-access, attack.execution, attack.t1190, attack.t1059]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: ['\java.exe', '\javaw.exe']
    CommandLine|contains|expand: ['%stager_marks%', 'whoami', 'nltest', 'net user', 'net group']
  condition: selection
falsepositives:
  - A build server
level: medium
---
title: A server process wrote a script into a web folder
id: 95686c9c-0aef-415f-8836-5550b081a335
status: stable
description: A page written by the web server, a database or a shell may be a web shell.
references:
  - https://attack.mitre.org/techniques/T1505/003/
author: Agentic-DART
tags: [attack.persistence, attack.t1505.003]
logsource: {product: windows, category: file_event}
detection:
  selection:
    Image|endswith: [
      '\w3wp.exe', '\sqlservr.exe', '\cmd.exe', '\certutil.exe', '\UMWorkerProcess.exe',
      '\MSExchangeMailboxReplication.exe']
    TargetFilename|endswith: ['.aspx', '.asp', '.ashx', '.asmx', '.jsp', '.jspx']
  filter_compiled:
    TargetFilename|contains: '\Temporary ASP.NET Files\'
  condition: selection and not filter_compiled
falsepositives:
  - A content system that updates itself
level: medium
---
title: An Exchange mailbox export or virtual directory was used to write a page
id: e74f073d-1135-453e-9c78-559eeca5e98d
status: stable
description: ProxyShell and ProxyLogon write web shells through these commands.
references:
  - https://attack.mitre.org/techniques/T1505/003/
  - https://attack.mitre.org/techniques/T1190/
author: Agentic-DART
tags: [attack.persistence, attack.initial-access, attack.t1505.003, attack.t1190]
logsource: {product: windows, service: msexchange-management}
detection:
  way_export:
    Data|contains|all: ['New-MailboxExportRequest', '.aspx']
  way_directory:
    Data|contains|all: ['VirtualDirectory', 'ExternalUrl', '<script']
  condition: 1 of way_*
falsepositives:
  - An authorised security test
level: critical
---
title: A native IIS module was installed
id: b15a8a48-56fd-4d91-8206-848a3816d8e9
status: stable
description: A module sees every request and survives removal of web shells.
references:
  - https://attack.mitre.org/techniques/T1505/004/
author: Agentic-DART
tags: [attack.persistence, attack.t1505.004]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains: ['install module', 'New-WebGlobalModule']
  condition: selection
falsepositives:
  - Installing a web server feature
level: low
---
title: An Exchange transport agent was installed
id: 14623bd8-84a2-4a5f-a51a-47971af28e22
status: stable
description: A transport agent sees all mail.
references:
  - https://attack.mitre.org/techniques/T1505/002/
author: Agentic-DART
tags: [attack.persistence, attack.t1505.002]
logsource: {product: windows, service: msexchange-management}
detection:
  selection:
    Data|contains: 'Install-TransportAgent'
  condition: selection
falsepositives:
  - Installing a mail filter or signature product
level: medium
---
title: SQL Server started a shell
id: ee2fcd56-0143-4e1a-98fb-4c80e126e573
status: stable
description: Commands under the database engine come from xp_cmdshell or injected code.
references:
  - https://attack.mitre.org/techniques/T1505/001/
  - https://attack.mitre.org/techniques/T1059/003/
author: Agentic-DART
tags: [attack.execution, attack.persistence, attack.t1505.001, attack.t1059.003]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    ParentImage|endswith: '\sqlservr.exe'
    Image|endswith|expand: [
      '%shells%', '%script_hosts%', '\certutil.exe', '\bitsadmin.exe', '\whoami.exe', '\rundll32.exe']
  condition: selection
falsepositives:
  - A maintenance job that uses xp_cmdshell
level: medium
---
title: SQL Server was configured to run operating system commands
id: 920ac8c6-9727-4a89-a61d-a21f1af80eb9
status: stable
description: Turning on xp_cmdshell or OLE automation lets a database login run programs.
references:
  - https://attack.mitre.org/techniques/T1505/001/
author: Agentic-DART
tags: [attack.execution, attack.persistence, attack.t1505.001]
logsource: {product: dart, service: sql_option}
detection:
  selection:
    Change|re|i: '^(xp_cmdshell|Ole Automation Procedures) 0 1$'
  condition: selection
falsepositives:
  - A database administrator enabling a maintenance job
level: medium
---
title: SQL Server audited a call of xp_cmdshell
id: ddc36aef-1b72-4051-b621-6d5149526d79
status: stable
description: The procedure runs its argument in a command shell.
references:
  - https://attack.mitre.org/techniques/T1505/001/
  - https://attack.mitre.org/techniques/T1059/003/
author: Agentic-DART
tags: [attack.execution, attack.t1505.001, attack.t1059.003]
logsource: {product: windows, service: application}
detection:
  selection:
    EventID: 33205
    Data|contains: 'xp_cmdshell'
  condition: selection
falsepositives:
  - A maintenance job that uses xp_cmdshell
level: medium
---
title: SQL Server auditing was turned off or removed
id: 1364d8bc-9d91-49d6-8ada-a3b919762227
status: stable
description: Without its audit the server no longer records what logins do.
references:
  - https://attack.mitre.org/versions/v16/techniques/T1562/002/
author: Agentic-DART
tags: [attack.defense-evasion, attack.t1562.002]
logsource: {product: windows, service: application}
detection:
  selection:
    EventID: 33205
    Data|re|i: '(?s)statement:.*(drop\s+(server|database)\s+audit|alter\s+(server|database)\s+audit.*state\s*=\s*off)'
  condition: selection
falsepositives:
  - A planned change of the audit
level: medium
---
title: A SQL Server login was given a powerful role or sa was enabled
id: e34eb565-e623-4ed3-b164-313e79b7163f
status: stable
description: Members of sysadmin control the server and can run commands on its host.
references:
  - https://attack.mitre.org/techniques/T1098/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1098]
logsource: {product: windows, service: application}
detection:
  selection:
    EventID: 33205
    Data|re|i: '(?s)statement:.*(role\s+\[?(sysadmin|securityadmin)\]?\s+add\s+member|sp_addsrvrolemember|alter\s+login\s+\[?sa\]?\s+enable)'
  condition: selection
falsepositives:
  - A database administrator granting access
level: medium
---
title: SQL Server was started in single-user mode
id: cb503952-4c2b-4d56-81de-3ede7b3c9498
status: stable
description: In single-user mode any local administrator becomes sysadmin.
references:
  - https://attack.mitre.org/techniques/T1505/001/
  - https://attack.mitre.org/techniques/T1078/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1505.001, attack.t1078]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: '(sqlservr(\.exe)?"?|start\s+"?mssql\S*)\s(.*\s)?[-/]m'
  filter_setup:
    CommandLine|contains: 'SqlSetup'
  condition: selection and not filter_setup
falsepositives:
  - Recovery of a lost sa password
level: medium
---
title: An account logged on by Remote Desktop from a public address
id: a56c63b2-acba-4073-b797-25a2ddc1cae6
status: stable
description: Remote Desktop open to the internet is a common way in.
references:
  - https://attack.mitre.org/techniques/T1133/
  - https://attack.mitre.org/techniques/T1021/001/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4624
author: Agentic-DART
tags: [attack.initial-access, attack.lateral-movement, attack.t1133, attack.t1021.001]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 4624
    LogonType: 10
    IpAddress|re|i: '^\d+\.\d+\.'
  filter_private:
    IpAddress|cidr|expand: ['%private_networks%', '0.0.0.0/32']
  condition: selection and not filter_private
falsepositives:
  - A host that is meant to be reached from outside
level: low
---
title: An Office program wrote a program or script
id: c7e01e7e-a675-4db3-96c2-4cf8d32eefd7
status: stable
description: Macros and exploits drop their next stage this way.
references:
  - https://attack.mitre.org/techniques/T1566/001/
  - https://attack.mitre.org/techniques/T1204/002/
author: Agentic-DART
tags: [attack.initial-access, attack.execution, attack.t1566.001, attack.t1204.002]
logsource: {product: windows, category: file_event}
detection:
  selection:
    Image|endswith: ['\winword.exe', '\excel.exe', '\powerpnt.exe', '\mspub.exe', '\eqnedt32.exe']
    TargetFilename|endswith: ['.exe', '.scr', '.vbs', '.vbe', '.hta', '.ps1', '.bat', '.jse', '.wsf', '.cpl']
  condition: selection
falsepositives:
  - An add-in that updates itself
level: medium
---
title: A disc image from mail or a download folder was mounted
id: fc48df24-6419-4ff2-bff1-77ce4ebb351a
status: stable
description: Disc images carry payloads past the mark of the web.
references:
  - https://attack.mitre.org/techniques/T1566/001/
  - https://attack.mitre.org/techniques/T1553/005/
author: Agentic-DART
tags: [attack.initial-access, attack.defense-evasion, attack.t1566.001, attack.t1553.005]
logsource: {product: windows, service: vhdmp}
detection:
  selection:
    EventID: [1, 12]
    VhdFileName|contains: ['\Downloads\', '\Content.Outlook\', '\Temp\']
    VhdFileName|endswith: ['.iso', '.img']
  condition: selection
falsepositives:
  - Installing software from an image
level: low
---
title: A command wrote a page into a web root
id: 97385f6d-3025-440f-8426-00aefc6cf815
status: stable
description: A page that a shell echoes, decodes or unpacks singly into the site may be a web shell.
references:
  - https://attack.mitre.org/techniques/T1505/003/
author: Agentic-DART
tags: [attack.persistence, attack.t1505.003]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|contains: ['\wwwroot', '\webapps\', '\htdocs\', '\HttpProxy\']
    CommandLine|re|i: '\.(aspx?|ashx|jspx?|php)\b'
  writer:
    CommandLine|re|i: '\becho\b.*>|certutil|\b(7za?|unrar|rar)(\.exe)?"?\s+[ex]\s|downloadfile|-outfile'
  condition: selection and writer
falsepositives:
  - An administrator placing a test page
level: medium
---
title: SQL Server was configured to load .NET code
id: ee648b77-2a84-45cb-9bd6-00e102ca91df
status: stable
description: An assembly in a database can run commands on the host.
references:
  - https://attack.mitre.org/techniques/T1505/001/
author: Agentic-DART
tags: [attack.persistence, attack.execution, attack.t1505.001]
logsource: {product: dart, service: sql_option}
detection:
  selection:
    Change|re|i: '^clr enabled 0 1$'
  condition: selection
falsepositives:
  - Installing an application that ships assemblies
level: low
---
title: A logon came from a workstation named as attack tools name it
id: cb7f2d24-e711-4aad-8ad1-fa4ca7cf475e
status: stable
description: Metasploit sends sixteen random characters, one more than a Windows name can hold, and Kali sends its own name.
references:
  - https://attack.mitre.org/techniques/T1021/002/
  - https://attack.mitre.org/techniques/T1110/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4624
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4625
author: Agentic-DART
tags: [attack.lateral-movement, attack.credential-access, attack.t1021.002, attack.t1110]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: [4624, 4625]
  way_random:
    WorkstationName|re: '^[A-Za-z0-9]{16}$'
  way_kali:
    WorkstationName: 'kali'
  mixed:
    WorkstationName|re: '([a-z][A-Z].*){2}'
  condition: selection and (way_kali or (way_random and mixed))
falsepositives:
  - An authorised security test
level: medium
---
title: A command called xp_cmdshell through a SQL client
id: 116744b5-01aa-4de6-b5de-b3d80ada0d98
status: stable
description: The procedure runs its argument in a shell on the database server.
references:
  - https://attack.mitre.org/techniques/T1505/001/
  - https://attack.mitre.org/techniques/T1059/003/
author: Agentic-DART
tags: [attack.execution, attack.lateral-movement, attack.t1505.001, attack.t1059.003]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains: ['sqlcmd', 'osql', 'Invoke-SQLOSCmd']
  detail:
    CommandLine|contains: ['xp_cmdshell', 'Invoke-SQLOSCmd']
  condition: selection and detail
falsepositives:
  - A maintenance script
level: medium
---
title: A database server's setting for running outside code was changed
id: 6d27f4a9-b3c1-4e78-a05d-e81c4f9b2d36
status: stable
description: With any of these on, whoever controls the database can run programs on its host.
references:
  - https://attack.mitre.org/techniques/T1505/001/
  - https://learn.microsoft.com/en-us/sql/database-engine/configure-windows/server-configuration-options-sql-server
author: Agentic-DART
tags: [attack.persistence, attack.t1505.001]
logsource: {product: windows, service: application}
detection:
  selection:
    EventID: 15457
    Data|contains: ['clr enabled', 'Ole Automation Procedures', 'external scripts enabled']
  condition: selection
falsepositives:
  - Installing an application that keeps code in its database
level: medium
