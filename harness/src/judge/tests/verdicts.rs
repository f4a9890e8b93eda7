//! How the end of a process and its markers decide the verdict.

use std::time::Duration;

use itertools::Itertools;
use rstest::rstest;

use super::{case_at, finished, judged, judged_as, run_of};
use crate::model::Ending::{self, Exited, Signalled, TimedOut};
use crate::model::{Level, Verdict};
use crate::suite::Grade;

const CHECK: &str = "expect.x = 1\nhint = 'Its hint.'";

#[rstest]
#[case("skip - no clock", Exited(0), Verdict::Skipped, "no clock")]
#[case("inconclusive - too busy", Exited(0), Verdict::Inconclusive, "too busy")]
#[case("missing - probe", Exited(0), Verdict::Missing, "no function probe")]
#[case("int x 1; end", TimedOut(Duration::from_secs(3)), Verdict::Timeout, "within 3 s")]
#[case("int x 1; end", Signalled(11), Verdict::Crash, "SIGSEGV")]
#[case("int x 1", Exited(0), Verdict::Crash, "before the fixture finished")]
#[case("end; int x 1; int x 1", Exited(0), Verdict::Broken, "observed `x` twice")]
#[case("broken - no such step", Exited(0), Verdict::Broken, "no such step")]
#[case("remedy - add one; gap - one core", Exited(0), Verdict::Skipped, "one core")]
#[case("noise - x; end", Exited(0), Verdict::Crash, "unknown kind")]
fn an_early_end(#[case] lines: &str, #[case] ending: Ending, #[case] verdict: Verdict, #[case] reason: &str) {
    let result = judged(CHECK, &run_of(lines, ending));
    assert_eq!(result.verdict, verdict);
    assert!(result.reason.as_ref().unwrap().contains(reason), "{result:?}");
    assert_eq!(result.hint.is_some(), matches!(verdict, Verdict::Timeout | Verdict::Crash));
    assert_eq!(result.missing_function.as_deref(), (verdict == Verdict::Missing).then_some("probe"));
}

#[test]
fn a_result_describes_its_case() {
    let case = case_at("should", "expect.x = 1\nvolatile = true");
    let result = judged_as(&case, Verdict::Unsupported, &finished("int x 1; int y 2"));
    assert_eq!((&*result.id, result.verdict), ("unit::group::one", Verdict::Unsupported));
    assert_eq!((result.summary.as_str(), result.level, result.volatile), ("Its summary.", Level::Should, true));
    assert_eq!((result.covers, result.seconds), (vec!["U-1".into()], 2.0));
    assert!(result.source.ends_with("group.toml:3"), "{}", result.source);
    assert_eq!(result.observations.keys().collect_vec(), ["x", "y"]);
}

#[test]
fn a_memory_checkers_exit_status_fails_a_finished_fixture() {
    let result = judged(CHECK, &run_of("int x 1; end", Exited(97)));
    let [failure] = &result.failures[..] else { panic!("{result:?}") };
    assert_eq!((result.verdict, failure.check.as_str(), failure.allowed.as_str()), (Verdict::Fail, "exit_status", "0"));
    assert!(failure.observed.contains("97") && failure.allowed_at == result.source, "{failure:?}");
}

#[rstest]
#[case::not_needed("expect.x = 1", "int x 1", Verdict::Pass)]
#[case::needed("expect = { x = 1, y = 1 }", "int x 1", Verdict::Missing)]
#[case::needed_for_a_field("expect.x = { y = 1 }", "open x; close", Verdict::Missing)]
#[case::wrong_anyway("expect = { x = 1, y = 1 }", "int x 2", Verdict::Fail)]
fn an_avoided_function_explains_only_absent_values(#[case] keys: &str, #[case] lines: &str, #[case] verdict: Verdict) {
    assert_eq!(judged(keys, &finished(&format!("avoided - probe; {lines}"))).verdict, verdict);
}

#[rstest]
#[case("int x 2; end", Verdict::Info)]
#[case("int x 1", Verdict::Info)]
#[case("missing - probe", Verdict::Missing)]
fn an_unjudged_case_fails_only_for_a_missing_function(#[case] lines: &str, #[case] verdict: Verdict) {
    assert_eq!(judged_as(&case_at("info", CHECK), Verdict::Info, &run_of(lines, Exited(0))).verdict, verdict);
}

#[rstest]
#[case(Verdict::Pass, true, Verdict::Unsupported)]
#[case(Verdict::Fail, true, Verdict::Fail)]
#[case(Verdict::Fail, false, Verdict::Info)]
#[case(Verdict::Skipped, false, Verdict::Skipped)]
fn a_result_from_elsewhere_is_graded(#[case] plain: Verdict, #[case] is_judged: bool, #[case] graded: Verdict) {
    let case = case_at("should", CHECK);
    let result = Grade { on_success: Verdict::Unsupported, is_judged }.apply(case.result(plain));
    assert_eq!((result.verdict, result.id), (graded, case.id));
}

#[rstest]
#[case("info", "show = ['sum']", &["sum"])]
#[case("info", "", &["x", "y"])]
#[case("must", "show = ['sum']", &["x", "y"])]
fn only_an_info_case_narrows_what_is_shown(#[case] level: &str, #[case] show: &str, #[case] shown: &[&str]) {
    let case = case_at(level, &format!("let.sum = 'x + y'\nexpect.sum = 3\n{show}"));
    let result = judged_as(&case, Verdict::Info, &finished("int x 1; int y 2"));
    assert_eq!(result.observations.keys().collect_vec(), shown);
}

#[rstest]
#[case::silent("", "", None)]
#[case::stdout_alone("out\n", " \n", Some("out".to_owned()))]
#[case::stderr_first("out\n", "error\n", Some("error".to_owned()))]
#[case::the_end("", &(1..=40).join("\n"), Some((11..=40).join("\n")))]
#[case::a_sanitizers_start(
    "",
    &format!("noise\nAddressSanitizer: bad\n{}", (1..=40).join("\n")),
    Some(format!("AddressSanitizer: bad\n{}", (1..=29).join("\n")))
)]
fn a_failure_keeps_the_last_words(#[case] stdout: &str, #[case] stderr: &str, #[case] kept: Option<String>) {
    let mut execution = finished("int x 2");
    (execution.process.stdout, execution.process.stderr) = (stdout.to_owned(), stderr.to_owned());
    assert_eq!(judged(CHECK, &execution).output, kept);
    assert_eq!(judged("expect.x = 2", &execution).output, None);
}
