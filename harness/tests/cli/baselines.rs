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
