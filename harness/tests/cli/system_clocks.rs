//! Systems whose own clocks are wrong: the witness check, and `probe`.
#![cfg(target_os = "linux")]

use rstest::rstest;

use crate::bench::{Bench, bench};

fn runner(bench: &Bench, mistake: &str) -> String {
    bench.write("wrong.c", include_str!("wrong_clocks.c"));
    bench.tool("cc", &["-shared", "-fPIC", "wrong.c", "-o", "wrong.so"]);
    format!("env MISTAKE={mistake} 'LD_PRELOAD={}'", bench.path("wrong.so").display())
}

/// Few clocks and few rules, to be quick.
fn probe(bench: &Bench, options: &[&str]) -> crate::bench::Outcome {
    bench.write(
        "suite/platforms/probe/posix-cpu-time.toml",
        "format = 1\nrules = ['CLK-1', 'CLK-9']\n[clocks]\nthread_clock = 'first'\nrusage_thread = 'second'\n",
    );
    bench.write("suite/platforms/probe/omr-thread.toml", "format = 1\n");
    if !bench.path("suite/platforms/probe/toy.toml").exists() {
        let entries = "toy_add = { clocks = ['thread_clock', 'rusage_thread'], refusal = -1 }\n\
                       toy_negate = { clocks = ['rusage_thread'], refusal = -4 }\n";
        bench.write("suite/platforms/probe/toy.toml", format!("format = 1\n[functions]\n{entries}"));
    }
    bench.tickproof(&[&["probe", "board.toml", "--suite", "suite"], options].concat())
}

#[rstest]
#[case("real_time", "CLOCK_THREAD_CPUTIME_ID charges for sleep")]
#[case("twice", "getrusage(RUSAGE_SELF) charges far more")]
#[case("frozen", "getrusage(RUSAGE_THREAD) stands still")]
#[case("refused", "getrusage(RUSAGE_THREAD) is refused")]
fn a_wrong_witness_is_named_and_no_library_is_blamed(bench: Bench, #[case] mistake: &str, #[case] cause: &str) {
    bench.run(&["--api", "omr-thread", "OMR-TT-1", "--runner", &runner(&bench, mistake)]).refuses(cause);
    assert!(bench.results()["cases"].as_array().unwrap().iter().all(|case| case["verdict"] == "skipped"));
}

#[rstest]
fn a_run_with_the_probed_file_counts_towards_its_checklist(bench: Bench) {
    probe(&bench, &[]).exits(0);
    let file = bench.read("board.toml");
    assert!(file.contains("toy_add = { backed_by = \"first\", resolution_ns = ") && file.contains("toy_name = {}"));
    bench.run(&["--lib", "libgood.so", "--platform", "board.toml"]).exits(0);
    let options = ["--suite", "suite", "--api", "toy", "--platform", "board.toml"];
    bench.tickproof(&[&["checklist", "results.json"], &options[..]].concat()).prints("3 of 3 functions done");
}

#[rstest]
#[case("real_time", "WRONG, against CLK-1", "toy_add = { backed_by = \"second\"")]
#[case("refused", "absent or refused", "toy_negate = { refusal = -4 }")]
fn a_bad_clock_backs_nothing(bench: Bench, #[case] mistake: &str, #[case] said: &str, #[case] entry: &str) {
    probe(&bench, &["--runner", &runner(&bench, mistake)]).exits(0).prints(said);
    assert!(bench.read("board.toml").contains(entry), "{}", bench.read("board.toml"));
}

#[rstest]
fn probe_replaces_only_its_own_unedited_file(bench: Bench) {
    probe(&bench, &[]).exits(0);
    probe(&bench, &[]).exits(0);
    bench.edit("board.toml", "first", "mine");
    probe(&bench, &[]).refuses("did not write");
    assert!(bench.read("board.toml").contains("mine"));
}

#[rstest]
#[case("toy_ad = { clocks = [], refusal = 1 }", "toy.toml:3: unknown function")]
#[case("toy_add = { clocks = ['thread_clok'], refusal = 1 }", "did you mean `thread_clock`?")]
fn a_mistake_in_a_table_of_clocks_is_named(bench: Bench, #[case] entry: &str, #[case] cause: &str) {
    bench.write("suite/platforms/probe/toy.toml", format!("format = 1\n[functions]\n{entry}\n"));
    probe(&bench, &[]).refuses(cause);
}
