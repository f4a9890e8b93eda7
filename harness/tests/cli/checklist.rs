//! What the checklist asks of a port, and what may tick it.

use rstest::{fixture, rstest};
use serde_json::{Value, json};

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, Outcome, bench, with_header_cases};

const BOARD: &str = "format = 1
[api.toy.functions]
toy_add = { backed_by = 'the adder', resolution_ns = 10 }
toy_negate = { refusal = -4 }
";

/// With the platform `board.toml`, and the results of a port that conforms to it.
#[fixture]
fn ported(#[from(with_header_cases)] bench: Bench) -> Bench {
    bench.write("board.toml", BOARD);
    bench.run(&["--lib", "libgood.so", "--platform", "board.toml"]).exits(0);
    bench
}

fn checklist(bench: &Bench, results: &[&str]) -> Outcome {
    bench.tickproof(&[&["checklist", "--suite", "suite", "--platform", "board.toml", "--api", "toy"], results].concat())
}

fn after_editing(bench: &Bench, edit: impl FnOnce(&mut Value)) -> Outcome {
    let mut results = bench.results();
    edit(&mut results);
    bench.write("edited.json", results.to_string());
    checklist(bench, &["edited.json"])
}

fn large_sum(results: &mut Value) -> &mut Value {
    results["cases"].as_array_mut().unwrap().iter_mut().find(|case| case["id"] == "toy::sums::large").unwrap()
}

#[rstest]
fn it_says_what_to_implement_and_what_to_refuse(bench: Bench) {
    bench.write("board.toml", BOARD);
    let outcome = checklist(&bench, &[]);
    outcome.exits(0).prints("- [ ] `toy_negate`: refuse with `-4`.\n  - [ ] TOY-2 (should)");
    outcome.prints("- [ ] `toy_add`: implement, usually with the adder, to a resolution of 10 ns. Use the + operator.");
    assert!(!outcome.stdout.contains("[x]") && !outcome.stdout.contains("## omr"));
}

#[rstest]
fn passes_and_exact_refusals_tick(ported: Bench) {
    let outcome = checklist(&ported, &["results.json"]);
    outcome.exits(0).prints("- [x] `toy_add`").prints("- [x] `toy_negate`").prints("- [x] HEADER-1");
    assert!(!outcome.stdout.contains("Fix next"));
}

#[rstest]
#[case::simulated("simulated", json!(true), "it is simulated")]
#[case::comparison("against", json!("other"), "instead of judging")]
#[case::error("errors", json!(["a wrong clock"]), "it ended in an error")]
#[case::elsewhere("platform", json!("aix"), "for the platform aix")]
fn only_a_real_run_counts(ported: Bench, #[case] field: &str, #[case] value: Value, #[case] reason: &str) {
    let outcome = after_editing(&ported, |results| results[field] = value);
    assert!(!outcome.exits(0).prints(reason).stdout.contains("[x]"));
}

#[rstest]
fn another_platforms_table_applied_here_does_not_count(bench: Bench) {
    bench.run(&["--lib", "libgood.so", "--platform", "aix"]).exits(0);
    let outcome = bench.tickproof(&["checklist", "--suite", "suite", "--platform", "aix", "results.json"]);
    assert!(!outcome.exits(0).prints("it ran on ").stdout.contains("[x]"));
}

#[rstest]
fn one_case_that_did_not_pass_leaves_the_box_empty(
    ported: Bench,
    #[values("skipped", "inconclusive", "known-failure", "info", "crash")] verdict: &str,
) {
    let outcome = after_editing(&ported, |results| large_sum(results)["verdict"] = verdict.into());
    outcome.prints("- [ ] `toy_add`").prints("- [ ] TOY-1").prints("- [x] TOY-2").prints("--exact toy::sums::large");
}

#[rstest]
fn shards_tick_only_together_and_a_failure_outweighs_a_pass(ported: Bench) {
    ported.library("libnarrow.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    for (file, library, filter) in
        [("a", "libgood.so", "small"), ("b", "libgood.so", "large"), ("c", "libnarrow.so", "sums")]
    {
        ported.run(&["--lib", library, "--platform", "board.toml", filter]);
        ported.write(file, ported.read("results.json"));
    }
    checklist(&ported, &["a"]).prints("- [ ] TOY-1");
    checklist(&ported, &["a", "b"]).prints("- [x] TOY-1");
    checklist(&ported, &["a", "b", "c"]).prints("- [ ] TOY-1");
}

#[rstest]
#[case(&["int toy_negate(int value) { return value; }", NAME], "1. Add `toy_add`. Unblocks 2 cases", "2. Meet TOY-2")]
#[case(&[ADD, NAME], "1. Add `toy_negate`. Unblocks 1 case. To do: refuse with `-4`", "- [x] `toy_add`")]
fn fixes_are_ranked_by_what_they_unblock(
    ported: Bench,
    #[case] code: &[&str],
    #[case] first: &str,
    #[case] then: &str,
) {
    ported.library("lib.so", code, &[]);
    ported.run(&["--lib", "lib.so", "--platform", "board.toml"]).exits(1);
    checklist(&ported, &["results.json"]).exits(0).prints(first).prints(then);
}

#[rstest]
fn every_box_can_be_ticked_and_claims_only_what_was_tested(ported: Bench) {
    let outcome = checklist(&ported, &["results.json"]);
    outcome.prints("3 of 3 functions done").prints("- [x] `toy_name`: exists; no rule about it is judged here.");
    outcome.prints("negating changes the sign *(only the refusal was checked)*").prints("  - TOY-3 (info)");
    assert!(
        !outcome.stdout.contains("[ ]") && !outcome.stdout.contains("operator") && !outcome.stdout.contains("adder")
    );
}

#[rstest]
fn each_empty_box_has_a_reason(ported: Bench) {
    ported.library("lib.so", &[NARROW_ADD, NEGATE], &[]);
    ported.run(&["--lib", "lib.so", "--platform", "board.toml", "--skip", "HEADER-1"]).exits(1);
    let outcome = checklist(&ported, &["results.json"]);
    outcome.prints("**(fail: `toy::sums::large`)**").prints("**(missing)**").prints("**(not all run)**");
    assert!(outcome.stdout.lines().filter(|line| line.contains("[ ]")).all(|line| line.ends_with(")**")));
}

#[rstest]
fn a_case_that_its_fixture_rules_out_keeps_no_box_empty(ported: Bench) {
    let skip = "if (fx_param(\"left\") > 9) fx_skip(\"too narrow\");\n    FX_INT(";
    ported.edit("suite/c-fixtures/toy/add.c", "FX_INT(", skip);
    ported.run(&["--lib", "libgood.so", "--platform", "board.toml"]).exits(0);
    checklist(&ported, &["results.json"]).prints("3 of 3 functions done");
}

#[rstest]
fn a_function_that_others_need_comes_first(ported: Bench) {
    ported.edit("suite/c-fixtures/toy/add.c", "FX_INT(", "toy_name();\n    FX_INT(");
    ported.library("lib.so", &[NEGATE], &[]);
    ported.run(&["--lib", "lib.so"]).exits(1);
    let outcome = after_editing(&ported, |results| results["platform"] = "board".into());
    outcome
        .prints("1. Add `toy_name`. Unblocks 1 case.")
        .prints("2. Add `toy_add`. It is tested by 2 cases that may need");
}

#[rstest]
fn a_function_that_works_where_it_is_refused_is_named_with_the_lines(ported: Bench) {
    ported.edit("board.toml", "-4", "-1");
    let advice = "toy_negate works, but board.toml:4 refuses it with -1";
    ported.run(&["--lib", "libgood.so", "--platform", "board.toml"]).exits(1).prints(advice);
    checklist(&ported, &["results.json"]).prints("1. Declare `toy_negate` supported").prints("toy_negate=supported");
    ported.run(&["--lib", "libgood.so", "--platform", "board.toml", "--set", "toy_negate=supported"]).exits(0);
    checklist(&ported, &["results.json"]).prints("- [x] `toy_negate`: keeps the rules");
}

#[rstest]
fn text_from_results_stays_text(ported: Bench) {
    let markup = "<b>`a`\n- [x] forged";
    let outcome = after_editing(&ported, |results| {
        results["implementation"] = markup.into();
        let case = large_sum(results);
        (case["verdict"], case["reason"], case["rerun"]) = ("crash".into(), markup.into(), "run `a`\nb".into());
    });
    outcome.prints("Seen: &lt;b&gt;\\`a\\`").prints("`` run `a`\\nb ``");
    assert!(!outcome.stdout.contains("<b>") && !outcome.stdout.contains("[x] forged"));
}

#[rstest]
fn bad_input_is_refused(ported: Bench) {
    after_editing(&ported, |results| results["format"] = 2.into()).refuses("format 2 is newer");
    checklist(&ported, &["absent.json"]).refuses("absent.json");
    ported.tickproof(&["checklist", "--platform", "windos"]).refuses("did you mean `windows`?");
}
