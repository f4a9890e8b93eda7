//! Failures are told once for each defect, in every report.

use rstest::rstest;
use serde_json::json;

use crate::bench::{Bench, NAME, NEGATE, Outcome, bench};

/// Gives the toy this many more rules, each with three cases that `lib.so` fails, and a library that crashes in one.
fn with_defects(bench: &Bench, rules: usize) {
    let (mut api, mut cases) = (bench.read("suite/cases/toy/api.toml"), "format = 1\n".to_owned());
    for rule in 1..=rules {
        api += &format!("[[requirement]]\nid = 'MANY-{rule}'\nlevel = 'should'\nrule = 'rule {rule} holds'\n");
        api += "source = 'toy.h'\nfunctions = ['toy_add']\n";
        cases += &format!("[[case]]\nname = 'rule_{rule}_{{left}}'\nsummary = 'It adds.'\ncovers = ['MANY-{rule}']\n");
        cases += "fixture = 'toy/add.c'\neach.left = [1000, 10, 100]\nparams.right = 0\nbounds.sum.equals = 'left'\n";
    }
    bench.write("suite/cases/toy/api.toml", api);
    bench.write("suite/cases/toy/many.toml", cases);
    let add = "int toy_add(int left, int right) { if (left == 70000) abort(); return left + right + (right == 0); }";
    bench.library("lib.so", &[add, NEGATE, NAME], &[]);
}

fn starting<'a>(text: &'a str, start: &str) -> Vec<&'a str> {
    text.lines().filter(|line| line.starts_with(start)).collect()
}

#[rstest]
fn many_defects_fit_a_few_screens_and_ten_annotations(bench: Bench) {
    with_defects(&bench, 24);
    let mut run = bench.run_command(&["--lib", "lib.so", "--markdown", "summary.md", "--junit", "junit.xml"]);
    let outcome = Outcome::of(run.env("GITHUB_ACTIONS", "true"));
    let printed = &outcome.exits(1).prints("73 cases show 25 defects").stdout;
    assert!(printed.lines().count() <= 150 && bench.read("summary.md").lines().count() <= 100, "{printed}");
    assert!(printed.find("CRASH toy::sums::large").unwrap() < printed.find("FAIL ").unwrap());
    let headings = starting(printed, "FAIL ");
    assert!(headings.len() == 24 && headings.iter().all(|line| line.contains("_10  (3 cases)")), "{printed}");
    assert_eq!(starting(&bench.read("summary.md"), "- **").len(), 25);

    let annotations = starting(printed, "::error ");
    assert!(annotations.len() == 10 && annotations[0].contains("title=crash"), "{annotations:?}");
    assert!(annotations[1..].iter().all(|line| line.contains("_10 (3 cases")), "{annotations:?}");
    assert_eq!(bench.read("junit.xml").matches("defect 2, 3 cases: MANY-").count(), 3);
    assert_eq!(bench.results()["defects"].as_array().unwrap().len(), 25);
}

#[rstest]
fn verbose_keeps_every_case_and_a_rule_chooses_its_own(bench: Bench) {
    with_defects(&bench, 2);
    let outcome = bench.run(&["--lib", "lib.so", "-v", "MANY-2"]);
    assert_eq!(starting(&outcome.exits(1).prints("only MANY-2").stdout, "  rerun").len(), 3);
    let cases = ["10", "100", "1000"].map(|left| format!("toy::many::rule_2_{left}"));
    let defect = json!({"title": "MANY-2 (should): rule 2 holds", "known": false, "cases": cases});
    assert_eq!(bench.results()["defects"], json!([defect]));
    bench.run(&["--lib", "lib.so", "--skip", "::many::", "--skip", "TOY-1"]).exits(0).prints("; only --skip ");
}

#[rstest]
fn a_baseline_s_reason_names_the_defect(bench: Bench) {
    with_defects(&bench, 2);
    bench.run(&["--lib", "lib.so", "many", "--baseline", "known.toml", "--bless"]).exits(0);
    assert_eq!(bench.results()["defects"].as_array().unwrap().len(), 2);
    let reasons = regex_lite::Regex::new("(?m)^reason = .*").unwrap();
    bench.write("known.toml", &*reasons.replace_all(&bench.read("known.toml"), "reason = 'Zero counts as one.'"));
    let outcome = bench.run(&["--lib", "lib.so", "many", "--baseline", "known.toml", "-v", "--markdown", "summary.md"]);
    outcome.exits(0).prints("KNOWN-FAILURE toy::many::rule_1_10  (6 cases)  Zero counts as one.\n");
    assert!(bench.read("summary.md").contains("- **fail** Zero counts as one. (6 cases: "));
}

#[rstest]
fn a_failure_shows_the_input_that_the_library_got(bench: Bench) {
    bench.library("lib.so", &["int toy_add(int left, int right) { abort(); }"], &[]);
    bench.edit("suite/cases/toy/sums.toml", "name = \"small\"", "name = \"small\"\ninput.escaped = 'a \"b\"\\n\\xFF'");
    let run = || bench.run(&["--lib", "lib.so", "--api", "toy", "small"]);
    run().exits(1).prints("  input     \"a \\\"b\\\"\\n\\xFF\"\n");
    let wrapping = "argv); static char text[5000] = \"wrapped\"; fx_given(text, sizeof text);";
    bench.edit("suite/c-fixtures/toy/add.c", "argv);", wrapping);
    run().exits(1).prints("  input     \"wrapped\\0").prints("\\0\"... (5000 bytes in all)\n");
}

#[rstest]
#[case::in_an_info_case("const char *toy_name(void) { abort(); }", NEGATE, "should", "name")]
#[case::below_the_level(NAME, "int toy_negate(int value) { abort(); }", "must", "negate")]
fn a_crash_that_is_not_judged_is_shown(
    bench: Bench,
    #[case] name: &str,
    #[case] negate: &str,
    #[case] level: &str,
    #[case] case: &str,
) {
    bench.library("lib.so", &[crate::bench::ADD, negate, name], &[]);
    let reports = ["--junit", "junit.xml", "--html", "page.html", "--markdown", "summary.md"];
    let mut run = bench.run_command(&[&["--lib", "lib.so", "--level", level], &reports[..]].concat());
    let outcome = Outcome::of(run.env("GITHUB_ACTIONS", "true"));
    let told = format!("crash, not judged at this level: the process was killed by SIGABRT (toy::others::{case})");
    outcome.exits(0).prints(&format!("\n{told}\n  rerun: ")).prints("::warning ").prints("1 unjudged case crashed");
    assert!(bench.read("summary.md").contains(&told) && bench.read("page.html").contains(&told));
    assert!(bench.read("junit.xml").contains("SIGABRT"));
}
