//! What users read, word for word. `INSTA_UPDATE=always cargo test --test cli snapshots` renews the files.

use insta::assert_snapshot;
use regex_lite::Regex;
use rstest::{fixture, rstest};

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, Outcome, bench};

/// Replaces what depends on the machine.
fn steady(bench: &Bench, text: &str) -> String {
    let results = bench.results();
    let own = |value: &serde_json::Value| regex_lite::escape(value.as_str().unwrap());
    let replacements = [
        (r#"name="compiler" value="[^"]*""#.to_owned(), r#"name="compiler" value="COMPILER""#),
        (own(&results["target"]), "TARGET"),
        (format!(r"\b{}\b", own(&results["platform"])), "PLATFORM"),
        (r"in \d+\.\d s".to_owned(), "in SECONDS s"),
        (r#"time="[\d.]+""#.to_owned(), r#"time="SECONDS""#),
    ];
    let replace =
        |text: String, (pattern, by): &(String, &str)| Regex::new(pattern).unwrap().replace_all(&text, *by).into();
    replacements.iter().fold(text.to_owned(), replace)
}

fn printed(bench: &Bench, outcome: &Outcome) -> String {
    steady(bench, &format!("{}{}exit status {}", outcome.stdout, outcome.stderr, outcome.status.unwrap()))
}

/// Its `lib.so` adds one too many, and aborts in negating.
#[fixture]
fn broken(bench: Bench) -> Bench {
    let add = "int toy_add(int left, int right) { return left + right + 1; }";
    let negate = "int toy_negate(int value) { fputs(\"no sign bit\\n\", stderr); abort(); }";
    bench.library("lib.so", &[add, negate, NAME], &[]);
    bench
}

fn with_a_gap(bench: &Bench) {
    bench.edit("suite/c-fixtures/toy/negate.c", "argv);", "argv); fx_gap(\"it needs two cores\", \"give it two\");");
}

#[rstest]
fn a_run_that_conforms(bench: Bench) {
    assert_snapshot!("conforms", printed(&bench, &bench.run(&["--lib", "libgood.so"])));
}

#[rstest]
fn a_run_with_defects_in_each_report(broken: Bench) {
    let outcome = broken.run(&["--lib", "lib.so", "--markdown", "summary.md", "--junit", "junit.xml"]);
    assert_snapshot!("defects", printed(&broken, &outcome));
    assert_snapshot!("defects_markdown", steady(&broken, &broken.read("summary.md")));
    assert_snapshot!("defects_junit", steady(&broken, &broken.read("junit.xml")));
    let outcome = Outcome::of(broken.run_command(&["--lib", "lib.so", "-v", "-j1"]).env("GITHUB_ACTIONS", "true"));
    assert_snapshot!("defects_verbose_on_github", printed(&broken, &outcome));
}

#[rstest]
fn an_incomplete_run_in_each_report(bench: Bench) {
    with_a_gap(&bench);
    let outcome = bench.run(&["--lib", "libgood.so", "--markdown", "summary.md", "--junit", "junit.xml"]);
    assert_snapshot!("incomplete", printed(&bench, &outcome));
    assert_snapshot!("incomplete_markdown", steady(&bench, &bench.read("summary.md")));
    assert_snapshot!("incomplete_gate", printed(&bench, &bench.tickproof(&["report", "--check", "results.json"])));
    assert!(
        bench.read("junit.xml").contains("it needs two cores (toy::others::negate); to get it judged: give it two")
    );
}

#[rstest]
fn a_run_that_conforms_with_reservations(bench: Bench) {
    with_a_gap(&bench);
    bench.edit("suite/c-fixtures/toy/name.c", "argv);", "argv); fx_skip(\"it has no name\");");
    bench.library("lib.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    let options = ["--lib", "lib.so", "--baseline", "known.toml", "--skip", "small"];
    bench.run(&[&options[..], &["--bless"]].concat()).exits(0);
    assert_snapshot!("reservations", printed(&bench, &bench.run(&options)));
}

#[rstest]
fn a_library_that_is_not_finished(bench: Bench) {
    bench.library("lib.so", &[NAME], &[]);
    assert_snapshot!("unfinished", printed(&bench, &bench.run(&["--lib", "lib.so", "--api", "toy"])));
}

#[rstest]
fn a_diff(broken: Bench) {
    broken.library("libold.so", &[ADD, "const char *toy_name(void) { return \"old\"; }"], &[]);
    broken.run(&["--lib", "libold.so", "--api", "toy"]);
    broken.write("old.json", broken.read("results.json"));
    broken.run(&["--lib", "lib.so"]);
    assert_snapshot!("diff", printed(&broken, &broken.tickproof(&["diff", "old.json", "results.json"])));
}

#[rstest]
fn a_mistake_in_a_case(bench: Bench) {
    bench.run(&["--lib", "libgood.so"]);
    bench.edit("suite/cases/toy/sums.toml", "expect = { sum", "expect = { summ");
    let outcome = bench.tickproof(&["run", "--suite", "suite", "--lib", "libgood.so"]);
    assert_snapshot!("mistake", printed(&bench, &outcome));
}
