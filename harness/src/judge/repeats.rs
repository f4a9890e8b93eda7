//! One result from several runs of a case. A failure that does not repeat is still a failure.

use itertools::Itertools;

use crate::model::{CaseResult, FailedCheck, Repeats, Verdict};

pub fn combine_runs(mut runs: Vec<CaseResult>) -> Option<CaseResult> {
    if runs.len() < 2 {
        return runs.pop();
    }
    let kinds = runs.iter().unique_by(|run| run.verdict).collect_vec();
    let describe = |example: &&CaseResult| {
        let times = runs.iter().filter(|run| run.verdict == example.verdict).count();
        let differs = |name: &String| kinds.iter().map(|run| run.observations.get(name)).dedup().count() > 1;
        let values = example.observations.iter().filter(|(name, _)| differs(name));
        let values = values.map(|(name, value)| format!("{name} = {}", value.describe(name)));
        format!("{} in {times}: {}", example.verdict, example.reason.iter().cloned().chain(values).join(", "))
    };
    let repeats = Repeats {
        runs: runs.len(),
        failed: runs.iter().filter(|run| run.verdict.is_defect()).count(),
        varied: if kinds.len() > 1 { kinds.iter().map(describe).collect() } else { Vec::new() },
    };
    let seconds = runs.iter().map(|run| run.seconds).sum();
    let rank = |run: &&CaseResult| {
        (run.verdict != Verdict::Broken, !run.verdict.is_defect(), run.verdict != Verdict::Inconclusive)
    };
    let mut worst = runs.iter().min_by_key(rank)?.clone();
    for failure in &mut worst.failures {
        let twins = runs.iter().flat_map(|run| &run.failures).filter(|twin| twin.check == failure.check).collect_vec();
        let is_steady = |part: fn(&FailedCheck) -> &Option<String>| {
            runs.iter()
                .filter(|run| run.verdict.is_defect())
                .all(|run| run.failures.iter().any(|twin| twin.check == failure.check && part(twin) == part(failure)))
        };
        let (values_repeat, side_repeats) =
            (twins.len() > 1 && is_steady(|that| &that.values), is_steady(|that| &that.side));
        failure.values.take_if(|_| !values_repeat);
        failure.side.take_if(|_| !side_repeats);
    }
    Some(CaseResult { repeats: Some(repeats), seconds, ..worst })
}
