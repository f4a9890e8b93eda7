//! What a run concludes, and how it says so.

use rstest::rstest;

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, Outcome, bench};

#[rstest]
fn a_correct_library_conforms(bench: Bench) {
    bench.run(&["--lib", "libgood.so"]).exits(0).prints("conforms");
    assert_eq!(bench.verdicts(), ["pass"; 3]);
    let (results, name) = (bench.results(), bench.case("toy::others::name"));
    assert_eq!((&results["format"], &results["implementation"]), (&1.into(), &"libgood.so".into()));
    assert_eq!((&name["verdict"], &name["observations"]["name"]), (&"info".into(), &"toy".into()));
    assert_eq!(name["covers"][0], "TOY-3");
}

#[rstest]
fn a_failure_gives_rule_values_sources_and_a_command_that_repeats_it(bench: Bench) {
    bench.library("it's narrow é.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    let outcome = bench.run(&["--lib", "it's narrow é.so"]);
    assert_eq!(bench.verdicts(), ["pass", "fail", "pass"]);
    for part in ["a sum is exact", "sum = 4465", "add.c:9", "70001", "sums.toml:19", "failed 3 of 3", "narrow integer"]
    {
        outcome.exits(1).prints(part);
    }
    let rerun = shlex::split(bench.case("toy::sums::large")["rerun"].as_str().unwrap()).unwrap();
    Outcome::of(bench.command(&[]).args(&rerun[1..])).exits(1).prints("1 case ").prints("sum = 4465");
}

#[rstest]
fn level_must_only_records_a_broken_should(bench: Bench) {
    bench.library("lib.so", &[ADD, "int toy_negate(int value) { return value; }", NAME], &[]);
    bench.run(&["--lib", "lib.so"]).exits(1);
    bench.run(&["--lib", "lib.so", "--level", "must"]).exits(0);
    assert_eq!(bench.verdicts(), ["pass", "pass", "info"]);
}

#[rstest]
fn a_declared_property_changes_the_bound(bench: Bench) {
    bench.library("lib.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    bench.run(&["--lib", "lib.so", "--set", "slack=65535"]).exits(1);
    bench.run(&["--lib", "lib.so", "--set", "slack=65536"]).exits(0).prints("slack = 65536 (declared)");
}

#[rstest]
#[case::refuses_exactly("int toy_negate(int value) { return -1; }", &[], "unsupported")]
#[case::refuses_otherwise("int toy_negate(int value) { return -2; }", &[], "fail")]
#[case::answers(NEGATE, &[], "fail")]
#[case::declares_support(NEGATE, &["--set", "toy_negate=supported"], "pass")]
fn a_refusal_is_asserted(bench: Bench, #[case] negate: &str, #[case] options: &[&str], #[case] verdict: &str) {
    bench.write("board.toml", "format = 1\nextends = 'linux'\n[api.toy.functions]\ntoy_negate = { refusal = -1 }\n");
    bench.library("lib.so", &[ADD, negate, NAME], &[]);
    bench.run(&[&["--lib", "lib.so", "--platform", "board.toml"], options].concat());
    assert_eq!(bench.verdicts(), ["pass", "pass", verdict]);
}

#[rstest]
fn a_run_that_judged_nothing_is_an_error(bench: Bench) {
    bench.run(&["--lib", "libgood.so", "others::name"]).refuses("nothing was judged");
}

#[rstest]
fn a_failure_that_does_not_repeat_still_fails(bench: Bench) {
    let flaky = r#"int toy_negate(int value) { return unlink(getenv("TOKEN")) == 0 ? 7 : -value; }"#;
    bench.library("lib.so", &[ADD, flaky, NAME], &[]);
    bench.write("token", "");
    let outcome =
        Outcome::of(bench.run_command(&["--lib", "lib.so", "--repeat", "5"]).env("TOKEN", bench.path("token")));
    outcome.exits(1).prints("failed 1 of 5 runs").prints("fail in 1: negated = 7").prints("pass in 4: negated = -4");
}

#[rstest]
fn fail_fast_skips_what_is_left(bench: Bench) {
    bench.library("lib.so", &["int toy_add(int left, int right) { return 0; }", NEGATE, NAME], &[]);
    bench.run(&["--lib", "lib.so", "--fail-fast", "--jobs", "1", "sums"]).exits(1);
    assert_eq!(bench.verdicts(), ["fail", "skipped", "not run"]);
}

#[rstest]
fn filters_choose_cases(bench: Bench) {
    bench.edit("suite/cases/toy/sums.toml", "hint =", "volatile = true\nhint =");
    let list = |options: &[&str]| bench.tickproof(&[&["list", "--suite", "suite", "--api", "toy"], options].concat());
    assert_eq!(list(&["sums", "negate"]).stdout, "toy::others::negate\ntoy::sums::small\ntoy::sums::large\n");
    assert_eq!(list(&["--exact", "toy::sums::small"]).stdout, "toy::sums::small\n");
    assert_eq!(list(&["--volatile"]).stdout, "toy::sums::large\n");
    assert_eq!(list(&["sums", "--shard", "2/2"]).stdout, "toy::sums::large\n");
    list(&["--exact", "toy::sums::smal"]).refuses("did you mean `toy::sums::small`?");
}

#[rstest]
fn a_rerun_keeps_the_flags_and_no_report_holds_a_macro_s_value(bench: Bench) {
    bench.library("lib.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    let run = |flags: &str| {
        let mut command = bench.run_command(&["--lib", "lib.so", "--html", "page.html", "--junit", "junit.xml"]);
        crate::bench::Outcome::of(command.env("CFLAGS", flags)).exits(1).stdout.clone()
    };
    assert!(run("-O1 -g").contains("CFLAGS='-O1 -g' tickproof run"));
    let said = run("-DTOKEN=hunter2 -D OTHER=hunter2");
    for report in ["results.json", "page.html", "junit.xml"].map(|name| bench.read(name)).into_iter().chain([said]) {
        assert!(!report.contains("hunter2"), "{report}");
    }
}
