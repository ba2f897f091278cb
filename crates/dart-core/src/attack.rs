//! MITRE ATT&CK's names.

/// The Enterprise tactics, in the order of the matrix. A host cannot show the first two.
pub const TACTICS: [&str; 14] = [
    "reconnaissance",
    "resource-development",
    "initial-access",
    "execution",
    "persistence",
    "privilege-escalation",
    "defense-evasion",
    "credential-access",
    "discovery",
    "lateral-movement",
    "collection",
    "command-and-control",
    "exfiltration",
    "impact",
];

/// The release of ATT&CK whose ids [`current_technique`] gives.
pub const ATTACK_VERSION: &str = "19";

/// The techniques that ATT&CK 10 to 19 revoked, and what replaced each.
const REPLACED: [(&str, &str); 20] = [
    ("T1053.001", "T1053.002"),
    ("T1070.001", "T1685.005"),
    ("T1070.002", "T1685.006"),
    ("T1547.011", "T1647"),
    ("T1562", "T1685"),
    ("T1562.001", "T1685"),
    ("T1562.002", "T1685.001"),
    ("T1562.003", "T1690"),
    ("T1562.004", "T1686"),
    ("T1562.006", "T1685"),
    ("T1562.007", "T1686.001"),
    ("T1562.008", "T1685.002"),
    ("T1562.009", "T1688"),
    ("T1562.010", "T1689"),
    ("T1562.011", "T1685.003"),
    ("T1562.012", "T1685.004"),
    ("T1562.013", "T1686.002"),
    ("T1574.002", "T1574.001"),
    ("T1656", "T1684.001"),
    ("T1672", "T1684.002"),
];

/// The id that a technique has now. Rules of every age name techniques, and viewers know one release.
pub fn current_technique(id: &str) -> &str {
    REPLACED.iter().find(|(revoked, _)| *revoked == id).map_or(id, |(_, current)| current)
}
