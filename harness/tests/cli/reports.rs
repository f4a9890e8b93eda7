//! The terminal, JUnit and JSON reports.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rstest::rstest;

use crate::bench::{Bench, NAME, NARROW_ADD, NEGATE, Outcome, bench};
use crate::tools;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A run with a pass, a failure, a skip, an info and a baseline entry that names no case.
fn mixed_run(bench: &Bench, options: &[&str]) -> Command {
    bench.library("lib.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    bench.edit("suite/c-fixtures/toy/negate.c", "fx_begin(argc, argv);", "fx_begin(argc, argv); fx_skip(\"no sign\");");
    bench.write("known.toml", "format = 1\n[[known]]\ncase = 'toy::gone::case'\nverdict = 'crash'\nreason = 'Old.'\n");
    bench.run_command(&[&["--lib", "lib.so", "--baseline", "known.toml"], options].concat())
}

#[rstest]
fn the_summary_counts_by_api_and_names_what_skips_left_untested(bench: Bench) {
    let outcome = Outcome::of(mixed_run(&bench, &[]).env_remove("CLICOLOR_FORCE"));
    outcome.exits(1).prints("skipped: no sign (toy::others::negate)\nleft untested: toy TOY-2\nstale baseline: ");
    outcome.prints("     pass  info  skipped  inconclusive  fail\ntoy     1     1        1             0     1\n");
    assert!(!outcome.stdout.contains('\u{1b}') && !outcome.stdout.contains("::error") && outcome.stderr.is_empty());
}

#[rstest]
fn github_is_told_of_findings_and_inconclusive_cases(bench: Bench) {
    let mut run = mixed_run(&bench, &[]);
    bench.edit("suite/c-fixtures/toy/negate.c", "fx_skip", "fx_inconclusive");
    let outcome = Outcome::of(run.env("GITHUB_ACTIONS", "true"));
    outcome.exits(1).prints("\n::error file=suite/cases/toy/sums.toml,line=").prints("\n::error title=stale baseline");
    outcome.prints("\n::warning file=suite/cases/toy/others.toml").prints("left untested: toy TOY-2");
}

#[rstest]
fn a_log_gets_a_line_for_each_tenth_of_a_long_run(bench: Bench) {
    let values: Vec<_> = (0..100).collect();
    let many = format!("name = \"small_{{left}}\"\neach = {{ left = {values:?} }}");
    bench.edit("suite/cases/toy/sums.toml", "name = \"small\"", &many);
    bench.edit(
        "suite/cases/toy/sums.toml",
        "left = 2, right = 3 }\nexpect = { sum = 5 }",
        "right = 0 }\nbounds.sum.equals = 'left'",
    );
    let outcome = bench.run(&["--lib", "libgood.so", "small"]);
    outcome.exits(0).prints("ran 50 of 100, 0 failed\n");
    assert_eq!(outcome.stdout.matches("ran ").count(), 10);
}

#[cfg(target_os = "linux")]
#[rstest]
fn a_terminal_gets_a_bar_and_colour_unless_it_asks_for_none(bench: Bench, #[values("", "NO_COLOR=1")] setting: &str) {
    let Some(script) = tools::find(&["script"]) else { return };
    let run = mixed_run(&bench, &[]);
    let words = [run.get_program()].into_iter().chain(run.get_args()).map(|word| word.to_str().unwrap());
    let line = format!("TERM=xterm {setting} {}", shlex::try_join(words).unwrap());
    let mut terminal = Command::new(script);
    terminal.args(["-qec", &line, "/dev/null"]).current_dir(bench.path(""));
    terminal.envs(run.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let outcome = Outcome::of(terminal.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").env_remove("CLICOLOR"));
    outcome.exits(1).prints("building fixtures").prints("/4 ");
    let has_colour = regex_lite::Regex::new("\u{1b}\\[[0-9;]*m").unwrap().is_match(&outcome.stdout);
    assert_eq!(has_colour, setting.is_empty(), "{:?}", outcome.stdout);
}

#[rstest]
fn junit_agrees_with_the_exit_status(bench: Bench) {
    let totals = || {
        let xml = bench.read("junit.xml");
        let document = roxmltree::Document::parse(&xml).unwrap();
        let marked = |tag| {
            let marks = document.descendants().filter(|node| node.has_tag_name(tag));
            marks.map(|mark| mark.parent().unwrap().attribute("name").unwrap()).collect::<Vec<_>>().join(" ")
        };
        [document.root_element().attribute("tests").unwrap().to_owned(), marked("failure"), marked("skipped")]
    };
    Outcome::of(&mut mixed_run(&bench, &["--junit", "junit.xml"])).exits(1);
    assert_eq!(totals(), ["5", "toy::sums::large baseline::names_only_existing_cases", "toy::others::negate"]);
    bench.run(&["--lib", "lib.so", "--junit", "junit.xml", "--baseline", "new.toml", "--bless"]).exits(0);
    assert_eq!(totals(), ["4", "", "toy::others::negate toy::sums::large"]);
}

#[rstest]
fn junit_has_only_the_attributes_that_jenkins_allows(bench: Bench) {
    Outcome::of(&mut mixed_run(&bench, &["--junit", "junit.xml"])).exits(1);
    let xml = bench.read("junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    for node in document.descendants().filter(|node| node.is_element()) {
        let allowed = match node.tag_name().name() {
            "testsuites" => "name time tests failures errors",
            "testsuite" => "name time tests failures errors skipped",
            "testcase" => "name time classname",
            "failure" | "error" | "skipped" => "type message",
            "property" => "name value",
            "properties" | "system-out" => "",
            other => panic!("<{other}> in {xml}"),
        };
        assert!(node.attributes().all(|own| allowed.split(' ').any(|name| name == own.name())), "{node:?}");
    }
    assert!(xml.contains(r#"skipped="1""#), "{xml}");
}

#[cfg(target_os = "linux")]
#[rstest]
fn a_simulated_run_is_labelled_in_every_report(bench: Bench) {
    let first = bench.tickproof(&["list"]).stdout.lines().next().unwrap().to_owned();
    let outcome = bench.run(&["--platform", "aix", "--exact", &first, "--junit", "junit.xml", "--html", "page.html"]);
    outcome.exits(0).prints("simulating aix conforms");
    assert_eq!(bench.results()["simulated"], true);
    assert!(bench.read("junit.xml").contains("simulating aix"));
    assert!(bench.read("page.html").contains("aix <em>simulated</em>"));
    bench.tickproof(&["diff", "results.json", "results.json"]).prints("simulating aix");
    bench.tickproof(&["report", "results.json", "--html", "page.html"]).prints("simulating aix");
}

#[rstest]
fn schema_prints_the_published_one(bench: Bench, #[values("results", "faults")] name: &str) {
    let published = fs::read_to_string(in_repository(&format!("docs/schemas/{name}.schema.json"))).unwrap();
    assert_eq!(bench.tickproof(&["schema", name]).stdout, published);
}

#[rstest]
fn real_output_follows_the_published_schemas(bench: Bench) {
    let Some(validator) = tools::find(&["jsonschema"]) else { return };
    let validate = |name: &str, file: PathBuf| {
        let schema = in_repository(&format!("docs/schemas/{name}.schema.json"));
        Outcome::of(Command::new(&validator).arg("--instance").args([file, schema]))
    };
    Outcome::of(&mut mixed_run(&bench, &["--shard", "1/1"])).exits(1);
    validate("results", bench.path("results.json")).exits(0);
    validate("results", in_repository("harness/tests/cli/samples/results-format-1.json")).exits(0);
    bench.edit("results.json", r#""verdict": "pass""#, r#""verdict": "fine""#);
    validate("results", bench.path("results.json")).exits(1);

    let fault =
        "format = 1\nsource = 'narrow.c'\n[[fault]]\nname = 'narrow'\nsummary = 'Narrow.'\nbreaks = ['TOY-1']\n";
    bench.write("suite/implementations/faulty/toy/narrow.toml", fault);
    bench.write("suite/implementations/faulty/toy/narrow.c", format!("#include <toy.h>\n{NARROW_ADD}"));
    let of_the_toy = ["--suite", "suite", "--api", "toy", "--reference", "libgood.so"];
    bench.tickproof(&[&["faults", "narrow", "--json", "faults.json"], &of_the_toy[..]].concat()).exits(0);
    validate("faults", bench.path("faults.json")).exits(0);
    validate("faults", bench.path("results.json")).exits(1);
}

/// The sample is never regenerated: it stands for the files that users have kept.
#[rstest]
fn stored_results_of_format_1_still_open(bench: Bench) {
    let sample = in_repository("harness/tests/cli/samples/results-format-1.json");
    let sample = sample.to_str().unwrap();
    let outcome = bench.tickproof(&["report", sample, "--html", "page.html"]);
    outcome.exits(0).prints("does not conform: 1 pass, 1 info, 1 skipped, 1 fail");
    for part in ["a sum is exact", "sum = 4465", "slack = 0", "failed 3 of 3", "toy::gone::case", "no sign"] {
        assert!(bench.read("page.html").contains(part), "no `{part}` in the page");
    }
    bench.tickproof(&["diff", sample, sample]).exits(0).prints("0 of 4 cases changed");
}

#[rstest]
fn bash_completes_commands_and_options(bench: Bench) {
    let Some(bash) = tools::find(&["bash"]) else { return };
    bench.write("completions", &bench.tickproof(&["completions", "bash"]).exits(0).stdout);
    let ask = "source completions; COMP_WORDS=(tickproof run --jun); COMP_CWORD=2
               _tickproof tickproof --jun run; echo \"${COMPREPLY[@]}\"";
    assert_eq!(bench.tool(bash.to_str().unwrap(), &["-c", ask]), "--junit\n");
    bench.tickproof(&["completions", "zsh"]).exits(0).prints("#compdef tickproof");
    bench.tickproof(&["completions", "bsh"]).refuses("bash");
}
