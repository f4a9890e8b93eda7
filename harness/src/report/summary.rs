//! What a run came to, in the words that every report uses.

use itertools::Itertools;

use crate::results::{CaseResult, Results, Verdict};

pub fn outcome(results: &Results) -> &'static str {
    let any = |test: fn(Verdict) -> bool| results.cases.iter().any(|case| test(case.verdict));
    if results.has_findings() {
        "does not conform"
    } else if !any(Verdict::is_judged) {
        "was not judged"
    } else if any(|verdict| verdict == Verdict::KnownFailure) {
        "conforms, known failures aside"
    } else {
        "conforms"
    }
}

/// How often each verdict occurs, in the order of their declaration.
pub fn counts<'a>(cases: impl IntoIterator<Item = &'a CaseResult>) -> Vec<(usize, Verdict)> {
    cases.into_iter().map(|case| case.verdict).sorted().dedup_with_count().collect()
}

pub fn tally<'a>(cases: impl IntoIterator<Item = &'a CaseResult>) -> String {
    counts(cases).into_iter().map(|(number, verdict)| format!("{number} {verdict}")).join(", ")
}

/// The requirements all of whose cases, among those of one API, were skipped or inconclusive.
pub fn untested_requirements<'a>(cases: &[&'a CaseResult]) -> Vec<&'a str> {
    let is_untested = |id: &&String| cases.iter().all(|case| case.verdict.is_gap() || !case.covers.contains(id));
    let gaps = cases.iter().filter(|case| case.verdict.is_gap());
    gaps.flat_map(|case| &case.covers).unique().filter(is_untested).map(String::as_str).collect()
}
