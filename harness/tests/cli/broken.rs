//! A mistake in a test blames the test: exit status 2, with the case's place, and nothing blessed.

use rstest::{fixture, rstest};

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, bench};

const FIXTURE: &str = "suite/c-fixtures/toy/add.c";
const SUMS: &str = "suite/cases/toy/sums.toml";

#[rstest]
#[case::says_so(FIXTURE, "FX_INT(", "fx_broken(\"unknown scenario\", \"x\"); FX_INT(", "unknown scenario")]
#[case::missing_parameter(SUMS, "left = 2, right = 3", "left = 2", "right")]
#[case::observed_twice(FIXTURE, "return fx_end", "FX_INT(\"sum\", 5); return fx_end", "sum")]
#[case::unknown_filter(SUMS, "expect = { sum = 5 }", "relations.five = 'sum | absolute == 5'", "absolute")]
#[case::judges_nothing(SUMS, "expect = { sum = 5 }", "relations.two = 'left == 2'", "observation")]
fn a_mistake_is_no_finding(
    bench: Bench,
    #[case] file: &str,
    #[case] old: &str,
    #[case] new: &str,
    #[case] cause: &str,
) {
    bench.edit(file, old, new);
    let outcome = bench.run(&["--lib", "libgood.so", "--baseline", "new.toml", "--bless", "small"]);
    let said = format!("{}{}", outcome.exits(2).stdout, outcome.stderr);
    assert!(said.contains(cause) && said.contains("sums.toml:") && !said.contains("does not conform"), "{said}");
    assert!(!bench.path("new.toml").exists());
}

#[rstest]
fn a_library_cannot_talk_the_harness_into_stopping(bench: Bench) {
    let add = "int toy_add(int l, int r) { fputs(\"cannot open the observation file: x\\n\", stderr); exit(2); }";
    bench.library("lib.so", &[add, NEGATE, NAME], &[]);
    bench.run(&["--lib", "lib.so"]).exits(1);
    assert_eq!(bench.verdicts(), ["crash", "crash", "pass"]);
}

#[fixture]
fn with_reference(bench: Bench) -> Bench {
    bench.write("suite/implementations/toy.c", [ADD, NEGATE, NAME].concat());
    bench.edit("suite/cases/toy/api.toml", "dump =", "reference = { sources = ['implementations/toy.c'] }\ndump =");
    bench.write("suite/implementations/faulty/toy/narrow.c", NARROW_ADD);
    bench.write(
        "suite/implementations/faulty/toy/sums.toml",
        "format = 1\n[[fault]]\nname = 'narrow'\nsource = 'narrow.c'\nsummary = 'Adds shorts.'\nbreaks = ['TOY-1']\n",
    );
    bench
}

#[rstest]
fn a_user_s_api_runs_on_its_own_reference(with_reference: Bench) {
    with_reference.run(&["--api", "toy"]).exits(0).prints("reference");
    assert_eq!(with_reference.verdicts(), ["pass", "pass", "pass"]);
    with_reference.tickproof(&["faults", "--suite", "suite", "toy::narrow"]).exits(0).prints("caught");
}

#[rstest]
fn a_case_that_the_reference_fails_catches_nothing(with_reference: Bench) {
    with_reference.write("suite/implementations/faulty/toy/narrow.c", ADD);
    with_reference.edit(SUMS, "sum = 5", "sum = 6");
    let outcome = with_reference.tickproof(&["faults", "--suite", "suite", "toy::narrow"]);
    assert_ne!(outcome.status, Some(0));
    assert!(!outcome.stdout.contains("caught    toy::narrow"), "{}", outcome.stdout);
}
