//! Which records a log source stands for, and under which field names.

use dart_core::Record;

use crate::harness::{SYSMON, event, hits, load, record, rule};

const PROCESS: &str = "product: windows, category: process_creation";
const NONE: [&str; 0] = [];

fn audited_process<'a>(more: &[(&'a str, &'a str)]) -> Record<'a> {
    event("Security", 4688, &[&[("NewProcessName", r"C:\Tools\a.exe")], more].concat())
}

#[test]
fn a_category_needs_its_channel_provider_and_event_id() {
    let rules = load(&[rule("a", PROCESS, r"s: {Image|endswith: '\a.exe'}, condition: s")]);
    let image = ("Image", r"C:\A.EXE");
    assert_eq!(
        hits(&rules, &event(SYSMON, 1, &[image, ("Provider_Name", "Microsoft-Windows-Sysmon")])),
        ["a"]
    );
    assert_eq!(hits(&rules, &event(SYSMON, 1, &[image, ("Provider_Name", "Other")])), NONE);
    assert_eq!(hits(&rules, &event(SYSMON, 5, &[image])), NONE);
    assert_eq!(hits(&rules, &event("System", 1, &[image])), NONE);
    let lowercase = SYSMON.to_lowercase();
    assert_eq!(
        hits(&rules, &record("event_export", &[image, ("Channel", &lowercase), ("EventID", "1")])),
        ["a"]
    );
}

#[test]
fn a_logon_process_matches_without_its_padding() {
    let rules = load(&[rule(
        "a",
        "product: windows, service: security",
        "s: {LogonProcessName: NtLmSsp}, condition: s",
    )]);
    assert_eq!(hits(&rules, &event("Security", 4624, &[("LogonProcessName", "NtLmSsp ")])), ["a"]);
}

#[test]
fn an_audited_process_has_sysmons_names_and_values() {
    let wanted = r"Image: 'C:\Tools\a.exe', ParentImage: b.exe, ProcessId: '16', ParentProcessId: '32',
        User: 'NT AUTHORITY\SYSTEM', IntegrityLevel: High, LogonId: '0x3e7'";
    let rules = load(&[rule("a", PROCESS, &format!("s: {{{wanted}}}, condition: s"))]);
    let process = audited_process(&[
        ("ParentProcessName", "b.exe"),
        ("NewProcessId", "0x10"),
        ("ProcessId", "0x20"),
        ("SubjectUserSid", "S-1-5-18"),
        ("SubjectUserName", "PC$"),
        ("SubjectLogonId", "0x3e7"),
        ("TargetUserName", "-"),
        ("TargetLogonId", "0x0"),
        ("MandatoryLabel", "S-1-16-12288"),
    ]);
    assert_eq!(hits(&rules, &process), ["a"]);
}

#[test]
fn a_field_that_the_source_lacks_never_makes_a_rule_fire() {
    let unless = |id, filter: &str| {
        rule(id, PROCESS, &format!("s: {{Image|endswith: a.exe}}, f: {{{filter}}}, condition: s and not f"))
    };
    let rules = load(&[
        unless("renamed", "OriginalFileName: a.exe"),
        unless("arguments", "CommandLine|contains: safe"),
        unless("settled", "OriginalFileName: a.exe, Image|startswith: 'D:'"),
        rule("null", PROCESS, "s: {Company: null}, condition: s"),
        rule("differs", PROCESS, "s: {Company|neq: x}, condition: s"),
    ]);
    assert_eq!(hits(&rules, &audited_process(&[("CommandLine", "")])), ["settled"]);
    assert_eq!(hits(&rules, &audited_process(&[("CommandLine", "a")])), ["arguments", "settled"]);
    assert_eq!(hits(&rules, &event(SYSMON, 1, &[("Image", "a.exe")])).len(), 5);
}

#[test]
fn an_audited_registry_change_is_spelled_as_sysmon_spells_it() {
    let wanted = r"TargetObject: 'HKLM\System\CurrentControlSet\Control\Flag', Details: 'DWORD (0x0000001a)'";
    let rules = load(&[
        rule("set", "product: windows, category: registry_set", &format!("s: {{{wanted}}}, condition: s")),
        rule(
            "gone",
            "product: windows, category: registry_delete",
            "s: {TargetObject: '*Flag'}, condition: s",
        ),
    ]);
    let change = |operation| {
        let key = ("ObjectName", r"\REGISTRY\MACHINE\SYSTEM\ControlSet001\Control");
        let value = [("ObjectValueName", "Flag"), ("NewValueType", "%%1876"), ("NewValue", "26")];
        event("Security", 4657, &[&[key, ("OperationType", operation)], &value[..]].concat())
    };
    assert_eq!(hits(&rules, &change("%%1905")), ["set"]);
    assert_eq!(hits(&rules, &change("%%1906")), ["gone"]);
}

#[test]
fn only_an_outbound_filtered_connection_is_a_network_connection() {
    let wanted =
        r"s: {Image: 'C:\a.exe', Initiated: 'true', DestinationPort: 445, Protocol: tcp}, condition: s";
    let rules = load(&[rule("a", "product: windows, category: network_connection", wanted)]);
    let connection = |direction| {
        let program = ("Application", r"\device\harddiskvolume12\a.exe");
        event("Security", 5156, &[program, ("Direction", direction), ("DestPort", "445"), ("Protocol", "6")])
    };
    assert_eq!(hits(&rules, &connection("%%14593")), ["a"]);
    assert_eq!(hits(&rules, &connection("%%14592")), NONE);
}

#[test]
fn defenders_fields_answer_to_both_spellings() {
    let rules = load(&[
        rule("joined", "product: windows, service: windefend", "s: {ThreatName: Bad}, condition: s"),
        rule("spaced", "product: windows, service: windefend", "s: {Threat Name: Bad}, condition: s"),
        rule("generic", "category: antivirus", "s: {Signature: Bad}, condition: s"),
    ]);
    let detection = event("Microsoft-Windows-Windows Defender/Operational", 1116, &[("Threat Name", "Bad")]);
    assert_eq!(hits(&rules, &detection), ["joined", "spaced", "generic"]);
}

#[test]
fn any_artifact_can_be_addressed_by_name_or_as_an_execution() {
    let rules = load(&[
        rule("named", "product: dart, service: prefetch", "s: {process: a.exe}, condition: s"),
        rule("ran", "product: dart, category: execution", "s: {process: a.exe}, condition: s"),
    ]);
    assert_eq!(hits(&rules, &record("prefetch", &[("process", "A.EXE")])), ["named", "ran"]);
    assert_eq!(hits(&rules, &record("bam", &[("process", "a.exe")])), ["ran"]);
    assert_eq!(hits(&rules, &event("OpenSSH/Operational", 4, &[("process", "a.exe")])), NONE);
}

#[test]
fn the_channel_of_a_cleared_log_event_is_the_log_that_was_cleared() {
    let detection = "s: {EventID: 104, Channel: [Security, System]}, condition: s";
    let rules = load(&[rule("a", "product: windows, service: system", detection)]);
    assert_eq!(hits(&rules, &event("System", 104, &[("Data_Channel", "Security")])), ["a"]);
    assert_eq!(hits(&rules, &event("System", 104, &[("Data_Channel", "Setup")])), NONE);
}

#[test]
fn translated_names_and_sids_reach_rules_in_english() {
    let process = "product: windows, category: process_creation";
    let security = "product: windows, service: security";
    let rules = load(&[
        rule("system", process, r"s: {IntegrityLevel: System, User: 'NT AUTHORITY\SYSTEM'}, condition: s"),
        rule("group", security, "s: {TargetUserName: Domain Admins}, condition: s"),
        rule("dash", security, "s: {TargetUserName: '-'}, condition: s"),
    ]);
    let french = [("IntegrityLevel", "S-1-16-16384"), ("User", r"AUTORITE NT\Système")];
    assert_eq!(hits(&rules, &event(SYSMON, 1, &french)), ["system"]);
    let german = [("TargetUserName", "Domänen-Admins"), ("TargetSid", "S-1-5-21-1-2-3-512")];
    assert_eq!(hits(&rules, &event("Security", 4728, &german)), ["group"]);
    assert_eq!(hits(&rules, &event("Security", 4728, &[("TargetUserName", "-")])), ["dash"]);
}
