//! Reproducers: they say what is expected, show what happens, and notice a fix.

use std::process::Command;

use rstest::rstest;

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, Outcome, bench, with_header_cases};

fn repro(bench: &Bench, case: &str, options: &[&str]) -> Outcome {
    bench.tickproof(&[&["repro", case, "my repro", "--suite", "suite"], options].concat())
}

/// What the program printed, once it has ended with this status.
#[track_caller]
fn build_and_run(bench: &Bench, status: i32) -> String {
    Outcome::of(Command::new("sh").arg(bench.path("my repro/build.sh"))).exits(status).stderr.clone()
}

#[rstest]
#[case::exact(
    "toy::sums::small",
    "observed  sum = 6\nEXPECTED  sum = 5",
    "int toy_add(int a, int b) { return a * b; }",
    NEGATE
)]
#[case::bound("toy::sums::large", "sum = 4465\nEXPECTED  sum is at least left + right - slack", NARROW_ADD, NEGATE)]
#[case::relation("toy::others::negate", "EXPECTED  negated + value == 0", ADD, "int toy_negate(int v) { return v; }")]
fn it_fails_until_the_library_is_fixed(
    bench: Bench,
    #[case] case: &str,
    #[case] says: &str,
    #[case] add: &str,
    #[case] negate: &str,
) {
    bench.library("it's.so", &[add, negate], &[]);
    repro(&bench, case, &["--lib", "it's.so"]).exits(0).prints("-o repro");
    let source = bench.read("my repro/repro.c");
    assert!(
        ["Rule:", "Expected:", "Observed with it's.so", "(fail)"].iter().all(|part| source.contains(part)),
        "{source}"
    );
    std::fs::remove_dir_all(bench.path("suite")).unwrap();
    let printed = build_and_run(&bench, 1);
    assert!(printed.contains(says), "{printed}");

    bench.library("it's.so", &[ADD, NEGATE], &[]);
    build_and_run(&bench, 0);
}

#[rstest]
#[case::records("expect.byte = [{ negated = -1 }, { negated = -2 }]", 0, "ok        byte[1].negated = -2")]
#[case::wrong_record("expect.byte = [{ negated = -1 }, { negated = 2 }]", 1, "EXPECTED  byte[1].negated = 2")]
#[case::wrong_length("expect.byte = [{ negated = -1 }]", 1, "EXPECTED  byte has length 1")]
#[case::computed("let.half = 'byte[0].negated / 2'\nbounds.half.equals = -0.5", 0, "computed  half = -0.5")]
#[case::chain("relations.chain = '-3 < byte[1].negated < 0'", 3, "compare   -3 < byte[1].negated < 0")]
#[case::filter("relations.two = 'byte | length == 2'", 3, "compare   byte | length == 2")]
fn a_check_is_made_or_else_left_to_the_reader(
    bench: Bench,
    #[case] check: &str,
    #[case] status: i32,
    #[case] says: &str,
) {
    let case =
        "name = 'two'\nsummary = 'Two bytes. */ oops'\ncovers = ['TOY-2']\nfixture = 'toy/dump.c'\ninput.hex = '0102'";
    bench.write("suite/cases/toy/bytes.toml", format!("format = 1\n[[case]]\n{case}\n{check}\n"));
    repro(&bench, "toy::bytes::two", &["--lib", "libgood.so"]).exits(0);
    let printed = build_and_run(&bench, status);
    assert!(printed.contains(says), "{printed}");
}

#[rstest]
fn what_has_no_program_is_refused(#[from(with_header_cases)] bench: Bench) {
    bench.library("lib.so", &[ADD, NAME], &[]);
    repro(&bench, "toy::sums::larg", &["--lib", "lib.so"]).refuses("did you mean `toy::sums::large`?");
    repro(&bench, "toy::others::negate", &["--lib", "lib.so"]).refuses("has no function toy_negate");
    repro(&bench, "toy::abi::included_twice", &["--lib", "lib.so"]).refuses("runs no program");
    assert!(!bench.path("my repro").exists());
}
