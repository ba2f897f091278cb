title: Rclone copied data to remote storage
id: 29034b1c-b78b-49f8-96b6-dbd033f23ffa
status: stable
description: Rclone is the usual tool for bulk theft before extortion.
references:
  - https://attack.mitre.org/techniques/T1567/002/
author: Agentic-DART
tags: [attack.exfiltration, attack.t1567.002]
logsource: {product: windows, category: process_creation}
detection:
  way_name:
    Image|endswith: '\rclone.exe'
  way_resource:
    OriginalFileName: 'rclone.exe'
  way_switches:
    CommandLine|contains|all: ['--transfers', '--multi-thread-streams']
  action:
    CommandLine|re|i: '\s(copy|sync|move)\s'
  condition: action and 1 of way_*
falsepositives:
  - A backup job
level: medium
---
title: A cloud storage or file transfer client was run
id: 5a8460ca-f2a0-461e-8160-536acfa5272c
status: stable
description: These clients move large amounts of data out.
references:
  - https://attack.mitre.org/techniques/T1567/002/
  - https://attack.mitre.org/techniques/T1048/
author: Agentic-DART
tags: [attack.exfiltration, attack.t1567.002, attack.t1048]
logsource: {product: dart, service: program_run}
detection:
  selection:
    Image|endswith: [
      '\megasync.exe', '\megacmd.exe', '\megatools.exe', '\winscp.exe', '\winscp.com', '\pscp.exe', '\filezilla.exe',
      '\restic.exe', '\s5cmd.exe', '\azcopy.exe']
  condition: selection
falsepositives:
  - The organisation's own file transfers
level: low
---
title: A file was uploaded to a public sharing site from the command line
id: e1339d23-867c-4f31-a0d1-ea0290aadf1c
status: stable
description: Anonymous sharing sites receive stolen data without an account.
references:
  - https://attack.mitre.org/techniques/T1567/
author: Agentic-DART
tags: [attack.exfiltration, attack.t1567]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains: [
      'transfer.sh', '//file.io', 'temp.sh', 'gofile.io', 'anonfiles', 'bashupload', '0x0.st', 'api.telegram.org',
      'discord.com/api/webhooks']
  detail:
    CommandLine|contains: ['--upload-file', ' -T ', ' -F ', '-InFile', 'UploadFile']
  condition: selection and detail
falsepositives:
  - A user sharing a log file
level: medium
---
title: A file was uploaded from the command line
id: 6a34fe4b-5147-4c6c-b104-a6816bd79add
status: stable
description: A command sends a local file to a server.
references:
  - https://attack.mitre.org/techniques/T1048/
author: Agentic-DART
tags: [attack.exfiltration, attack.t1048]
logsource: {product: dart, service: command}
detection:
  selection:
    CommandLine|contains: ['--upload-file', '.UploadFile(', '-InFile ', '-TransferType Upload', '/upload ']
  condition: selection
falsepositives:
  - Build and reporting scripts
level: low
