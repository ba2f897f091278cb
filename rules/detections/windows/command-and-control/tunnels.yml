title: A port forward was set up with netsh
id: a0ba1a41-7661-4f8d-84e1-ce67ded5ca6a
status: stable
description: The host relays connections to another address.
references:
  - https://attack.mitre.org/techniques/T1090/001/
author: Agentic-DART
tags: [attack.command-and-control, attack.lateral-movement, attack.defense-evasion, attack.t1090.001]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\netsh.exe'
    CommandLine|re|i: '\sp(ortproxy)?\s+a(dd)?\s+v[46]'
  condition: selection
falsepositives:
  - A developer exposing a container or WSL port
level: medium
---
title: A port forward was written to the registry
id: 9e7e02ec-a024-431c-bb53-beb08e50f7bd
status: stable
description: The host relays connections to another address.
references:
  - https://attack.mitre.org/techniques/T1090/001/
author: Agentic-DART
tags: [attack.command-and-control, attack.lateral-movement, attack.defense-evasion, attack.t1090.001]
logsource: {product: windows, category: registry_set}
detection:
  selection:
    TargetObject|contains: '\Services\PortProxy\v'
    Details|endswith: ['/3389', '/445', '/5985', '/135', '/22']
  condition: selection
falsepositives:
  - A developer exposing a container or WSL port
level: medium
---
title: An SSH client forwarded a port back to a remote host
id: 79faab3c-6e99-4f0e-a62e-4da53b4f79dc
status: stable
description: A reverse tunnel opens this network to whoever holds the far end.
references:
  - https://attack.mitre.org/techniques/T1572/
author: Agentic-DART
tags: [attack.command-and-control, attack.lateral-movement, attack.t1572]
logsource: {product: windows, category: process_creation}
detection:
  way_reverse:
    Image|endswith: ['\ssh.exe', '\plink.exe']
    CommandLine|re: '\s-[a-zA-Z]*R\s*\d'
  way_desktop:
    CommandLine|re|i: '\s-[LR]\s*\S*\d+:\S+:3389\b'
  condition: 1 of way_*
falsepositives:
  - An administrator's or developer's tunnel
level: medium
---
title: A tunnelling tool was run
id: d91e2e65-2f70-4d69-95b9-351835dd8483
status: stable
description: The program carries connections past the firewall.
references:
  - https://attack.mitre.org/techniques/T1572/
  - https://attack.mitre.org/techniques/T1090/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1572, attack.t1090]
logsource: {product: dart, service: program_run}
detection:
  way_name:
    Image|re|i: '\\((chisel|frpc|frps|htran|lcx|iox|gost|earthworm|ssf)\.exe$|ligolo|revsocks)'
  way_ngrok:
    Image|endswith: '\ngrok.exe'
    CommandLine|contains: ' tcp '
  way_arguments:
    CommandLine|contains: [' R:socks', ' R:0.0.0.0:', 'tunnel run --token']
  filter_software:
    Image|contains|expand: '%software_folders%'
  condition: (way_name and not filter_software) or way_ngrok or way_arguments
falsepositives:
  - A developer sharing a local service
level: medium
---
title: Tor was run
id: dacbd5b8-234a-45cf-919c-808712c9961a
status: stable
description: Tor hides where traffic goes.
references:
  - https://attack.mitre.org/techniques/T1090/003/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1090.003]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    Image|endswith: '\tor.exe'
  filter_browser:
    Image|contains: ['\Tor Browser\', '\BraveSoftware\']
  filter_software:
    Image|contains|expand: '%software_folders%'
  condition: selection and not 1 of filter_*
falsepositives:
  - A user's privacy browser
level: medium
---
title: A remote access tool was run
id: 30f6c050-1911-41e9-b9fb-1780e6d98fa1
status: stable
description: Intruders install commercial remote control as a back door.
references:
  - https://attack.mitre.org/techniques/T1219/
author: Agentic-DART
tags: [attack.command-and-control, attack.t1219]
logsource: {product: dart, service: program_run}
detection:
  selection:
    Image|contains|expand: '%remote_access_tools%'
  condition: selection
falsepositives:
  - The organisation's own support tool
level: low
---
title: A remote access tool was installed as a service
id: 0ec5548d-a558-4e3e-9a0a-de80604ab271
status: stable
description: Intruders install commercial remote control as a back door.
references:
  - https://attack.mitre.org/techniques/T1219/
author: Agentic-DART
tags: [attack.command-and-control, attack.persistence, attack.t1219]
logsource: {product: dart, service: service_install}
detection:
  selection:
    ImagePath|contains|expand: '%remote_access_tools%'
  condition: selection
falsepositives:
  - The organisation's own support tool
level: low
---
title: AnyDesk was installed silently or given a password by script
id: ddbb8ae7-76bc-4f23-8332-fb289df6a1f4
status: stable
description: Unattended set-up from a shell gives lasting access without the user's knowledge.
references:
  - https://attack.mitre.org/techniques/T1219/
author: Agentic-DART
tags: [attack.command-and-control, attack.persistence, attack.t1219]
logsource: {product: windows, category: process_creation}
detection:
  selection:
    CommandLine|contains: 'anydesk'
  detail:
    CommandLine|contains: ['--set-password', '--start-with-win']
  condition: selection and detail
falsepositives:
  - Deployment by the organisation's support team
level: medium
