//! Presents a run as the tests of libtest or nextest.

use std::env;
use std::sync::Arc;

use anyhow::Result;
use libtest_mimic::{Arguments, Completion, Failed, Trial};

use crate::engine::{Candidate, Contract, Policy, Run, Source};
use crate::model::text::printable;
use crate::model::{CaseResult, Conclusion, Event, Results, Status, Verdict};
use crate::plan::{Plan, Step};
use crate::report::{self, failure, terminal};
use crate::suite::{Baseline, Case};

const BASELINE_TEST: &str = "baseline::names_only_existing_cases";

/// Tests are 'static closures, and what they borrow lives until the process ends in any case.
pub fn keep<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// Whether libtest's options choose the test.
pub fn is_chosen(arguments: &Arguments, name: &str) -> bool {
    !arguments.is_filtered_out(&Trial::test(name, || Ok(())))
}

pub fn list(candidate: &Candidate, plan: &Plan, policy: &Policy, arguments: &Arguments) -> Result<Status> {
    let mut trials = Vec::new();
    for case in plan.cases() {
        // nextest shows a skip at run time as a pass, so it must learn of skips from the list.
        let is_ruled_out = env::var_os("NEXTEST").is_some()
            && matches!(candidate.profile(&case.id.api())?.step(case),
                Step::Settled(result) if result.verdict == Verdict::Skipped && result.remedy.is_none());
        trials.push(Trial::test(&*case.id, || Ok(())).with_ignored_flag(is_ruled_out));
    }
    if policy.baseline.as_deref().map(Baseline::load).transpose()?.is_some_and(|baseline| !baseline.is_empty()) {
        trials.push(Trial::test(BASELINE_TEST, || Ok(())));
    }
    let _ = libtest_mimic::run(arguments, trials);
    Ok(Status::Conforms)
}

/// `all` are the tests to count, and `chosen` those to run.
pub fn run(
    candidate: &'static Candidate,
    all: &'static Plan,
    chosen: &'static Plan,
    policy: Policy,
    arguments: &Arguments,
) -> Result<Status> {
    let announce = keep(|event: Event| {
        if let Event::Prepared(results) = event {
            report::print(&terminal::opening(results, chosen.cases().len()));
        }
    });
    let run = Arc::new(Run::start(candidate, &Contract, chosen, policy, announce)?);
    let of_case = |case: &'static Case| {
        let run = run.clone();
        Trial::ignorable_test(&*case.id, move || {
            let result = run.judge(case).map_err(|error| format!("set-up error: {error:#}"))?;
            completion(run.subject(), &result)
        })
    };
    let mut trials: Vec<Trial> = all.cases().into_iter().map(of_case).collect();
    if run.has_baseline() {
        let errors = run.subject().baseline_errors.join("\n");
        trials.push(Trial::test(BASELINE_TEST, move || if errors.is_empty() { Ok(()) } else { Err(errors.into()) }));
    }
    let tests = libtest_mimic::run(arguments, trials);
    let results = run.finish()?;
    let conclusion = Conclusion::of(&results);
    // A filter may well choose only tests of other targets, or cases that judge nothing.
    let is_a_part = tests.num_filtered_out > 0 || arguments.filter.is_some() || arguments.bench;
    let says_nothing = results.errors.is_empty() && results.cases.iter().all(|case| !case.verdict.is_judged());
    if !tests.has_failed() && is_a_part && says_nothing {
        return Ok(if results.open_gaps().next().is_some() { Status::Incomplete } else { Status::Conforms });
    }
    report::print(&terminal::closing(&results));
    // A test fails without a result only where its set-up did.
    let status = conclusion.into_status()?;
    Ok(if tests.has_failed() && status != Status::DoesNotConform { Status::Error } else { status })
}

fn completion(subject: &Results, result: &CaseResult) -> Result<Completion, Failed> {
    let ignored = |reason: String| Ok(Completion::ignored_with(printable(&format!("{}: {reason}", result.verdict))));
    match result.verdict {
        Verdict::Skipped | Verdict::Inconclusive => {
            let remedy = result.remedy.iter().map(|remedy| format!("; to get it judged, {remedy}"));
            ignored([result.headline()].into_iter().chain(remedy).collect())
        }
        Verdict::KnownFailure => ignored(result.baseline.clone().unwrap_or_default()),
        verdict if verdict.fails_the_run() => {
            Err(failure::describe(result, &failure::context(subject), subject.requirements_of(&result.id.api())).into())
        }
        _ => Ok(Completion::Completed),
    }
}
