title: A Run key was set to start a script, proxy program or staged file
id: fe4b72ee-af3a-4687-9381-88c7123fd86c
status: stable
description: The autostart runs an interpreter with remote or concealed code, or a file from a temporary folder.
references:
  - https://attack.mitre.org/techniques/T1547/001/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1547.001]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: [
      '\CurrentVersion\Run\', '\Policies\Explorer\Run\', '\CurrentVersion\RunOnceEx\', '\CurrentVersion\RunServices\']
  way_code:
    Details|contains|expand: ['%stager_marks%', 'wscript', '.vbs', '.hta', '.jse', ' hidden']
  way_staged:
    Details|contains|expand: ['%unwatched_folders%', '%staging_folders%', '\%temp\%']
  condition: selection and 1 of way_*
falsepositives:
  - A logon script or an installer's clean-up step
level: medium
---
title: A Run key was set
id: fc46dff9-3718-4fdc-a20f-546dd813c2da
status: stable
description: The program will start at every logon.
references:
  - https://attack.mitre.org/techniques/T1547/001/
author: Agentic-DART
tags: [attack.persistence, attack.t1547.001]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: ['\CurrentVersion\Run\', '\CurrentVersion\RunOnce\', '\Policies\Explorer\Run\']
    Details|contains: [':\', '%']
  filter_installed:
    Details|contains|expand: [
      '%installed_folders%', '\Microsoft\OneDrive\', '\Microsoft\Teams\', '\system32\', '\SysWOW64\', '\%ProgramFiles']
  condition: selection and not filter_installed
falsepositives:
  - Software installation
level: low
---
title: A Run key was added from the command line
id: 86600e1c-896f-4932-8a80-f1e1a6c2bd63
status: stable
description: The program will start at every logon.
references:
  - https://attack.mitre.org/techniques/T1547/001/
author: Agentic-DART
tags: [attack.persistence, attack.t1547.001]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains: '\CurrentVersion\Run'
  detail:
    CommandLine|contains: [' add ', 'Set-ItemProperty', 'New-ItemProperty']
  condition: selection and detail
falsepositives:
  - An installation script
level: low
---
title: A script or program was written to a Startup folder
id: 2c2da030-c7d2-4c26-8870-ff85bf58d1e2
status: stable
description: Installers put shortcuts there, whereas intruders drop the payload itself.
references:
  - https://attack.mitre.org/techniques/T1547/001/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1547.001]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|contains: '\Start Menu\Programs\Startup\'
    TargetFilename|endswith: [
      '.exe', '.vbs', '.vbe', '.js', '.jse', '.hta', '.bat', '.cmd', '.ps1', '.scr', '.wsf', '.dll', '.jar']
  condition: selection
falsepositives:
  - An administrator's logon script
level: medium
---
title: A shortcut was written to a Startup folder
id: 5b73fb7a-3a5e-4892-9bde-a7cb671aaed4
status: stable
description: Its target will start at every logon.
references:
  - https://attack.mitre.org/techniques/T1547/001/
author: Agentic-DART
tags: [attack.persistence, attack.t1547.001]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|contains: '\Start Menu\Programs\Startup\'
    TargetFilename|endswith: ['.lnk', '.url']
  condition: selection
falsepositives:
  - Software installation
level: low
---
title: The Startup folder was redirected
id: 2f119996-1850-4ec1-a5f2-782470a9e767
status: stable
description: Everything in the new folder starts at logon, out of sight.
references:
  - https://attack.mitre.org/techniques/T1547/001/
author: Agentic-DART
tags: [attack.persistence, attack.t1547.001]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: ['Shell Folders\Startup', 'Shell Folders\Common Startup']
  filter_usual:
    Details|re|i: '\\Start ?Men|\\Men[uú]|\\Program(s|me|mes|mi|as|y)\\|\\Microsoft\\Windows\\'
  filter_empty:
    Details: ['(Empty)', '']
  condition: selection and not 1 of filter_*
falsepositives:
  - Folder redirection
level: medium
---
title: The logon shell or Userinit was changed
id: ae0ea347-69e4-42e6-a2fd-e26d1a8d880f
status: stable
description: Winlogon starts these programs for everyone who logs on.
references:
  - https://attack.mitre.org/techniques/T1547/004/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1547.004]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: [
      '\CurrentVersion\Winlogon\Shell', '\CurrentVersion\Winlogon\Userinit', '\CurrentVersion\Winlogon\Taskman']
    Details|contains: ['.exe', '.bat', '.cmd', '.vbs', '.dll']
  filter_default:
    Details|re|i: '^\s*"?([a-z]:\\windows\\(system32\\)?|%\w+%\\(system32\\)?)?(explorer|userinit)\.exe"?,?\s*$'
  filter_installed:
    Details|contains: [':\Program Files', 'AzureArcSysTray', 'servercoreshell']
  filter_mapping:
    TargetObject|contains: '\IniFileMapping\'
  condition: selection and not 1 of filter_*
falsepositives:
  - A kiosk or virtual desktop agent
level: medium
---
title: A logon script was set in a user's environment
id: 7e870afc-8571-44a1-9367-4d270588e2d4
status: stable
description: UserInitMprLogonScript runs at logon and is not used by domain policy.
references:
  - https://attack.mitre.org/techniques/T1037/001/
author: Agentic-DART
tags: [attack.persistence, attack.t1037.001]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: '\Environment\UserInitMprLogonScript'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A command set a logon script in a user's environment
id: 9e6c257f-2655-4fb5-9122-c1fef7bb841d
status: stable
description: UserInitMprLogonScript runs at logon and is not used by domain policy.
references:
  - https://attack.mitre.org/techniques/T1037/001/
author: Agentic-DART
tags: [attack.persistence, attack.t1037.001]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains: 'UserInitMprLogonScript'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A library was registered to load into every process
id: 4f0c3e78-1369-4221-a8f6-7d13169ba708
status: stable
description: AppInit and AppCert libraries run inside other programs.
references:
  - https://attack.mitre.org/techniques/T1546/010/
  - https://attack.mitre.org/techniques/T1546/009/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1546.010, attack.t1546.009]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: ['\Windows\AppInit_DLLs', '\Session Manager\AppCertDlls\']
    Details|contains: '.dll'
  filter_installed:
    Details|contains: [':\Program Files', ':\PROGRA~', 'nvinit', 'mfaphook']
  condition: selection and not filter_installed
falsepositives:
  - Older graphics, security or virtual desktop software
level: medium
---
title: A package was added to the Local Security Authority
id: dc5a67da-8af6-4a1d-96ad-b3f580494afb
status: stable
description: Security, authentication and notification packages see passwords in clear text.
references:
  - https://attack.mitre.org/techniques/T1547/005/
  - https://attack.mitre.org/techniques/T1547/002/
  - https://attack.mitre.org/techniques/T1556/002/
author: Agentic-DART
tags: [attack.persistence, attack.credential-access, attack.t1547.005, attack.t1547.002, attack.t1556.002]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: [
      '\Lsa\Security Packages', '\Lsa\OSConfig\Security Packages', '\Lsa\Authentication Packages',
      '\Lsa\Notification Packages']
    Image|endswith|expand: ['%shells%', '%script_hosts%', '%registry_editors%', '\rundll32.exe']
  condition: selection
falsepositives:
  - A password filter or single sign-on product
level: medium
---
title: A command added a package to the Local Security Authority
id: 105206cb-7d39-4f5c-97f8-2a0367ff1540
status: stable
description: Security and notification packages see passwords in clear text.
references:
  - https://attack.mitre.org/techniques/T1547/005/
  - https://attack.mitre.org/techniques/T1556/002/
author: Agentic-DART
tags: [attack.persistence, attack.credential-access, attack.t1547.005, attack.t1556.002]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '(\badd\b|Set-ItemProperty).{0,80}\\Lsa.{0,40}(Security|Notification|Authentication) Packages'
  condition: selection
falsepositives:
  - A password filter's installation script
level: medium
---
title: A system extension point was set to a library in a user-writable folder
id: d703ffd5-18f4-4c10-8a17-bab2308571ef
status: stable
description: Print monitors, time providers, network providers and netsh helpers are loaded with high privilege.
references:
  - https://attack.mitre.org/techniques/T1547/010/
  - https://attack.mitre.org/techniques/T1547/003/
  - https://attack.mitre.org/techniques/T1546/007/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1547.010, attack.t1547.003, attack.t1546.007]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: [
      '\Control\Print\Monitors\', '\Print Processors\', '\W32Time\TimeProviders\', '\Microsoft\NetSh\',
      '\NetworkProvider\ProviderPath', '\Winlogon\Notify\', '\WinSock2\Parameters\AutodialDLL']
    Details|contains|expand: '%writable_folders%'
    Details|endswith: '.dll'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A netsh helper library was added
id: dd7ab943-fb0e-42b7-84be-0749e4eed515
status: stable
description: Netsh loads its helpers each time it runs.
references:
  - https://attack.mitre.org/techniques/T1546/007/
author: Agentic-DART
tags: [attack.persistence, attack.t1546.007]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\netsh.exe'
    CommandLine|contains|all: ['add', 'helper']
  condition: selection
falsepositives:
  - VPN software
level: medium
---
title: A print monitor was registered from the command line
id: fb014328-33aa-44de-908d-eb1d43a72068
status: stable
description: The spooler loads monitors as SYSTEM at every start.
references:
  - https://attack.mitre.org/techniques/T1547/010/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1547.010]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '(\badd\b|ItemProperty).{0,80}\\Control\\Print\\Monitors\\'
  condition: selection
falsepositives:
  - A printer installation script
level: medium
---
title: A COM class was redirected to a script or a staged library
id: 2c66af32-46f8-43fb-bc77-94663bcc9ab3
status: stable
description: Programs that use the class will load the intruder's code.
references:
  - https://attack.mitre.org/techniques/T1546/015/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1546.015]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: ['Classes\CLSID\', '\Wow6432Node\CLSID\', 'HKCR\CLSID\']
  way_scriptlet:
    TargetObject|contains: '\ScriptletURL'
  way_library:
    TargetObject|contains: ['\InprocServer32\', '\LocalServer32\']
    Details|contains|expand: [
      '%unwatched_folders%', '\Users\Public\', ':\Temp\', 'powershell.exe -', 'powershell -', 'mshta.exe http']
  way_loose:
    TargetObject|contains: '\InprocServer32\'
    Details|re|i: ':\\(ProgramData|Users\\[^\\]+\\(Documents|Desktop|Downloads|AppData\\(Roaming|Local\\Temp)))\\[^\\]+$'
  way_alias:
    TargetObject|contains: '\TreatAs\'
    Image|endswith|expand: ['%shells%', '%script_hosts%', '%registry_editors%']
  condition: selection and 1 of way_*
falsepositives:
  - A per-user application installed in an odd place
level: medium
---
title: A screen saver was set to a program outside Windows
id: edad7983-179f-4814-9a04-0ed3669be63c
status: stable
description: The program runs whenever the session is idle.
references:
  - https://attack.mitre.org/techniques/T1546/002/
author: Agentic-DART
tags: [attack.persistence, attack.t1546.002]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|endswith: '\Control Panel\Desktop\SCRNSAVE.EXE'
    Details|re|i: '\.(exe|bat|cmd|com)"?$|\\(Temp|Public)\\'
  condition: selection
falsepositives:
  - A corporate screen saver
level: medium
---
title: An Office start-up hook was planted
id: 7fcbd81a-c578-4480-888e-b9e7ddd50d3a
status: stable
description: The Office Test key and Outlook folder home pages run code when Office starts.
references:
  - https://attack.mitre.org/techniques/T1137/002/
  - https://attack.mitre.org/techniques/T1137/004/
author: Agentic-DART
tags: [attack.persistence, attack.t1137.002, attack.t1137.004]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|re|i: '\\Office test\\Special\\Perf|\\Outlook\\WebView\\[^\\]+\\URL$'
  condition: selection
falsepositives:
  - An intranet page set as an Outlook home page
level: medium
---
title: A macro or add-in was written to an Office start-up location by another program
id: 63c0e396-397b-4548-a379-d5c71fb77384
status: stable
description: Office loads these files at every start.
references:
  - https://attack.mitre.org/techniques/T1137/001/
  - https://attack.mitre.org/techniques/T1137/006/
author: Agentic-DART
tags: [attack.persistence, attack.t1137.001, attack.t1137.006]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|re|i: '\\(Word\\STARTUP|Excel\\XLSTART|Microsoft\\AddIns)\\[^\\~]+\.(wll|xll|dotm|xlam)$|\\VbaProject\.OTM$'
    Image|endswith|expand: ['%shells%', '%script_hosts%', '\rundll32.exe']
  condition: selection
falsepositives:
  - Deployment of an add-in
level: medium
---
title: A PowerShell profile was written
id: 6e22c7b4-054e-458e-9ce4-225ce3655c42
status: stable
description: A profile runs in every PowerShell session.
references:
  - https://attack.mitre.org/techniques/T1546/013/
author: Agentic-DART
tags: [attack.persistence, attack.t1546.013]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|endswith: ['\profile.ps1', 'PowerShell_profile.ps1']
  condition: selection
falsepositives:
  - A user customising the shell
level: low
---
title: An SSH key was authorised for administrators
id: a9b2ddc3-0a8a-4154-999c-3a9024a3a484
status: stable
description: The key's holder can log on without a password.
references:
  - https://attack.mitre.org/techniques/T1098/004/
author: Agentic-DART
tags: [attack.persistence, attack.t1098.004]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|endswith: '\administrators_authorized_keys'
  condition: selection
falsepositives:
  - Setting up SSH access
level: low
