//! `tickproof diff`

use rstest::rstest;

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, Outcome, bench};

/// The changes from `libgood.so` to a library of this code.
fn upgrade_to(bench: &Bench, add: &str, name: &str, options: &[&str]) -> Outcome {
    bench.run(&["--lib", "libgood.so"]);
    bench.write("old.json", bench.read("results.json"));
    bench.library("libnew.so", &[add, NEGATE, &format!("const char *toy_name(void) {{ {name}; }}")], &[]);
    bench.run(&[&["--lib", "libnew.so"], options].concat());
    bench.tickproof(&["diff", "old.json", "results.json"])
}

#[rstest]
fn the_same_behaviour_is_no_change(bench: Bench) {
    upgrade_to(&bench, ADD, r#"return "toy""#, &[]).exits(0).prints("0 of 4 cases changed");
}

#[rstest]
fn verdicts_info_and_properties_are_listed(bench: Bench) {
    let outcome = upgrade_to(&bench, NARROW_ADD, r#"return "new""#, &["--set", "slack=1"]);
    outcome.exits(1).prints("toy::sums::large: pass -> fail\n    new: observed sum = 4465");
    outcome.prints("toy::others::name\n    name: \"toy\" -> \"new\"").prints("toy slack: 0 -> 1");
    outcome.prints("2 of 4 cases changed");
    assert!(!outcome.stdout.contains("small"));
}

#[rstest]
fn a_crash_in_an_info_case_is_a_change(bench: Bench) {
    upgrade_to(&bench, ADD, "abort()", &[]).exits(1).prints(r#"name: "toy" -> not observed"#).prints("SIGABRT");
}

#[rstest]
fn volatile_observations_are_not_compared(bench: Bench) {
    bench.edit("suite/cases/toy/others.toml", "name = \"name\"", "name = \"name\"\nvolatile = true");
    upgrade_to(&bench, ADD, r#"return "new""#, &[]).exits(0);
}

#[rstest]
fn cases_of_one_run_only_are_listed(bench: Bench) {
    let outcome = upgrade_to(&bench, ADD, r#"return "toy""#, &["sums"]);
    outcome.exits(1).prints("Only in the old run (2)\n  toy::others::negate: pass");
    bench.tickproof(&["diff", "results.json", "old.json"]).exits(1).prints("Only in the new run (2)");
    bench.tickproof(&["diff", "old.json", "absent.json"]).refuses("cannot read results from absent.json");
}

#[rstest]
fn long_values_are_shown_where_they_part(bench: Bench) {
    upgrade_to(&bench, ADD, r#"return "toy""#, &[]);
    for (file, ending) in [("old.json", "before"), ("results.json", "after")] {
        bench.edit(file, r#""name": "toy""#, &format!(r#""name": "{}{ending}""#, "é".repeat(900)));
    }
    let outcome = bench.tickproof(&["diff", "old.json", "results.json"]);
    outcome.exits(1).prints("old: ...é").prints("ébefore\"\n").prints("éafter\"\n");
}

/// Runs a library whose `toy_add` has this body, into `file`.
fn adding(bench: &Bench, file: &str, body: &str, options: &[&str]) {
    bench.library("lib.so", &[&format!("int toy_add(int left, int right) {{ {body}; }}"), NEGATE, NAME], &[]);
    bench.run(&[&["--lib", "lib.so"], options].concat());
    bench.write(file, bench.read("results.json"));
}

const RIGHT: &str = "return left + right";
const ONE_MORE: &str = "return left + right + 1";

#[rstest]
#[case::new_failure(RIGHT, ONE_MORE, "New failures (2)\n  toy::sums::small and 1 more: pass -> fail", 1)]
#[case::other_values(
    ONE_MORE,
    "return left + right + 2",
    "old: observed sum = 6; allowed 5\n    new: observed sum = 7",
    1
)]
#[case::other_signal("abort()", "raise(SIGSEGV); return 0", "SIGABRT\n    new: the process was killed by SIGSEGV", 1)]
#[case::graver(ONE_MORE, "abort()", "fail -> crash", 1)]
#[case::milder("abort()", ONE_MORE, "crash -> fail", 0)]
#[case::fixed(ONE_MORE, RIGHT, "Fixed (2)", 0)]
fn how_a_case_fails_is_compared(
    bench: Bench,
    #[case] old: &str,
    #[case] new: &str,
    #[case] told: &str,
    #[case] status_of_regressions: i32,
) {
    adding(&bench, "old.json", old, &[]);
    adding(&bench, "new.json", new, &[]);
    bench.tickproof(&["diff", "old.json", "new.json"]).exits(1).prints(told);
    let regressions = bench.tickproof(&["diff", "--regressions", "old.json", "new.json"]);
    assert_eq!(regressions.exits(status_of_regressions).stdout.contains(told), status_of_regressions == 1);
}

#[rstest]
fn a_baseline_is_no_change(bench: Bench, #[values(ONE_MORE, "return 100000 + getpid()", "abort()")] body: &str) {
    adding(&bench, "bare.json", body, &[]);
    adding(&bench, "blessed.json", body, &["--baseline", "known.toml", "--bless"]);
    adding(&bench, "known.json", body, &["--baseline", "known.toml"]);
    adding(&bench, "again.json", body, &["--baseline", "known.toml"]);
    assert_eq!(bench.verdicts()[0], "known-failure");
    for old in ["bare.json", "blessed.json", "known.json"] {
        bench.tickproof(&["diff", old, "again.json"]).exits(0);
    }
}

#[rstest]
fn a_failure_that_was_blessed_anew_is_a_change(bench: Bench) {
    for (file, body) in [("old.json", ONE_MORE), ("new.json", "return left + right + 2")] {
        adding(&bench, file, body, &["--baseline", "known.toml", "--bless"]);
        adding(&bench, file, body, &["--baseline", "known.toml"]);
    }
    bench.tickproof(&["diff", "old.json", "new.json"]).exits(1).prints("Failing in another way (2)");
}

#[rstest]
fn either_run_may_be_in_shards(bench: Bench) {
    for (file, body, shard) in [("a1", RIGHT, "1/2"), ("a2", RIGHT, "2/2"), ("b1", RIGHT, "1/2"), ("b2", RIGHT, "2/2")]
    {
        adding(&bench, file, body, &["--shard", shard]);
    }
    adding(&bench, "whole", ONE_MORE, &[]);
    bench.tickproof(&["diff", "a2", "a1", "b1", "b2"]).exits(0).prints("0 of 4 cases changed");
    bench.tickproof(&["diff", "a1", "a2", "whole", "-v"]).exits(1).prints("small: pass -> fail").prints("large: pass");
    bench.tickproof(&["diff", "a1", "b1", "b2"]).exits(1).prints("shard 2/2 is absent\nnew:").prints("in the new run");
    bench.tickproof(&["diff", "--regressions", "a1", "a2", "b1"]).exits(1).prints("Only in the old run");
    bench.tickproof(&["diff", "a1", "b1", "whole"]).refuses("found 3 runs");
    bench.tickproof(&["report", "a1", "a2", "--json", "merged"]).exits(0);
    bench.tickproof(&["diff", "merged", "b1", "b2"]).exits(0);
}

#[rstest]
fn a_case_that_is_no_longer_judged_is_a_regression(bench: Bench) {
    adding(&bench, "old.json", RIGHT, &[]);
    adding(&bench, "part.json", RIGHT, &["sums"]);
    bench.tickproof(&["diff", "--regressions", "old.json", "part.json"]).exits(0);
    bench.edit("suite/c-fixtures/toy/negate.c", "argv);", "argv); fx_gap(\"one core\", \"use two\");");
    adding(&bench, "new.json", RIGHT, &[]);
    bench.tickproof(&["diff", "--regressions", "old.json", "new.json"]).exits(1).prints("No longer judged (1)");
    bench.run(&["--lib", "absent.so"]).exits(2);
    bench.tickproof(&["diff", "--regressions", "old.json", "results.json"]).refuses("was not judged");
}

/// Version 0.1 wrote the sample, and did not record what a known failure was before the baseline.
#[rstest]
fn known_failures_of_stored_results_are_no_change(bench: Bench) {
    bench.write("old.json", include_str!("samples/results-0.1-known-failures.json"));
    bench.library("lib.so", &[NARROW_ADD, "int toy_negate(int value) { abort(); }", NAME], &[]);
    bench.run(&["--lib", "lib.so"]).exits(1);
    bench.tickproof(&["diff", "old.json", "results.json"]).exits(0);
    bench.run(&["--lib", "libgood.so"]).exits(0);
    bench.tickproof(&["diff", "old.json", "results.json"]).exits(1).prints("crash -> pass").prints("fail -> pass");
}
