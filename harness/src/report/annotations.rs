//! Workflow commands, which GitHub Actions shows on the summary of a job.

use std::path::Path;

use itertools::Itertools;

use super::failure;
use crate::model::text::printable;
use crate::model::{CaseResult, Results, Verdict};

pub fn render(results: &Results) -> String {
    let context = failure::context(results);
    let cases = results.cases.iter().filter_map(|case| {
        let severity = match case.verdict {
            Verdict::Inconclusive => "warning",
            verdict if verdict.fails_the_run() => "error",
            _ => return None,
        };
        let title = format!("{} {} ({context})", case.verdict, case.id);
        let account = failure::account(case, results.requirements_of(&case.id.api()));
        let message = account.iter().map(|line| format!("{:<9} {}", line.label, line.text)).join("\n");
        Some(command(severity, &[position(case), vec![("title", &title)]].concat(), &message))
    });
    let title = format!("stale baseline ({context})");
    let stale = results.baseline_errors.iter().map(|error| command("error", &[("title", &title)], &printable(error)));
    cases.chain(stale).collect()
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
