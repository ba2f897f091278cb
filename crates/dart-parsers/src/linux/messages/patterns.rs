//! The messages that each program is known to write.
//!
//! A client chooses the name that it logs in with, and a certificate's label. So every pattern covers the
//! whole message and lets free text stand on one side of an address only; a message that is still in
//! doubt gives its action and no address.

use super::{Pattern, PatternSet, Topic};

pub(super) fn for_program(program: &str, message: &str) -> Option<&'static PatternSet> {
    if message.starts_with("pam_") {
        return Some(&PAM);
    }
    // `journalctl -o with-unit` names the unit in the program's place.
    let name = &program[program.bytes().rposition(|byte| byte == b'/').map_or(0, |at| at + 1)..];
    let name = name.strip_suffix(".service").unwrap_or(name);
    Some(match name {
        "ssh" if program.ends_with(".service") => &SSHD,
        "sshd" | "sshd-session" | "sshd-auth" => &SSHD,
        "dropbear" => &DROPBEAR,
        "sudo" | "sudo-rs" | "doas" | "pkexec" => &SUDO,
        "su" | "runuser" => &SU,
        "login" => &LOGIN,
        "shell" => &ESXI_SHELL,
        "useradd" | "usermod" | "userdel" | "groupadd" | "groupmod" | "groupdel" | "gpasswd" | "passwd"
        | "chpasswd" | "chage" | "chsh" | "newusers" => &ACCOUNTS,
        "cron" | "CRON" | "crond" | "CROND" | "crontab" | "anacron" | "run-parts" | "atd" => &CRON,
        "systemd-logind" | "polkitd" | "unix_chkpwd" => &UNDECODED_AUTH,
        _ => return None,
    })
}

macro_rules! patterns {
    ($name:ident, $topic:ident $(, $action:ident: $($part:literal)+)* $(,)?) => {
        static $name: PatternSet = PatternSet::new(
            Topic::$topic,
            &[$(Pattern { action: stringify!($action), expression: concat!($($part),+) }),*],
        );
    };
}

patterns!(UNDECODED_AUTH, Auth);

patterns! {
    SSHD, Auth,
    login_succeeded: r"Accepted (?<method>\S+) for (?<user>.+?) from (?<remote>\S+) port (?<port>[0-9]+)"
        r"(?: ssh2)?(?:: \S+ (?<key_fingerprint>\S+).*)?",
    // Clients offer each key they hold, and begin with the method `none`: neither is a guess.
    key_refused: r"Failed (?<method>publickey|hostbased) for (?:invalid user )?(?<user>\S*) from (?<remote>\S+)"
        r" port (?<port>[0-9]+) ssh2(?:: \S+ (?<key_fingerprint>\S+))?",
    key_refused: r"Failed (?<method>publickey|hostbased) for .*",
    login_probed: r"Failed none for (?:(?:invalid|illegal) user )?(?<user>.*) from (?<remote>\S+)"
        r" port (?<port>[0-9]+)(?: ssh2)?",
    login_failed: r"Failed (?<method>\S+) for (?:(?<reason>(?:invalid|illegal) user) )?(?<user>.*)"
        r" from (?<remote>\S+) port (?<port>[0-9]+)(?: ssh2)?",
    invalid_user: r"(?:Invalid|Illegal) user (?<user>.*) from (?<remote>\S+)(?: port (?<port>[0-9]+))?",
    too_many_attempts: r"error: maximum authentication attempts exceeded for (?:invalid user )?(?<user>.*)"
        r" from (?<remote>\S+) port (?<port>[0-9]+)(?: ssh2)?(?: \[preauth\])?",
    authentication_failed: r"error: PAM: (?<reason>Authentication (?:failure|error)) for (?:illegal user )?"
        r"(?<user>.*) from (?<remote>\S+)",
    login_refused: r"User (?<user>\S+) from (?<remote>\S+) not allowed because (?<reason>.*)",
    login_refused: r"ROOT LOGIN REFUSED FROM (?<remote>\S+)(?: port (?<port>[0-9]+))?(?: \[preauth\])?",
    login_abandoned: r"(?:Connection (?:closed|reset) by|Disconnected from) (?:authenticating|invalid) user"
        r" (?<user>.*) (?<remote>\S+) port (?<port>[0-9]+) \[preauth\]",
    disconnected: r"(?:Connection (?:closed|reset) by|Disconnected from) (?:user (?<user>\S+) )?(?<remote>\S+)"
        r"(?: port (?<port>[0-9]+))?(?: \[preauth\])?",
    disconnected: r"(?:error: )?Received disconnect from (?<remote>\S+?)(?: port (?<port>[0-9]+):|: )[0-9]+:.*",
}

patterns! {
    DROPBEAR, Auth,
    login_succeeded: r"(?<method>Password|Pubkey) auth succeeded for '(?<user>[^']*)'.* from \[?(?<remote>\S+?)\]?"
        r":(?<port>[0-9]+)",
    login_failed: r"Bad (?<method>password) attempt for '(?<user>.*)' from \[?(?<remote>\S+?)\]?:(?<port>[0-9]+)",
    login_failed: r"Login attempt for (?<reason>nonexistent user)(?: from \[?(?<remote>\S+?)\]?:(?<port>[0-9]+))?",
}

// The command starts at the first `COMMAND=`, so a folder named like one cannot hide what ran.
patterns! {
    SUDO, Auth,
    sudo: r"(?<user>\S+) : (?:HOST=\S+ [;:] )?(?:TTY=(?<terminal>\S+) ; )?(?:CHROOT=.*? ; )?PWD=(?<directory>.*?)"
        r" ; USER=(?<target_user>\S+) ; (?:.*? ; )??COMMAND=(?<command_line>(?<process>\S*).*)",
    sudo_continued: r"(?<user>\S+) : \(command continued\) (?<command_line>.*)",
    sudo_denied: r"(?<user>\S+) : (?:HOST=\S+ : )?(?<reason>[^;=]+) ; (?:HOST=\S+ ; )?(?:TTY=(?<terminal>\S+) ; )?"
        r"PWD=(?<directory>.*?) ; USER=(?<target_user>\S+) ; (?:.*? ; )??COMMAND=(?<command_line>.*)",
    sudo: r"(?<user>\S+): Executing command \[USER=(?<target_user>\S+)\] \[TTY=(?<terminal>\S+)\]"
        r" \[CWD=(?<directory>.*?)\] \[COMMAND=(?<command_line>(?<process>\S*).*)\]",
    sudo_denied: r"(?<user>\S+): (?<reason>.*?) \[USER=(?<target_user>\S+)\] \[TTY=(?<terminal>\S+)\]"
        r" \[CWD=(?<directory>.*?)\] \[COMMAND=(?<command_line>.*)\]",
    sudo: r"(?<user>\S+) ran command (?<command_line>(?<process>\S+).*) as (?<target_user>\S+) from (?<directory>.*)",
}

patterns! {
    SU, Auth,
    su: r"Successful su for (?<target_user>\S+) by (?<user>\S+)",
    su: r"\(to (?<target_user>\S+)\) (?<user>\S+) on (?<terminal>\S+)",
    su: r"(?<user>\S+) to (?<target_user>\S+) on (?<terminal>\S+)",
    su_failed: r"FAILED su for (?<target_user>\S+) by (?<user>\S+)",
    su_failed: r"FAILED SU \(to (?<target_user>\S+)\) (?<user>\S+) on (?<terminal>\S+)",
    su_failed: r"BAD SU (?<user>\S+) to (?<target_user>\S+) on (?<terminal>\S+)",
}

patterns! {
    LOGIN, Auth,
    login_succeeded: r"LOGIN ON (?<terminal>\S+) BY (?<user>\S+)(?: FROM (?<remote>\S+))?",
    root_login: r"ROOT LOGIN +(?i:on) '?(?<terminal>[^ ']+)'?(?: (?i:from) '?(?<remote>[^ ']+)'?)?",
    login_failed: r"FAILED LOGIN \([0-9]+\) on '(?<terminal>[^']*)'(?: from '(?<remote>[^']*)')?"
        r" FOR '(?<user>.*)', (?<reason>[^']*)",
    login_failed: r"FAILED LOGIN (?:[0-9]+|SESSION) FROM (?:(?<terminal>(?:tty|pts)\S+)|\(null\)|(?<remote>\S+))"
        r" FOR (?<user>.*), (?<reason>[^,]*)",
}

patterns! {
    ACCOUNTS, Auth,
    user_added: r"new user: name=(?<target_user>[^,]+), UID=(?<uid>[0-9]+), GID=(?<gid>[0-9]+),"
        r" home=(?<home>.*), shell=(?<shell>[^,]*)(?:, from=(?<terminal>.*))?",
    user_deleted: r"delete user [`'](?<target_user>[^']+)'",
    group_added: r"new group: name=(?<group>[^,]+), GID=(?<gid>[0-9]+)",
    group_deleted: r"(?:removed )?group '(?<group>[^']+)' (?:removed|owned by '[^']+')",
    group_member_added: r"add [`'](?<target_user>[^']+)' to group [`'](?<group>[^']+)'",
    group_member_added: r"user (?<target_user>\S+) added by (?<user>\S+) to group (?<group>\S+)",
    group_member_removed: r"delete [`'](?<target_user>[^']+)' from group [`'](?<group>[^']+)'",
    group_member_removed: r"user (?<target_user>\S+) removed by (?<user>\S+) from group (?<group>\S+)",
    password_changed: r"change user [`'](?<target_user>[^']+)' password",
    password_changed: r"password for [`'](?<target_user>[^']+)' changed by [`'](?<user>[^']+)'",
    user_changed: r"change user [`'](?<target_user>[^']+)' UID from '[0-9]+' to '(?<uid>[0-9]+)'",
    user_changed: r"change user [`'](?<target_user>[^']+)' GID from '[0-9]+' to '(?<gid>[0-9]+)'",
    user_changed: r"changed? user [`'](?<target_user>[^']+)' shell (?:from '.*' )?to '(?<shell>.*)'",
    user_changed: r"(?:change|lock|unlock) user (?:name )?[`'](?<target_user>[^']+)' .*",
}

// A failure here repeats one that the program itself logs, so it has an action of its own.
patterns! {
    PAM, Auth,
    session_opened: r"pam_[a-z_]+\((?<service>(?:su|sudo|runuser|polkit-1|doas)(?:-[il])?):session\): session opened"
        r" for user (?<target_user>[^ (]+)\S* by (?<user>[^ (]*)\S*",
    session_opened: r"pam_[a-z_]+\((?<service>[^:]+):session\): session opened for user (?<user>[^ (]+).*",
    session_closed: r"pam_[a-z_]+\((?<service>(?:su|sudo|runuser|polkit-1|doas)(?:-[il])?):session\): session closed"
        r" for user (?<target_user>\S+)",
    session_closed: r"pam_[a-z_]+\((?<service>[^:]+):session\): session closed for user (?<user>\S+)",
    authentication_failed: r"pam_[a-z_0-9]+\((?<service>[^:]+):auth\): authentication failure; logname=\S* uid=\S*"
        r" euid=\S* tty=(?<terminal>\S*) ruser=\S* rhost=(?<remote>\S*)(?: +user=(?<user>\S*))?",
    authentication_failed: r"pam_[a-z_0-9]+\((?<service>[^:]+):auth\): authentication failure;.*",
    password_changed: r"pam_[a-z_]+\((?<service>[^:]+):chauthtok\): password changed for (?<target_user>\S+)",
    account_locked: r"pam_faillock\((?<service>[^:]+):auth\): Consecutive login failures for user (?<user>.*)"
        r" account temporarily locked",
}

patterns! {
    CRON, Cron,
    cron_command: r"\((?<user>[^)]+)\) CMD \( *(?<command_line>.*)\)",
    cron_command: r"USER (?<user>\S+) pid +[0-9]+ cmd (?<command_line>.*)",
    crontab_changed: r"\((?<user>[^)]+)\) REPLACE \((?<target_user>.*)\)",
    crontab_deleted: r"\((?<user>[^)]+)\) DELETE \((?<target_user>.*)\)",
    crontab_listed: r"\((?<user>[^)]+)\) LIST \((?<target_user>.*)\)",
    crontab_reloaded: r"\((?<target_user>[^)]+)\) RELOAD \((?<path>.*)\)",
}

// ESXi logs each command that is typed in its shell.
patterns! {
    ESXI_SHELL, Other,
    shell_command: r"\[(?<user>[^\] ]+)\]: (?<command_line>.+)",
}
