//! Each mistake in the set-up or the data gives exit status 2 and one message that names it.

use rstest::rstest;

use crate::bench::{Bench, NAME, NEGATE, Outcome, bench};

#[rstest]
#[case::no_library(&["--lib", "absent.so"], "there is no library absent.so")]
#[case::text_as_library(&["--lib", "libgood.so.c"], "not a shared library or a static archive")]
#[case::folder_as_library(&["--lib", "suite"], "not a file")]
#[case::no_compiler(&["--lib", "libgood.so", "--cc", "absent-cc"], "absent-cc")]
#[case::no_runner(&["--lib", "libgood.so", "--runner", "absent-emulator -x"], "absent-emulator")]
#[case::runner_that_runs_nothing(&["--lib", "libgood.so", "--runner", "true"], "before it got to run")]
#[case::unknown_api(&["--api", "toi"], "did you mean `toy`?")]
#[case::unknown_platform(&["--platform", "linx"], "did you mean `linux`?")]
#[case::unknown_manifest(&["--impl", "referenze"], "did you mean `reference`?")]
#[case::unknown_property(&["--lib", "libgood.so", "--set", "slak=1"], "did you mean `slack`?")]
#[case::property_of_another_type(&["--lib", "libgood.so", "--set", "slack=true"], "slack")]
#[case::filter_without_match(&["--lib", "libgood.so", "nothing_like_it"], "matches `nothing_like_it`")]
#[case::no_baseline(&["--lib", "libgood.so", "--baseline", "absent.toml"], "absent.toml")]
#[case::header_not_in_include(&["--lib", "libgood.so", "--include", "suite"], "toy.h")]
#[case::no_input(&["--lib", "libgood.so", "--against", "libgood.so", "--input", "absent.txt"], "absent.txt")]
fn a_wrong_option(bench: Bench, #[case] options: &[&str], #[case] cause: &str) {
    bench.write("results.json", "earlier");
    bench.run(options).refuses(cause);
    assert_eq!(bench.read("results.json"), "earlier");
}

#[rstest]
#[case::inferred(&["--lib", "lib.so"])]
#[case::named(&["--lib", "lib.so", "--api", "toy"])]
fn a_library_of_another_api(bench: Bench, #[case] options: &[&str]) {
    bench.library("lib.so", &["int unrelated(void) { return 0; }"], &[]);
    bench.run(options).refuses("none of the functions");
}

#[cfg(target_os = "linux")]
#[rstest]
fn a_library_for_another_architecture(bench: Bench) {
    let mut bytes = std::fs::read(bench.path("libgood.so")).unwrap();
    // The ELF header's machine field, now SPARC V9.
    bytes[18..20].copy_from_slice(&43_u16.to_ne_bytes());
    bench.write("lib.so", bytes);
    bench.run(&["--lib", "lib.so"]).refuses("is for the architecture Sparc64");
}

#[cfg(target_os = "linux")]
#[rstest]
#[case::library("lib.so", &["-L.", "-lgone"], "libgone.so")]
#[case::symbol("lib.so", &[], "helper")]
#[case::symbol_of_an_archive("lib.a", &[], "helper")]
fn an_unresolved_dependency(bench: Bench, #[case] library: &str, #[case] flags: &[&str], #[case] cause: &str) {
    bench.library("libgone.so", &["int helper(void) { return 0; }"], &[]);
    bench.library(library, &["int helper(void); int toy_add(int l, int r) { return helper(); }", NEGATE, NAME], flags);
    std::fs::remove_file(bench.path("libgone.so")).unwrap();
    bench.run(&["--lib", library]).refuses(cause);
}

#[rstest]
#[case::syntax("format = 1\n[oops", "mine.toml:2")]
#[case::unknown_key("format = 1\n\ncolour = 1", "mine.toml:3")]
#[case::newer_format("format = 2\nnew = 1", "newer")]
fn a_damaged_file(
    bench: Bench,
    #[values("--impl", "--baseline", "--platform")] option: &str,
    #[case] text: &str,
    #[case] cause: &str,
) {
    bench.write("mine.toml", text);
    bench.run(&["--lib", "libgood.so", option, "mine.toml"]).refuses(cause);
}

#[rstest]
#[case::no_such_folder("absent/results.json", "absent")]
#[case::a_folder("suite", "it is a folder")]
fn an_output_that_cannot_be_written(bench: Bench, #[case] path: &str, #[case] cause: &str) {
    bench.tickproof(&["run", "--suite", "suite", "--lib", "libgood.so", "--json", path]).refuses(cause);
}

#[cfg(target_os = "linux")]
#[rstest]
fn a_full_disk(bench: Bench) {
    bench.tickproof(&["run", "--suite", "suite", "--lib", "libgood.so", "--json", "/dev/full"]).refuses("No space");
}

#[rstest]
fn a_cache_that_cannot_be_written(bench: Bench) {
    let mut command = bench.run_command(&["--lib", "libgood.so"]);
    Outcome::of(command.env("TICKPROOF_CACHE", "libgood.so/cache")).refuses("cannot write to the cache");
}

#[rstest]
#[case::unknown_key("sums.toml", "expect =", "expects =", "sums.toml:12: unknown field `expects`")]
#[case::unknown_observation("others.toml", "negated + value", "negatd + value", "others.toml:10")]
#[case::unknown_requirement("others.toml", "TOY-2", "TOY-9", "others.toml:6")]
#[case::case_without_requirement("others.toml", "[\"TOY-2\"]", "[]", "others.toml:")]
#[case::case_without_check("sums.toml", "expect = { sum = 5 }", "", "sums.toml:")]
#[case::requirement_without_case("others.toml", "TOY-2", "TOY-1", "api.toml:22")]
#[case::function_without_case("api.toml", "toy_name = {}", "toy_name = {}\ntoy_spare = {}", "api.toml:13")]
#[case::unknown_fixture("others.toml", "toy/name.c", "toy/nme.c", "others.toml:19")]
#[case::repeated_name("sums.toml", "\"large\"", "\"small\"", "sums.toml:")]
fn a_mistake_in_a_suite(bench: Bench, #[case] file: &str, #[case] old: &str, #[case] new: &str, #[case] cause: &str) {
    bench.edit(&format!("suite/cases/toy/{file}"), old, new);
    bench.run(&["--lib", "libgood.so"]).refuses(cause);
}

#[rstest]
#[case::long(&"sum + ".repeat(10_000))]
#[case::deep(&"(".repeat(10_000))]
#[case::signs(&"-".repeat(100_000))]
fn an_expression_past_the_limit(bench: Bench, #[case] start: &str) {
    bench.edit("suite/cases/toy/sums.toml", "expect = { sum = 5 }", &format!("relations.huge = '{start}sum == 5'"));
    assert!(bench.run(&["--lib", "libgood.so"]).refuses("sums.toml:12").stderr.len() < 1000);
}

#[rstest]
fn a_huge_file_is_refused_unread(bench: Bench) {
    std::fs::File::create(bench.path("huge.json")).unwrap().set_len(800 << 20).unwrap();
    bench.tickproof(&["diff", "huge.json", "huge.json"]).refuses("over the limit");
}

#[rstest]
fn results_with_a_byte_order_mark_read_the_same(bench: Bench) {
    bench.run(&["--lib", "libgood.so"]).exits(0);
    let text = format!("\u{feff}{}", bench.read("results.json"));
    bench.write("utf-8.json", &text);
    bench.write("utf-16.json", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    bench.tickproof(&["diff", "utf-8.json", "utf-16.json"]).exits(0);
}
