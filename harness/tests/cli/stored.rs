//! Files of format 1, as commit `321d684` read and wrote them, still open whole.

use std::path::Path;

use rstest::rstest;

use crate::bench::{Bench, bench};

#[rstest]
fn a_suite_a_manifest_a_platform_and_a_baseline_of_format_1(bench: Bench) {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/tests/cli/samples/format-1");
    bench.tool("cp", &["-R", samples.to_str().unwrap(), "old"]);
    let run = ["run", "--suite", "old/suite", "--impl", "old/port.toml", "--platform", "old/platform.toml"];
    bench.tickproof(&[&run[..], &["--json", "results.json"]].concat()).exits(0);
    assert_eq!(bench.verdicts(), ["pass", "known-failure", "unsupported"]);

    let before = bench.read("old/port.baseline.toml");
    bench.tickproof(&[&run[..], &["--bless"]].concat()).exits(0);
    let after = bench.read("old/port.baseline.toml");
    assert!(before.lines().all(|line| after.contains(line)) && after.contains("how = "), "{after}");
}

/// Each file lies in a shipped API's folder, and names its fixtures' released observations.
#[rstest]
fn released_cases_still_find_the_observations_of_shipped_fixtures(bench: Bench) {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/tests/cli/samples/released-cases");
    let filters = ["stored::none_when_never_read", "stored::system_leaks_nothing", "stored::task_keeps_no_memory"];
    let apis = ["--api", "remarks-v1", "--api", "pio-timer", "--api", "realm-profiling"];
    let run = ["run", "--suite", samples.to_str().unwrap()];
    bench.tickproof(&[&run[..], &apis, &filters].concat()).exits(0).prints("conforms: 3 pass");
}
