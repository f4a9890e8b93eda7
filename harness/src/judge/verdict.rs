//! The verdict on one run of one case.

use itertools::Itertools;

use super::checks;
use super::scope::Scope;
use crate::results::{CaseResult, FailedCheck, Verdict};
use crate::run::{Ending, Execution, Finished, Marker};
use crate::suite::{Case, Checks, Level};
use crate::value::Record;

const KEPT_ITEMS: usize = 32;
const KEPT_CHARS: usize = 2000;
const KEPT_OUTPUT_LINES: usize = 30;

/// What a case must show for one implementation on one platform.
#[derive(Clone, Debug)]
pub struct Expectation<'a> {
    pub checks: &'a Checks,
    /// `pass`, `unsupported`, or `info`.
    pub on_success: Verdict,
    /// If not, a wrong result is only recorded.
    pub is_judged: bool,
    /// Properties, parameters and what the platform file says.
    pub settings: Record,
}

impl Expectation<'_> {
    /// Holds a plain pass or failure to the level that is judged.
    pub fn grade(&self, result: CaseResult) -> CaseResult {
        let verdict = match result.verdict {
            Verdict::Pass => self.on_success,
            Verdict::Fail if !self.is_judged => Verdict::Info,
            other => other,
        };
        CaseResult { verdict, ..result }
    }
}

/// A result for a case that did not run, or has yet to be judged.
pub fn unjudged(case: &Case, verdict: Verdict, reason: Option<String>) -> CaseResult {
    CaseResult {
        id: case.id.clone(),
        covers: case.covers.clone(),
        level: case.level,
        summary: case.summary.clone(),
        source: case.origin.to_string(),
        volatile: case.volatile,
        verdict,
        reason,
        ..CaseResult::default()
    }
}

pub fn missing(case: &Case, function: &str) -> CaseResult {
    let reason = format!("the implementation has no function {function}");
    CaseResult { missing_function: Some(function.to_owned()), ..unjudged(case, Verdict::Missing, Some(reason)) }
}

pub fn judge(case: &Case, expectation: &Expectation, execution: &Execution) -> CaseResult {
    let Execution { process, observations } = execution;
    let scope = Scope::new(execution, &expectation.settings, &expectation.checks.derived);
    let ended = |verdict, reason: String| unjudged(case, verdict, Some(reason));
    let mut result = match (&observations.marker, process.ending, &observations.damage) {
        (Some(Marker::Missing(function)), ..) => missing(case, function),
        (Some(Marker::Skip(reason)), ..) => ended(Verdict::Skipped, reason.clone()),
        (Some(Marker::Inconclusive(reason)), ..) => ended(Verdict::Inconclusive, reason.clone()),
        (_, ending @ Ending::TimedOut(_), _) => ended(Verdict::Timeout, format!("the process {ending}")),
        (_, ending @ Ending::Signalled(_), _) => ended(Verdict::Crash, format!("the process {ending}")),
        (_, _, Some(damage)) => ended(Verdict::Crash, damage.clone()),
        (None, ending, _) => ended(Verdict::Crash, format!("the process {ending} before the fixture finished")),
        (Some(Marker::End), Ending::Exited(status), None) => checked(case, expectation, execution, &scope, status),
    };
    if result.verdict.is_defect() {
        result.output = last_words(process);
        result.hint = case.hint.clone().filter(|_| result.verdict != Verdict::Missing);
        if !expectation.is_judged && result.verdict != Verdict::Missing {
            result.verdict = Verdict::Info;
        }
    }
    let shown = if case.level == Level::Info && !case.show.is_empty() {
        case.show.iter().filter_map(|name| Some((name, scope.get(name)?))).collect_vec()
    } else {
        observations.values.iter().collect()
    };
    result.observations =
        shown.into_iter().map(|(name, v)| (name.clone(), v.abridged(KEPT_ITEMS, KEPT_CHARS))).collect();
    result.seconds = process.duration.as_secs_f64();
    result
}

fn checked(case: &Case, expectation: &Expectation, execution: &Execution, scope: &Scope, status: i32) -> CaseResult {
    let observations = &execution.observations;
    let mut failures = expectation
        .checks
        .list
        .iter()
        .filter_map(|check| checks::apply(check, scope, &observations.sites))
        .collect_vec();
    if let Some(function) = observations.avoided.first()
        && !failures.is_empty()
        && failures.iter().all(|failure| failure.lacks_value)
    {
        return missing(case, function);
    }
    failures.sort_by_key(|failure| failure.lacks_value);
    let mut failures = failures.into_iter().map(|failure| failure.report).collect_vec();
    if status != 0 {
        failures.push(FailedCheck {
            check: "exit_status".to_owned(),
            observed: format!("exit status {status} after the fixture finished, as a memory checker gives"),
            allowed: "0".to_owned(),
            allowed_at: case.origin.to_string(),
            ..FailedCheck::default()
        });
    }
    let verdict = if failures.is_empty() { expectation.on_success } else { Verdict::Fail };
    CaseResult { failures, ..unjudged(case, verdict, None) }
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
