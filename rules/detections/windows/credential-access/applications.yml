title: A password manager's or remote access tool's memory was opened
id: 313627ab-c0ec-4c12-aa7e-e2792e738020
status: stable
description: A program from a user's folder obtained the right to read a process that holds decrypted passwords.
references:
  - https://attack.mitre.org/techniques/T1555/005/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.credential-access, attack.t1555.005]
logsource: {product: windows, category: process_access}
detection:
  selection:
    TargetImage|endswith: [
      '\KeePass.exe', '\KeePassXC.exe', '\1Password.exe', '\Bitwarden.exe', '\TeamViewer.exe', '\mstsc.exe']
    SourceImage|contains|expand: '%writable_folders%'
    GrantedAccess|re|i: '[13579bdf][0-9a-f]$'
  filter_self:
    SourceImage|contains: ['\KeePass', '\1Password', '\Bitwarden', '\TeamViewer', '\procexp', '\Windows Defender\']
  condition: selection and not filter_self
falsepositives:
  - A portable process viewer or debugger
level: medium
---
title: A thread was started inside a password manager
id: f089e643-a553-42b2-9f15-d9ca49ff098c
status: stable
description: Injected code can export the unlocked database.
references:
  - https://attack.mitre.org/techniques/T1555/005/
  - https://attack.mitre.org/techniques/T1055/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.credential-access, attack.defense-evasion, attack.t1555.005, attack.t1055]
logsource: {product: windows, category: create_remote_thread}
detection:
  selection:
    TargetImage|endswith: ['\KeePass.exe', '\KeePassXC.exe', '\1Password.exe', '\Bitwarden.exe']
  filter_installed:
    SourceImage|contains|expand: ['%installed_folders%', '\System32\csrss.exe']
  condition: selection and not filter_installed
falsepositives:
  - Security software that instruments processes
level: high
---
title: A credential theft tool opened a process or a pipe
id: e395b589-4cb2-41f5-bbe0-0d6912fa242e
status: stable
description: The acting program is named like a known password dumper.
references:
  - https://attack.mitre.org/techniques/T1003/
  - https://learn.microsoft.com/en-us/sysinternals/downloads/sysmon
author: Agentic-DART
tags: [attack.credential-access, attack.t1003]
logsource: {product: windows, service: sysmon}
detection:
  selection:
    EventID: [8, 10, 17, 18]
  way_source:
    SourceImage|re|i|expand: '%credential_tools%[^\\]*$'
  way_image:
    Image|re|i|expand: '%credential_tools%[^\\]*$'
  filter_software:
    Image|contains|expand: '%software_folders%'
  filter_software_sourceimage:
    SourceImage|contains|expand: '%software_folders%'
  condition: selection and 1 of way_* and not 1 of filter_*
falsepositives:
  - An authorised security test
level: medium
---
title: A credential theft tool acquired a certificate's private key
id: 04829bb9-fd3f-46f9-b5ce-60e44ffdb333
status: stable
description: The key lets its holder authenticate as the certificate's subject.
references:
  - https://attack.mitre.org/techniques/T1552/004/
author: Agentic-DART
tags: [attack.credential-access, attack.t1552.004]
logsource: {product: windows, service: capi2}
detection:
  selection:
    EventID: 70
    EventAuxInfo_ProcessName|contains|expand: '%credential_tools%'
  condition: selection
falsepositives:
  - An authorised security test
level: medium
---
title: A command named a credential dumper's service
id: 7734efd1-ff3d-499b-a0e2-cb4459be91d8
status: stable
description: Windows Credential Editor and Mimikatz install helpers under these fixed names.
references:
  - https://attack.mitre.org/techniques/T1003/001/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.001]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains: ['WCESERVICE', 'mimidrv']
  condition: selection
falsepositives:
  - An authorised security test
level: medium
---
title: Every local administrator password in LAPS was requested
id: 090f318f-1967-4c6a-9554-01ed3b751cc1
status: stable
description: Reading the attribute for all computers yields an administrator on each.
references:
  - https://attack.mitre.org/techniques/T1555/
  - https://attack.mitre.org/techniques/T1552/
author: Agentic-DART
tags: [attack.credential-access, attack.t1555, attack.t1552]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: 'Get-ADComputer.{0,60}-Filter\s+["'']?\*.{0,80}ms-Mcs-AdmPwd\b|Get-LAPSPasswords|Get-AdmPwdPassword.{0,30}\*'
  condition: selection
falsepositives:
  - An audit of LAPS coverage
level: medium
---
title: A name that attracts authentication was added to DNS
id: cce5fed5-f482-44ca-823c-e4f1c8b1a914
status: stable
description: A wildcard, WPAD or marshalled-target record steers other hosts to a relay.
references:
  - https://attack.mitre.org/techniques/T1557/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5137
author: Agentic-DART
tags: [attack.credential-access, attack.t1557]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5137
    ObjectClass: 'dnsNode'
    ObjectDN|re|i: '^DC=(\*|wpad|[^,]*1UWhRC[^,]*),'
  condition: selection
falsepositives:
  - Deploying a proxy discovery record
level: medium
---
title: The DNS block list for WPAD was turned off
id: 6f684f13-bc9b-4db5-bd38-13e7c16c4417
status: stable
description: Any domain user can then register the name that browsers ask for their proxy.
references:
  - https://attack.mitre.org/techniques/T1557/
  - https://attack.mitre.org/versions/v16/techniques/T1562/001/
author: Agentic-DART
tags: [attack.credential-access, attack.defense-evasion, attack.t1557, attack.t1562.001]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: 'enableglobalqueryblocklist\W+0|Set-DnsServerGlobalQueryBlockList.{0,30}-Enable\W+(false|0)'
  condition: selection
falsepositives:
  - Deploying a proxy discovery record
level: medium
---
title: A network provider was registered from the command line
id: 62b803ba-07d0-4cad-96b2-27524219634b
status: stable
description: Winlogon hands every logon's clear-text password to network providers.
references:
  - https://attack.mitre.org/techniques/T1556/008/
author: Agentic-DART
tags: [attack.credential-access, attack.persistence, attack.t1556.008]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|re|i: '(\badd\b|ItemProperty).{0,120}\\NetworkProvider.{0,40}ProviderPath'
  condition: selection
falsepositives:
  - Installing a file system client by script
level: medium
---
title: A credential theft tool was named in the Security log
id: f03edf61-f9af-45e3-b606-06f190a90cdd
status: stable
description: A known password dumper used a privilege, opened an object or was loaded into LSASS.
references:
  - https://attack.mitre.org/techniques/T1003/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4610
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-4614
author: Agentic-DART
tags: [attack.credential-access, attack.t1003]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: [4610, 4614, 4622, 4656, 4663, 4673, 4674, 4703]
  way_process:
    ProcessName|re|i|expand: '%credential_tools%[^\\]*$'
  way_security:
    SecurityPackageName|contains|expand: '%credential_tools%'
  way_notification:
    NotificationPackageName|contains|expand: '%credential_tools%'
  filter_software:
    ProcessName|contains|expand: '%software_folders%'
  condition: selection and 1 of way_* and not filter_software
falsepositives:
  - An authorised security test
level: medium
---
title: Users' saved secrets were read over an administrative share
id: 5864f612-9f4f-4208-8334-a19bc9eb3c5a
status: stable
description: Remote collectors fetch master keys, vaults and browser stores from each profile.
references:
  - https://attack.mitre.org/techniques/T1555/003/
  - https://attack.mitre.org/techniques/T1555/004/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5145
author: Agentic-DART
tags: [attack.credential-access, attack.t1555.003, attack.t1555.004]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5145
    ShareName|re|i: '\\[a-z]\$$'
    RelativeTargetName|contains: ['\Microsoft\Protect\S-1-', '\Microsoft\Credentials\', '\Login Data', '\logins.json']
  filter_machine:
    SubjectUserName|endswith: '$'
  condition: selection and not filter_machine
falsepositives:
  - Profile migration or agentless backup
level: medium
---
title: A shell or a staged program spoke Kerberos itself
id: cce921f6-de60-4f33-9fb0-4843ccc7d305
status: stable
description: Windows leaves Kerberos to LSASS, whereas ticket tools contact the domain controller directly.
references:
  - https://attack.mitre.org/techniques/T1558/
author: Agentic-DART
tags: [attack.credential-access, attack.t1558]
logsource: {product: windows, category: network_connection}
detection:
  selection:
    DestinationPort: 88
    Initiated: 'true'
    Image|contains|expand: ['%staging_folders%', '\rundll32.exe', '\powershell.exe', '\Desktop\']
  condition: selection
falsepositives:
  - A port test or a portable client with its own Kerberos library
level: medium
---
title: A command reset the directory restore password
id: 2d1567c3-5192-4c50-88a9-c658840c86dc
status: stable
description: The restore mode administrator survives domain password resets.
references:
  - https://attack.mitre.org/techniques/T1098/
author: Agentic-DART
tags: [attack.persistence, attack.credential-access, attack.t1098]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains|all: ['ntdsutil', 'dsrm']
  condition: selection
falsepositives:
  - A planned rotation
level: medium
---
title: A file that makes Explorer authenticate was written to a share
id: 61a25a40-c196-4a6b-8f4b-863241d162c8
status: stable
description: Whoever opens the folder sends their credentials to the host that the file names.
references:
  - https://attack.mitre.org/techniques/T1187/
  - https://learn.microsoft.com/en-us/previous-versions/windows/it-pro/windows-10/security/threat-protection/auditing/event-5145
author: Agentic-DART
tags: [attack.credential-access, attack.t1187]
logsource: {product: windows, service: security}
detection:
  selection:
    EventID: 5145
    RelativeTargetName|endswith: ['.scf', '.searchConnector-ms', '.library-ms']
    AccessList|contains: '%%4417'
  filter_profile:
    RelativeTargetName|contains: ['\Libraries\', '\Searches\', '\Quick Launch\', '\AppData\']
  condition: selection and not filter_profile
falsepositives:
  - A copy of a user's profile
level: medium
---
title: A hidden browser was opened for remote control on a user's own profile
id: 4bc52f34-9a22-43da-8915-8f1ba836f90a
status: stable
description: The debugging port hands out the decrypted cookies of that profile.
references:
  - https://attack.mitre.org/techniques/T1539/
author: Agentic-DART
tags: [attack.credential-access, attack.t1539]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|re|i: '--remote-debugging-port.*(--headless|--window-position=-)|(--headless|--window-position=-).*--remote-debugging-port'
    CommandLine|contains: ['\Chrome\User Data', '\Edge\User Data', '\Brave-Browser\User Data']
  condition: selection
falsepositives:
  - Test automation that reuses a profile
level: medium
