//! Counts that every report shows.

use itertools::Itertools;

use crate::model::{CaseResult, RequirementId};

pub fn tally(cases: &[CaseResult]) -> String {
    let counts = cases.iter().map(|case| case.verdict).sorted().dedup_with_count();
    counts.map(|(number, verdict)| format!("{number} {verdict}")).join(", ")
}

/// The requirements all of whose cases, among those of one API, were skipped or inconclusive.
pub fn untested_requirements<'a>(cases: &[&'a CaseResult]) -> Vec<&'a str> {
    let is_untested =
        |id: &&RequirementId| cases.iter().all(|case| case.verdict.is_withheld() || !case.covers.contains(id));
    let gaps = cases.iter().filter(|case| case.verdict.is_withheld());
    gaps.flat_map(|case| &case.covers).unique().filter(is_untested).map(|id| &**id).collect()
}
