//! Skeletons, their stubs, and the suite of a new API.

use rstest::rstest;

use crate::bench::{ADD, Bench, bench};

const PORT: [&str; 2] = ["--impl", "port/tickproof.toml"];

fn init_toy(bench: &Bench, options: &[&str]) {
    bench.tickproof(&[&["init", "port", "--suite", "suite", "--api", "toy"], options].concat()).exits(0);
}

fn compile(bench: &Bench, source: &str) {
    bench.tool("cc", &["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-c", source, "-o", "port.o"]);
}

#[rstest]
fn every_shipped_skeleton_compiles_without_a_warning(
    bench: Bench,
    #[values("omr-thread", "pio-timer", "io-timer", "cfa-stats", "realm-profiling", "remarks-v0", "remarks-v1")]
    api: &str,
) {
    bench.tickproof(&["init", "port", "--api", api, "--platform", "other"]).exits(0).prints("next: tickproof run");
    compile(&bench, &format!("port/{}.c", api.replace('-', "_")));
}

#[rstest]
fn a_stub_is_missing_until_it_is_written(bench: Bench) {
    init_toy(&bench, &[]);
    assert!(bench.read("port/toy.c").contains("Hint: Use the + operator.\n * TOY-1 (must): a sum is exact. */"));
    bench.run(&PORT).exits(1);
    assert_eq!(bench.verdicts(), ["missing"; 3]);
    assert_eq!(bench.case("toy::sums::small")["reason"], "toy_add is still a stub");

    bench.edit("port/toy.c", "NOT_WRITTEN(toy_add);", "return left + right;");
    bench.run(&PORT).exits(1);
    assert_eq!(bench.verdicts(), ["pass", "pass", "missing"]);

    bench.edit("port/toy.c", "NOT_WRITTEN(toy_negate);", "return -value;");
    bench.edit("port/toy.c", "NOT_WRITTEN(toy_name);", "return \"port\";");
    bench.run(&PORT).exits(0);
}

#[rstest]
fn a_stub_that_the_library_calls_itself_is_named(bench: Bench) {
    init_toy(&bench, &[]);
    bench.edit("port/toy.c", "NOT_WRITTEN(toy_add);", "return left - toy_negate(right);");
    bench.run(&PORT).exits(1);
    let case = bench.case("toy::sums::small");
    assert_eq!((&case["verdict"], &case["missing_function"]), (&"missing".into(), &"toy_negate".into()));
}

#[rstest]
fn stubs_are_seen_in_a_built_library_unless_another_comes_first(bench: Bench) {
    init_toy(&bench, &[]);
    bench.tool("cc", &["-O2", "-shared", "-fPIC", "port/toy.c", "-o", "libport.so"]);
    bench.run(&["--lib", "libport.so"]).exits(1);
    assert_eq!(bench.results()["apis"][0]["functions"][0]["stub"], true);
    bench.library("libadd.so", &[ADD], &[]);
    bench.run(&["--lib", "libadd.so", "--lib", "libport.so"]).exits(1);
    assert_eq!(bench.verdicts(), ["pass", "pass", "missing"]);
}

#[rstest]
fn the_platforms_refusals_are_filled_in(bench: Bench) {
    bench.write("board.toml", "format = 1\n[api.toy.functions]\ntoy_negate = { refusal = -4 }\n");
    init_toy(&bench, &["--platform", "board.toml"]);
    bench.run(&[&PORT[..], &["--platform", "board.toml"]].concat()).exits(1);
    assert_eq!(bench.verdicts(), ["missing", "missing", "unsupported"]);
}

#[rstest]
fn text_from_a_suite_stays_text_in_the_skeleton(bench: Bench) {
    bench.edit("suite/cases/toy/api.toml", "Use the + operator.", "*/ oops /* ??/\\n#error");
    bench.write("board.toml", "format = 1\n[api.toy.functions]\ntoy_name = { refusal = \"\\\" ??/ \\n\" }\n");
    init_toy(&bench, &["--platform", "board.toml"]);
    compile(&bench, "port/toy.c");
}

#[rstest]
fn work_is_never_overwritten(bench: Bench) {
    init_toy(&bench, &[]);
    bench.write("port/toy.c", "a week's work");
    bench.tickproof(&["init", "port", "--suite", "suite", "--api", "toy"]).refuses("port/toy.");
    assert_eq!(bench.read("port/toy.c"), "a week's work");
}

#[rstest]
fn a_new_api_works_as_it_is_written(bench: Bench) {
    bench.tickproof(&["init", "mine", "--new-api", "acme-clock"]).exits(0);
    let options = ["--suite", "mine", "--api", "acme-clock"];
    bench.tickproof(&[&["run"], &options[..]].concat()).exits(0);
    bench.tickproof(&[&["faults"], &options[..]].concat()).exits(0).prints("1 of 1 fault caught");
    bench.tickproof(&[&["init", "port"], &options[..]].concat()).exits(0);
    compile(&bench, "port/acme_clock.c");
}

#[rstest]
#[case("--api", "omr-thraed", "did you mean `omr-thread`?")]
#[case("--api", "posix-cpu-time", "the system's own")]
#[case("--new-api", "pio-timer", "is a shipped API")]
#[case("--new-api", "support", "choose another")]
#[case("--new-api", "../up", "cannot name an API")]
fn a_bad_name_writes_nothing(bench: Bench, #[case] option: &str, #[case] id: &str, #[case] cause: &str) {
    bench.tickproof(&["init", "port", option, id]).refuses(cause);
    assert!(!bench.path("port").exists());
}
