title: A persistence script was invoked in PowerShell
id: d4acb015-39d2-447a-8d21-3baf78685afa
status: stable
description: The code names a function of a public toolkit that plants back doors.
references:
  - https://attack.mitre.org/techniques/T1546/
  - https://attack.mitre.org/techniques/T1059/001/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.persistence, attack.execution, attack.t1546, attack.t1059.001]
logsource: {product: dart, service: invocation}
detection:
  selection:
    CommandLine|contains: [
      'Add-RemoteRegBackdoor', 'Register-MaliciousWmiEvent', 'Install-SSP', 'Add-Persistence', 'Add-ScrnSaveBackdoor',
      'New-ElevatedPersistenceOption', 'Add-ConstrainedDelegationBackdoor', 'Invoke-ADSBackdoor']
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A Run key was pointed at a staged file or a concealed command by command
id: 6d4d381b-0a59-4e7d-a401-13c29af6126d
status: stable
description: The autostart runs a stager or a file from a temporary or public folder.
references:
  - https://attack.mitre.org/techniques/T1547/001/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1547.001]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '(\badd\b|ItemProperty).{0,80}\\CurrentVersion\\Run\b.{0,200}(\\Users\\Public\\|\\te?mp\\|%temp%|mshta|\s-enc|downloadstring|\shidden)'
  condition: selection
falsepositives:
  - An installation script's clean-up step
level: medium
---
title: A local Group Policy script was registered by a shell
id: 07b2423f-58b9-44fc-bc4f-b1452bb75cd2
status: stable
description: Start-up and logon scripts of the local policy run without a domain.
references:
  - https://attack.mitre.org/techniques/T1037/001/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1037.001]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: [
      '\Group Policy\Scripts\', '\Group Policy\State\Machine\Scripts\', '\Windows\System\Scripts\']
    TargetObject|endswith: '\Script'
    Image|endswith|expand: ['%shells%', '%script_hosts%', '%registry_editors%']
  condition: selection
falsepositives:
  - An administrator's provisioning script
level: medium
---
title: A local account's name was added to the SAM
id: 9fa99df9-ce7b-4e6e-bfb5-e534f4948709
status: stable
description: A new account outlasts the intruder's first access.
references:
  - https://attack.mitre.org/techniques/T1136/001/
author: Agentic-DART
tags: [attack.persistence, attack.t1136.001]
logsource: {product: windows, category: registry_event}
detection:
  selection:
    EventType: 'CreateKey'
    TargetObject|contains: '\SAM\Domains\Account\Users\Names\'
  condition: selection
falsepositives:
  - Ordinary account administration
level: low
---
title: A script host or Office program set a Run key
id: 551c798a-5265-4fd1-b829-ccdc2726117a
status: stable
description: Droppers make their payload start at every logon.
references:
  - https://attack.mitre.org/techniques/T1547/001/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1547.001]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: ['\CurrentVersion\Run\', '\Policies\Explorer\Run\']
    Image|endswith|expand: ['%office_programs%', '%script_hosts%', '\regsvr32.exe', '\wmiprvse.exe', '\eqnedt32.exe']
  condition: selection
falsepositives:
  - A logon or installation script
level: medium
---
title: A shell or a staged program set a lesser-known autostart
id: cd4e40ab-eaed-4dbb-8a41-6ab4131805f5
status: stable
description: Windows starts whatever these values name, and few tools list them.
references:
  - https://attack.mitre.org/techniques/T1547/
  - https://attack.mitre.org/techniques/T1546/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1547, attack.t1546]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: [
      '\CurrentVersion\Windows\Load', '\CurrentVersion\Windows\Run', '\RunOnceEx\', '\Policies\Explorer\Run\',
      '\StubPath', '\Session Manager\BootExecute', '\AeDebug\Debugger', '\TelemetryController\', '\DLLOverridePath',
      '\Microsoft\NetSh\', '\TimeProviders\', '\Control\Print\Monitors\', '\Winlogon\Notify\',
      '\Wds\rdpwd\StartupPrograms', '\RDP-Tcp\InitialProgram', '\AutodialDLL', '\Cryptography\Providers\Trust\',
      '\CryptSIPDllVerifyIndirectData\']
    Image|contains|expand: [
      '%script_hosts%', '\reg.exe', '\powershell.exe', '\netsh.exe', '\Users\Public\', '\Desktop\']
    Details|re|i: '\.(exe|dll|bat|cmd|vbs|ps1)\b'
  condition: selection
falsepositives:
  - An administrator's provisioning script
level: medium
---
title: A command set a debugger, logon shell or injected library
id: ef9d3c95-901d-415a-afdc-138cdd18965c
status: stable
description: These values make Windows run the named file with other programs or at logon.
references:
  - https://attack.mitre.org/techniques/T1546/012/
  - https://attack.mitre.org/techniques/T1547/004/
  - https://attack.mitre.org/techniques/T1546/010/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1546.012, attack.t1547.004, attack.t1546.010]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '(\badd\b|(Set|New)-ItemProperty).{0,100}\\(Image File Execution Options\\.{0,80}\bDebugger|SilentProcessExit\\.{0,80}MonitorProcess|Winlogon\b.{0,20}\s["'']?(Shell|Userinit)\b|Windows\b.{0,20}\s["'']?AppInit_DLLs)'
  condition: selection
falsepositives:
  - A kiosk's or a developer's set-up script
level: medium
---
title: A service's program or library was changed without the service manager
id: 2ea8535c-9f43-4dd3-91e4-05f008afad6c
status: stable
description: Editing the key directly leaves no installation event.
references:
  - https://attack.mitre.org/techniques/T1574/011/
  - https://attack.mitre.org/techniques/T1543/003/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1574.011, attack.t1543.003]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: '\Services\'
    TargetObject|endswith: ['\ImagePath', '\ServiceDll', '\FailureCommand']
    Image|endswith|expand: ['%script_hosts%', '\reg.exe', '\wmiprvse.exe', '\powershell.exe']
  filter_installed:
    Details|contains: [':\Program Files', '%ProgramFiles']
  condition: selection and not filter_installed
falsepositives:
  - An administrator fixing an unquoted path
level: medium
---
title: A shell set a Run key to a program in a user-writable folder
id: d2ef2157-aea8-4b83-9a6b-0f922a32af1c
status: stable
description: Applications register themselves, whereas intruders use reg.exe or PowerShell.
references:
  - https://attack.mitre.org/techniques/T1547/001/
author: Agentic-DART
tags: [attack.persistence, attack.privilege-escalation, attack.t1547.001]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: '\CurrentVersion\Run\'
    Image|endswith|expand: ['%powershell_hosts%', '\reg.exe']
    Details|contains: [':\Users\', ':\ProgramData\', '%appdata%']
  condition: selection
falsepositives:
  - An installation script
level: medium
