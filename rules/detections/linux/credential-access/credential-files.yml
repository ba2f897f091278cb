title: A command reads the Unix password hashes
id: 4ec3748c-b7d1-44d0-98b6-4e51714f62e3
status: stable
description: The hashes can be cracked on another machine.
references:
  - https://attack.mitre.org/techniques/T1003/008/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.008]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\b(cat|less|more|head|tail|grep|strings|cp)\s[^|;]*/etc/(shadow|master\.passwd)\b'
  condition: selection
falsepositives:
  - An administrator checking an account
level: low
---
title: A command copies the Unix password hashes to a shared folder or off the host
id: abb06cc5-7ba3-445d-bfed-64fd08f14891
status: stable
description: Backups and account tools have no need to put the hashes there.
references:
  - https://attack.mitre.org/techniques/T1003/008/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.008]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\b(cat|cp|tar|zip|base64)\s[^|;]*/etc/shadow\b[^|;]*[\s>](/tmp|/var/tmp|/dev/shm|/var/www)\b'
      - '/etc/shadow\b[^;]*(\|\s*(nc|ncat|socat|curl)\s|/dev/tcp/)'
      - '\b(curl|wget|nc|ncat)\s[^|;]*/etc/shadow\b'
      - '\bunshadow\s+\S*passwd'
  condition: selection
falsepositives:
  - An authorised security test
level: high
---
title: A command searches the whole host for private keys or stored passwords
id: 3b233afc-385b-44c8-b4ca-c454bfc81838
status: stable
description: Owners know where their keys are; an intruder has to look.
references:
  - https://attack.mitre.org/techniques/T1552/001/
  - https://attack.mitre.org/techniques/T1552/004/
author: Agentic-DART
tags: [attack.credential-access, attack.t1552.001, attack.t1552.004]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\bfind\s+/(home|root|Users)?/?\s.*-i?name\s+\S*(id_rsa|id_ed25519|id_ecdsa|\.git-credentials|\.pgpass|\.netrc|\.kdbx)'
  condition: selection
falsepositives:
  - An audit of stray keys
level: medium
---
title: A command packs or uploads a folder of keys or cloud credentials to a staging place
id: 1f202585-6971-444a-87d7-b6995fcbca5d
status: stable
description: Keys in a temporary folder or an upload are on their way out.
references:
  - https://attack.mitre.org/techniques/T1552/004/
author: Agentic-DART
tags: [attack.credential-access, attack.collection, attack.t1552.004]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\b(tar|zip)\s[^|;]*/(tmp|var/tmp|dev/shm)/\S+\s[^|;]*\.(ssh|aws|kube|gnupg)\b'
      - '\bcurl\s[^|;]*(@|-T\s*|--upload-file\s+)\S*(\.ssh/id_[a-z0-9]+(\s|$|["''])|\.aws/credentials|\.kube/config)'
  condition: selection
falsepositives:
  - A user moving to a new machine
level: medium
---
title: A command runs a Unix password stealer
id: 75ee4e2c-60ad-40ec-bca8-c0e209d677be
status: stable
description: These tools take passwords from memory and from applications' files.
references:
  - https://attack.mitre.org/techniques/T1003/007/
  - https://attack.mitre.org/techniques/T1555/
author: Agentic-DART
tags: [attack.credential-access, attack.t1003.007, attack.t1555]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '(?i)(^|[\s/])(mimipenguin|lazagne|3snake|chainbreaker)(\.[a-z]+)?(\s|$)'
  condition: selection
falsepositives:
  - An authorised security test
level: medium
---
title: A command takes Kerberos tickets or keys from their files
id: e73b9e06-7168-44ab-9aac-4096f9b0bb0a
status: stable
description: A ticket cache or keytab logs on as its owner from any machine.
references:
  - https://attack.mitre.org/techniques/T1558/005/
author: Agentic-DART
tags: [attack.credential-access, attack.t1558.005]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\b(base64|xxd|scp|tar|zip)\s[^|;]*/tmp/krb5cc_'
      - '\bcp\s+(-\w+\s+)*/tmp/krb5cc_\S*\*'
      - '\b(curl|nc|ncat)\s[^|;]*(/tmp/krb5cc_|/etc/krb5\.keytab)'
  condition: selection
falsepositives:
  - An administrator debugging Kerberos
level: medium
---
title: A command searches every account's shell history for secrets
id: bfc90998-296e-4643-b33a-bbfb8dfa71d4
status: stable
description: Passwords that were typed on a command line stay in these files.
references:
  - https://attack.mitre.org/techniques/T1552/003/
author: Agentic-DART
tags: [attack.credential-access, attack.t1552.003]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '(?i)\bgrep\s[^|;]*(pass|secret|token)[^|;]*/home/\*/\.\w*_history'
      - '(?i)\bcat\s[^|;]*/home/\*/\.\w*_history[^;]*\|\s*e?grep\s[^|;]*(pass|secret|token)'
  condition: selection
falsepositives:
  - An audit for exposed secrets
level: medium
---
title: A command attacks a Windows domain from a Unix host
id: e237c508-5ab2-4051-aeca-630d66cae622
status: stable
description: It runs one of Impacket's or a like tool's scripts against an account or a host.
references:
  - https://attack.mitre.org/techniques/T1003/006/
  - https://attack.mitre.org/techniques/T1558/
author: Agentic-DART
tags: [attack.credential-access, attack.lateral-movement, attack.t1003.006, attack.t1558]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '(?i)(^|[\s/-])(secretsdump|GetUserSPNs|GetNPUsers|ntlmrelayx|wmiexec|smbexec|ticketer)(\.py)?\s+(-\w|\S+[@/])'
      - '\b(crackmapexec|netexec|nxc)\s+(smb|ldap|winrm|mssql)\s'
  condition: selection
falsepositives:
  - An authorised security test
level: medium
