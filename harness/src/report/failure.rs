//! The account of one case: the rule, the values, where they come from, and how to see it again.

use serde::Serialize;

use crate::model::text::printable;
use crate::model::{CaseResult, Requirement, Results, Verdict};

/// Source positions line up here, if the text before them is short enough.
const POSITION_COLUMN: usize = 44;

/// One line of an account. Its text is printable.
#[derive(Serialize)]
pub struct Line {
    /// Empty where the line continues the one before.
    pub label: &'static str,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
}

/// The implementation and where it ran.
pub fn context(results: &Results) -> String {
    let place = if results.target.is_empty() { &results.platform } else { &results.target };
    let simulated = if results.simulated { format!(", simulating {}", results.platform) } else { String::new() };
    printable(&format!("{} on {place}{simulated}", results.implementation))
}

pub fn account<'a>(case: &CaseResult, requirements: impl IntoIterator<Item = &'a Requirement>) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut line = |label, text: &str, position: Option<&String>| {
        lines.push(Line { label, text: printable(text), position: position.map(|position| printable(position)) });
    };
    for requirement in requirements.into_iter().filter(|requirement| case.covers.contains(&requirement.id)) {
        line("rule", &format!("{} ({}): {}", requirement.id, requirement.level, requirement.rule), None);
    }
    line("case", &case.summary, case.failures.is_empty().then_some(&case.source));
    if let Some(reason) = &case.reason {
        line(
            if case.verdict.is_withheld() || case.verdict == Verdict::Broken { "reason" } else { "observed" },
            reason,
            None,
        );
    }
    for failure in &case.failures {
        line("observed", &failure.observed, failure.observed_at.as_ref());
        line("allowed", &failure.allowed, Some(&failure.allowed_at));
        failure.derivation.iter().for_each(|step| line("", step, None));
    }
    for (index, printed) in case.output.iter().flat_map(|output| output.lines()).enumerate() {
        line(if index == 0 { "printed" } else { "" }, &format!("| {printed}"), None);
    }
    if let Some(repeats) = &case.repeats {
        line("repeats", &format!("failed {} of {} runs", repeats.failed, repeats.runs), None);
        repeats.varied.iter().for_each(|kind| line("", kind, None));
    }
    for (label, text) in
        [("under", &case.circumstance), ("remedy", &case.remedy), ("baseline", &case.baseline), ("hint", &case.hint)]
    {
        text.iter().for_each(|text| line(label, text, None));
    }
    line("rerun", &case.rerun, None);
    lines
}

/// The account as plain text, which starts with the verdict in capitals.
pub fn describe<'a>(
    case: &CaseResult,
    context: &str,
    requirements: impl IntoIterator<Item = &'a Requirement>,
) -> String {
    let heading = format!("{} {}  ({context})\n", case.verdict.to_string().to_uppercase(), printable(&case.id));
    let rows = account(case, requirements).into_iter().map(|Line { label, text, position }| {
        let row = format!("  {label:<9} {text:<POSITION_COLUMN$}  {}", position.unwrap_or_default());
        row.trim_end().to_owned() + "\n"
    });
    [heading].into_iter().chain(rows).collect()
}
