//! The report for a terminal or a CI log.

use std::env;

use console::Style;
use itertools::Itertools;

use super::{annotations, failure, summary};
use crate::model::text::{count, printable};
use crate::model::{ApiReport, CaseResult, Conclusion, Results, Verdict};

/// These have a column in the summary even when no case got them.
const ALWAYS_COUNTED: [Verdict; 4] = [Verdict::Pass, Verdict::Skipped, Verdict::Inconclusive, Verdict::Fail];

/// What is under test: the platform, where functions come from, and the properties.
pub fn opening(results: &Results, cases: usize) -> String {
    let mut text =
        format!("{} against {}, platform {}\n", count(cases, "case"), failure::context(results), results.platform);
    for api in &results.apis {
        for note in api_notes(api) {
            text += &format!("  {}: {}\n", api.id, printable(&note));
        }
    }
    text + "\n"
}

pub(super) fn api_notes(api: &ApiReport) -> Vec<String> {
    let indirect = api.functions.iter().filter(|function| function.from_dependency).filter_map(|f| f.file.as_ref());
    let mut notes = indirect
        .sorted()
        .dedup_with_count()
        .map(|(number, file)| format!("{} supplied by the dependency {file}", count(number, "function")))
        .collect_vec();
    let absent = api.functions.iter().filter(|function| function.file.is_none()).map(|f| &f.name).join(", ");
    notes.extend((!absent.is_empty()).then(|| format!("lacks {absent}")));
    notes.extend(api.properties.iter().map(|p| format!("{} = {} ({})", p.name, p.value.describe(&p.name), p.origin)));
    notes
}

/// Nothing for a case that went as it should, unless `verbose`.
pub fn case(results: &Results, case: &CaseResult, verbose: bool) -> String {
    let varied = case.repeats.iter().flat_map(|repeats| &repeats.varied).collect_vec();
    let (id, style) = (printable(&case.id), style_of(case.verdict));
    if case.verdict.fails_the_run() {
        let account = failure::describe(case, &failure::context(results), results.requirements_of(&case.id.api()));
        let (verdict, rest) = account.split_at(case.verdict.to_string().len());
        format!("{}{rest}\n", style.apply_to(verdict))
    } else if !varied.is_empty() {
        format!("VARIED {id}\n{}\n", varied.iter().map(|kind| format!("  {}\n", printable(kind))).join(""))
    } else if verbose {
        let detail = match case.verdict {
            Verdict::Info => case.recorded(),
            _ => printable(&case.baseline.iter().chain(&case.reason).join(", ")),
        };
        format!("{:<13} {id}  {detail}", style.apply_to(case.verdict.to_string())).trim_end().to_owned() + "\n"
    } else {
        String::new()
    }
}

pub fn summary(results: &Results) -> String {
    let is_github = env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true");
    let annotations = if is_github { annotations::render(results) } else { String::new() };
    [annotations, gaps(results), table(results), conclusion(results)].iter().filter(|part| !part.is_empty()).join("\n")
}

/// For a run whose cases something else has counted.
pub fn closing(results: &Results) -> String {
    gaps(results) + &conclusion(results)
}

/// The last line. The causes of an error are for whoever reports that.
pub fn conclusion(results: &Results) -> String {
    let conclusion = Conclusion::of(results);
    let notes = conclusion.notes.iter().filter(|_| !conclusion.is_error()).map(|note| format!("; {note}"));
    format!(
        "{} {}: {} in {:.1} s{}\n",
        failure::context(results),
        style_of(conclusion.tone).apply_to(&conclusion.words),
        summary::tally(&results.cases),
        results.seconds,
        notes.format(""),
    )
}

/// Why cases were not judged, and which requirements that left with no verdict.
fn gaps(results: &Results) -> String {
    let label = |case: &CaseResult| match case.ungraded_verdict {
        Some(verdict) => format!("{verdict}, not judged at this level"),
        None if case.is_open_gap_at(results.level) => "not judged".to_owned(),
        None if case.is_gap_at(results.level) => "accepted gap".to_owned(),
        None => case.verdict.to_string(),
    };
    let unjudged = results.cases.iter().filter(|case| case.verdict.is_withheld() || case.died_unjudged());
    let by_reason = unjudged.into_group_map_by(|case| (label(case), case.headline()));
    let mut lines = Vec::new();
    for ((label, reason), cases) in by_reason.into_iter().sorted_by_key(|(key, _)| key.clone()) {
        let others = if cases.len() == 1 { String::new() } else { format!(" and {} more", cases.len() - 1) };
        lines.push((Verdict::Skipped, label, format!("{reason} ({}{others})", cases[0].id)));
        let remedy = cases[0].remedy.iter().filter(|_| cases[0].is_open_gap_at(results.level));
        lines.extend(remedy.map(|remedy| (Verdict::Skipped, "  to get it judged".to_owned(), remedy.clone())));
    }
    for (api, cases) in results.cases_by_api() {
        let untested = summary::untested_requirements(&cases);
        if !untested.is_empty() {
            lines.push((Verdict::Skipped, "left untested".into(), format!("{api} {}", untested.join(", "))));
        }
    }
    lines.extend(results.baseline_errors.iter().map(|error| (Verdict::Fail, "stale baseline".into(), error.clone())));
    let line =
        |(kind, label, text): (_, _, String)| format!("{}: {}\n", style_of(kind).apply_to(label), printable(&text));
    lines.into_iter().map(line).collect()
}

fn table(results: &Results) -> String {
    let verdicts = results.cases.iter().map(|case| case.verdict).chain(ALWAYS_COUNTED).sorted().dedup().collect_vec();
    let apis = results.cases_by_api();
    let width = apis.keys().map(|api| api.len()).max().unwrap_or(0);
    let mut text = format!("{:width$}  {}\n", "", verdicts.iter().format("  "));
    for (api, cases) in apis {
        let cells = verdicts.iter().map(|verdict| {
            let number = cases.iter().filter(|case| case.verdict == *verdict).count();
            let style = if number == 0 { Style::new().dim() } else { style_of(*verdict) };
            format!("{:>1$}", style.apply_to(number), verdict.to_string().len())
        });
        text += &format!("{:width$}  {}\n", printable(&api), cells.format("  "));
    }
    text
}

/// It has no effect unless stdout is a terminal and `NO_COLOR` is unset.
pub(super) fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Pass | Verdict::Unsupported => Style::new().green(),
        Verdict::Info => Style::new().cyan(),
        Verdict::KnownFailure => Style::new().magenta(),
        Verdict::Skipped | Verdict::Inconclusive => Style::new().yellow().bold(),
        _ => Style::new().red().bold(),
    }
}
