//! The content of `answers.json`. An answer only arranges findings, so it says nothing that they do not.

use std::collections::BTreeSet;

use dart_audit::{Conclusions, Finding, Severity};
use dart_case::{Case, Question, QuestionKind};
use dart_store::{Filter, Indicator, IndicatorKind};
use serde::Serialize;

use crate::failure::Result;
use crate::summary::Summary;

const MOST_NAMED: usize = 6;

const STANDING_QUESTIONS: [(&str, QuestionKind); 5] = [
    ("What happened?", QuestionKind::What),
    ("Who did it?", QuestionKind::Who),
    ("How did it begin?", QuestionKind::How),
    ("When did it happen?", QuestionKind::When),
    ("Where did connections or data go?", QuestionKind::WhereTo),
];

/// The beginnings of words that narrow a question to the findings of some tactics.
const TOPICS: &[(&str, &[&str])] = &[
    ("persist backdoor autostart surviv", &["persistence"]),
    ("credential password", &["credential-access"]),
    ("privilege escalat elevat", &["privilege-escalation"]),
    ("lateral spread", &["lateral-movement"]),
    ("exfiltrat data leak", &["collection", "exfiltration"]),
    ("encrypt ransom destroy backup damage", &["impact"]),
    ("connect beacon c2", &["command-and-control", "exfiltration"]),
    ("hide hid cover tamper", &["defense-evasion"]),
];

#[derive(Serialize)]
pub(crate) struct Answers {
    format: u32,
    lead: String,
    answers: Vec<Answer>,
    indicators: Vec<Named>,
}

#[derive(Serialize)]
struct Answer {
    question: String,
    answer: String,
    findings: Vec<String>,
    missing: Vec<String>,
}

/// An indicator, and the findings whose records name it.
#[derive(Serialize)]
struct Named {
    #[serde(flatten)]
    indicator: Indicator,
    findings: Vec<String>,
}

/// What an answer says, and the findings that it rests on.
type Said<'f> = (String, Vec<&'f Finding>);

impl Answers {
    pub(crate) const FILE: &str = "answers.json";

    pub(crate) fn of(case: &Case, conclusions: &Conclusions, summary: &Summary) -> Result<Self> {
        let alerts: Vec<_> =
            conclusions.findings.iter().filter(|it| it.stands() && it.severity >= Severity::Medium).collect();
        let indicators = indicators(case, &alerts)?;
        let standing = STANDING_QUESTIONS.map(|(ask, kind)| Question { ask: ask.to_owned(), kind });
        let asked = case.brief().map(|brief| &brief.questions[..]).filter(|asked| !asked.is_empty());
        let answers = asked
            .unwrap_or(&standing)
            .iter()
            .map(|question| answer(question, &alerts, &indicators, summary))
            .collect();
        let lead = case.brief().and_then(|brief| brief.lead.clone()).unwrap_or_default();
        Ok(Self { format: 1, lead, answers, indicators })
    }
}

fn indicators(case: &Case, alerts: &[&Finding]) -> Result<Vec<Named>> {
    let refs: BTreeSet<_> =
        alerts.iter().flat_map(|it| &it.evidence).map(|cited| &cited.record.reference).collect();
    if refs.is_empty() {
        return Ok(Vec::new());
    }
    let (most, filter) = (refs.len(), Filter { refs: Vec::from_iter(refs).into(), ..Filter::default() });
    let named = dart_corr::indicators(case.timeline(), &filter, most)?.into_iter().map(|found| {
        let cites =
            |it: &&&Finding| it.evidence.iter().any(|cited| found.refs.contains(&cited.record.reference));
        Named {
            findings: alerts.iter().filter(cites).map(|it| it.id.clone()).collect(),
            indicator: found.indicator,
        }
    });
    Ok(named.collect())
}

fn answer(question: &Question, alerts: &[&Finding], indicators: &[Named], summary: &Summary) -> Answer {
    use IndicatorKind::{Account, Address, Domain};
    let tactics = tactics(question);
    let is_relevant =
        |it: &&Finding| tactics.is_empty() || it.tactics.iter().any(|own| tactics.contains(own.as_str()));
    let relevant: Vec<_> = alerts.iter().copied().filter(is_relevant).collect();
    let values = |kinds: &[IndicatorKind], opening| naming(opening, kinds, &relevant, indicators);
    let (said, would_show) = match question.kind {
        QuestionKind::What => (titles(&relevant), None),
        QuestionKind::How => (
            titles(&relevant),
            Some("Mail, browser, web server, VPN and logon records from before the first finding."),
        ),
        QuestionKind::Who => (
            values(
                &[Account],
                "The evidence does not show who the person was. The findings' records name these accounts",
            ),
            Some("Logon and process records that name an account."),
        ),
        QuestionKind::When => (period(&relevant), Some("Records with a reliable time.")),
        QuestionKind::WhereTo => (
            values(&[Address, Domain], "The findings' records name these other ends"),
            Some("Firewall, proxy or DNS logs, or a packet capture."),
        ),
    };
    let (answer, findings, missing) = match said {
        Some((answer, findings)) => (answer, findings.iter().map(|it| it.id.clone()).collect(), Vec::new()),
        None => {
            let spots = summary
                .blind_spots
                .iter()
                .filter(|spot| ["missing", "damaged", "method"].contains(&spot.kind.as_str()));
            let particular = would_show.filter(|_| !alerts.is_empty()).map(str::to_owned);
            let missing = particular.into_iter().chain(spots.map(|spot| spot.description.clone())).collect();
            ("No finding answers this.".to_owned(), Vec::new(), missing)
        }
    };
    Answer { question: question.ask.clone(), answer, findings, missing }
}

/// The tactics that a question is about. None means all.
fn tactics(question: &Question) -> BTreeSet<&'static str> {
    let ask = question.ask.to_lowercase();
    let is_asked = |stem| ask.split(|mark: char| !mark.is_alphanumeric()).any(|word| word.starts_with(stem));
    let topics = TOPICS.iter().filter(|(stems, _)| stems.split(' ').any(is_asked));
    let mut tactics: BTreeSet<_> = topics.flat_map(|(_, tactics)| tactics.iter().copied()).collect();
    match question.kind {
        QuestionKind::How if tactics.is_empty() => tactics.extend(["initial-access"]),
        QuestionKind::WhereTo if tactics.is_empty() => {
            tactics.extend(["command-and-control", "exfiltration", "lateral-movement"])
        }
        _ => {}
    }
    tactics
}

fn listed(items: &[&str], separator: &str) -> String {
    let more = items.len().saturating_sub(MOST_NAMED);
    let rest = if more > 0 { format!("{separator}and {more} more") } else { String::new() };
    format!("{}{rest}", items[..items.len() - more].join(separator))
}

fn titles<'f>(findings: &[&'f Finding]) -> Option<Said<'f>> {
    let mut known = BTreeSet::new();
    let headlines: Vec<_> = findings.iter().map(|it| it.headline()).collect();
    let titles: Vec<_> = headlines.iter().map(String::as_str).filter(|title| known.insert(*title)).collect();
    (!titles.is_empty())
        .then(|| (format!("The findings, gravest first: {}.", listed(&titles, "; ")), findings.to_vec()))
}

fn naming<'f>(
    opening: &str,
    kinds: &[IndicatorKind],
    findings: &[&'f Finding],
    indicators: &[Named],
) -> Option<Said<'f>> {
    let is_wanted = |named: &&Named| {
        kinds.contains(&named.indicator.kind) && findings.iter().any(|it| named.findings.contains(&it.id))
    };
    let mut wanted: Vec<_> = indicators.iter().filter(is_wanted).collect();
    wanted.sort_by_key(|named| std::cmp::Reverse(named.findings.len()));
    let values: Vec<_> = wanted.iter().map(|named| named.indicator.value.as_str()).collect();
    let citing =
        findings.iter().copied().filter(|it| wanted.iter().any(|named| named.findings.contains(&it.id)));
    (!values.is_empty()).then(|| (format!("{opening}: {}.", listed(&values, ", ")), citing.collect()))
}

fn period<'f>(findings: &[&'f Finding]) -> Option<Said<'f>> {
    let has_a_year = |it: &&Finding| {
        it.evidence.iter().all(|cited| cited.record.assumed.iter().all(|what| what != "unknown_year"))
    };
    let dated = || findings.iter().copied().filter(has_a_year);
    let (began, first) = dated().filter_map(|it| Some((it.first_seen?, it))).min_by_key(|(time, _)| *time)?;
    let (ended, last) = dated().filter_map(|it| Some((it.last_seen?, it))).max_by_key(|(time, _)| *time)?;
    let [began, ended] =
        [began, ended].map(|time| time.timestamp().strftime("%Y-%m-%d %H:%M:%S UTC").to_string());
    let mut ends = vec![first, last];
    ends.dedup_by_key(|it| it.id.clone());
    Some((format!("The findings' records run from {began} to {ended}."), ends))
}
