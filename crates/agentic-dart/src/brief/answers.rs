//! The content of `answers.json`. An answer only arranges findings, so it says nothing that they do not.

use std::collections::BTreeSet;

use dart_audit::{Conclusions, Finding, Status};
use dart_case::{BlindSpot, Case, Question, QuestionKind};
use dart_core::identity::same_machine;
use dart_core::{Entity, EntityKind, Role, Use};
use dart_report::{Indicator, Step, Story, is_intruders_account, join_names};
use serde::Serialize;

use super::subject::{CONNECTIONS, INITIAL_ACCESS, Subject, Topic, names};
use crate::error::Result;
use crate::summary::Summary;

const MAX_TITLES: usize = 8;
const DEFAULT_QUESTIONS: [(&str, QuestionKind); 5] = [
    ("What happened?", QuestionKind::What),
    ("Who did it?", QuestionKind::Who),
    ("How did it begin?", QuestionKind::How),
    ("When did it happen?", QuestionKind::When),
    ("Where did connections or data go?", QuestionKind::WhereTo),
];

#[derive(Serialize)]
pub(crate) struct Answers {
    format: u32,
    lead: String,
    answers: Vec<Answer>,
    /// Those to block or hunt, of the kinds that a brief takes.
    indicators: Vec<Indicator>,
}

#[derive(Serialize)]
struct Answer {
    question: String,
    answer: String,
    findings: Vec<String>,
    missing: Vec<String>,
}

/// What an answer says, and the ids of the findings that it rests on.
type AnswerText = (String, Vec<String>);

impl Answers {
    pub(crate) const FILE: &str = "answers.json";

    pub(crate) fn new(case: &Case, conclusions: &Conclusions, summary: &Summary) -> Result<Self> {
        let story = Story::new(&conclusions.findings)?;
        let graph = case.graph()?;
        let is_known = |name: &str| {
            let mut hosts = case.coverage().iter().filter_map(|held| held.host.as_deref());
            story.steps.iter().chain(&story.others).any(|step| names(step, name))
                || hosts.any(|host| same_machine(host, name))
                || graph.may_omit(EntityKind::Account, name)
                || !graph.refs_naming(EntityKind::Account, name).is_empty()
        };
        let standing = DEFAULT_QUESTIONS.map(|(ask, kind)| Question { ask: ask.to_owned(), kind });
        let asked = case.brief().map(|brief| &brief.questions[..]).filter(|asked| !asked.is_empty());
        let answers = asked
            .unwrap_or(&standing)
            .iter()
            .map(|question| answer(question, &Subject::new(question, is_known), &story, summary))
            .collect();
        let mut indicators = story.indicators();
        indicators.retain(|it| {
            it.usage != Use::Context
                && !matches!(it.kind, EntityKind::Host | EntityKind::Autostart | EntityKind::Device)
        });
        let lead = case.brief().and_then(|brief| brief.lead.clone()).unwrap_or_default();
        Ok(Self { format: 1, lead, answers, indicators })
    }
}

fn answer(question: &Question, subject: &Subject<'_>, story: &Story<'_>, summary: &Summary) -> Answer {
    let is_about_the_way_in = |topic: &&Topic| topic.tactics == INITIAL_ACCESS.tactics;
    let asks_how_it_began = subject.names.is_empty()
        && is_understood(question, subject)
        && subject.topics.iter().all(is_about_the_way_in)
        && (question.kind == QuestionKind::How
            || question.kind == QuestionKind::What && !subject.topics.is_empty());
    let mut missing = Vec::new();
    let said = if asks_how_it_began {
        story.initial_access().map(|way_in| {
            missing.extend(way_in.trail_ends);
            (way_in.text, ids(way_in.findings))
        })
    } else {
        let steps = relevant_steps(question, subject, story);
        match question.kind {
            QuestionKind::What | QuestionKind::How => titles(&steps),
            QuestionKind::Who => accounts(&steps),
            QuestionKind::When => period(&steps),
            QuestionKind::WhereTo if subject.asks_for_a_source => sources(&steps),
            QuestionKind::WhereTo => places(&steps),
        }
    };
    let (answer, findings) = said.unwrap_or_else(|| {
        missing = missing_evidence(question, subject, story, summary);
        ("Not known. No finding bears on this.".to_owned(), Vec::new())
    });
    Answer { question: question.ask.clone(), answer, findings, missing }
}

fn is_understood(question: &Question, subject: &Subject<'_>) -> bool {
    let has_only_its_kind = subject.is_foreign && question.kind != QuestionKind::What;
    !subject.has_other_words
        || has_only_its_kind
        || !subject.names.is_empty()
        || subject.topics.iter().any(|topic| topic.tactics != INITIAL_ACCESS.tactics)
}

/// The most important first.
fn relevant_steps<'s, 'f>(
    question: &Question,
    subject: &Subject<'_>,
    story: &'s Story<'f>,
) -> Vec<&'s Step<'f>> {
    let mut steps: Vec<_> = match question.kind {
        _ if !is_understood(question, subject) => return Vec::new(),
        _ if !subject.names.is_empty() => story.steps.iter().chain(&story.others).collect(),
        QuestionKind::When if subject.topics.iter().all(|topic| topic.tactics == INITIAL_ACCESS.tactics) => {
            return story.dated_actions();
        }
        // A call to the intruder's server says where things went, whatever its tactic.
        QuestionKind::WhereTo if subject.topics.iter().any(|topic| topic.tactics == CONNECTIONS.tactics) => {
            return story.actions().collect();
        }
        _ => story.actions().collect(),
    };
    // "When did it start" of a named program does not ask for the way in.
    let is_narrowing = |topic: &&&Topic| subject.names.is_empty() || topic.tactics != INITIAL_ACCESS.tactics;
    let tactics: Vec<_> =
        subject.topics.iter().filter(is_narrowing).flat_map(|topic| topic.tactics).collect();
    steps.retain(|step| {
        (tactics.is_empty() || step.finding.tactics.iter().any(|own| tactics.contains(&&own.as_str())))
            && subject.names.iter().all(|name| names(step, name))
    });
    steps
}

fn missing_evidence(
    question: &Question,
    subject: &Subject<'_>,
    story: &Story<'_>,
    summary: &Summary,
) -> Vec<String> {
    let mut missing: Vec<_> = subject.topics.iter().map(|topic| topic.evidence.to_owned()).collect();
    if !subject.names.is_empty() {
        let names = join_names(&subject.names);
        missing.push(format!(
            "Records that tie {names} to an incident. The timeline may hold others of {names}."
        ));
    }
    let is_gap = |spot: &&BlindSpot| ["missing", "damaged", "method"].contains(&spot.kind.as_str());
    let gaps: Vec<_> =
        summary.blind_spots.iter().filter(is_gap).map(|spot| spot.description.clone()).collect();
    // With no story, its source or its time is not what is lacking.
    let kind = if story.steps.is_empty() { QuestionKind::What } else { question.kind };
    if missing.is_empty() {
        let evidence = match kind {
            _ if !is_understood(question, subject) => {
                "The records of the system or application that the question is about. Naming an account, host, file \
                 or address in it finds the findings about that."
            }
            QuestionKind::What => "Records of other times, hosts or applications than those that were read.",
            QuestionKind::Who => "Logon and process records that name an account.",
            QuestionKind::How => INITIAL_ACCESS.evidence,
            QuestionKind::When => "Records with a reliable time.",
            QuestionKind::WhereTo => CONNECTIONS.evidence,
        };
        missing.push(evidence.to_owned());
    }
    missing.extend(gaps);
    missing
}

fn ids<'f>(findings: impl IntoIterator<Item = &'f Finding>) -> Vec<String> {
    findings.into_iter().map(|finding| finding.id.clone()).collect()
}

/// Tells the gravest steps in order of time, and cites them all.
fn titles(steps: &[&Step<'_>]) -> Option<AnswerText> {
    let mut known = BTreeSet::new();
    let mut shown: Vec<_> = steps.iter().filter(|step| known.insert(&step.finding.title)).collect();
    let is_open = |step: &Step<'_>| step.finding.status != Status::Confirmed;
    shown.sort_by_key(|step| is_open(step));
    let omitted = shown.len().saturating_sub(MAX_TITLES);
    shown.truncate(MAX_TITLES);
    shown.sort_by_key(|step| step.order());
    let mut sentences: Vec<_> = shown
        .iter()
        .map(|step| step.finding.headline() + if is_open(step) { " (unconfirmed)." } else { "." })
        .collect();
    sentences.extend((omitted > 0).then(|| format!("The findings show {omitted} more.")));
    if !steps.iter().any(|step| step.finding.is_serious()) {
        sentences.push("None of this calls for action by itself.".to_owned());
    }
    (!steps.is_empty()).then(|| (sentences.join(" "), ids(steps.iter().map(|step| step.finding))))
}

/// A sentence that names the wanted entities of these steps after its opening.
fn naming(opening: &str, steps: &[&Step<'_>], is_wanted: impl Fn(&Entity) -> bool) -> Option<AnswerText> {
    let named = Indicator::gather(steps.iter().copied(), &is_wanted);
    let values: Vec<_> = named.iter().map(|it| format!("“{}”", it.value)).collect();
    let citing = steps.iter().filter(|step| step.entities.iter().any(&is_wanted));
    (!named.is_empty())
        .then(|| (format!("{opening} {}.", join_names(&values)), ids(citing.map(|step| step.finding))))
}

fn joined(parts: impl IntoIterator<Item = Option<AnswerText>>) -> Option<AnswerText> {
    let (sentences, findings): (Vec<_>, Vec<_>) = parts.into_iter().flatten().unzip();
    let findings: BTreeSet<_> = findings.into_iter().flatten().collect();
    (!sentences.is_empty()).then(|| (sentences.join(" "), Vec::from_iter(findings)))
}

fn has_role(role: Role) -> impl Fn(&Entity) -> bool {
    move |it| {
        it.role == role && it.kind != EntityKind::Url && (it.usage != Use::Context || role == Role::Reached)
    }
}

fn accounts(steps: &[&Step<'_>]) -> Option<AnswerText> {
    let (text, findings) = joined([
        naming("It was done as", steps, |it| is_intruders_account(it) && it.role == Role::Used),
        naming("They created, enabled or changed", steps, has_role(Role::Made)),
        sources(steps),
    ])?;
    Some((text + " The evidence does not show who the person was.", findings))
}

fn sources(steps: &[&Step<'_>]) -> Option<AnswerText> {
    naming("They came from", steps, has_role(Role::Source))
}

fn places(steps: &[&Step<'_>]) -> Option<AnswerText> {
    joined([
        naming("They called or fetched from", steps, has_role(Role::Server)),
        naming("They went on to", steps, has_role(Role::Reached)),
    ])
}

fn period(steps: &[&Step<'_>]) -> Option<AnswerText> {
    let dated = || steps.iter().filter(|step| step.has_known_year()).map(|step| step.finding);
    let (began, first) = dated().filter_map(|it| Some((it.first_seen?, it))).min_by_key(|(time, _)| *time)?;
    let (ended, last) = dated().filter_map(|it| Some((it.last_seen?, it))).max_by_key(|(time, _)| *time)?;
    let [began, ended] =
        [began, ended].map(|time| time.timestamp().strftime("%Y-%m-%d %H:%M:%S UTC").to_string());
    let mut ends = ids([first, last]);
    ends.dedup();
    Some((format!("The findings' records run from {began} to {ended}."), ends))
}
