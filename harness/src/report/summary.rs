//! What a run came to, in the words that every report uses.

use itertools::Itertools;
use serde::Serialize;

use crate::results::{CaseResult, Results, Verdict};
use crate::text::printable;

#[derive(Serialize)]
pub struct Conclusion {
    /// They follow the implementation's name.
    pub words: String,
    /// The verdict whose colour they take.
    pub tone: Verdict,
}

pub fn conclusion(results: &Results) -> Conclusion {
    let any = |test: fn(Verdict) -> bool| results.cases.iter().any(|case| test(case.verdict));
    let (good, bad) = match results.against.as_deref().map(printable) {
        Some(other) => (format!("agrees with {other}"), format!("differs from {other}")),
        None => ("conforms".into(), "does not conform".into()),
    };
    let (words, tone) = if results.has_findings() {
        (bad, Verdict::Fail)
    } else if !any(Verdict::is_judged) {
        ("was not judged".into(), Verdict::Skipped)
    } else if any(|verdict| verdict == Verdict::KnownFailure) {
        (good + ", known failures aside", Verdict::KnownFailure)
    } else {
        (good, Verdict::Pass)
    };
    Conclusion { words, tone }
}

pub fn tally(cases: &[CaseResult]) -> String {
    let counts = cases.iter().map(|case| case.verdict).sorted().dedup_with_count();
    counts.map(|(number, verdict)| format!("{number} {verdict}")).join(", ")
}

/// The requirements all of whose cases, among those of one API, were skipped or inconclusive.
pub fn untested_requirements<'a>(cases: &[&'a CaseResult]) -> Vec<&'a str> {
    let is_untested = |id: &&String| cases.iter().all(|case| case.verdict.is_gap() || !case.covers.contains(id));
    let gaps = cases.iter().filter(|case| case.verdict.is_gap());
    gaps.flat_map(|case| &case.covers).unique().filter(is_untested).map(String::as_str).collect()
}
