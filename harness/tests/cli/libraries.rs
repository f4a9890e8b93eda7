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
    bench.run(&["--lib", second, "--lib", first]).refuses(&format!("none of the code of {first} would run"));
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

#[rstest]
fn a_library_that_a_manifest_s_sources_displace_is_refused(bench: Bench) {
    bench.write("good.toml", "format = 1\napis = ['toy']\nsources = ['libgood.so.c']\n");
    bench.library("libbad.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    bench.run(&["--impl", "good.toml", "--lib", "libbad.so"]).refuses("none of the code of libbad.so would run");
}

#[rstest]
fn a_library_that_has_nothing_to_do_with_the_api_is_refused(bench: Bench) {
    bench.library("libstray.so", &["int stray(void) { return 0; }"], &[]);
    bench.run(&["--lib", "libgood.so", "--lib", "libstray.so"]).refuses("libstray.so exports no function of the API");
}

#[cfg(target_os = "linux")]
#[rstest]
#[case("libbad.so", "LDFLAGS", "good.a.o")]
#[case("libbad.so", "LDFLAGS", "-Wl,--whole-archive good.a -Wl,--no-whole-archive")]
#[case("libbad.a", "CFLAGS", "good.a.o")]
#[case("libbad.a", "CFLAGS", "-Wl,--no-as-needed,-rpath,. -L. -lgood")]
fn flags_cannot_put_other_code_in_the_library_s_place(
    bench: Bench,
    #[case] library: &str,
    #[case] variable: &str,
    #[case] flags: &str,
) {
    bench.library("good.a", &[ADD, NEGATE, NAME], &[]);
    bench.library(library, &[NARROW_ADD, NEGATE, NAME], &[]);
    Outcome::of(bench.run_command(&["--lib", library]).env(variable, flags)).refuses(library).refuses("toy_add");
}

#[cfg(target_os = "linux")]
#[rstest]
#[case::all("-fvisibility=hidden", "but does not export it")]
#[case::all_and_stripped("-fvisibility=hidden -s", "exports no function of the API")]
#[case::one("-Wl,--version-script=exports", "has toy_add but does not export it")]
fn hidden_functions_do_not_pass_on_a_dependency_s_code(bench: Bench, #[case] flags: &str, #[case] cause: &str) {
    bench.write("exports", "{ local: toy_add; };");
    let flags: Vec<_> = flags.split(' ').chain(["-Wl,--no-as-needed,-rpath,$ORIGIN", "-L.", "-lgood"]).collect();
    bench.library("lib.so", &[NARROW_ADD, NEGATE, NAME], &flags);
    bench.run(&["--lib", "lib.so"]).refuses(cause);
}

#[cfg(target_os = "linux")]
#[rstest]
fn a_library_that_another_wraps_is_in_use(bench: Bench) {
    let wrap = "#include <dlfcn.h>\nint toy_add(int left, int right) \
                { return (short)((int (*)(int, int))dlsym(RTLD_NEXT, \"toy_add\"))(left, right); }";
    bench.library("libwrap.so", &[wrap, NEGATE, NAME], &["-D_GNU_SOURCE", "-ldl"]);
    bench.run(&["--lib", "libwrap.so", "--lib", "libgood.so"]).exits(1);
    assert_eq!(bench.verdicts(), ["pass", "fail", "pass"]);

    let other_use = "#include <dlfcn.h>\nvoid *find(void) { return dlsym(0, \"getpid\"); }";
    bench.library("libwhole.so", &[other_use, ADD, NEGATE, NAME], &["-ldl"]);
    bench.run(&["--lib", "libwhole.so", "--lib", "libgood.so"]).refuses("none of the code of libgood.so would run");
}

#[cfg(target_os = "linux")]
#[rstest]
#[case::archive("--lib lib.a", "")]
#[case::object("--lib lib.a.o", "")]
#[case::source("--impl port.toml", "")]
#[case::everything("--impl port.toml", "-flto")]
fn link_time_optimisation_is_accepted(bench: Bench, #[case] subject: &str, #[case] cflags: &str) {
    bench.library("lib.a", &[NARROW_ADD, NEGATE, NAME], &["-flto"]);
    bench.write("port.toml", "format = 1\napis = ['toy']\nsources = ['lib.a.c']\nsource_flags = ['-flto']\n");
    Outcome::of(bench.run_command(&subject.split(' ').collect::<Vec<_>>()).env("CFLAGS", cflags)).exits(1);
    assert_eq!(bench.verdicts(), ["pass", "fail", "pass"]);
}

#[cfg(target_os = "linux")]
#[rstest]
#[case("INPUT(libtoy.so.1 -lrest)")]
#[case("/* GNU ld script */\nGROUP ( libtoy.so.1 AS_NEEDED ( librest.a ) )\n")]
fn a_linker_script_stands_for_its_libraries(bench: Bench, #[case] script: &str) {
    bench.library("lib/libtoy.so.1", &[NARROW_ADD, NAME], &[]);
    bench.library("lib/librest.a", &[NEGATE], &[]);
    bench.write("lib/libtoy.so", script);
    bench.run(&["--lib", "lib/libtoy.so"]).exits(1);
    assert_eq!(bench.verdicts(), ["pass", "fail", "pass"]);
}

#[cfg(target_os = "linux")]
#[rstest]
fn a_helper_that_is_looked_up_by_name_is_in_use(bench: Bench) {
    let negate = "#include <dlfcn.h>\nint toy_negate(int n) { return ((int (*)(int))dlsym(0, \"flip_sign\"))(n); }";
    bench.library("lib.so", &[negate, ADD, NAME], &["-ldl"]);
    bench.library("libflip.so", &["int flip_sign(int n) { return -n; }"], &[]);
    bench.run(&["--lib", "lib.so", "--lib", "libflip.so"]).exits(0);
}
