//! Platform files, simulation and shards.

use itertools::Itertools;
use rstest::rstest;

use crate::bench::{ADD, Bench, NAME, bench};

const REFUSES_NEGATE: &str = "format = 1\nextends = \"other\"\n[api.toy.functions]\ntoy_negate = { refusal = -1 }\n";

#[rstest]
#[case::as_required("int toy_negate(int value) { return -1; }\n", "unsupported", 0)]
#[case::with_another_value("int toy_negate(int value) { return -2; }\n", "fail", 1)]
fn a_refusal_is_judged_by_the_users_platform_file(
    bench: Bench,
    #[case] negate: &str,
    #[case] verdict: &str,
    #[case] status: i32,
) {
    bench.write("ports/board.toml", REFUSES_NEGATE);
    bench.write("ports/board-2.toml", "format = 1\nextends = \"board.toml\"\n");
    bench.library("libport.so", &[ADD, negate, NAME], &[]);
    bench.run(&["--lib", "libport.so", "--platform", "ports/board-2.toml"]).exits(status);
    assert_eq!(bench.verdicts(), ["pass", "pass", verdict]);
    assert_eq!(bench.results()["platform"], "board-2");
    assert_eq!(bench.results()["simulated"], false);
}

#[rstest]
#[case::inherited("", 1)]
#[case::replaced("[api.toy.functions]\ntoy_negate = { backed_by = \"a minus sign\" }\n", 0)]
fn a_platform_file_extends_one_of_the_suite(bench: Bench, #[case] entries: &str, #[case] status: i32) {
    bench.write("suite/platforms/tiny.toml", REFUSES_NEGATE);
    bench.write("board.toml", format!("format = 1\nextends = \"tiny\"\n{entries}"));
    bench.run(&["--lib", "libgood.so", "--platform", "board.toml"]).exits(status);
}

#[rstest]
#[case::parent("extends = \"linus\"", "linux")]
#[case::cycle("extends = \"board.toml\"", "extends itself")]
#[case::api("[api.tyo.functions]", "board.toml:2")]
#[case::function("[api.toy.functions]\ntoy_negat = { refusal = 1 }", "toy_negate")]
#[case::property("[api.toy.properties]\nslack = \"wide\"", "board.toml:3")]
fn a_mistake_in_a_platform_file_is_named(bench: Bench, #[case] entries: &str, #[case] cause: &str) {
    bench.write("board.toml", format!("format = 1\n{entries}\n"));
    bench.run(&["--lib", "libgood.so", "--platform", "board.toml"]).refuses(cause);
}

#[rstest]
fn shards_together_run_each_case_once(bench: Bench) {
    let run_shard = |index| {
        bench.run(&["--lib", "libgood.so", "--shard", &format!("{index}/2")]).exits(0);
        let cases = bench.results()["cases"].as_array().unwrap().clone();
        cases.into_iter().map(|case| case["id"].as_str().unwrap().to_owned())
    };
    let whole = bench.tickproof(&["list", "--suite", "suite", "--api", "toy"]).stdout;
    assert_eq!((1..=2).flat_map(run_shard).sorted().collect_vec(), whole.lines().sorted().collect_vec());
}
