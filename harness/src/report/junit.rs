//! Results as JUnit XML: a test suite for each API.

use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::failure;
use crate::model::text::printable;
use crate::model::{CaseResult, Conclusion, Results, Status, Verdict};

pub fn render(results: &Results) -> Result<String> {
    let context = failure::context(results);
    let mut report = Report::new(format!("tickproof: {context}"));
    report.set_time(duration(results.seconds));
    for (api, cases) in results.cases_by_api() {
        let mut suite = suite(results, &api, &context);
        suite.set_time(duration(cases.iter().map(|case| case.seconds).sum()));
        suite.add_test_cases(cases.into_iter().map(|case| test_case(results, case, &context)));
        report.add_test_suite(suite);
    }
    if !results.baseline_errors.is_empty() {
        let mut suite = suite(results, "baseline", &context);
        suite.add_test_case(stale_baseline(&results.baseline_errors));
        report.add_test_suite(suite);
    }
    // Without it, a reader of the report alone would see nothing fail.
    let conclusion = Conclusion::of(results);
    if matches!(conclusion.status, Status::Error | Status::Incomplete) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(conclusion.words).set_description(conclusion.notes.join("\n"));
        let mut suite = suite(results, "run", &context);
        suite.add_test_case(TestCase::new("run::is_judged_in_full", status));
        report.add_test_suite(suite);
    }
    Ok(report.to_string()?)
}

/// CI systems show suites from many runs together, so the name says which run this is.
fn suite(results: &Results, name: &str, context: &str) -> TestSuite {
    let Results { implementation, platform, target, simulated, toolchain, .. } = results;
    let properties = [
        ("implementation", implementation),
        ("platform", platform),
        ("target", target),
        ("simulated", &simulated.to_string()),
        ("compiler", &toolchain.version),
    ];
    let mut suite = TestSuite::new(format!("{} ({context})", printable(name)));
    for (name, value) in properties.into_iter().chain(results.shard.iter().map(|shard| ("shard", shard))) {
        suite.add_property((name, printable(value).as_str()));
    }
    suite
}

fn test_case(results: &Results, case: &CaseResult, context: &str) -> TestCase {
    let api = &case.id.api();
    let mut status = match case.verdict {
        Verdict::Pass | Verdict::Unsupported | Verdict::Info => TestCaseStatus::success(),
        // JUnit has no expected failure.
        Verdict::KnownFailure | Verdict::Skipped | Verdict::Inconclusive => TestCaseStatus::skipped(),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let known = case.baseline.clone().filter(|_| case.verdict == Verdict::KnownFailure);
    status.set_message(printable(&format!("{}: {}", case.verdict, known.unwrap_or_else(|| case.headline()))));
    if case.verdict.fails_the_run() {
        status.set_type(case.verdict.to_string());
        status.set_description(failure::describe(case, context, results.requirements_of(api)));
    }
    let mut test = TestCase::new(printable(&case.id), status);
    test.set_classname(printable(api)).set_time(duration(case.seconds));
    match case.verdict {
        Verdict::Unsupported => test.set_system_out("unsupported: refused exactly as the platform requires"),
        Verdict::Info => test.set_system_out(format!("info, not judged: {}", case.recorded())),
        _ => &mut test,
    };
    test
}

fn stale_baseline(errors: &[String]) -> TestCase {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_type("stale-baseline").set_message("the baseline names cases that do not exist");
    status.set_description(errors.iter().map(|error| printable(error) + "\n").collect::<String>());
    let mut test = TestCase::new("baseline::names_only_existing_cases", status);
    test.set_classname("baseline").set_time(Duration::ZERO);
    test
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
