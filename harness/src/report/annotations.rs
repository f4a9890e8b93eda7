//! Workflow commands, which GitHub Actions shows on the summary of a job.

use std::path::Path;

use itertools::Itertools;

use super::{defects, failure, gaps};
use crate::model::text::printable;
use crate::model::{CaseResult, Results};

/// GitHub shows this many of each severity for a step, and drops the rest.
const MOST_SHOWN: usize = 10;

pub fn render(results: &Results) -> String {
    let context = failure::context(results);
    let stale = (!results.baseline_errors.is_empty()).then(|| {
        let message = results.baseline_errors.iter().map(|error| printable(error)).join("\n");
        command("error", &[("title", &format!("stale baseline ({context})"))], &message)
    });
    let errors = defects::new_in(results).into_iter().take(MOST_SHOWN - stale.iter().count()).map(|defect| {
        let example = defect.example();
        let title = format!("{} {} ({}, {context})", example.verdict, example.id, defect.extent());
        let account = failure::full(&defect, results);
        let message = account.iter().map(|line| format!("{:<9} {}", line.label, line.text)).join("\n");
        command("error", &[position(example), vec![("title", &title)]].concat(), &message)
    });
    let warnings = gaps::pressing(results).into_iter().take(MOST_SHOWN).map(|gap| {
        let title = format!("{} ({context})", gap.label());
        command("warning", &[position(gap.cases[0]), vec![("title", &title)]].concat(), &gap.sentence())
    });
    errors.chain(stale).chain(warnings).collect()
}

/// Only the user's own cases are files of the repository.
fn position(case: &CaseResult) -> Vec<(&str, &str)> {
    let position = case.source.rsplit_once(':').filter(|(file, _)| Path::new(file).is_file());
    position.map(|(file, line)| vec![("file", file.trim_start_matches("./")), ("line", line)]).unwrap_or_default()
}

fn command(severity: &str, properties: &[(&str, &str)], message: &str) -> String {
    let escape = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let properties = properties
        .iter()
        .map(|(name, value)| format!("{name}={}", escape(&printable(value)).replace(':', "%3A").replace(',', "%2C")));
    format!("::{severity} {}::{}\n", properties.format(","), escape(message))
}
