//! Holds a result against the baseline's entry for it.

use itertools::Itertools;

use crate::results::{CaseResult, Verdict};
use crate::suite::KnownFailure;

/// The entry that would accept this result, if it is a failure.
pub fn failure_to_pin(result: &CaseResult) -> Option<KnownFailure> {
    result.verdict.is_defect().then(|| KnownFailure {
        case: result.id.clone(),
        verdict: result.verdict,
        checks: result.failures.iter().map(|failure| failure.check.clone()).sorted().dedup().collect(),
        reason: result.headline(),
    })
}

pub fn apply_baseline(mut result: CaseResult, known: Option<&KnownFailure>) -> CaseResult {
    let Some(known) = known.filter(|_| result.verdict.is_judged()) else { return result };
    let (verdict, note) = match failure_to_pin(&result) {
        Some(failure) if failure.is_same_failure(known) => (Verdict::KnownFailure, known.reason.clone()),
        Some(failure) => (result.verdict, format!("it expects {}, but this is {}", manner(known), manner(&failure))),
        None => {
            (Verdict::UnexpectedPass, format!("it expects {}; remove the entry, or run with --bless", manner(known)))
        }
    };
    result.verdict = verdict;
    result.baseline = Some(note);
    result
}

fn manner(failure: &KnownFailure) -> String {
    match failure.checks.is_empty() {
        true => format!("`{}`", failure.verdict),
        false => format!("`{}` of {}", failure.verdict, failure.checks.join(", ")),
    }
}
