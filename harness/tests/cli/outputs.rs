//! A report costs no other file, and no old one passes for a new one.

use std::os::unix::fs::symlink;

use rstest::rstest;

use crate::bench::{Bench, Outcome, bench};

const REPORTS: [&str; 6] = ["--junit", "junit.xml", "--html", "page.html", "--markdown", "summary.md"];

#[rstest]
fn no_report_overwrites_an_input(bench: Bench, #[values("--json", "--junit", "--html", "--markdown")] option: &str) {
    bench.write("known", "format = 1\n");
    bench.write("own", "format = 1\napis = ['toy']\nlibraries = ['libgood.so']\nsummary = 'Own.'\n");
    bench.library("dependency.1", &["int unused;"], &[]);
    symlink("known", bench.path("link")).unwrap();
    let files = ["libgood.so", "./known", "link", "own", "suite/cases/toy/sums.toml", "libgood.so.c", "dependency.1"];
    for file in files {
        let before = std::fs::read(bench.path(file)).unwrap();
        let run = ["run", "--suite", "suite", "--impl", "./own", "--baseline", "known", option, file];
        bench.tickproof(&run).refuses("would overwrite");
        assert!(std::fs::read(bench.path(file)).unwrap() == before, "{file} was changed");
    }
}

#[rstest]
fn no_report_overwrites_another(bench: Bench, #[values("--junit", "--html", "--markdown")] option: &str) {
    bench.run(&["--lib", "libgood.so", option, "./results.json"]).refuses("two reports");
}

#[rstest]
fn a_forgotten_file_name_costs_no_results(bench: Bench, #[values("--json", "--html", "--markdown")] option: &str) {
    bench.run(&["--lib", "libgood.so"]).exits(0);
    let results = bench.read("results.json");
    // As other tools save it: with its keys in another order, and a byte order mark.
    let saved = format!("\u{feff}{}", bench.results());
    bench.write("saved", &saved);
    bench.write("other.json", &results);
    for (file, contents) in [("results.json", &results), ("saved", &saved), ("other.json", &results)] {
        bench.tickproof(&["report", option, file, "other.json"]).refuses("would overwrite");
        assert!(bench.read(file) == *contents, "{file} was changed");
    }
}

#[rstest]
fn results_that_are_the_run_s_input_outlast_its_error(bench: Bench) {
    bench.run(&["--lib", "libgood.so"]).exits(0);
    bench.run(&["--lib", "libgood.so", "--against", "libgood.so", "--input", "results.json"]).exits(2);
    assert_eq!(bench.verdicts(), ["pass"; 3]);
}

#[rstest]
#[case::absent_library(&["--lib", "absent.so"])]
#[case::no_such_case(&["--lib", "libgood.so", "nothing_matches"])]
#[case::no_compiler(&["--lib", "libgood.so", "--cc", "false"])]
#[case::nothing_judged(&["--lib", "libgood.so", "others::name"])]
#[case::mistyped_option(&["--lib", "libgood.so", "--levle", "must"])]
fn a_green_report_does_not_outlast_an_error(bench: Bench, #[case] options: &[&str]) {
    bench.run(&[&["--lib", "libgood.so"], &REPORTS[..]].concat()).exits(0);
    bench.run(&[options, &REPORTS[..]].concat()).exits(2);
    assert_eq!(bench.results()["conclusion"]["status"], "error");
    for file in ["junit.xml", "page.html", "summary.md"] {
        assert!(bench.read(file).contains("was not judged"), "{}", bench.read(file));
    }
}

#[rstest]
fn a_green_matrix_does_not_outlast_a_lost_file(bench: Bench) {
    bench.run(&["--lib", "libgood.so"]).exits(0);
    let outputs = ["--html", "page.html", "--json", "merged.json"];
    bench.tickproof(&[&["report", "results.json"], &outputs[..]].concat()).exits(0);
    bench.tickproof(&[&["report", "results.json", "lost.json"], &outputs[..]].concat()).refuses("lost.json");
    assert!(bench.read("page.html").contains("was not judged") && bench.read("merged.json").contains("was not judged"));
    bench.tickproof(&[&["report", "results.json"], &outputs[..]].concat()).exits(0);
}

#[rstest]
fn the_job_s_summary_is_appended_to(bench: Bench) {
    bench.write("job.md", "earlier step");
    let in_job = |file: &str, mut command: std::process::Command| Outcome::of(command.env("GITHUB_STEP_SUMMARY", file));
    in_job("job.md", bench.run_command(&["--lib", "libgood.so"])).exits(0);
    in_job("job.md", bench.command(&["report", "results.json", "--markdown", "job.md"])).exits(0);
    let summary = bench.read("job.md");
    assert!(summary.starts_with("earlier step\n") && summary.matches(" conforms\n").count() == 2, "{summary}");
    let unreachable = in_job("absent/job.md", bench.command(&["report", "--check", "results.json"]));
    assert!(unreachable.exits(0).stderr.starts_with("note: cannot append"), "{}", unreachable.stderr);
}
