//! `tickproof diff`

use rstest::rstest;

use crate::bench::{ADD, Bench, NARROW_ADD, NEGATE, Outcome, bench};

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
