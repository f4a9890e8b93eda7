//! `tickproof report --check`, and the merging that it rests on.

use rstest::rstest;

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, Outcome, bench};

fn record(bench: &Bench, file: &str, options: &[&str]) {
    bench.run(options);
    bench.write(file, bench.read("results.json"));
}

fn check(bench: &Bench, files: &[&str]) -> Outcome {
    bench.tickproof(&[&["report", "--check"], files].concat())
}

#[rstest]
fn the_worst_run_decides(bench: Bench) {
    bench.library("libnarrow.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    record(&bench, "1.json", &["--lib", "libgood.so", "--shard", "1/2"]);
    record(&bench, "2.json", &["--lib", "libgood.so", "--shard", "2/2"]);
    record(&bench, "narrow.json", &["--lib", "libnarrow.so"]);
    record(&bench, "error.json", &["--lib", "absent.so"]);
    check(&bench, &["1.json", "2.json"]).exits(0);
    check(&bench, &["1.json"]).exits(3).prints("shard 2/2 is absent");
    check(&bench, &["narrow.json", "1.json"]).exits(1).prints("FAIL toy::sums::large");
    check(&bench, &["narrow.json", "error.json", "1.json"]).exits(2).prints("absent.so");
    check(&bench, &["1.json", "2.json", "never-written.json"]).refuses("never-written.json");
    bench.tickproof(&["report", "narrow.json", "error.json"]).exits(0);
}

#[rstest]
#[case::filter(&["sums"])]
#[case::skip(&["--skip", "negate"])]
#[case::level(&["--level", "must"])]
#[case::baseline(&["--no-baseline"])]
fn shards_of_different_runs_do_not_add_up(bench: Bench, #[case] options: &[&str]) {
    record(&bench, "1.json", &["--lib", "libgood.so", "--shard", "1/2"]);
    record(&bench, "2.json", &[&["--lib", "libgood.so", "--shard", "2/2"], options].concat());
    let outcome = check(&bench, &["1.json", "2.json"]);
    outcome.prints("shard 2/2 is absent");
    assert!(matches!(outcome.status, Some(2 | 3)) && !outcome.stdout.contains(" conforms"), "{}", outcome.stdout);
}

#[rstest]
fn merged_results_keep_what_is_absent(bench: Bench) {
    record(&bench, "1.json", &["--lib", "libgood.so", "--shard", "1/2"]);
    record(&bench, "2.json", &["--lib", "libgood.so", "--shard", "2/2"]);
    check(&bench, &["1.json", "--json", "all.json", "--junit", "all.xml"]).exits(3);
    check(&bench, &["all.json"]).exits(3);
    assert!(bench.read("all.xml").contains("shard 2/2 is absent"));
    check(&bench, &["1.json", "2.json", "--json", "all.json"]).exits(0);
    check(&bench, &["all.json"]).exits(0).prints("3 pass, 1 info");
    check(&bench, &["1.json", "all.json", "--junit", "all.xml"]).refuses("can hold one run");
}

#[rstest]
fn a_failure_that_comes_and_goes_passes_either_way(bench: Bench) {
    let entry =
        "case = 'toy::sums::large'\nverdict = 'fail'\nchecks = ['sum']\nintermittent = true\nreason = 'A race.'";
    bench.write("known.toml", format!("format = 1\n[[known]]\n{entry}\n"));
    for (file, add) in [("failing.json", NARROW_ADD), ("passing.json", ADD)] {
        bench.library("lib.so", &[add, NEGATE, NAME], &[]);
        record(&bench, file, &["--lib", "lib.so", "--baseline", "known.toml"]);
    }
    check(&bench, &["failing.json", "passing.json"]).exits(0).prints("known failures aside");
}
