//! Exactly the named files are judged, in whatever form they come.

use rstest::rstest;

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, Outcome, bench};

#[rstest]
fn a_function_that_is_absent_affects_only_its_cases(bench: Bench, #[values("lib.so", "lib.a")] library: &str) {
    bench.library(library, &[NARROW_ADD, NAME], &[]);
    bench.run(&["--lib", library]).exits(1).prints("lacks toy_negate");
    assert_eq!(bench.verdicts(), ["pass", "fail", "missing"]);
}

#[rstest]
fn a_case_that_calls_an_absent_function_is_missing_without_naming_it(bench: Bench) {
    bench.library("lib.so", &[ADD, NEGATE], &[]);
    bench.run(&["--lib", "lib.so"]).exits(1);
    assert_eq!(bench.case("toy::others::name")["missing_function"], "toy_name");
}

#[rstest]
#[case("libapi.a", "libcore.a")]
#[case("libcore.a", "libapi.a")]
fn archives_link_in_any_order(bench: Bench, #[case] first: &str, #[case] second: &str) {
    bench.library("libapi.a", &["int flip(int); int toy_negate(int value) { return flip(value); }", ADD, NAME], &[]);
    bench.library("libcore.a", &["int flip(int value) { return -value; }"], &[]);
    bench.run(&["--lib", first, "--lib", second]).exits(0);
}

#[cfg(target_os = "linux")]
#[rstest]
fn the_first_definition_wins(
    bench: Bench,
    #[values("libfirst.so", "libfirst.a")] first: &str,
    #[values("libsecond.so", "libsecond.a")] second: &str,
) {
    bench.library(first, &[NARROW_ADD], &[]);
    bench.library(second, &[ADD, NEGATE, NAME], &[]);
    bench.run(&["--lib", first, "--lib", second]).exits(1);
    assert_eq!(bench.verdicts(), ["pass", "fail", "pass"]);
    bench.run(&["--lib", second, "--lib", first]).exits(0);
}

#[cfg(target_os = "linux")]
#[rstest]
fn a_function_from_a_dependency_is_reported(bench: Bench) {
    bench.library("libcore.so", &[NEGATE], &[]);
    bench.library("lib.so", &[ADD, NAME], &["-Wl,--no-as-needed,-rpath,$ORIGIN", "-L.", "-lcore"]);
    bench.run(&["--lib", "lib.so"]).exits(0).prints("1 function supplied by the dependency").prints("libcore.so");
}

#[cfg(target_os = "linux")]
#[rstest]
#[case::beside_it("libtoy.so.1")]
#[case::on_the_search_path("old/libtoy.so.1")]
fn an_older_file_with_the_same_soname_is_not_judged(bench: Bench, #[case] older: &str) {
    bench.library(older, &[ADD, NEGATE, NAME], &["-Wl,-soname,libtoy.so.1"]);
    bench.library("candidate.so", &[NARROW_ADD, NEGATE, NAME], &["-Wl,-soname,libtoy.so.1"]);
    Outcome::of(bench.run_command(&["--lib", "candidate.so"]).env("LD_LIBRARY_PATH", bench.path("old"))).exits(1);
    assert_eq!(bench.verdicts(), ["pass", "fail", "pass"]);
}

#[rstest]
fn a_manifest_gives_sources_flags_renames_and_environment(bench: Bench) {
    let negate = r#"int their_negate(int value) { return getenv("SIGN")[0] == '-' ? FACTOR * value : 0; }"#;
    bench.write("my port/toy.c", ["#include <stdlib.h>\n", ADD, negate, NAME].concat());
    bench.write(
        "my port/port.toml",
        "format = 1\napis = ['toy']\nsources = ['toy.c']\nsource_flags = ['-DFACTOR=-1']\n\
         rename = { toy_negate = 'their_negate' }\nenv = { SIGN = '-' }\n",
    );
    bench.run(&["--impl", "my port/port.toml"]).exits(0).prints("against port ");
}

#[rstest]
fn the_exported_reference_conforms_as_a_third_party_library(
    bench: Bench,
    #[values("a", std::env::consts::DLL_EXTENSION)] suffix: &str,
) {
    let listed = bench.tickproof(&["list"]).stdout;
    let api = listed.split("::").next().unwrap();
    bench.tickproof(&["export", "out", "--api", api]).exits(0);
    let library = format!("out/lib/libtickproof_{}.{suffix}", api.replace('-', "_"));
    bench.tickproof(&["run", "--lib", &library, "--shard", "1/4"]).exits(0).prints(api);
    assert!(bench.path(format!("out/include/{api}")).read_dir().unwrap().next().is_some());
    assert!(bench.read(&format!("out/lib/pkgconfig/tickproof-{api}.pc")).contains("Cflags: -I"));
}

#[rstest]
fn a_function_that_only_a_common_source_calls_may_be_absent(bench: Bench) {
    bench.write("suite/c-fixtures/toy/twice.c", "#include <toy.h>\nint twice(int n) { return -toy_negate(2 * n); }\n");
    bench.edit("suite/cases/toy/api.toml", "dump =", "sources = ['toy/twice.c']\ndump =");
    bench.library("lib.so", &[ADD, NAME], &[]);
    bench.run(&["--lib", "lib.so"]).exits(1);
    assert_eq!(bench.verdicts(), ["pass", "pass", "missing"]);
}
