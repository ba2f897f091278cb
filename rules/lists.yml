# Named lists. A rule uses one as `Field|expand: '%name%'`, and docs/rules.md says how to add your own.
lists:
  # Windows programs, for `endswith`
  shells: ['\cmd.exe', '\powershell.exe', '\pwsh.exe']
  powershell_hosts: ['\powershell.exe', '\pwsh.exe', '\powershell_ise.exe']
  script_hosts: ['\wscript.exe', '\cscript.exe', '\mshta.exe']
  registry_editors: ['\reg.exe', '\regedit.exe']
  # Signed programs that run or fetch code for their caller
  proxy_programs: [
    '\rundll32.exe', '\regsvr32.exe', '\certutil.exe', '\bitsadmin.exe', '\msbuild.exe', '\installutil.exe',
    '\regasm.exe', '\regsvcs.exe', '\cmstp.exe', '\wmic.exe']
  office_programs: [
    '\winword.exe', '\excel.exe', '\powerpnt.exe', '\mspub.exe', '\msaccess.exe', '\visio.exe', '\onenote.exe']
  web_servers: [
    '\w3wp.exe', '\httpd.exe', '\nginx.exe', '\php-cgi.exe', '\UMWorkerProcess.exe', '\ws_tomcatservice.exe',
    '\coldfusion.exe']
  archivers: ['\rar.exe', '\winrar.exe', '\7z.exe', '\7za.exe', '\7zr.exe']
  # Programs that never host PowerShell by design
  unlikely_powershell_hosts: [
    '\regsvr32.exe', '\mshta.exe', '\wscript.exe', '\notepad.exe', '\installutil.exe', '\regasm.exe', '\regsvcs.exe',
    '\spoolsv.exe', '\werfault.exe', '\winword.exe', '\lsass.exe', '\winlogon.exe']

  # Names of Windows' own files
  accessibility_programs: [
    'sethc.exe', 'utilman.exe', 'osk.exe', 'magnify.exe', 'narrator.exe', 'displayswitch.exe', 'atbroker.exe']
  system_process_names: [
    'svchost', 'lsass', 'csrss', 'smss', 'services', 'winlogon', 'wininit', 'spoolsv', 'taskhost', 'taskhostw', 'lsm',
    'dllhost', 'conhost', 'rundll32', 'dwm', 'ctfmon', 'sihost', 'runtimebroker', 'wmiprvse', 'searchindexer',
    'lsaiso', 'userinit', 'logonui', 'regsvr32', 'wuauclt', 'taskeng', 'audiodg']
  # Libraries that Windows looks for and does not ship
  missing_libraries: [
    'wow64log', 'osksupport', 'ntwdblib', 'wlbsctrl', 'tsmsisrv', 'tsvipsrv', 'wptsextensions',
    'windowscoredeviceinfo', 'sprintcsp', 'elsext', 'cdpsgshims']
  security_services: [
    'windefend', 'wdnissvc', 'wdfilter', 'wdboot', 'sense', 'securityhealthservice', 'sysmon', 'sysmon64', 'sysmondrv',
    'eventlog', 'mpssvc', 'csfalconservice', 'sentinelagent', 'sepmasterservice', 'savservice', 'ekrn', 'mbamservice',
    'cylancesvc']

  # Windows folders, for `contains`
  installed_folders: [':\Program Files\', ':\Program Files (x86)\', '\Microsoft\Windows Defender\']
  # Where installers put software, as any artifact spells it
  software_folders: [
    '\Program Files\', '\Program Files (x86)\', '/Program Files/', '/Program Files (x86)/', '\PROGRA~1\', '\PROGRA~2\',
    '%ProgramFiles', '\AppData\Local\Programs\', '/AppData/Local/Programs/', '\Microsoft\Windows Defender\']
  writable_folders: [
    ':\Users\', ':\ProgramData\', '\Windows\Temp\', '\PerfLogs\', '\$Recycle.Bin\', ':\Temp\', ':\tmp\',
    '\Windows\Tasks\']
  staging_folders: [
    '\Users\Public\', '\AppData\Local\Temp\', '\Windows\Temp\', '\Downloads\', '\PerfLogs\', '\$Recycle.Bin\',
    ':\Temp\', ':\tmp\', '\Windows\Tasks\']
  temporary_folders: [
    '\Users\Public\', '\AppData\Local\Temp\', '\Windows\Temp\', '%temp%', '%tmp%', '%public%', ':\Temp\', ':\tmp\']
  # Writable folders that should hold no program or archive
  unwatched_folders: [
    '\PerfLogs\', '\$Recycle.Bin\', '\Windows\Tasks\', '\Windows\Fonts\', '\Windows\debug\', '\Windows\Help\',
    '\Windows\addins\', '\Windows\tracing\', '\Windows\Media\', '\Windows\Cursors\', '\spool\drivers\color\',
    '\Users\Public\Music\', '\Users\Public\Videos\', '\Users\Public\Pictures\', '\Users\Public\Libraries\']

  # Parts of commands, for `contains`
  stager_marks: [
    ' -enc ', ' -EncodedCommand ', ' -e JAB', ' -e SQB', ' -ec ', 'FromBase64String', 'DownloadString', 'DownloadFile',
    'iex(', 'iex (', 'Invoke-Expression', 'javascript:', 'vbscript:', 'scrobj', 'mshta', '/i:http', '-urlcache',
    'bitsadmin /transfer']
  powershell_downloads: [
    'DownloadString', 'DownloadData', 'DownloadFile', 'Invoke-WebRequest', 'Invoke-RestMethod', 'iwr ', 'irm ',
    'Net.WebClient', 'Start-BitsTransfer']

  # Parts of tools' names
  credential_tools: [
    'mimikatz', 'mimilib', 'mimidrv', 'pwdump', 'gsecdump', 'fgdump', 'cachedump', 'lazagne', 'rubeus', 'safetykatz',
    'sharpkatz', 'nanodump', 'dumpert', 'secretsdump', 'kekeo', 'pypykatz', 'sharpdpapi', 'handlekatz', 'ppldump',
    'quarkspw', 'lsassy', 'kerbrute', 'inveigh', 'sharpdump', '\wce.exe', '\wce64.exe']
  token_tools: [
    'juicypotato', 'rottenpotato', 'sweetpotato', 'godpotato', 'roguepotato', 'badpotato', 'efspotato', 'localpotato',
    'sigmapotato', 'printspoofer', 'roguewinrm', 'printnotifypotato', 'krbrelay', 'tokenvator', 'spoolfool']
  reconnaissance_tools: [
    'sharphound', 'bloodhound', 'azurehound', '\seatbelt', 'winpeas', '\sharpup.exe', 'sharpview', 'snaffler',
    'crackmapexec', '\netexec', '\certify.exe', 'certipy', '\fscan.exe', '\fscan64.exe', '\kportscan', '\ladon.exe']
  # As version resources give them
  attack_tool_resources: [
    'mimikatz', 'mimilib', 'mimidrv', 'rubeus', 'safetykatz', 'sharphound', 'seatbelt.exe', 'sharpup.exe',
    'sharpdpapi', 'certify.exe', 'winpeas', 'lazagne', 'nanodump', 'pwdump', 'gsecdump', 'juicypotato', 'sweetpotato',
    'godpotato', 'printspoofer', 'inveigh']
  # As Defender names them
  credential_threats: ['mimikatz', 'lsass', 'pwdump', 'lazagne', 'rubeus']
  remote_access_tools: [
    'anydesk', 'teamviewer', 'screenconnect', 'ateraagent', 'splashtop', 'rustdesk', 'meshagent', '\client32.exe',
    'logmein', 'ammyy', '\rutserv', '\rfusclient', 'tacticalrmm', '\dwagent', 'ultraviewer', '\winvnc', 'tvnserver',
    '\radmin', 'simplehelp', 'zohoassist']
  unix_remote_access_tools: [
    'anydesk', 'teamviewer', 'rustdesk', 'screenconnect', 'connectwisecontrol', 'meshagent', 'splashtop', 'dwagent',
    'tacticalagent', 'ateraagent', 'logmein', 'simplehelp']

  # Names that Windows translates. Commands give them in words; where a record has a SID, rules use that.
  # A wildcard stands where a console's code page often garbles a letter.
  domain_admin_groups: [
    'Domain Admins', 'Enterprise Admins', 'Schema Admins',
    'Dom?nen-Admins', 'Organisations-Admins', 'Schema-Admins',
    'Admins du domaine', 'Administrateurs de l?entreprise', 'Administrateurs du sch?ma',
    'Admins. del dominio', 'Administradores del dominio', 'Administradores de empresa', 'Administradores de esquema',
    'Admins. do dom?nio', 'Admins do dom?nio', 'Administradores do dom?nio', 'Administradores de dom?nio',
    'Amministratori del dominio', 'Domeinadministrators', 'Ondernemingsadministrators', 'Dom?nadministrat?rer',
    'Administratorzy domeny', 'Administratorzy przedsi?biorstwa', 'Administratorzy schematu', 'Tartom?nygazd?k',
    'Администраторы домена', 'Администраторы предприятия', 'Администраторы схемы']
  domain_controller_groups: [
    'Domain Controllers', 'Dom?nencontroller', 'Contr?leurs de domaine', 'Controladores de dom?nio',
    'Controller di dominio', 'Domeincontrollers', 'Kontrolery domeny', 'Контроллеры домена']
  # How the names of Administrators and of Remote Desktop Users begin
  local_admin_groups: ['Admin', 'Rendszergazd', 'J?rjestelm?nvalvoj', 'Y?neticiler', 'Администратор']
  remote_desktop_groups: [
    'Remote', 'Utilisateurs du Bureau', 'Usuarios de escritorio remoto', 'Usu?rios da ?rea de trabalho remota',
    'Utenti desktop remoto', 'Gebruikers van extern bureaublad', 'U?ytkownicy pulpitu zdalnego',
    'Пользователи удаленного рабочего стола']
  guest_accounts: ['Guest', 'Gast', 'Invit?', 'Invitado', 'Convidado', 'Gość', 'G?st', 'Vieras', 'Vend?g', 'Гость']
  system_accounts: ['System', 'Syst?me', 'Sistema', 'Система', 'S-1-5-18']

  service_sids: ['S-1-5-18', 'S-1-5-19', 'S-1-5-20']
  unix_service_accounts: [
    'www-data', 'apache', 'nginx', 'httpd', 'wwwrun', 'tomcat', 'mysql', 'redis', 'nobody', 'daemon', 'bin', 'sys',
    'games', 'lp', 'mail', 'news', 'uucp']

  # Addresses and sites
  private_networks: [
    '10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '127.0.0.0/8', '169.254.0.0/16', '100.64.0.0/10', '::1/128',
    'fe80::/10', 'fc00::/7']
  loopback_addresses: ['127.0.0.1', '::1', '0:0:0:0:0:0:0:1']
  file_drops: [
    'pastebin.com', 'paste.ee', 'transfer.sh', 'temp.sh/', 'termbin.com', '0x0.st', '//file.io', 'bashupload.com',
    'gofile.io', '.ngrok', '.trycloudflare.com', '.onion', 'webhook.site', 'discord.com/api/webhooks',
    'cdn.discordapp.com']

  # Extensions
  server_page_extensions: ['php', 'php3', 'php4', 'php5', 'php7', 'php8', 'phtml', 'asp', 'aspx', 'ashx', 'asmx', 'jsp', 'jspx', 'cfm']
  # Files that quote code and do not run it
  prose_extensions: [
    'md', 'rst', 'txt', 'html', 'htm', 'xml', 'json', 'yml', 'yaml', 'yar', 'yara', 'rules', 'conf', 'log', 'csv', 'phpt']
