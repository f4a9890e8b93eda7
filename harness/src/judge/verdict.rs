//! The verdict on one run of one case.

use itertools::Itertools;

use super::checks::{self, Outcome};
use super::scope::Scope;
use crate::model::{CaseResult, Ending, Execution, FailedCheck, Finished, Given, Level, Marker, Unjudged, Verdict};
use crate::suite::{Case, Check, Expectation, Input};

const KEPT_ITEMS: usize = 32;
const KEPT_CHARS: usize = 2000;
const KEPT_OUTPUT_LINES: usize = 30;

pub fn judge(case: &Case, expectation: &Expectation, execution: &Execution) -> CaseResult {
    let (Execution { process, observations }, script) = (execution, expectation.script);
    let scope = Scope::new(execution, &expectation.settings, &expectation.checks.derived);
    let ended = |verdict, reason: String| CaseResult { reason: Some(reason), ..case.result(verdict) };
    let mut result = match (&observations.marker, process.ending, &observations.damage, &observations.mistake) {
        (Some(Marker::Missing(function)), ..) => case.missing(function),
        (Some(Marker::Unjudged(why)), ..) => case.unjudged(why.clone()),
        (_, ending @ Ending::TimedOut(_), ..) => ended(Verdict::Timeout, format!("the process {ending}")),
        (_, ending @ (Ending::Signalled(_) | Ending::OverMemory(_) | Ending::OverDisk(_)), ..) => {
            ended(Verdict::Crash, format!("the process {ending}"))
        }
        (_, _, Some(damage), _) => ended(Verdict::Crash, damage.clone()),
        (None, ending, ..) => ended(Verdict::Crash, format!("the process {ending} before the fixture finished")),
        (.., Some(mistake)) => case.unjudged(Unjudged::Broken(mistake.clone())),
        (Some(Marker::End), Ending::Exited(status), ..) => checked(case, expectation, execution, &scope, status),
    };
    if let Some(function) = execution.missing_function().filter(|_| result.verdict.is_defect()) {
        result = case.missing(function);
    } else if let Some(shortage) = execution.shortage().filter(|_| result.verdict.is_defect()) {
        result = case.unjudged(shortage);
    } else if result.verdict.is_defect() {
        result.output = last_words(process);
        let own_input = || script.input.as_ref().map(Input::bytes).map(|bytes| Given::new(&bytes, bytes.len() as u64));
        result.input = observations.given.clone().or_else(own_input);
        result.params =
            script.params.iter().map(|(name, v)| (name.clone(), v.abridged(KEPT_ITEMS, KEPT_CHARS))).collect();
        result.hint = script.hint.clone().filter(|_| result.verdict != Verdict::Missing);
    }
    result.stopped_at_missing = result.verdict == Verdict::Missing;
    if let Some(refused) = expectation.refused.as_ref().filter(|_| result.verdict == Verdict::Fail) {
        let it_works = would_pass_if_supported(case, expectation, execution);
        (result.unrefused, result.hint) = (it_works.then(|| refused.function.clone()), Some(refused.hint(it_works)));
    }
    if case.manner.volatile {
        result.failures.iter_mut().for_each(|failure| failure.values = None);
    }
    let shown = if case.level == Level::Info && !script.show.is_empty() {
        script.show.iter().filter_map(|name| Some((name, scope.get(name)?))).collect_vec()
    } else {
        observations.values.iter().collect()
    };
    result.observations =
        shown.into_iter().map(|(name, v)| (name.clone(), v.abridged(KEPT_ITEMS, KEPT_CHARS))).collect();
    result.seconds = process.duration.as_secs_f64();
    expectation.grade.apply(result)
}

fn checked(case: &Case, expectation: &Expectation, execution: &Execution, scope: &Scope, status: i32) -> CaseResult {
    let observations = &execution.observations;
    let (mut failures, mut has_judged) = (Vec::new(), false);
    let reads_an_observation = |check: &Check| check.names().iter().any(|name| scope.is_observed(name));
    for check in &expectation.checks.list {
        match checks::apply(check, scope, &observations.sites) {
            Outcome::HasNothingToJudge => continue,
            Outcome::Holds => {}
            Outcome::Fails(failure) => failures.push(failure),
            Outcome::Broken(mistake) => {
                return CaseResult { source: check.origin.to_string(), ..case.unjudged(Unjudged::Broken(mistake)) };
            }
        }
        has_judged = has_judged || reads_an_observation(check);
    }
    if let Some(function) = observations.avoided.first()
        && (!failures.is_empty() || !has_judged && case.level != Level::Info)
        && failures.iter().all(|failure| failure.lacks_value)
    {
        return case.missing(function);
    }
    if !has_judged && case.level != Level::Info {
        return case.unjudged(Unjudged::Broken("none of its checks judged an observation".to_owned()));
    }
    failures.sort_by_key(|failure| failure.lacks_value);
    let mut failures = failures.into_iter().map(|failure| failure.report).collect_vec();
    if status != 0 {
        failures.push(FailedCheck {
            check: "exit_status".to_owned(),
            observed: format!("exit status {status} after the fixture finished, as a memory checker gives"),
            allowed: "0".to_owned(),
            allowed_at: case.origin.to_string(),
            side: Some(status.to_string()),
            ..FailedCheck::default()
        });
    }
    let verdict = if failures.is_empty() { Verdict::Pass } else { Verdict::Fail };
    CaseResult { failures, ..case.result(verdict) }
}

fn would_pass_if_supported(case: &Case, expectation: &Expectation, execution: &Execution) -> bool {
    let supported = Expectation { checks: &expectation.script.checks, ..expectation.clone() };
    let scope = Scope::new(execution, &supported.settings, &supported.checks.derived);
    checked(case, &supported, execution, &scope, 0).verdict == Verdict::Pass
}

/// The end of what was printed, where an assertion or a checker leaves its message.
fn last_words(process: &Finished) -> Option<String> {
    let printed = if process.stderr.trim().is_empty() { &process.stdout } else { &process.stderr };
    let lines = printed.trim_end().lines().collect_vec();
    // A sanitizer's report starts with the finding, and ends in a long memory map.
    let start = lines.iter().position(|line| line.contains("Sanitizer:"));
    let start = start.unwrap_or(lines.len().saturating_sub(KEPT_OUTPUT_LINES));
    let kept = lines[start..].iter().take(KEPT_OUTPUT_LINES).map(|line| line.chars().take(200).collect::<String>());
    Some(kept.collect_vec().join("\n")).filter(|text| !text.is_empty())
}
