//! The account of one failure: the rule, the values, where they come from, and how to see it again.

use crate::results::{CaseResult, Results};
use crate::suite::Requirement;
use crate::text::printable;

/// Source positions line up here, if the text before them is short enough.
const POSITION_COLUMN: usize = 44;

/// The implementation and where it ran.
pub fn context(results: &Results) -> String {
    let simulated = if results.simulated { format!(", simulating {}", results.platform) } else { String::new() };
    printable(&format!("{} on {}{simulated}", results.implementation, results.target))
}

pub fn describe<'a>(
    case: &CaseResult,
    context: &str,
    requirements: impl IntoIterator<Item = &'a Requirement>,
) -> String {
    let mut text = format!("{} {}  ({context})\n", case.verdict.to_string().to_uppercase(), case.id);
    let mut line = |label: &str, content: &str, position: Option<&String>| {
        let content = printable(content);
        let row = match position {
            Some(position) => format!("  {label:<9} {content:<POSITION_COLUMN$}  {}", printable(position)),
            None => format!("  {label:<9} {content}"),
        };
        text.extend([row.trim_end(), "\n"]);
    };
    for requirement in requirements.into_iter().filter(|requirement| case.covers.contains(&requirement.id)) {
        line("rule", &format!("{} ({}): {}", requirement.id, requirement.level, requirement.rule), None);
    }
    line("case", &case.summary, case.failures.is_empty().then_some(&case.source));
    if let Some(reason) = &case.reason {
        line("observed", reason, None);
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
    for (label, content) in [("baseline", &case.baseline), ("hint", &case.hint)] {
        content.iter().for_each(|content| line(label, content, None));
    }
    line("rerun", &case.rerun, None);
    text
}
