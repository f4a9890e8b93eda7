//! A `cfa-stats` record with more counters than the shipped header has.

use rstest::rstest;

use crate::bench::{Bench, Outcome, bench};

const CODE: &str = "#include <string.h>
#include <cfa_stats.h>
void cfa_stats_init(struct cfa_stats *stats) { memset(stats, 0, sizeof *stats); AFTER_INIT; }
void cfa_stats_tally(struct cfa_stats *cltr, struct cfa_stats *proc) {
    for (size_t at = 0; at < sizeof *cltr / 8; at++) ((uint64_t *)cltr)[at] += ((uint64_t *)proc)[at];
    AFTER_TALLY;
}
void cfa_stats_print(struct cfa_stats *stats, int flags, const char *type, const char *name, void *id) {}
";

/// None without libclang.
fn run_extended(bench: &Bench, after_init: &str, after_tally: &str) -> Option<Outcome> {
    bench.write("own/cfa_stats.h", include_str!("../../../include/cfa-stats/cfa_stats.h"));
    bench.edit("own/cfa_stats.h", "            uint64_t wakes;", "volatile uint64_t seen; uint64_t wakes;");
    let io = "struct { struct { int64_t sleeps; } poller; struct cfa_stats_pick rings[2]; \
              uint64_t _pad0; __extension__ struct { _Atomic uint64_t flushes; }; } io;";
    bench.edit("own/cfa_stats.h", "} ready;", &format!("}} ready; {io}"));
    let code = CODE.replace("AFTER_INIT", after_init).replace("AFTER_TALLY", after_tally);
    bench.library("libstats.so", &[&code], &["-Iown"]);
    let options = ["run", "--lib", "libstats.so", "--include", "own", "--json", "results.json"];
    let outcome = bench.tickproof(&[&options[..], &["every_counter::", "abi::layouts", "init::layout"]].concat());
    if bench.case("cfa-stats::abi::layouts")["verdict"] == "skipped" {
        assert!(std::env::var_os("TICKPROOF_REQUIRE_ALL").is_none_or(|value| value != "1"), "{}", outcome.stdout);
        eprintln!("skipped: reading headers needs libclang");
        outcome.exits(3);
        return None;
    }
    Some(outcome)
}

#[rstest]
fn an_extended_record_conforms_and_its_padding_is_its_own(bench: Bench) {
    let Some(outcome) = run_extended(&bench, "stats->io._pad0 = 7", "") else { return };
    outcome.exits(0);
    assert_eq!(bench.case("cfa-stats::every_counter::is_tallied")["observations"]["counters"], 15);
}

#[rstest]
#[case::uncleared("stats->io.rings[1].success = 1", "", "io.rings[1].success is 1, not 0")]
#[case::never_tallied("", "cltr->io.poller.sleeps -= proc->io.poller.sleeps", "io.poller.sleeps is 1000, not")]
#[case::in_an_anonymous_member("stats->io.flushes = 1", "", "io.flushes is 1, not 0")]
#[case::crossed("", "cltr->ready.sleep.seen += proc->ready.sleep.wakes", "ready.sleep.seen is")]
fn a_wrong_counter_is_named(bench: Bench, #[case] after_init: &str, #[case] after_tally: &str, #[case] named: &str) {
    let Some(outcome) = run_extended(&bench, after_init, after_tally) else { return };
    outcome.exits(1).prints(named);
}
