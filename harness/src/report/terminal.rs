//! The report for a terminal or a CI log.

use std::env;

use console::Style;
use itertools::Itertools;

use super::gaps::{self, Kind};
use super::{annotations, failure, findings, summary};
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

/// What is said as a case ends. Unless `verbose`, a failure waits for the others of its defect.
pub fn case(results: &Results, case: &CaseResult, verbose: bool) -> String {
    let varied = case.repeats.iter().flat_map(|repeats| &repeats.varied).collect_vec();
    let (id, style) = (printable(&case.id), style_of(case.verdict));
    if case.verdict.fails_the_run() && !verbose {
        String::new()
    } else if case.verdict.fails_the_run() && case.verdict != Verdict::Missing {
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

pub fn summary(results: &Results, verbose: bool) -> String {
    let is_github = env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true");
    let annotations = if is_github { annotations::render(results) } else { String::new() };
    let ending = conclusion(results) + &findings::next_step(results);
    let parts = [findings::render(results, verbose), annotations, unjudged(results), table(results), ending];
    parts.iter().filter(|part| !part.is_empty()).join("\n")
}

/// For a run whose cases something else has counted.
pub fn closing(results: &Results) -> String {
    let has_findings = results.cases.iter().any(|case| case.verdict.fails_the_run());
    let defects = if has_findings { findings::render(results, true) } else { String::new() };
    defects + &unjudged(results) + &conclusion(results)
}

/// Why a run that was read from files does not pass.
pub fn objections(results: &Results) -> String {
    [findings::render(results, false), unjudged(results)].iter().filter(|part| !part.is_empty()).join("\n")
}

/// The causes of an error are for whoever reports that.
pub fn conclusion(results: &Results) -> String {
    let conclusion = Conclusion::of(results);
    format!(
        "{} {}: {} in {:.1} s{}\n",
        failure::context(results),
        style_of(conclusion.tone).apply_to(&conclusion.words),
        summary::tally(&results.cases),
        results.seconds,
        if conclusion.is_error() { String::new() } else { summary::notes(&conclusion) },
    )
}

/// Why cases were not judged, and which requirements that left with no verdict.
fn unjudged(results: &Results) -> String {
    let line = |tone, label: &str, text: &str| format!("{}: {}\n", style_of(tone).apply_to(label), printable(text));
    let mut text = String::new();
    for gap in gaps::of(results) {
        let tone = if let Kind::Died(verdict) = gap.kind { verdict } else { Verdict::Skipped };
        text += &line(tone, &gap.label(), &gap.reason());
        text.extend(gap.advice().map(|(label, advice)| format!("  {label}: {advice}\n")));
    }
    // After an error nothing counts as tested.
    for (api, cases) in results.cases_by_api().into_iter().filter(|_| results.errors.is_empty()) {
        let untested = summary::untested_requirements(&cases);
        if !untested.is_empty() {
            text += &line(Verdict::Skipped, "left untested", &format!("{api} {}", untested.join(", ")));
        }
    }
    text + &results.baseline_errors.iter().map(|error| line(Verdict::Fail, "stale baseline", error)).join("")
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
