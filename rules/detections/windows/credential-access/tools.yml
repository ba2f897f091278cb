title: A Mimikatz command was run
id: edcd544a-ad9a-43f5-bc5d-5d2bf98ad6bc
status: stable
description: The text holds a module and command in Mimikatz's syntax.
references:
  - https://attack.mitre.org/techniques/T1003/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.credential-access, attack.t1003]
logsource: {product: dart, service: invocation}
detection:
  selection:
    CommandLine|contains: [
      'sekurlsa::', 'lsadump::', 'kerberos::golden', 'kerberos::ptt', 'kerberos::list', 'privilege::debug',
      'token::elevate', 'dpapi::masterkey', 'misc::skeleton', 'misc::memssp', 'crypto::certificates', 'vault::cred']
  condition: selection
falsepositives:
  - An authorised security test
level: critical
---
title: A credential theft tool was run
id: 43d9b4f6-66e1-4348-a6e7-0be934d919c8
status: stable
description: The program's name or version resource is that of a known password dumper.
references:
  - https://attack.mitre.org/techniques/T1003/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003]
logsource: {product: dart, service: program_run}
detection:
  way_name:
    Image|re|i|expand: '%credential_tools%[^\\]*$'
  way_resource:
    OriginalFileName|contains|expand: '%credential_tools%'
  way_maker:
    Company|contains: 'gentilkiwi'
  filter_software:
    Image|contains|expand: '%software_folders%'
  condition: 1 of way_* and not filter_software
falsepositives:
  - An authorised security test
level: medium
---
title: A credential theft tool was run under another name
id: 7e990948-5655-415c-a118-aa35206ac5e4
status: stable
description: The version resource is that of a known password dumper, and the file has been renamed to hide it.
references:
  - https://attack.mitre.org/techniques/T1003/
  - https://attack.mitre.org/techniques/T1036/
author: Agentic-DART
tags: [attack.credential-access, attack.defense-evasion, attack.t1003, attack.t1036]
logsource: {product: windows, category: process_creation}
detection:
  way_resource:
    OriginalFileName|contains|expand: '%credential_tools%'
  way_maker:
    Company|contains: 'gentilkiwi'
  filter_named:
    Image|re|i|expand: '%credential_tools%[^\\]*$'
  filter_software:
    Image|contains|expand: '%software_folders%'
  condition: 1 of way_* and not 1 of filter_*
falsepositives:
  - An authorised security test
level: high
---
title: A credential theft tool was written to disk
id: 7c42e2ef-da86-4c79-b4f4-82880d1bb937
status: stable
description: The file is named like a known password dumper.
references:
  - https://attack.mitre.org/techniques/T1003/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003]
logsource: {product: windows, category: file_event}
detection:
  selection:
    TargetFilename|re|i|expand: '%credential_tools%[^\\]*$'
    TargetFilename|endswith: ['.exe', '.dll', '.sys', '.ps1', '.zip', '.py']
  filter_software:
    TargetFilename|contains|expand: '%software_folders%'
  condition: selection and not filter_software
falsepositives:
  - An authorised security test
level: medium
---
title: A credential theft script was invoked in PowerShell
id: db230cbb-8c5b-4554-8a39-5542e94aa808
status: stable
description: The code names a function of a public credential theft script.
references:
  - https://attack.mitre.org/techniques/T1003/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.credential-access, attack.t1003]
logsource: {product: dart, service: invocation}
detection:
  selection:
    CommandLine|contains: [
      'Invoke-Mimikatz', 'Invoke-Mimikittenz', 'Out-Minidump', 'Get-PassHashes', 'Invoke-PowerDump', 'Get-LSASecret',
      'Invoke-NinjaCopy', 'Invoke-DCSync', 'Get-GPPPassword', 'Get-VaultCredential', 'Invoke-SessionGopher',
      'Invoke-Inveigh', 'Get-ChromeDump', 'Invoke-CredentialInjection', 'Get-ADDBAccount', 'Get-ADReplAccount',
      'Invoke-Rubeus', 'Invoke-SafetyKatz', 'Invoke-DomainPasswordSpray', 'Invoke-WCMDump',
      'Get-AADIntSyncCredentials', 'Export-AADIntADFSSigningCertificate']
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: PowerShell code dumped the memory of LSASS
id: df825b4e-6a9b-4c1f-a658-3f2b60c38eb3
status: stable
description: The code combines the minidump interface with the name of LSASS.
references:
  - https://attack.mitre.org/techniques/T1003/001/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: dart, service: script}
detection:
  selection:
    CommandLine|contains: ['MiniDumpWriteDump', 'comsvcs']
  detail:
    CommandLine|contains: 'lsass'
  condition: selection and detail
falsepositives:
  - A support script for a failing LSASS
level: high
---
title: PowerShell code read the saved password vault
id: 2798d227-4e92-4bdb-bd03-56dd693fa635
status: stable
description: The code retrieves every password in the Windows vault.
references:
  - https://attack.mitre.org/techniques/T1555/004/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.credential-access, attack.t1555.004]
logsource: {product: dart, service: script}
detection:
  selection:
    CommandLine|contains|all: ['PasswordVault', 'RetrieveAll', 'RetrievePassword']
  condition: selection
falsepositives:
  - A script that manages its own saved secret
level: medium
---
title: PowerShell code showed a password prompt and read the answer in clear text
id: c30a236b-2086-4149-9310-888a8b78cad7
status: stable
description: A fake prompt that checks or reveals what the user typed is credential phishing.
references:
  - https://attack.mitre.org/techniques/T1056/002/
  - https://learn.microsoft.com/en-us/powershell/module/microsoft.powershell.core/about/about_logging_windows
author: Agentic-DART
tags: [attack.credential-access, attack.collection, attack.t1056.002]
logsource: {product: dart, service: script}
detection:
  selection:
    CommandLine|contains|all: ['PromptForCredential', 'GetNetworkCredential']
    CommandLine|contains: ['ValidateCredentials', 'Windows Security', 'while']
  condition: selection
falsepositives:
  - An administration script that passes a password to another tool
level: medium
---
title: A credential dumper's service or driver was installed
id: 5e329840-30fb-44dc-8b3a-82f568c38568
status: stable
description: Several password dumpers install a service under a fixed name.
references:
  - https://attack.mitre.org/techniques/T1003/
  - https://attack.mitre.org/techniques/T1569/002/
  - https://attack.mitre.org/techniques/T1543/003/
author: Agentic-DART
tags: [attack.credential-access, attack.execution, attack.persistence, attack.t1003, attack.t1569.002, attack.t1543.003]
logsource: {product: dart, service: service_install}
detection:
  way_name:
    ServiceName|contains: ['mimidrv', 'mimikatz', 'pwdump', 'gsecdump', 'cachedump', 'fgexec', 'WCESERVICE']
  way_image:
    ImagePath|re|i|expand: '%credential_tools%[^\\]*$'
  filter_software:
    ImagePath|contains|expand: '%software_folders%'
  condition: 1 of way_* and not filter_software
falsepositives:
  - An authorised security test
level: medium
---
title: A credential dumper's named pipe was opened
id: ea643fec-431f-4242-8e16-f18c3460480b
status: stable
description: Several password dumpers return their results through a pipe with a fixed name.
references:
  - https://attack.mitre.org/techniques/T1003/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.credential-access, attack.t1003]
logsource: {product: windows, category: pipe_created}
detection:
  selection:
    PipeName|contains: ['\lsadump', '\cachedump', '\wceservicepipe', '\kekeo_']
  condition: selection
falsepositives:
  - An authorised security test
level: critical
---
title: Files or the registry were searched for passwords
id: cadb245b-943f-48c6-a318-5dabe1025842
status: stable
description: A recursive search for password strings looks for secrets left in clear text.
references:
  - https://attack.mitre.org/techniques/T1552/001/
  - https://attack.mitre.org/techniques/T1552/002/
author: Agentic-DART
tags: [attack.credential-access, attack.t1552.001, attack.t1552.002]
logsource: {product: windows, category: process_creation}
detection:
  way_registry:
    Image|endswith: '\reg.exe'
    CommandLine|re|i: 'query\s.*/f\s+["'']?pass'
  way_files:
    Image|endswith: '\findstr.exe'
    CommandLine|re|i: '\s[/-](s|si|is|spin|sip)\s.*(cpassword|passw)'
  condition: 1 of way_*
falsepositives:
  - An audit for exposed secrets
level: medium
---
title: Saved wireless keys were shown in clear text
id: e4a431c2-4b66-49e8-aa63-0ca4d8187052
status: stable
description: Netsh prints the keys of stored wireless networks.
references:
  - https://attack.mitre.org/techniques/T1552/
author: Agentic-DART
tags: [attack.credential-access, attack.t1552]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\netsh.exe'
    CommandLine|contains|all: ['wlan', 'key=clear']
  condition: selection
falsepositives:
  - A user looking up a wireless password
level: low
---
title: IIS application pool passwords were listed
id: e3bf353b-867d-40d0-9532-514c97782179
status: stable
description: Appcmd decrypts and prints the passwords of service accounts.
references:
  - https://attack.mitre.org/techniques/T1552/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1552.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\appcmd.exe'
    CommandLine|contains: 'list'
  detail:
    CommandLine|contains: ['password', '/text:\*']
  condition: selection and detail
falsepositives:
  - An administrator recovering a configuration
level: medium
---
title: A backup server's stored credentials were queried
id: 6904a4d9-54a0-4aa6-99f0-46cefa54d534
status: stable
description: The query reads the table in which Veeam keeps the passwords of protected systems.
references:
  - https://attack.mitre.org/techniques/T1555/
author: Agentic-DART
tags: [attack.credential-access, attack.t1555]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains|all: ['Veeam', 'select', '[Credentials]']
  condition: selection
falsepositives:
  - A vendor support session
level: high
---
title: A packet capture was started with a built-in tool
id: 25affd9e-e805-45d9-9c26-1277d24c8b9a
status: stable
description: Captured traffic can hold credentials.
references:
  - https://attack.mitre.org/techniques/T1040/
author: Agentic-DART
tags: [attack.credential-access, attack.discovery, attack.t1040]
logsource: {product: windows, category: process_creation}
detection:
  way_netsh:
    Image|endswith: '\netsh.exe'
    CommandLine|contains|all: ['trace', 'capture=yes']
  way_pktmon:
    Image|endswith: '\pktmon.exe'
    CommandLine|contains: ['start', 'filter add']
  condition: 1 of way_*
falsepositives:
  - Network troubleshooting
level: low
---
title: A certificate was exported with its private key
id: da38dd96-933a-41c0-b013-f2b3f801bd9d
status: stable
description: An exported key lets its holder authenticate as the subject.
references:
  - https://attack.mitre.org/techniques/T1552/004/
author: Agentic-DART
tags: [attack.credential-access, attack.t1552.004]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains: ['-exportPFX', 'Export-PfxCertificate']
  condition: selection
falsepositives:
  - Moving a certificate to another server
level: low
---
title: The certificate authority's private key was backed up
id: 133bc91d-f973-43d4-8d6b-bd7c0724449c
status: stable
description: The authority's key signs certificates for any account.
references:
  - https://attack.mitre.org/techniques/T1649/
author: Agentic-DART
tags: [attack.credential-access, attack.t1649]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains|all: ['certutil', '-backupkey']
  condition: selection
falsepositives:
  - A planned backup or migration of the authority
level: medium
---
title: Defender detected a credential theft tool
id: 1ae87a2c-9f75-454a-9248-46ab4bcb2892
status: stable
description: The threat's name is that of a password dumper.
references:
  - https://attack.mitre.org/techniques/T1003/
  - https://learn.microsoft.com/en-us/defender-endpoint/troubleshoot-microsoft-defender-antivirus
author: Agentic-DART
tags: [attack.credential-access, attack.t1003]
logsource: {product: windows, service: windefend}
detection:
  selection:
    EventID: [1006, 1116, 1117]
    ThreatName|contains|expand: ['%credential_threats%', 'dumpert', 'secretsdump', 'kekeo', 'RegistryExfil']
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: Defender's history records a credential theft tool
id: 407ec4f6-e2d9-48d1-b5d7-c5ad3e2ac8f4
status: stable
description: The threat's name is that of a password dumper.
references:
  - https://attack.mitre.org/techniques/T1003/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003]
logsource: {product: dart, service: defender_detection}
detection:
  selection:
    threat|contains|expand: '%credential_threats%'
  condition: selection
falsepositives:
  - An authorised security test
level: high
