//! The account of one case: the rule, the values, where they come from, and how to see it again.

use itertools::Itertools;
use serde::Serialize;

use super::defects::Defect;
use crate::model::text::{count, printable};
use crate::model::{CaseResult, FailedCheck, Given, Requirement, Results, Verdict};

/// Source positions line up here, if the text before them is short enough.
const POSITION_COLUMN: usize = 44;
/// Of a line in a brief account.
const MOST_BRIEF_CHARS: usize = 400;
const MOST_BRIEF_CHECKS: usize = 3;
const MOST_NAMED_CASES: usize = 3;

/// One line of an account. Its text is printable.
#[derive(Serialize)]
pub struct Line {
    /// Empty where the line continues the one before.
    pub label: &'static str,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
}

impl Line {
    fn new(label: &'static str, text: &str) -> Line {
        Line { label, text: printable(text), position: None }
    }

    fn at(self, position: Option<&String>) -> Line {
        Line { position: position.map(|position| printable(position)), ..self }
    }
}

/// The implementation and where it ran.
pub fn context(results: &Results) -> String {
    let place = [&results.target, &results.platform].into_iter().find(|place| !place.is_empty());
    let place = place.map(|place| format!(" on {place}")).unwrap_or_default();
    let simulated = if results.simulated { format!(", simulating {}", results.platform) } else { String::new() };
    printable(&format!("{}{place}{simulated}", results.implementation))
}

pub fn account<'a>(case: &CaseResult, requirements: impl IntoIterator<Item = &'a Requirement>) -> Vec<Line> {
    let mut lines = rules(case, requirements).map(|rule| Line::new("rule", &rule)).collect_vec();
    lines.push(Line::new("case", &case.summary).at(case.failures.is_empty().then_some(&case.source)));
    lines.extend(params(case));
    lines.extend(case.input.iter().map(|input| Line::new("input", &quoted(input, usize::MAX))));
    lines.extend(ending(case));
    for failure in &case.failures {
        lines.push(Line::new("observed", &failure.observed).at(failure.observed_at.as_ref()));
        lines.push(Line::new("allowed", &failure.allowed).at(Some(&failure.allowed_at)));
        lines.extend(failure.derivation.iter().map(|step| Line::new("", step)));
    }
    for (index, printed) in case.output.iter().flat_map(|output| output.lines()).enumerate() {
        lines.push(Line::new(if index == 0 { "printed" } else { "" }, &format!("| {printed}")));
    }
    if let Some(repeats) = &case.repeats {
        lines.push(Line::new("repeats", &format!("failed {} of {} runs", repeats.failed, repeats.runs)));
        lines.extend(repeats.varied.iter().map(|kind| Line::new("", kind)));
    }
    lines.into_iter().chain(advice(case)).collect()
}

/// The account of a defect's example, which also names its other cases.
pub fn full(defect: &Defect, results: &Results) -> Vec<Line> {
    let (example, others) = (defect.example(), &defect.cases[1..]);
    let mut lines = account(example, results.requirements_of(&example.id.api()));
    if !others.is_empty() {
        let named = others.iter().take(MOST_NAMED_CASES).map(|case| &*case.id);
        let named = named.chain((others.len() > MOST_NAMED_CASES).then_some("...")).join(", ");
        lines.insert(lines.len() - 1, Line::new("also", &format!("{}: {named}", count(others.len(), "more case"))));
    }
    lines
}

/// A few lines: the rule, what the library was given, what it did, and how to see it again.
pub fn brief(case: &CaseResult, results: &Results) -> Vec<Line> {
    let line = |label, text: &str| Line::new(label, &shortened(text, MOST_BRIEF_CHARS));
    let mut lines = Vec::from_iter(rule(case, results).map(|rule| Line::new("rule", &rule)));
    match &case.input {
        Some(input) => lines.push(Line::new("input", &quoted(input, MOST_BRIEF_CHARS))),
        None => lines.extend([line("case", &case.summary)].into_iter().chain(params(case))),
    }
    lines.extend(ending(case));
    if !case.failures.is_empty() {
        let made = case.failures[1..].iter().filter(|that| that.side.as_deref() != Some(FailedCheck::NO_VALUE));
        let pairs = case.failures[..1].iter().chain(made).map(|that| {
            let [observed, allowed] = [&that.observed, &that.allowed].map(|text| shortened(text, MOST_BRIEF_CHARS / 2));
            format!("{observed} (allowed: {allowed})")
        });
        lines.push(Line::new("observed", &pairs.take(MOST_BRIEF_CHECKS).join("; ")));
    }
    // A comparison only counts the differences there, and gives its examples as the derivation.
    let differences = case.failures.iter().filter(|_| results.against.is_some() || case.id.is_input());
    lines.extend(differences.flat_map(|that| &that.derivation).take(1).map(|example| line("", example)));
    let printed = case.output.iter().filter(|_| case.reason.is_some()).flat_map(|output| output.lines());
    let finding = printed.clone().find(|text| text.contains("Sanitizer:")).or(printed.last());
    lines.extend(finding.map(|text| line("printed", &format!("| {text}"))));
    lines.into_iter().chain(advice(case)).collect()
}

/// What a defect is about: its cause if that is known, or else its rule.
pub fn title(defect: &Defect, results: &Results) -> String {
    let example = defect.example();
    let own = defect.cause().or(defect.missing_function().and(example.reason.as_deref())).map(str::to_owned);
    printable(&own.or_else(|| rule(example, results)).unwrap_or_else(|| example.headline()))
}

/// The account as plain text, which starts with the verdict in capitals.
pub fn describe<'a>(
    case: &CaseResult,
    context: &str,
    requirements: impl IntoIterator<Item = &'a Requirement>,
) -> String {
    format!("{} {}  ({context})\n{}", capitals(case.verdict), printable(&case.id), rows(&account(case, requirements)))
}

pub fn rows(lines: &[Line]) -> String {
    let row = |Line { label, text, position }: &Line| {
        let row = format!("  {label:<9} {text:<POSITION_COLUMN$}  {}", position.as_deref().unwrap_or_default());
        row.trim_end().to_owned() + "\n"
    };
    lines.iter().map(row).collect()
}

pub fn capitals(verdict: Verdict) -> String {
    verdict.to_string().to_uppercase()
}

fn rules<'a>(case: &CaseResult, all: impl IntoIterator<Item = &'a Requirement>) -> impl Iterator<Item = String> {
    let covered = all.into_iter().filter(|requirement| case.covers.contains(&requirement.id));
    covered.map(|Requirement { id, level, rule, .. }| format!("{id} ({level}): {rule}"))
}

fn rule(case: &CaseResult, results: &Results) -> Option<String> {
    Some(rules(case, results.requirements_of(&case.id.api())).join("; ")).filter(|text| !text.is_empty())
}

fn params(case: &CaseResult) -> Option<Line> {
    let pairs = case.params.iter().map(|(name, value)| format!("{name} = {}", value.describe(name))).join(", ");
    (!pairs.is_empty()).then(|| Line::new("params", &pairs))
}

fn ending(case: &CaseResult) -> Option<Line> {
    let label = if case.verdict.is_withheld() || case.verdict == Verdict::Broken { "reason" } else { "observed" };
    case.reason.as_ref().map(|reason| Line::new(label, reason))
}

/// The rerun command comes last.
fn advice(case: &CaseResult) -> impl Iterator<Item = Line> {
    let notes =
        [("under", &case.circumstance), ("remedy", &case.remedy), ("baseline", &case.baseline), ("hint", &case.hint)];
    let notes = notes.into_iter().filter_map(|(label, text)| Some(Line::new(label, text.as_ref()?)));
    notes.chain([Line::new("rerun", &case.rerun)])
}

fn quoted(input: &Given, most_chars: usize) -> String {
    let start: String = input.start.chars().take(most_chars).collect();
    let is_cut = input.is_cut || start.len() < input.start.len();
    let rest = if is_cut { format!("... ({} bytes in all)", input.bytes) } else { String::new() };
    format!("\"{}\"{rest}", start.replace('"', "\\\""))
}

fn shortened(text: &str, most_chars: usize) -> String {
    text.char_indices().nth(most_chars).map_or_else(|| text.to_owned(), |(cut, _)| format!("{}...", &text[..cut]))
}
