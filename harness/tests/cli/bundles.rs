//! Bundles: built and run by make alone, and judged as a direct run is.

use std::fs;
use std::path::Path;
use std::process::Command;

use rstest::{fixture, rstest};
use serde_json::Value;

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, Outcome, bench, with_header_cases};
use crate::isolation::misbehave;
use crate::limits::{HOG, LEAK, LITTER, hang_everywhere};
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
const NAMED_FIXTURE: &str = r#"#include <string.h>
#include <toy.h>
#include "fixture.h"
int main(int argc, char **argv) {
    fx_begin(argc, argv);
    FX_BOOL("is_toy", strcmp(toy_name(), "toy") == 0);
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

[[case]]
name = "if_named"
summary = "It applies only to some libraries."
covers = ["TOY-1"]
needs = ["named"]
fixture = "toy/named.c"
expect = { is_toy = true }
"#;
const PROBE: &str = "[properties.adds]
summary = 'Large sums are right.'
default = false
probe = { fixture = 'toy/add.c', params = { left = 70000, right = 1 }, value = 'sum == 70001' }

[properties.width]
summary = 'A number that only the target can find.'
default = 1
probe = { fixture = 'toy/add.c', params = { left = 70000, right = 1 }, value = 'sum' }

[properties.is_named]
summary = 'A switch that the target can read by itself.'
default = false
probe = { fixture = 'toy/named.c', value = 'is_toy' }

[conditions.named]
holds = 'is_named'
otherwise = 'the library has another name'

[properties.slack]";

#[fixture]
fn rich(#[from(with_header_cases)] bench: Bench) -> Bench {
    bench.write("suite/c-fixtures/toy/echo.c", ECHO_FIXTURE);
    bench.write("suite/c-fixtures/toy/named.c", NAMED_FIXTURE);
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

fn run_script(bench: &Bench, case: &[&str]) -> Outcome {
    Outcome::of(Command::new("sh").arg(bench.path("my bundle/run.sh")).args(case))
}

#[track_caller]
fn stops(outcome: Outcome, cause: &str) {
    assert!(outcome.exits(2).stderr.contains(cause), "no `{cause}` in:\n{}", outcome.stderr);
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
    fs::remove_file(rich.path(name)).unwrap();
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

    run_script(&rich, &["toy::sums::large"]).exits(0);
    judge(&rich, &["--baseline", "known.toml"]).exits(0);

    rich.library("libnarrow.so", &[ADD, NEGATE, NAME], &[]);
    judge(&rich, &[]).refuses("libnarrow.so is not the file that the results of `toy` were made with");
    stops(run_script(&rich, &["toy::sums::large"]), "libnarrow.so has changed since toy was built");
    make(&rich, &["build", "LIBS=../libnarrow.so"]).exits(0);
    run_script(&rich, &["toy::sums::large"]).exits(0);
    judge(&rich, &["--baseline", "known.toml"]).exits(1).prints("1 unexpected-pass");
    judge(&rich, &["--baseline", "known.toml", "--bless"]).exits(3).prints("only a part of `toy` was run");
    assert_eq!(rich.verdicts(), ["skipped", "pass", "skipped"]);
    assert!(!rich.read("known.toml").contains("no result"));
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
        ("results/toy/0.end", "exit 0", "", "the results are incomplete"),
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

#[rstest]
fn make_deletes_nothing_of_the_users(bench: Bench) {
    let Some(_) = tools::find(&["make"]) else { return };
    bundle(&bench, &["--lib", "libgood.so", "small"]).exits(0);
    for folder in ["results", "made"] {
        bench.write(format!("my bundle/{folder}/setup"), "mine");
        stops(make(&bench, &[]), &format!("{folder}/ is in the way"));
        make(&bench, &["clean"]);
        assert_eq!(bench.read(&format!("my bundle/{folder}/setup")), "mine");
        fs::remove_dir_all(bench.path(format!("my bundle/{folder}"))).unwrap();
    }
    make(&bench, &[]).exits(0);
    let own = ["work/notes", "results/notes", "results/toy/notes.out"].map(|name| format!("my bundle/{name}"));
    own.iter().for_each(|file| bench.write(file, "mine"));
    make(&bench, &[]).exits(0);
    make(&bench, &["clean"]).exits(0);
    assert_eq!(own.map(|file| bench.read(&file)), ["mine"; 3]);

    bench.edit("my bundle/Makefile", "CC = cc", "CC = xlc");
    bundle(&bench, &["--lib", "libgood.so"]).refuses("Makefile was edited since");
}

#[rstest]
fn old_results_are_not_judged_after_the_library_changed(bench: Bench) {
    let Some(_) = tools::find(&["make"]) else { return };
    let write = |more: &[&str]| {
        bundle(&bench, &[&["--lib", "libgood.so", "sums"], more].concat()).exits(0);
    };
    write(&[]);
    make(&bench, &[]).exits(0);
    bench.write("known.toml", "format = 1\n");
    write(&["--baseline", "known.toml"]);
    judge(&bench, &[]).exits(0);
    assert_eq!(bench.results()["apis"][0]["functions"][0]["file"], "libgood.so");

    make(&bench, &["LIBS=../absent.so"]).exits(2);
    judge(&bench, &[]).refuses("older than its last build");
    make(&bench, &["build"]).exits(0);
    make(&bench, &[]).exits(0);

    bench.library("libgood.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    judge(&bench, &[]).refuses("libgood.so has changed since the bundle was written");
    write(&[]);
    judge(&bench, &[]).refuses("before it was written again");
    make(&bench, &[]).exits(0);
    judge(&bench, &[]).exits(1);
}

#[rstest]
fn old_results_are_not_judged_after_a_header_changed(#[from(with_header_cases)] bench: Bench) {
    let Some(_) = tools::find(&["make"]) else { return };
    let header = bench.read("suite/include/toy/toy.h");
    let broken = format!("{header}\n#define toy_add(left, right) 0\n");
    bench.write("own/toy.h", &header);
    bundle(&bench, &["--lib", "libgood.so", "--include", "own", "small", "alone"]).exits(0);
    make(&bench, &[]).exits(0);
    judge(&bench, &[]).exits(0);

    bench.write("own/toy.h", &broken);
    judge(&bench, &[]).refuses("own/toy.h has changed");
    bench.write("own/toy.h", &header);

    bench.write("my bundle/implementation/include0/toy.h", &broken);
    judge(&bench, &[]).refuses("include0/toy.h is not the file");
    make(&bench, &[]).exits(0);
    judge(&bench, &[]).exits(1).prints("was edited after the bundle checked it");

    bench.write("my bundle/implementation/include0/toy.h", &header);
    bench.write("on-target/toy.h", &header);
    make(&bench, &["CFLAGS=-I../on-target -DKEY=secret"]).exits(0);
    judge(&bench, &[]).exits(0);
    assert!(!bench.read("results.json").contains("secret"));
    bench.write("on-target/toy.h", &broken);
    judge(&bench, &[]).refuses("on-target/toy.h is not the file");
}

#[cfg(target_os = "linux")]
#[rstest]
fn the_named_file_is_loaded_whatever_has_its_soname(bench: Bench) {
    let Some(_) = tools::find(&["make"]) else { return };
    bench.library("lib/libtoy.so.1", &[ADD, NEGATE, NAME], &["-Wl,-soname,libtoy.so.1"]);
    bench.library("lib/libbad.so", &[NARROW_ADD, NEGATE, NAME], &["-Wl,-soname,libtoy.so.1"]);
    bundle(&bench, &["large"]).exits(0);
    make(&bench, &["LIBS=../lib/libbad.so"]).exits(0);
    judge(&bench, &[]).exits(1).prints("sum = 4465");
    let preload = format!("RUNNER=env LD_PRELOAD={}", bench.path("libgood.so").display());
    stops(make(&bench, &["LIBS=../lib/libbad.so", &preload]), "the loader takes toy_add from");
}

#[cfg(target_os = "linux")]
#[rstest]
fn a_library_whose_code_would_not_run_is_refused(bench: Bench) {
    let Some(_) = tools::find(&["make"]) else { return };
    bench.library("libbad.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    bench.library("libadd.so", &[NARROW_ADD], &[]);
    bench.library("libgood.a", &[ADD, NEGATE, NAME], &[]);
    bench.library("libuser.a", &["int help(int); int toy_add(int a, int b) { return help(a + b); }", NEGATE], &[]);
    bench.library("libhelp.so", &["int help(int sum) { return sum; }"], &[]);
    bundle(&bench, &["large"]).exits(0);
    for (settings, cause) in [
        (&["LIBS=../libgood.so ../libbad.so"][..], "../libbad.so supplies no function"),
        (&["LIBS=../libbad.so", "LDFLAGS=../libgood.a.o"], "../libbad.so supplies no function"),
        (&["LIBS=../libadd.so ../libgood.a"], "the linker takes toy_add from another file than ../libadd.so"),
        (&["LIBS=../libuser.a"], "cannot link a program for toy with: ../libuser.a"),
    ] {
        stops(make(&bench, settings), cause);
    }
    make(&bench, &["LIBS=../libuser.a ../libhelp.so"]).exits(0);
    judge(&bench, &[]).exits(0);

    let wrapper = r#"#include <dlfcn.h>
        int toy_add(int a, int b) { return ((int (*)(int, int))dlsym(RTLD_NEXT, "toy_add"))(a, b); }"#;
    bench.library("libwrapper.so", &[wrapper, NEGATE, NAME], &["-D_GNU_SOURCE"]);
    make(&bench, &["LIBS=../libwrapper.so ../libbad.so"]).exits(0);
    judge(&bench, &[]).exits(1).prints("sum = 4465");
}

#[cfg(target_os = "linux")]
#[rstest]
fn files_that_a_library_only_refers_to_are_followed(bench: Bench) {
    let Some(_) = tools::find(&["make"]) else { return };
    bench.write("libscript.so", "INPUT(libgood.so)\n");
    bundle(&bench, &["--lib", "libscript.so", "large"]).exits(0);
    make(&bench, &[]).exits(0);
    judge(&bench, &[]).exits(0);

    bench.library("libgood.a", &[ADD, NEGATE, NAME], &[]);
    bench.tool("ar", &["rcsT", "libthin.a", "libgood.a.o"]);
    bundle(&bench, &["--lib", "libthin.a"]).refuses("name it on the target");
    make(&bench, &["LIBS=../libthin.a"]).exits(0);
    judge(&bench, &[]).exits(0);
    bench.library("libgood.a", &[NARROW_ADD, NEGATE, NAME], &[]);
    judge(&bench, &[]).refuses("libgood.a.o is not the file");
}

#[rstest]
fn a_case_that_does_not_apply_is_not_run(rich: Bench) {
    let Some(_) = tools::find(&["make"]) else { return };
    let wide = "[conditions.wide]\nholds = 'width > 1'\notherwise = 'it is narrow'\n\n[conditions.named]";
    rich.edit("suite/cases/toy/api.toml", "[conditions.named]", wide);
    rich.edit("suite/cases/toy/echo.toml", "[\"named\"]", "['named', 'wide']");
    rich.library("libother.so", &[ADD, NEGATE, r#"const char *toy_name(void) { return "other"; }"#], &[]);
    bundle(&rich, &["if_named"]).exits(0);
    make(&rich, &["LIBS=../libgood.so"]).exits(0).prints("Ran 4 programs");
    make(&rich, &["LIBS=../libother.so"]).exits(0).prints("Ran 3 programs");
}

#[rstest]
fn what_never_ran_leaves_the_run_incomplete(bench: Bench) {
    let Some(_) = tools::find(&["make"]) else { return };
    bundle(&bench, &["--api", "pio-timer", "toy::sums", "pio-timer::object"]).exits(0);
    make(&bench, &["APIS=toy", "LIBS=../libgood.so"]).exits(0);
    judge(&bench, &[]).exits(3).prints("`pio-timer` is in the bundle, but was not run");
    fs::remove_file(bench.path("my bundle/results/toy/0.end")).unwrap();
    judge(&bench, &[]).exits(3).prints("brought no result back");
}

#[rstest]
#[case::gap(r#"fx_gap("one core", "use two")"#, 3, "skipped")]
#[case::broken(r#"fx_broken("no such", "scenario")"#, 2, "broken")]
#[case::busy_once(r#"if (remove("../../../busy") == 0) fx_inconclusive("busy")"#, 0, "pass")]
fn a_fixtures_own_verdict_counts_as_in_a_direct_run(
    bench: Bench,
    #[case] call: &str,
    #[case] status: i32,
    #[case] verdict: &str,
) {
    let Some(_) = tools::find(&["make"]) else { return };
    bench.write("busy", "");
    bench.edit("suite/c-fixtures/toy/negate.c", "#include", "#include <stdio.h>\n#include");
    bench.edit("suite/c-fixtures/toy/negate.c", "argc, argv);", &format!("argc, argv); {call};"));
    bundle(&bench, &["--lib", "libgood.so", "small", "negate"]).exits(0);
    make(&bench, &[]).exits(0);
    judge(&bench, &[]).exits(status);
    assert_eq!(bench.verdicts()[2], verdict);
    assert_eq!(bench.path("busy").exists(), verdict != "pass");
}

#[cfg(target_os = "linux")]
#[rstest]
#[case::memory(HOG, "used more than 100 MiB of memory")]
#[case::disk(LITTER, "wrote more than 256 MiB")]
#[case::output(r#"for (;;) puts("again and again")"#, "did not end within 4 s")]
fn limits_hold_on_the_target(bench: Bench, #[case] mischief: &str, #[case] says: &str) {
    let Some(_) = tools::find(&["make"]) else { return };
    misbehave(&bench, mischief);
    let timeout = if says.contains("within") { "4" } else { "60" };
    bundle(&bench, &["--lib", "lib.so", "--memory", "100", "--timeout", timeout, "negate"]).exits(0);
    make(&bench, &[]).exits(0);
    judge(&bench, &[]).exits(1).prints(says);
    assert!(bench.read("my bundle/results/toy/0.out").len() < 270_000);
    assert!(!bench.path("my bundle/made/work").exists());
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[rstest]
fn waiting_for_a_processor_is_not_hanging(bench: Bench) {
    let Some(_) = tools::find(&["make"]) else { return };
    misbehave(&bench, crate::limits::CROWDED_OUT);
    bundle(&bench, &["--lib", "lib.so", "--timeout", "2", "negate"]).exits(0);
    make(&bench, &[]).exits(0);
    judge(&bench, &[]).exits(0);
}

#[rstest]
fn a_library_that_always_hangs_costs_few_timeouts(bench: Bench) {
    let Some(_) = tools::find(&["make"]) else { return };
    hang_everywhere(&bench);
    bundle(&bench, &["--lib", "lib.so", "--timeout", "1"]).exits(0);
    make(&bench, &[]).exits(0);
    judge(&bench, &[]).exits(1).prints("timed out");
    assert!(bench.read("calls").len() <= 10, "{}", bench.read("calls"));
}

#[rstest]
fn the_targets_environment_does_not_switch_a_checker_off(bench: Bench) {
    let Some(_) = tools::find(&["make"]).and(tools::find(&["valgrind"])) else { return };
    misbehave(&bench, LEAK);
    bundle(&bench, &["--lib", "lib.so", "negate"]).exits(0);
    make(&bench, &["RUNNER=valgrind", "VALGRIND_OPTS=--num-callers=30"]).exits(0);
    judge(&bench, &[]).exits(1).prints("definitely lost");
}

/// Version 0.1.0 wrote and ran it. Only what judging reads is kept.
#[rstest]
fn a_bundle_of_the_first_release_is_still_judged(bench: Bench) {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/tests/cli/samples/bundle-format-1");
    bench.tickproof(&["judge", sample.to_str().unwrap(), "--json", "results.json"]).exits(1).prints("sum = 4465");
    assert_eq!(bench.verdicts(), ["pass", "fail", "not run"]);
    assert_eq!(bench.case("toy::sums::told")["verdict"], "pass");
}
