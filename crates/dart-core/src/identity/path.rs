//! Paths, which each artifact spells in its own way, and who can write where.

/// Where the system keeps its programs. This list and the next three are in the form of [`path_key`].
pub const SYSTEM_FOLDERS: &[&str] = &[
    "\\windows\\",
    "\\winnt\\",
    "\\programdata\\microsoft\\windows defender",
    "/usr/",
    "/bin/",
    "/sbin/",
    "/lib/",
    "/lib32/",
    "/lib64/",
    "/etc/",
    "/system/",
    "/library/apple/",
];

/// Where an administrator's installer puts software.
pub const INSTALLED_FOLDERS: &[&str] = &["\\program files", "\\progra~", "/opt/", "/snap/", "/applications/"];

/// Folders within the system's that any account can write to.
pub const WRITABLE_SYSTEM_FOLDERS: &[&str] = &[
    "\\windows\\temp\\",
    "\\windows\\tasks\\",
    "\\windows\\tracing\\",
    "\\windows\\debug\\",
    "\\windows\\system32\\tasks\\",
    "\\windows\\syswow64\\tasks\\",
    "\\windows\\system32\\spool\\drivers\\color\\",
];

/// Software that installs itself into each profile.
pub const PER_USER_SOFTWARE: &[&str] = &[
    "\\appdata\\local\\microsoft\\onedrive\\",
    "\\appdata\\local\\microsoft\\teams\\",
    "\\appdata\\local\\microsoft\\edge",
    "\\appdata\\local\\microsoft\\windowsapps\\",
    "\\appdata\\local\\google\\chrome\\application\\",
    "\\appdata\\local\\programs\\",
];

/// The extensions of programs, libraries, scripts and server pages.
#[rustfmt::skip]
pub const RUNNABLE_EXTENSIONS: &[&str] = &[
    "exe", "dll", "sys", "scr", "com", "bat", "cmd", "ps1", "vbs", "vbe", "hta", "asp", "aspx", "ashx", "php", "jsp",
    "jspx",
];
/// The extensions of the files that people keep their work in.
#[rustfmt::skip]
pub const DOCUMENT_EXTENSIONS: &[&str] = &[
    "doc", "docx", "docm", "xls", "xlsx", "xlsm", "ppt", "pptx", "odt", "ods", "odp", "pdf", "rtf", "txt", "csv", "jpg",
    "jpeg", "png", "psd", "dwg", "mdb", "mdf", "sql", "pst", "vmdk", "vhdx",
];
const ARCHIVE_EXTENSIONS: &[&str] =
    &["zip", "7z", "rar", "tar", "gz", "tgz", "cab", "iso", "img", "dmg", "pkg"];

const VARIABLES: &[(&str, &str)] = &[
    ("%systemroot%", "\\windows"),
    ("%windir%", "\\windows"),
    ("\\systemroot", "\\windows"),
    ("system32\\", "\\windows\\system32\\"),
    ("%comspec%", "\\windows\\system32\\cmd.exe"),
    ("%system%", "\\windows\\system32"),
    ("%programfiles%", "\\program files"),
    ("%programfiles(x86)%", "\\program files (x86)"),
    ("%programdata%", "\\programdata"),
    ("%allusersprofile%", "\\programdata"),
    ("%public%", "\\users\\public"),
    ("%systemdrive%", ""),
];

/// Who could have put a file where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// In one of the system's folders that only an administrator can write to.
    System,
    /// In a folder of installed software.
    Installed,
    /// Where neither the system nor installed software keeps its programs.
    Foreign,
    /// The path is only a name.
    Unknown,
}

/// The last part of a path, in lowercase.
pub fn file_name(path: &str) -> String {
    last_part(path).to_lowercase()
}

fn last_part(path: &str) -> &str {
    &path[path.bytes().rposition(|byte| matches!(byte, b'\\' | b'/')).map_or(0, |at| at + 1)..]
}

/// In lowercase, without the dot.
pub fn extension(path: &str) -> String {
    let name = last_part(path);
    name.bytes().rposition(|byte| byte == b'.').map(|dot| name[dot + 1..].to_lowercase()).unwrap_or_default()
}

/// The form in which paths are compared. A Windows path loses its volume and its letter case; a Unix path keeps both.
pub fn path_key(path: &str) -> String {
    let path = path.trim().trim_matches('"');
    if path.starts_with('/') {
        return path.to_owned();
    }
    let lower = path.to_lowercase().replace('/', "\\");
    let plain =
        ["\\\\?\\", "\\??\\", "file:_"].iter().fold(&*lower, |rest, prefix| rest.trim_start_matches(prefix));
    let after = |start: &str| plain.strip_prefix(start).and_then(|rest| rest.get(rest.find('\\')?..));
    let within = after("\\device\\harddiskvolume")
        .or_else(|| after("\\volume{"))
        .or_else(|| plain.get(2..).filter(|_| plain.get(1..3) == Some(":\\")))
        .or_else(|| plain.strip_prefix('.').filter(|rest| rest.starts_with('\\')))
        .unwrap_or(plain);
    let expanded =
        VARIABLES.iter().find_map(|(name, folder)| Some(format!("{folder}{}", within.strip_prefix(name)?)));
    expanded.unwrap_or_else(|| within.to_owned())
}

/// Classifies a path by the folder that it lies in.
pub fn place_of(path: &str) -> Place {
    let key = path_key(path).to_lowercase();
    let is_in = |folders: &[&str]| folders.iter().any(|folder| key.starts_with(folder));
    if !key.starts_with(['\\', '/', '%', '~']) {
        Place::Unknown
    } else if is_in(SYSTEM_FOLDERS) && !is_in(WRITABLE_SYSTEM_FOLDERS) {
        Place::System
    } else if is_in(INSTALLED_FOLDERS) || PER_USER_SOFTWARE.iter().any(|folder| key.contains(folder)) {
        Place::Installed
    } else {
        Place::Foreign
    }
}

/// Whether a file lies where things are dropped, and programs are seldom kept: a temporary, public or hidden folder.
pub fn is_staging(path: &str) -> bool {
    #[rustfmt::skip]
    const FOLDERS: &[&str] = &[
        "\\temp\\", "\\tmp\\", "\\users\\public\\", "\\programdata\\", "\\appdata\\", "\\downloads\\", "\\perflogs\\",
        "\\$recycle.bin\\", "%temp%", "%tmp%", "%appdata%", "%localappdata%", "/tmp/", "/dev/shm/", "/users/shared/",
        "/downloads/", "/.",
    ];
    let key = path_key(path).to_lowercase();
    place_of(path) == Place::Foreign
        && FOLDERS.iter().chain(WRITABLE_SYSTEM_FOLDERS).any(|it| key.contains(it))
}

/// The account whose profile or home folder holds a path.
pub fn profile_owner(path: &str) -> Option<&str> {
    let mut parts = path.split(['\\', '/']);
    let is_homes = |part: &&str| {
        ["users", "home", "documents and settings"].iter().any(|it| part.eq_ignore_ascii_case(it))
    };
    parts.find(is_homes)?;
    parts
        .next()
        .filter(|name| !["public", "default", "shared", ""].iter().any(|it| name.eq_ignore_ascii_case(it)))
}

/// Whether the name is that of a program, a library or a script.
pub fn is_runnable(path: &str) -> bool {
    let end = extension(path);
    RUNNABLE_EXTENSIONS.contains(&&*end)
        || ["js", "jse", "wsf", "msi", "jar", "sh", "py", "pl", "so"].contains(&&*end)
}

/// Whether the name has one of the [`DOCUMENT_EXTENSIONS`].
pub fn is_document(path: &str) -> bool {
    DOCUMENT_EXTENSIONS.contains(&&*extension(path))
}

/// Whether the name is that of an archive, a disk image or a package.
pub fn is_archive(path: &str) -> bool {
    ARCHIVE_EXTENSIONS.contains(&&*extension(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_artifacts_spelling_gives_one_key() {
        let spellings = [
            r"C:\Windows\System32\CMD.exe",
            r"\Device\HarddiskVolume2\Windows\System32\cmd.exe",
            r"\VOLUME{01d8-22}\WINDOWS\SYSTEM32\CMD.EXE",
            r"\??\C:\Windows\system32\cmd.exe",
            r"%SystemRoot%\system32\cmd.exe",
            "%COMSPEC%",
        ];
        assert_eq!(spellings.map(path_key), [r"\windows\system32\cmd.exe"; 6]);
        assert_eq!(path_key("/tmp/Run"), "/tmp/Run");
    }

    #[test]
    fn a_writable_folder_within_the_systems_is_foreign() {
        let paths =
            [r"C:\Windows\a.exe", r"C:\Windows\Temp\a.exe", r"D:\Program Files\a.exe", "a.exe", "/tmp/a"];
        let places = [Place::System, Place::Foreign, Place::Installed, Place::Unknown, Place::Foreign];
        assert_eq!(paths.map(place_of), places);
    }
}
