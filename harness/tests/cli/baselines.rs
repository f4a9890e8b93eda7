//! Known failures, and `--bless`.

use rstest::{fixture, rstest};

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, bench};

const KNOWN: &str = "\
# Tracked in our bug list.
format = 1

# Sums go through a short.
[[known]]
case = \"toy::sums::large\" # since 1.0
verdict = \"fail\"
checks = [\"sum\"]
reason = \"Narrow integer.\"
";
const NARROW: [&str; 4] = ["--lib", "narrow.so", "--baseline", "known.toml"];

#[fixture]
fn baselined(bench: Bench) -> Bench {
    bench.library("narrow.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    bench.write("known.toml", KNOWN);
    bench
}

#[rstest]
#[case::as_known(NARROW_ADD, "known-failure", 0)]
#[case::other_wrong_value("int toy_add(int l, int r) { return (char)(l + r); }", "known-failure", 0)]
#[case::fixed(ADD, "unexpected-pass", 1)]
#[case::fails_in_another_way("int toy_add(int l, int r) { if (l > 9) abort(); return l + r; }", "crash", 1)]
fn an_entry_pins_how_a_case_fails(baselined: Bench, #[case] add: &str, #[case] verdict: &str, #[case] status: i32) {
    baselined.library("narrow.so", &[add, NEGATE, NAME], &[]);
    baselined.run(&NARROW).exits(status);
    assert_eq!(baselined.verdicts(), ["pass", verdict, "pass"]);
}

#[rstest]
fn an_entry_for_no_case_fails_the_run(baselined: Bench) {
    baselined.edit("known.toml", "sums::large", "sums::gone");
    baselined.run(&["--lib", "libgood.so", "--baseline", "known.toml"]).exits(1).prints("there is no case");
}

#[rstest]
fn blessing_creates_the_file(baselined: Bench) {
    baselined.run(&["--lib", "narrow.so", "--baseline", "new.toml", "--bless"]).exits(0);
    assert!(baselined.read("new.toml").contains("reason = \"observed sum = 4465"));
    baselined.run(&["--lib", "narrow.so", "--baseline", "new.toml"]).exits(0).prints("1 known-failure");
}

#[rstest]
fn blessing_keeps_entries_whose_cases_did_not_run(baselined: Bench) {
    baselined.library("narrow.so", &[ADD, "int toy_negate(int value) { return 0; }", NAME], &[]);
    baselined.run(&[&NARROW[..], &["--bless", "negate"]].concat()).exits(0);
    let blessed = baselined.read("known.toml");
    assert!(blessed.starts_with(KNOWN) && blessed.contains("is_opposite"), "{blessed}");
}

#[rstest]
fn blessing_drops_a_fixed_entry_but_no_comment(baselined: Bench) {
    baselined.run(&["--lib", "libgood.so", "--baseline", "known.toml", "--bless"]).exits(0);
    let blessed = baselined.read("known.toml");
    assert!(!blessed.contains("[[known]]"), "{blessed}");
    assert!(["# Tracked in", "# Sums go", "# since 1.0"].iter().all(|comment| blessed.contains(comment)), "{blessed}");
}

#[rstest]
fn a_set_up_error_blesses_nothing(baselined: Bench) {
    baselined.run(&["--lib", "absent.so", "--baseline", "known.toml", "--bless"]).refuses("absent.so");
    assert_eq!(baselined.read("known.toml"), KNOWN);
}

#[rstest]
#[case::bom_and_crlf(format!("\u{feff}{}", KNOWN.replace('\n', "\r\n")).into_bytes())]
#[case::utf_16(format!("\u{feff}{KNOWN}").encode_utf16().flat_map(u16::to_le_bytes).collect())]
#[case::no_final_newline(KNOWN.trim_end().into())]
fn a_file_from_another_editor_reads_the_same(baselined: Bench, #[case] saved: Vec<u8>) {
    baselined.write("known.toml", saved);
    baselined.run(&NARROW).exits(0).prints("1 known-failure");
}

#[rstest]
#[case::another_value(NARROW_ADD, "int toy_add(int l, int r) { return (char)(l + r); }")]
#[case::another_signal(
    "int toy_add(int l, int r) { if (l > 9) abort(); return l + r; }",
    "int toy_add(int l, int r) { if (l > 9) raise(SIGSEGV); return l + r; }"
)]
#[case::the_other_side(
    "int toy_add(int l, int r) { return l + r + (l > 9) * getpid(); }",
    "int toy_add(int l, int r) { return l + r - (l > 9) * getpid(); }"
)]
fn a_blessed_entry_accepts_only_that_failure(bench: Bench, #[case] blessed: &str, #[case] later: &str) {
    bench.library("narrow.so", &[blessed, NEGATE, NAME], &[]);
    bench.run(&[&NARROW[..], &["--bless"]].concat()).exits(0);
    bench.run(&NARROW).exits(0);
    bench.library("narrow.so", &[later, NEGATE, NAME], &[]);
    bench.run(&NARROW).exits(1).prints("it expects");
}

#[rstest]
fn an_intermittent_entry_may_pass(baselined: Bench) {
    baselined.edit("known.toml", "reason", "intermittent = true\nreason");
    baselined.run(&NARROW).exits(0);
    baselined.library("narrow.so", &[ADD, NEGATE, NAME], &[]);
    baselined.run(&[&NARROW[..], &["--bless"]].concat()).exits(0);
    assert!(baselined.read("known.toml").contains("Narrow integer."));
}

#[rstest]
fn blessing_keeps_the_entries_of_other_targets(baselined: Bench) {
    baselined.edit("known.toml", "reason", "targets = [\"riscv64gc-unknown-linux-gnu\"]\nreason");
    baselined.run(&NARROW).exits(1);
    baselined.run(&["--lib", "libgood.so", "--baseline", "known.toml", "--bless"]).exits(0);
    assert!(baselined.read("known.toml").contains("Narrow integer."));
}

#[rstest]
#[case::library_forgotten(&["--api", "toy"])]
#[case::a_comparison(&["--lib", "narrow.so", "--against", "./narrow.so"])]
fn a_run_of_something_else_blesses_nothing(
    baselined: Bench,
    #[case] subject: &[&str],
    #[values(false, true)] names_its_subject: bool,
) {
    baselined.write("suite/implementations/toy.c", [ADD, NEGATE, NAME].concat());
    baselined.edit("suite/cases/toy/api.toml", "dump =", "reference = { sources = ['implementations/toy.c'] }\ndump =");
    if names_its_subject {
        baselined.run(&[&NARROW[..], &["--bless"]].concat()).exits(0);
    }
    let before = baselined.read("known.toml");
    baselined.run(&[subject, &["--baseline", "known.toml", "--bless"]].concat()).refuses("bless another file");
    assert_eq!(baselined.read("known.toml"), before);
}
