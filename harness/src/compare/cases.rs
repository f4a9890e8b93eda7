//! Runs a case through two implementations, and reports what they observed differently.

use anyhow::Result;

use super::differences::Differences;
use crate::engine::{Candidate, Source, Standard};
use crate::model::{CaseResult, Ending, Execution, Marker, Record, Unjudged, Value, Verdict};
use crate::plan::Step;
use crate::suite::Case;

/// Judges by what another implementation observes.
pub struct Against<'a>(pub &'a Candidate<'a>);

impl Standard for Against<'_> {
    fn other(&self) -> Option<String> {
        Some(self.0.manifest().name.clone())
    }

    fn judge(&self, ours: &dyn Source, case: &Case) -> Result<CaseResult> {
        Ok(self.compare([ours, self.0], case)?.unwrap_or_else(|why| case.unjudged(why)))
    }
}

impl Against<'_> {
    fn compare(&self, sides: [&dyn Source; 2], case: &Case) -> Result<Result<CaseResult, Unjudged>> {
        let skip = |reason: String| Ok(Err(Unjudged::DoesNotApply(reason)));
        let Some(script) = case.script().filter(|_| !case.manner.volatile) else {
            return skip("its observations vary between runs".to_owned());
        };
        let api = case.id.api();
        let profiles = [sides[0].profile(&api)?, sides[1].profile(&api)?];
        if let (Step::Settled(result), Step::Settled(other)) = (profiles[0].step(case), profiles[1].step(case))
            && result.verdict == other.verdict
        {
            return skip(format!("it applies to neither: {}", result.headline()));
        }
        let execute = |side: usize| {
            let execution = sides[side].execute(case, script)?;
            anyhow::Ok(execution.and_then(|execution| match &execution.observations.marker {
                Some(Marker::Unjudged(why @ (Unjudged::Inconclusive(_) | Unjudged::Broken(_)))) => Err(why.clone()),
                _ => Ok(execution),
            }))
        };
        let first = match (execute(0)?, execute(1)?) {
            (Ok(ours), Ok(theirs)) => [ours, theirs],
            (Err(why), _) | (_, Err(why)) => return Ok(Err(why)),
        };
        let mut differences = between(&first[0], &first[1]);
        // What an implementation does not even repeat itself, such as an address, is no difference.
        for (side, earlier) in first.iter().enumerate() {
            if !differences.is_empty()
                && !matches!(earlier.process.ending, Ending::TimedOut(_))
                && let Ok(again) = execute(side)?
            {
                differences.discount(&between(earlier, &again));
            }
        }
        let verdict = if differences.is_empty() { Verdict::Pass } else { Verdict::Fail };
        Ok(Ok(CaseResult {
            failures: differences.into_failures(&self.0.manifest().name, &case.origin.to_string()),
            // No requirement was judged.
            covers: Vec::new(),
            seconds: first[0].process.duration.as_secs_f64(),
            ..case.result(verdict)
        }))
    }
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
        Some(Marker::Unjudged(why)) => format!("skipped: {}", why.reason()),
        Some(_) => process.ending.to_string(),
        None => format!("{} before the fixture finished", process.ending),
    };
    let texts = [("process", ending), ("stdout", process.stdout.clone()), ("stderr", process.stderr.clone())];
    texts.into_iter().map(|(name, text)| (name.to_owned(), Value::Text(text))).collect()
}
