title: A command packs data into a temporary folder
id: 0bc6601d-f422-422e-a647-71d024f74579
status: stable
description: Data is gathered in one file before it is taken.
references:
  - https://attack.mitre.org/techniques/T1560/001/
  - https://attack.mitre.org/techniques/T1074/001/
author: Agentic-DART
tags: [attack.collection, attack.t1560.001, attack.t1074.001]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\b(tar\s+-?\w*c\w*|zip|7za?\s+a)\s[^|;]*/(tmp|var/tmp|dev/shm)/\S+[^|;]*\s(/etc|/home|/root|/var/www|/srv|/var/lib/(mysql|postgresql)|/Users|~)'
      - '\b(mysqldump|pg_dump(all)?|mongodump)\s.*/(tmp|var/tmp|dev/shm)/'
  condition: selection
falsepositives:
  - A backup before a change
level: low
---
title: A command packs data into shared memory or a hidden temporary file
id: 4b4556c1-ab55-4d4c-9e76-b9aa24594d45
status: stable
description: Backups are not hidden, nor kept where a restart erases them.
references:
  - https://attack.mitre.org/techniques/T1560/001/
  - https://attack.mitre.org/techniques/T1074/001/
author: Agentic-DART
tags: [attack.collection, attack.t1560.001, attack.t1074.001]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\b(tar\s+-?\w*c\w*|zip|7za?\s+a)\s+(-\S+\s+)*(/dev/shm/|/(var/)?tmp/\.)'
      - '\b(mysqldump|pg_dump(all)?|mongodump)\s.*>\s*(/dev/shm/|/(var/)?tmp/\.)'
  condition: selection
falsepositives:
  - A script that uses shared memory for speed
level: medium
---
title: A command uploads a file to a bare public address or a file drop
id: 90cab361-82a7-452a-9bbc-16b39114a631
status: stable
description: Neither is where an organisation keeps its data.
references:
  - https://attack.mitre.org/techniques/T1048/
  - https://attack.mitre.org/techniques/T1567/
author: Agentic-DART
tags: [attack.exfiltration, attack.t1048, attack.t1567]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re:
      - '\bcurl\s([^|;]*\s)?(-T|--upload-file|(-F|--form|-d|--data(-binary)?)\s*\S*@)'
      - '\bwget\s[^|;]*--post-file'
  drop:
    command_line|contains|expand: '%file_drops%'
  bare:
    command_line|re: '\b(curl|wget)\s([^|;]*[\s"''])?((https?|ftp)://)?[0-9]{1,3}(\.[0-9]{1,3}){3}[:/]'
  filter_private:
    command_line|re: '[/\s"''](10|127|169\.254|192\.168|172\.(1[6-9]|2[0-9]|3[01]))(\.[0-9]{1,3}){2,3}[:/]'
  condition: selection and (drop or (bare and not filter_private))
falsepositives:
  - An administrator sharing a log
level: medium
---
title: A command streams an archive or a database to a raw socket outside the private network
id: 1cf465fc-8ade-4ea0-bf46-61565b0cde1c
status: stable
description: The data leaves without a login or a record at either end.
references:
  - https://attack.mitre.org/techniques/T1048/003/
author: Agentic-DART
tags: [attack.exfiltration, attack.t1048.003]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\b(tar|zip|mysqldump|pg_dump(all)?)\s[^;]*(\|\s*(nc|ncat|netcat)\s+(-\S+\s+([0-9]+\s+)?)*|>\s*/dev/tcp/)[0-9]{1,3}(\.[0-9]{1,3}){3}'
  filter_private:
    command_line|re: '[/\s"''](10|127|169\.254|192\.168|172\.(1[6-9]|2[0-9]|3[01]))(\.[0-9]{1,3}){2,3}[\s/]'
  condition: selection and not filter_private
falsepositives:
  - A hurried migration
level: medium
---
title: A command copies data to cloud storage
id: 36cfb1ef-569f-4bc3-8179-73608e498edc
status: stable
description: Intruders use the same tools as backups do.
references:
  - https://attack.mitre.org/techniques/T1567/002/
author: Agentic-DART
tags: [attack.exfiltration, attack.t1567.002]
logsource: {product: dart, service: unix_command}
detection:
  selection:
    command_line|re: '\b(rclone\s+(copy|sync|move)|mega-put|megaput)\s'
  condition: selection
falsepositives:
  - A backup
level: low
