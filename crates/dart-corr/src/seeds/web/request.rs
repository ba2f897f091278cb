//! What a request is for. Applications name their pages much alike, so words serve where a list of products would not.

use dart_core::identity::{address_of, is_public};
use dart_core::{Slot, Verb};
use dart_store::FactRow;

use crate::graph::{Graph, Node, NodeId, Sym, possible_seconds};

#[rustfmt::skip]
const ASSET_EXTENSIONS: [&str; 16] =
    ["css", "js", "map", "png", "jpg", "jpeg", "gif", "svg", "ico", "webp", "woff", "woff2", "ttf", "eot", "mp4", "webm"];
const SCRIPT_EXTENSIONS: [&str; 11] =
    ["php", "phtml", "phar", "php5", "jsp", "jspx", "asp", "aspx", "ashx", "cfm", "cgi"];
/// Databases, backups and keys.
#[rustfmt::skip]
const DATA_EXTENSIONS: [&str; 15] =
    ["sql", "bak", "old", "dump", "db", "sqlite", "sqlite3", "mdb", "kdbx", "pem", "key", "pfx", "env", "swp", "wpress"];
const BUNDLE_EXTENSIONS: [&str; 8] = ["zip", "gz", "tgz", "tar", "7z", "rar", "csv", "xlsx"];

#[rustfmt::skip]
const LOGIN_WORDS: [&str; 16] = [
    "login", "dologin", "logon", "signin", "auth", "authenticate", "session", "sessions", "token", "xmlrpc", "security", "password",
    "passwd", "pwd", "sign", "owaauth",
];
#[rustfmt::skip]
const ADMIN_WORDS: [&str; 17] = [
    "admin", "administrator", "administration", "adm", "acp", "manager", "manage", "phpmyadmin", "pma", "adminer", "console",
    "backend", "cpanel", "upm", "pluginmanager", "securityrealm", "credentials",
];
/// Parts of the administration that answer every visitor.
#[rustfmt::skip]
const PUBLIC_ADMIN_PAGES: [&str; 13] = [
    "admin-ajax.php", "admin-post.php", "load-styles.php", "load-scripts.php", "/install.php", "upgrade.php", "repair.php", "README",
    "ChangeLog", "LICENSE", ".txt", ".xml", ".md",
];
const PUBLIC_ADMIN_FOLDERS: [&str; 6] = ["/js/", "/css/", "/doc/", "/includes/", "/maint/", "/language/"];
#[rustfmt::skip]
const UPLOAD_WORDS: [&str; 11] =
    ["upload", "uploader", "uploadplugin", "fileupload", "install", "installer", "deploy", "import", "attach", "filemanager", "upm"];
#[rustfmt::skip]
const CODE_WORDS: [&str; 14] = [
    "editor", "templates", "template", "script", "scripttext", "console", "sql", "exec", "execute", "shell", "terminal", "cmd",
    "createitem", "configsubmit",
];
#[rustfmt::skip]
const ACCOUNT_WORDS: [&str; 12] = [
    "user", "users", "adduser", "createuser", "docreateuser", "group", "groups", "roles", "privileges", "permissions",
    "createaccountbyadmin", "setupadministrator",
];
const EXPORT_WORDS: [&str; 7] = ["export", "backup", "backups", "dump", "download", "dobackup", "database"];
/// Folders that hold what is put on a site, and none of the pages that its visitors ask for.
#[rustfmt::skip]
const CONTENT_FOLDERS: [&str; 14] = [
    "upload", "uploads", "files", "images", "img", "media", "tmp", "temp", "cache", "attachments", "plugins", "themes", "templates",
    "modules",
];

/// What a request that was answered achieved.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Act {
    /// It called a page that the same client had put there.
    UsedPlantedPage,
    Uploaded,
    SentCode,
    ChangedAccounts,
    Downloaded,
    ChangedSettings,
    ReadAdminPage,
    /// It was served a page that had sent it away before it logged on.
    ReadClosedPage,
}

pub(super) struct Request<'g> {
    pub(super) id: NodeId,
    pub(super) time: i64,
    pub(super) client: Sym,
    pub(super) agent: Sym,
    pub(super) page: Sym,
    pub(super) path: &'g str,
    pub(super) query: &'g str,
    method: &'g str,
    pub(super) status: u16,
    pub(super) size: Option<u64>,
    pub(super) has_user: bool,
    /// Kept, because it is asked of every request many times.
    is_asset: bool,
}

impl<'g> Request<'g> {
    /// From a web server's log, or from traffic that came to one from outside.
    pub(super) fn new(graph: &'g Graph, id: NodeId, node: &Node) -> Option<Self> {
        let value = |slot| graph.value(node, slot);
        let (client, method, query) = if node.verb == Verb::Requested {
            (node.peer, value(Slot::How), value(Slot::Command))
        } else if graph.is_traffic(node) && value(Slot::Service) == "http" {
            let [from, to] =
                [Slot::OwnAddress, Slot::Address].map(|slot| address_of(value(slot)).map(is_public));
            let query = value(Slot::Origin).split_once('?').map_or("", |(_, query)| query);
            (from? && !to?).then_some((node.get(Slot::OwnAddress), value(Slot::Command), query))?
        } else {
            return None;
        };
        (client.is_some() && node.time.is_some()).then_some(Self {
            id,
            time: node.timestamp,
            client,
            agent: node.get(Slot::Agent),
            page: node.get(Slot::Object),
            path: value(Slot::Object),
            query,
            method,
            status: value(Slot::Status).parse().ok()?,
            size: value(Slot::Size).parse().ok(),
            has_user: node.account.is_some(),
            is_asset: has_extension(value(Slot::Object), &ASSET_EXTENSIONS),
        })
    }

    /// Those that [`Self::from_fact`] reads.
    pub(super) const SLOTS: [Slot; 5] = [Slot::Object, Slot::Command, Slot::How, Slot::Status, Slot::Size];

    /// A request that is not in the graph. It says what it is for, and not who made it.
    pub(super) fn from_fact(row: &'g FactRow<'_>) -> Option<Self> {
        let [path, query, method, status, size] =
            Self::SLOTS.map(|slot| row.fact.get(slot).unwrap_or_default());
        Some(Self {
            id: 0,
            time: possible_seconds(row.time)?,
            client: Sym::NONE,
            agent: Sym::NONE,
            page: Sym::NONE,
            path,
            query,
            method,
            status: status.parse().ok()?,
            size: size.parse().ok(),
            has_user: false,
            is_asset: has_extension(path, &ASSET_EXTENSIONS),
        })
    }

    pub(super) fn could_carry_command(&self) -> bool {
        (self.method != "GET" || !self.query.is_empty()) && self.status < 400
    }

    fn has_extension(&self, extensions: &[&str]) -> bool {
        has_extension(self.path, extensions)
    }

    /// The query counts too, since many applications choose their page with it.
    fn has_word(&self, words: &[&str]) -> bool {
        has_word(self.path, words) || has_word(self.query, words)
    }

    pub(super) fn is_asset(&self) -> bool {
        self.is_asset
    }

    pub(super) fn is_script(&self) -> bool {
        self.has_extension(&SCRIPT_EXTENSIONS)
    }

    pub(super) fn is_post(&self) -> bool {
        ["POST", "PUT", "PATCH"].contains(&self.method)
    }

    pub(super) fn has_input(&self) -> bool {
        self.is_post() || !self.query.is_empty()
    }

    pub(super) fn is_served(&self) -> bool {
        (200..300).contains(&self.status) && !["HEAD", "OPTIONS"].contains(&self.method)
    }

    /// A form that was taken is answered with a page, or with the way to the next.
    pub(super) fn is_taken(&self) -> bool {
        self.is_post() && matches!(self.status, 200..=299 | 302 | 303)
    }

    pub(super) fn is_missing(&self) -> bool {
        [400, 403, 404].contains(&self.status) && !self.is_asset()
    }

    /// Joomla and phpMyAdmin take the password at the front page of their administration.
    pub(super) fn is_login(&self) -> bool {
        if !self.has_input() && self.status != 401 {
            return false;
        }
        let is_admin_front = || {
            let folder = self.path.trim_end_matches("index.php").trim_end_matches('/');
            ["", "route=/", "route=%2F"].contains(&self.query)
                && has_word(folder.rsplit('/').next().unwrap_or_default(), &ADMIN_WORDS)
        };
        let has_password = has_word(self.query, &["password", "passwd", "pwd"]);
        let is_other_form =
            || self.has_word(&["logout", "lostpassword", "register", "postpass", "reset", "refresh"]);
        let is_named =
            || has_word(self.path, &LOGIN_WORDS) || has_word(self.query, &["login", "logon", "signin"]);
        let is_form = self.is_post() && (is_named() || is_admin_front());
        (is_form || has_password || self.status == 401 && self.is_admin()) && !is_other_form()
    }

    pub(super) fn is_admin(&self) -> bool {
        if self.is_asset() {
            return false;
        }
        // Jenkins has no folder for its administration.
        let is_console = ["/script", "/scriptText", "/createItem", "/configSubmit"]
            .iter()
            .any(|it| self.path.ends_with(it));
        let is_public = || {
            PUBLIC_ADMIN_PAGES.iter().any(|page| self.path.ends_with(page))
                || PUBLIC_ADMIN_FOLDERS.iter().any(|folder| self.path.contains(folder))
        };
        let is_setup = self.is_post() && has_word(self.path, &["setupadministrator"]);
        // An article's title may have any word in it, but a folder's name is short.
        let mut short_parts = self.path.split('/').filter(|part| part.matches('-').count() <= 1);
        let is_named =
            has_word(self.path, &ADMIN_WORDS) && short_parts.any(|part| has_word(part, &ADMIN_WORDS));
        (is_named || is_console || is_setup) && !is_public() && !self.is_in_content_folder()
    }

    pub(super) fn is_in_content_folder(&self) -> bool {
        let folders = self.path.rsplit_once('/').map_or("", |(folders, _)| folders);
        folders.split('/').any(|folder| CONTENT_FOLDERS.contains(&folder)) && !self.path.contains("/servlet/")
    }

    pub(super) fn is_upload(&self) -> bool {
        self.is_taken() && (self.has_word(&UPLOAD_WORDS) || self.method == "PUT" && self.is_script())
    }

    /// Whether it gives out a database, a backup or a key, by its name alone.
    pub(super) fn is_data_file(&self) -> bool {
        let has_hint = || {
            self.has_word(&["backup", "backups", "dump", "sql", "db", "database", "export", "www", "site"])
        };
        let is_encoded_backup = self.path.contains(".bak%");
        self.has_extension(&DATA_EXTENSIONS)
            || is_encoded_backup
            || self.has_extension(&BUNDLE_EXTENSIONS) && has_hint()
    }

    /// What it achieved, for a client that is known to be let in.
    pub(super) fn act(&self) -> Option<Act> {
        const MIN_EXPORT_BYTES: u64 = 100_000;
        let is_large = self.size.is_some_and(|size| size >= MIN_EXPORT_BYTES);
        let is_export =
            !self.is_asset() && self.has_word(&EXPORT_WORDS) && (is_large || self.has_word(&["download"]));
        if self.is_served() && (self.is_data_file() || self.has_extension(&BUNDLE_EXTENSIONS) || is_export) {
            return Some(Act::Downloaded);
        }
        if self.is_upload() {
            return Some(Act::Uploaded);
        }
        if !self.is_admin() || self.is_login() {
            return None;
        }
        if !self.is_taken() {
            return self.is_served().then_some(Act::ReadAdminPage);
        }
        Some(match (self.has_word(&CODE_WORDS), self.has_word(&ACCOUNT_WORDS)) {
            (true, _) => Act::SentCode,
            (false, true) => Act::ChangedAccounts,
            (false, false) => Act::ChangedSettings,
        })
    }
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let dot = path
        .bytes()
        .rposition(|byte| matches!(byte, b'.' | b'/' | b'\\'))
        .filter(|&at| path.as_bytes()[at] == b'.');
    dot.is_some_and(|dot| extensions.iter().any(|it| it.eq_ignore_ascii_case(&path[dot + 1..])))
}

fn has_word(text: &str, words: &[&str]) -> bool {
    let mut parts =
        text.as_bytes().split(|letter| !letter.is_ascii_alphabetic()).filter(|part| part.len() > 1);
    parts.any(|part| words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(part)))
}
