//! Bundles: built and run by make alone, and judged as a direct run is.

use std::process::Command;

use rstest::{fixture, rstest};
use serde_json::Value;

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, Outcome, with_header_cases};
use crate::tools;

/// Probed properties that a fixture is told, an input, an awkward parameter and a variable.
const ECHO_FIXTURE: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include "fixture.h"
int main(int argc, char **argv) {
    fx_begin(argc, argv);
    size_t size;
    const void *bytes = fx_input(&size);
    FX_HEX("read", bytes, size);
    FX_STRING("given", fx_param_text("word"));
    FX_STRING("variable", getenv("TOY_WORD"));
    FX_INT("told", fx_param("adds"));
    FX_INT("told_width", fx_param("width"));
    puts("printed");
    return fx_end();
}
"#;
const ECHO_CASE: &str = r#"format = 1
[[case]]
name = "all"
summary = "Everything arrives."
covers = ["TOY-1"]
fixture = "toy/echo.c"
input = { hex = "00 ff 0a" }
params = { word = "it's $a \"b\"\n`c` *" }
env = { TOY_WORD = "x 'y' $z" }
pass_properties = ["adds", "width"]
expect = { read = "00ff0a", given = "it's $a \"b\"\n`c` *", variable = "x 'y' $z", stdout = "printed\n" }
bounds.told_width.equals = "width"
relations.is_told = "(told == 1) == adds"
"#;
const PROBE: &str = "[properties.adds]
summary = 'Large sums are right.'
default = false
probe = { fixture = 'toy/add.c', params = { left = 70000, right = 1 }, value = 'sum == 70001' }

[properties.width]
summary = 'A number that only the target can find.'
default = 1
probe = { fixture = 'toy/add.c', params = { left = 70000, right = 1 }, value = 'min(max(3 * sum // 100, 2), 1_000)' }

[properties.slack]";

#[fixture]
fn rich(#[from(with_header_cases)] bench: Bench) -> Bench {
    bench.write("suite/c-fixtures/toy/echo.c", ECHO_FIXTURE);
    bench.write("suite/cases/toy/echo.toml", ECHO_CASE);
    bench.edit("suite/cases/toy/api.toml", "[properties.slack]", PROBE);
    bench
}

fn bundle(bench: &Bench, options: &[&str]) -> Outcome {
    bench.tickproof(&[&["bundle", "my bundle", "--suite", "suite", "--api", "toy"], options].concat())
}

fn make(bench: &Bench, settings: &[&str]) -> Outcome {
    Outcome::of(Command::new("make").args(settings).current_dir(bench.path("my bundle")))
}

fn judge(bench: &Bench, options: &[&str]) -> Outcome {
    bench.tickproof(&[&["judge", "my bundle", "--json", "results.json"], options].concat())
}

fn substance(bench: &Bench) -> Vec<[Value; 4]> {
    let of_case = |case: &Value| ["id", "verdict", "reason", "observations"].map(|field| case[field].clone());
    bench.results()["cases"].as_array().unwrap().iter().map(of_case).collect()
}

#[rstest]
#[case::correct("lib.so", &[ADD, NEGATE, NAME], "pass")]
#[case::wrong_and_crashing("lib.a", &[NARROW_ADD, "int toy_negate(int value) { raise(SIGSEGV); }", NAME], "crash")]
#[case::hanging_and_exiting("lib.so", &[ADD, "int toy_negate(int v) { for (;;) pause(); } void toy_name(void) { exit(139); }"], "timeout")]
#[case::incomplete("lib.so", &[ADD], "missing")]
fn results_equal_a_direct_runs(rich: Bench, #[case] name: &str, #[case] code: &[&str], #[case] negate: &str) {
    let Some(_) = tools::find(&["make"]) else { return };
    rich.library(
        name,
        code,
        if name.ends_with(".so") && cfg!(target_os = "linux") { &["-Wl,-soname,libother.so.1"] } else { &[] },
    );
    let options = ["--lib", name, "--timeout", "4"];
    let status = rich.run(&options).status.unwrap();
    let direct = substance(&rich);

    bundle(&rich, &options).exits(0);
    std::fs::remove_file(rich.path(name)).unwrap();
    make(&rich, &[]).exits(0);
    judge(&rich, &[]).exits(status);
    assert_eq!(substance(&rich), direct);
    assert_eq!((&*rich.verdicts()[2], &rich.case("toy::echo::all")["verdict"]), (negate, &"pass".into()));
}

#[rstest]
fn the_library_may_be_named_on_the_target_and_its_failures_blessed(rich: Bench) {
    let Some(_) = tools::find(&["make"]) else { return };
    rich.library("libnarrow.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    rich.write("plain-cc", "for word; do case $word in -[cDIlo]*) ;; -*) exit 1 ;; esac; done\nexec cc \"$@\"\n");
    bundle(&rich, &[]).exits(0).prints("make LIBS=");
    judge(&rich, &[]).refuses("run make in the bundle");
    assert!(make(&rich, &["CC=sh ../plain-cc"]).exits(2).stderr.contains("name the library for toy"));

    make(&rich, &["CC=sh ../plain-cc", "LIBS=../libnarrow.so"]).exits(0);
    judge(&rich, &[]).exits(1).prints("../libnarrow.so on ").prints("sum = 4465").prints("sh run.sh toy::sums::large");
    judge(&rich, &["--baseline", "known.toml", "--bless"]).exits(0).prints("1 known-failure");

    rich.library("libnarrow.so", &[ADD, NEGATE, NAME], &[]);
    rich.tool("sh", &["my bundle/run.sh", "toy::sums::large"]);
    judge(&rich, &["--baseline", "known.toml"]).exits(1).prints("1 unexpected-pass");
}

#[rstest]
fn results_that_cannot_be_trusted_are_refused(rich: Bench) {
    let Some(_) = tools::find(&["make"]) else { return };
    bundle(&rich, &["--lib", "libgood.so", "sums"]).exits(0);
    make(&rich, &[]).exits(0);
    for (file, old, new, cause) in [
        ("results/setup", "format 1", "format 2", "has format `2`"),
        ("results/setup", "bundle ", "bundle x", "comes from another bundle"),
        ("results/setup", "system ", "system AIX\nx", "write it again with --platform aix"),
        ("results/toy/1.end", "exit 0", "", "the results are incomplete"),
        ("bundle.json", "\"format\": 1", "\"format\": 2", "format 2 is newer"),
    ] {
        let (file, before) = (format!("my bundle/{file}"), rich.read(&format!("my bundle/{file}")));
        rich.edit(&file, old, new);
        judge(&rich, &[]).refuses(cause);
        rich.write(&file, before);
    }
    judge(&rich, &[]).exits(0);
}

#[rstest]
fn nothing_of_the_users_is_overwritten(rich: Bench) {
    rich.write("my bundle/Makefile", "mine");
    bundle(&rich, &["--lib", "libgood.so"]).refuses("Makefile is in the way");
    assert_eq!(rich.read("my bundle/Makefile"), "mine");
    assert!(!rich.path("my bundle/suite").exists());
}
