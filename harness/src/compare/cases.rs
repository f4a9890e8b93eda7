//! Runs a case through two implementations, and reports what they observed differently.

use anyhow::Result;

use super::differences::Differences;
use crate::judge;
use crate::pipeline::execute;
use crate::plan::{Candidate, Step};
use crate::results::{CaseResult, Verdict};
use crate::run::{Ending, Execution, Marker};
use crate::suite::{Case, api_of};
use crate::value::{Record, Value};

pub fn compare_case(ours: &Candidate, theirs: &Candidate, case: &Case) -> Result<CaseResult> {
    let skip = |reason: &str| Ok(judge::unjudged(case, Verdict::Skipped, Some(reason.to_owned())));
    if case.volatile {
        return skip("its observations vary between runs");
    }
    let step = |candidate: &Candidate| candidate.prepare(api_of(&case.id))?.step(candidate, case);
    if let (Step::Settled(result), Step::Settled(other)) = (step(ours)?, step(theirs)?)
        && result.verdict == other.verdict
    {
        return skip(&format!("it applies to neither: {}", result.headline()));
    }

    let first = [execute(ours, case)?, execute(theirs, case)?];
    if let Some(Marker::Inconclusive(reason)) =
        first.iter().find_map(|run| run.observations.marker.as_ref().filter(|m| matches!(m, Marker::Inconclusive(_))))
    {
        return Ok(judge::unjudged(case, Verdict::Inconclusive, Some(reason.clone())));
    }
    let mut differences = between(&first[0], &first[1]);
    // What an implementation does not even repeat itself, such as an address, is no difference.
    for (candidate, earlier) in [ours, theirs].into_iter().zip(&first) {
        if !differences.is_empty() && !matches!(earlier.process.ending, Ending::TimedOut(_)) {
            differences.discount(&between(earlier, &execute(candidate, case)?));
        }
    }
    let verdict = if differences.is_empty() { Verdict::Pass } else { Verdict::Fail };
    Ok(CaseResult {
        failures: differences.into_failures(&theirs.manifest.name, &case.origin.to_string()),
        // No requirement was judged.
        covers: Vec::new(),
        seconds: first[0].process.duration.as_secs_f64(),
        ..judge::unjudged(case, verdict, None)
    })
}

fn between(ours: &Execution, theirs: &Execution) -> Differences {
    let mut differences = Differences::default();
    differences.compare_records("", "", &ours.observations.values, &theirs.observations.values);
    differences.compare_records("", "", &behaviour(ours), &behaviour(theirs));
    differences
}

fn behaviour(execution: &Execution) -> Record {
    let process = &execution.process;
    let ending = match &execution.observations.marker {
        Some(Marker::Missing(function)) => format!("called the absent {function}"),
        Some(Marker::Skip(reason)) => format!("skipped: {reason}"),
        Some(_) => process.ending.to_string(),
        None => format!("{} before the fixture finished", process.ending),
    };
    let texts = [("process", ending), ("stdout", process.stdout.clone()), ("stderr", process.stderr.clone())];
    texts.into_iter().map(|(name, text)| (name.to_owned(), Value::Text(text))).collect()
}
