//! `--against` and `--input`.

use rstest::rstest;

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, Outcome, bench};

#[rstest]
fn the_same_defect_is_no_difference(bench: Bench) {
    bench.library("old.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    bench.library("new.so", &[NAME, NEGATE, NARROW_ADD], &[]);
    bench.run(&["--lib", "new.so", "--against", "old.so"]).exits(0);
    bench.run(&["--lib", "libgood.so", "--against", "old.so"]).exits(1).prints("sum = 70001; old.so has 4465");
}

#[rstest]
#[case::wording("return \"other\";", 1)]
#[case::different_in_every_run("static char id[20]; sprintf(id, \"%d\", (int)getpid()); return id;", 0)]
fn an_unspecified_observation_counts_if_it_is_deterministic(bench: Bench, #[case] body: &str, #[case] status: i32) {
    bench.library("lib.so", &[ADD, NEGATE, &format!("const char *toy_name(void) {{ {body} }}")], &[]);
    bench.write("good.toml", "format = 1\nlibraries = ['libgood.so']\n");
    bench.run(&["--lib", "lib.so", "--against", "good.toml"]).exits(status);
}

#[rstest]
fn differences_in_an_input_are_counted_with_the_first_few(bench: Bench) {
    bench.library("lib.so", &[ADD, "int toy_negate(int value) { return -(signed char)value; }", NAME], &[]);
    bench.write("my files/plain.txt", "plain");
    bench.write("my files/deeper/high.txt", b"ab\xF0\xF1\xF2\xF3\xF4");
    let outcome = bench.run(&["--lib", "lib.so", "--against", "libgood.so", "--input", "my files"]);
    outcome.exits(1).prints("5 differences in byte.negated").prints("byte 3.negated = 16; libgood.so has -240");
    assert!(!outcome.stdout.contains("byte 6."));
    assert_eq!(bench.case("toy::input::my files/plain.txt")["verdict"], "pass");

    let rerun = shlex::split(bench.case("toy::input::my files/deeper/high.txt")["rerun"].as_str().unwrap()).unwrap();
    Outcome::of(bench.command(&[]).args(&rerun[1..])).exits(1).prints("1 case ");
}

#[rstest]
#[case::crash("abort()", "crash")]
#[case::hang("for (;;) pause()", "timeout")]
fn a_library_that_dies_on_an_input(bench: Bench, #[case] mischief: &str, #[case] verdict: &str) {
    let negate = format!("int toy_negate(int value) {{ if (value == '!') {mischief}; return -value; }}");
    bench.library("lib.so", &[ADD, &negate, NAME], &[]);
    bench.write("input.txt", "fine until!".repeat(5000));
    bench.run(&["--lib", "lib.so", "--against", "libgood.so", "--input", "input.txt", "--timeout", "3"]).exits(1);
    assert_eq!(bench.case("toy::input::input.txt")["verdict"], verdict);
}
