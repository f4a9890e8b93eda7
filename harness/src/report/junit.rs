//! Results as JUnit XML: a test suite for each API.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{defects, failure, gaps};
use crate::model::text::printable;
use crate::model::{CaseResult, Conclusion, Results, Status, Verdict};

pub fn render(results: &Results) -> Result<String> {
    let context = failure::context(results);
    let mut report = Report::new(format!("tickproof: {context}"));
    report.set_time(duration(results.seconds));
    let mut labels = HashMap::new();
    for (defect, number) in defects::new_in(results).iter().zip(1..) {
        let label = format!("defect {number}, {}: {}", defect.extent(), failure::title(defect, results));
        labels.extend(defect.cases.iter().map(|case| (&case.id, label.clone())));
    }
    for (api, cases) in results.cases_by_api() {
        let mut suite = suite(results, &api, &context);
        suite.set_time(duration(cases.iter().map(|case| case.seconds).sum()));
        suite.add_test_cases(cases.into_iter().map(|case| test_case(results, case, labels.get(&case.id))));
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
        let gaps = gaps::pressing(results).into_iter().map(|gap| gap.sentence());
        status.set_message(conclusion.words).set_description(conclusion.notes.into_iter().chain(gaps).join("\n"));
        let mut suite = suite(results, "run", &context);
        suite.add_test_case(TestCase::new("run::is_judged_in_full", status));
        report.add_test_suite(suite);
    }
    // Jenkins' schema has `skipped` on each suite, and refuses it on the root, whose attribute comes first.
    Ok(report.to_string()?.replacen(&format!(" skipped=\"{}\"", report.skipped), "", 1))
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

/// `defect` names the group that a failing case belongs to.
fn test_case(results: &Results, case: &CaseResult, defect: Option<&String>) -> TestCase {
    let api = &case.id.api();
    let mut status = match case.verdict {
        Verdict::Pass | Verdict::Unsupported | Verdict::Info => TestCaseStatus::success(),
        // JUnit has no expected failure.
        Verdict::KnownFailure | Verdict::Skipped | Verdict::Inconclusive => TestCaseStatus::skipped(),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let known = case.baseline.clone().filter(|_| case.verdict == Verdict::KnownFailure);
    status.set_message(printable(&format!("{}: {}", case.verdict, known.unwrap_or_else(|| case.headline()))));
    if let Some(defect) = defect {
        let account = failure::describe(case, &failure::context(results), results.requirements_of(api));
        status.set_type(case.verdict.to_string()).set_description(format!("{defect}\n{account}"));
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
    status.set_type("stale-baseline").set_message("the baseline says what is no longer true");
    status.set_description(errors.iter().map(|error| printable(error) + "\n").collect::<String>());
    let mut test = TestCase::new("baseline::names_only_existing_cases", status);
    test.set_classname("baseline").set_time(Duration::ZERO);
    test
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
