//! The report for a terminal or a CI log.

use itertools::Itertools;

use super::failure;
use crate::results::{ApiReport, CaseResult, Results, Verdict};
use crate::suite::api_of;
use crate::text::{count, printable};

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

fn api_notes(api: &ApiReport) -> Vec<String> {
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
    if case.verdict.fails_the_run() {
        let requirements =
            results.apis.iter().filter(|api| api.id == api_of(&case.id)).flat_map(|api| &api.requirements);
        failure::describe(case, &failure::context(results), requirements) + "\n"
    } else if !varied.is_empty() {
        format!("VARIED {}\n{}\n", case.id, varied.iter().map(|kind| format!("  {}\n", printable(kind))).join(""))
    } else if verbose {
        let shown = case.observations.iter().filter(|_| case.verdict == Verdict::Info);
        let shown = shown.map(|(name, value)| format!("{name} = {}", value.describe(name)));
        let detail = case.baseline.iter().chain(&case.reason).cloned().chain(shown).join(", ");
        format!("{:<13} {}  {}", case.verdict.to_string(), case.id, printable(&detail)).trim_end().to_owned() + "\n"
    } else {
        String::new()
    }
}

pub fn summary(results: &Results) -> String {
    let mut text = String::new();
    let unjudged = results.cases.iter().filter(|case| matches!(case.verdict, Verdict::Skipped | Verdict::Inconclusive));
    for ((verdict, reason), cases) in
        unjudged.into_group_map_by(|c| (c.verdict, c.headline())).into_iter().sorted_by_key(|(key, _)| key.clone())
    {
        let which = if cases.len() == 1 {
            cases[0].id.clone()
        } else {
            format!("{} and {} more", cases[0].id, cases.len() - 1)
        };
        text += &format!("{verdict}: {} ({which})\n", printable(&reason));
    }
    text.extend(results.baseline_errors.iter().map(|error| format!("stale baseline: {}\n", printable(error))));
    if !text.is_empty() {
        text.push('\n');
    }
    let width = results.apis.iter().map(|api| api.id.len()).max().unwrap_or(0);
    for api in &results.apis {
        text +=
            &format!("{:<width$}  {}\n", api.id, tally(results.cases.iter().filter(|case| api_of(&case.id) == api.id)));
    }
    let outcome = match results.has_findings() {
        true => "does not conform",
        false if !results.cases.iter().any(|case| case.verdict.is_judged()) => "was not judged",
        false if results.cases.iter().any(|case| case.verdict == Verdict::KnownFailure) => {
            "conforms, known failures aside"
        }
        false => "conforms",
    };
    text + &format!(
        "\n{} {outcome}: {} in {:.1} s\n",
        failure::context(results),
        tally(&results.cases),
        results.seconds
    )
}

fn tally<'a>(cases: impl IntoIterator<Item = &'a CaseResult>) -> String {
    let verdicts = cases.into_iter().map(|case| case.verdict).sorted().dedup_with_count();
    verdicts.map(|(number, verdict)| format!("{number} {verdict}")).join(", ")
}
