//! How `run` and `judge` end: the baseline, the summary and the report files.

use std::path::Path;

use anyhow::{Result, ensure};

use super::Outcome;
use crate::judge;
use crate::pipeline::Pipeline;
use crate::report::{self, Outputs, terminal};
use crate::results::{CaseResult, Results};
use crate::suite::Baseline;

/// `unadjusted` are the results of the cases before the baseline.
pub fn conclude(
    pipeline: &mut Pipeline,
    mut results: Results,
    unadjusted: Vec<CaseResult>,
    to_bless: Option<&Path>,
    outputs: &Outputs,
) -> Result<Outcome> {
    let is_judged = unadjusted.iter().any(|case| case.verdict.is_judged());
    if let Some(path) = to_bless.filter(|_| is_judged) {
        pipeline.baseline = bless(path, &unadjusted)?;
        results.baseline_errors = pipeline.baseline_errors()?;
    }
    results.cases = unadjusted.into_iter().map(|result| pipeline.with_baseline(result)).collect();
    report::print(&terminal::summary(&results));
    outputs.write(&results)?;
    ensure!(
        is_judged || results.has_findings(),
        "nothing was judged: every chosen case is info, skipped or inconclusive"
    );
    Ok(Outcome::of(results.has_findings()))
}

fn bless(path: &Path, results: &[CaseResult]) -> Result<Baseline> {
    let judged = results.iter().filter(|result| result.verdict.is_judged());
    let baseline =
        Baseline::bless(path, judged.map(|result| (result.id.clone(), judge::failure_to_pin(result))).collect())?;
    report::print(&format!(
        "blessed {}: {} known\n",
        path.display(),
        crate::text::count(baseline.entries.len(), "failure")
    ));
    Ok(baseline)
}
