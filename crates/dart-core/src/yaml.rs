//! Explains the slips in a YAML file that its parser's messages do not name.

/// Such as "; line 4 is indented with a tab, so use spaces", to add to a parser's message. Empty if none is seen.
pub fn yaml_slip(text: &str) -> String {
    let slip_of = |line: &str| {
        let indent = &line[..line.len() - line.trim_start().len()];
        if line.starts_with("```") {
            Some("is a Markdown fence, so remove it")
        } else if indent.contains('\t') {
            Some("is indented with a tab, so use spaces")
        } else {
            line.contains('\u{a0}').then_some("has a no-break space, so type a plain one")
        }
    };
    let first = text.lines().zip(1..).find_map(|(line, number)| Some((number, slip_of(line)?)));
    first.map(|(number, slip)| format!("; line {number} {slip}")).unwrap_or_default()
}
