//! What a baseline and repeated runs make of results.

use rstest::rstest;

use crate::judge::baseline::hold_to;
use crate::judge::combine_runs;
use crate::model::Verdict::{self, Crash, Fail, Inconclusive, KnownFailure, Pass, Skipped, UnexpectedPass};
use crate::model::{CaseResult, FailedCheck, Value};
use crate::suite;

fn result(verdict: Verdict, checks: &[&str]) -> CaseResult {
    let failures = checks.iter().map(|check| FailedCheck { check: check.to_string(), ..FailedCheck::default() });
    CaseResult { verdict, failures: failures.collect(), seconds: 1.0, ..CaseResult::default() }
}

#[rstest]
#[case(result(Fail, &["y", "x", "y"]), KnownFailure, Some("The reason."))]
#[case(result(Fail, &["x"]), Fail, Some("it expects `fail` of x, y, but this is `fail` of x"))]
#[case(result(Crash, &[]), Crash, Some("it expects `fail` of x, y, but this is `crash`"))]
#[case(result(Pass, &[]), UnexpectedPass, Some("it expects `fail` of x, y; remove the entry, or run with --bless"))]
#[case(result(Skipped, &[]), Skipped, None)]
fn a_baseline_accepts_one_manner_of_failure(
    #[case] run: CaseResult,
    #[case] verdict: Verdict,
    #[case] note: Option<&str>,
) {
    let checks = vec!["x".to_owned(), "y".to_owned()];
    let known = suite::KnownFailure { verdict: Fail, checks, reason: "The reason.".to_owned(), ..Default::default() };
    let held = hold_to(run.clone(), &known);
    assert_eq!(held.verdict_before_baseline(), run.verdict);
    assert_eq!((held.verdict, held.baseline.as_deref()), (verdict, note));
}

#[rstest]
#[case(&[Pass], Pass, None)]
#[case(&[Pass, Pass], Pass, Some((2, 0, 0)))]
#[case(&[Pass, Inconclusive, Pass], Inconclusive, Some((3, 0, 2)))]
#[case(&[Inconclusive, Pass, Fail, Fail], Fail, Some((4, 2, 3)))]
fn the_worst_run_stands(
    #[case] runs: &[Verdict],
    #[case] worst: Verdict,
    #[case] counts: Option<(usize, usize, usize)>,
) {
    let combined = combine_runs(runs.iter().map(|verdict| result(*verdict, &[])).collect()).unwrap();
    assert_eq!((combined.verdict, combined.seconds), (worst, runs.len() as f64));
    assert_eq!(combined.repeats.map(|repeats| (repeats.runs, repeats.failed, repeats.varied.len())), counts);
}

#[test]
fn varying_verdicts_come_with_the_values_that_differ() {
    let run = |verdict, x| CaseResult {
        observations: [("steady".to_owned(), Value::Int(0)), ("x".to_owned(), Value::Int(x))].into_iter().collect(),
        ..result(verdict, &[])
    };
    let combined = combine_runs(vec![run(Pass, 1), run(Fail, 2), run(Pass, 1)]).unwrap();
    assert_eq!(combined.repeats.unwrap().varied, ["pass in 2: x = 1", "fail in 1: x = 2"]);
}
