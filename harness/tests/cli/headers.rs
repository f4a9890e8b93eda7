//! The header cases: a faulty header for every rule, and correct ones that only spell things differently.

use rstest::{fixture, rstest};

use crate::bench::{ADD, Bench, NAME, NEGATE, Outcome, bench, with_header_cases};

const SHIPPED: &str = "suite/include/toy/toy.h";
const OWN: &str = "own/toy.h";
const TYPES: &str = "\
#include <stdint.h>
#define TOY_LIMIT ((uint64_t)1 << 40)
#define TOY_ALL (~0U)
typedef enum toy_mode { TOY_FAST = 1, TOY_EXACT = 2 } toy_mode;
typedef struct toy_opaque *toy_handle;
typedef struct toy_span_ { int32_t low; int32_t high; struct { int64_t type; int64_t rest; } inner; } toy_span;
typedef struct toy_other { int64_t only; } toy_other;
int64_t toy_measure(toy_handle handle, const toy_span *span, toy_mode mode, int (*visit)(void *));
int toy_add(";

/// The toy API with types and constants, and a copy of its header in `own/`.
#[fixture]
fn typed(#[from(with_header_cases)] bench: Bench) -> Bench {
    bench.edit(SHIPPED, "int toy_add(", TYPES);
    bench.edit("suite/cases/toy/api.toml", "toy_name = {}", "toy_name = {}\ntoy_measure = {}");
    bench.edit("suite/c-fixtures/toy/name.c", "    return", "#if 0\ntoy_measure\n#endif\n    return");
    bench.library("libgood.so", &[ADD, NEGATE, NAME, "void toy_measure(void) {}"], &[]);
    bench.write(OWN, bench.read(SHIPPED));
    bench
}

fn run_own(bench: &Bench, more: &[&str]) -> Outcome {
    bench.run(&[&["--lib", "libgood.so", "--include", "own"], more].concat())
}

fn with_verdict(bench: &Bench, verdict: &str) -> Vec<String> {
    let results = bench.results();
    let cases = results["cases"].as_array().unwrap().iter().filter(|case| case["verdict"] == verdict);
    cases.filter_map(|case| case["id"].as_str()?.strip_prefix("toy::abi::")).map(str::to_owned).collect()
}

/// True if the last run could not judge a header case for want of a tool.
fn lacked_a_tool(bench: &Bench) -> bool {
    let skipped = with_verdict(bench, "skipped");
    if !skipped.is_empty() {
        let reason = &bench.case(&format!("toy::abi::{}", skipped[0]))["reason"];
        assert!(std::env::var_os("TICKPROOF_REQUIRE_ALL").is_none_or(|value| value != "1"), "{reason}");
        eprintln!("skipped: {reason}");
    }
    !skipped.is_empty()
}

#[rstest]
fn without_own_headers_nothing_is_compared_or_skipped(#[from(with_header_cases)] bench: Bench) {
    let mut command = bench.run_command(&["--lib", "libgood.so", "::abi::"]);
    Outcome::of(command.env("LIBCLANG_PATH", bench.path("suite"))).exits(0).prints("4 pass");
    assert_eq!(with_verdict(&bench, "pass"), ["alone_as_c99", "alone_as_c11", "alone_as_cxx", "included_twice"]);
    bench.run(&["--lib", "libgood.so", "abi::layouts"]).refuses("--include");
}

#[rstest]
fn without_libclang_comparisons_are_gaps_with_the_reason(typed: Bench) {
    let mut command = typed.run_command(&["--lib", "libgood.so", "--include", "own"]);
    Outcome::of(command.env("LIBCLANG_PATH", typed.path("suite"))).exits(3).prints("needs libclang");
    let skipped = with_verdict(&typed, "skipped");
    assert_eq!(skipped[skipped.len() - 4..], ["declarations", "signatures", "layouts", "constants"]);
}

#[rstest]
fn a_header_that_bindgen_panics_on_leaves_only_the_comparisons_unjudged(typed: Bench) {
    typed.edit(OWN, "int toy_add(", "__extension__ typedef _Complex int gaussian;\nint toy_add(");
    let outcome = run_own(&typed, &[]);
    if !lacked_a_tool(&typed) {
        outcome.exits(3).prints("bindgen gave up");
        assert_eq!(with_verdict(&typed, "inconclusive"), ["declarations", "signatures", "layouts", "constants"]);
    }
}

#[rstest]
fn without_a_cxx_front_end_only_an_own_header_is_skipped(typed: Bench) {
    typed.write("cc.sh", "case \" $* \" in *' c++ '*) exit 1 ;; esac\nexec cc \"$@\"\n");
    typed.run(&["--lib", "libgood.so", "--cc", "sh cc.sh", "as_cxx"]).exits(0).prints("1 pass");
    run_own(&typed, &["--cc", "sh cc.sh", "as_c"]).exits(3).prints("no C++ front end");
}

#[rstest]
fn a_folder_without_the_header_is_refused(bench: Bench) {
    bench.write("own/other.h", "");
    run_own(&bench, &[]).refuses("toy.h, which is not in own");
}

#[rstest]
#[case::c11_only("int32_t low;", "_Static_assert(1, \"\"); int32_t low;", "alone_as_c99", "_Static_assert")]
#[case::extension("TOY_EXACT = 2", "TOY_EXACT = 2, TOY_HUGE = 0x80000000", "alone_as_c11", "range of")]
#[case::cxx_keyword("int value", "int new", "alone_as_cxx", "toy.h does not compile")]
#[case::no_c_linkage("\"C\"", "\"C++\"", "alone_as_cxx", "gives C++ linkage to toy_add, toy_negate")]
#[case::no_guard("#define TOY_H", "", "included_twice", "included twice")]
#[case::not_alone("#include <stdint.h>", "", "callers_compile", "int32_t")]
#[case::no_function("const char *toy_name(void);", "", "declarations", "toy_name is not declared")]
#[case::no_macro("#define TOY_ALL", "#define TOY_SOME", "declarations", "TOY_ALL is not defined")]
#[case::no_enumerator("TOY_FAST = 1,", "", "declarations", "TOY_FAST is not defined")]
#[case::narrow_result(
    "int64_t toy_measure",
    "int32_t toy_measure",
    "signatures",
    "the result of toy_measure is int32_t"
)]
#[case::sign("int right", "unsigned right", "signatures", "parameter 2 of toy_add is uint32_t")]
#[case::arity("int right", "int right, int carry", "signatures", "toy_add takes 3 parameters")]
#[case::callback("(void *));", "(void *, int));", "signatures", "parameter 4 of toy_measure")]
#[case::other_struct("const toy_span *", "toy_other *", "signatures", "is pointer to toy_other")]
#[case::swapped("low; int32_t high", "high; int32_t low", "layouts", "the offset of toy_span.low is 4")]
#[case::nested("type; int64_t rest", "rest; int64_t type", "layouts", "the offset of toy_span.inner.type is 8")]
#[case::field_type("int32_t high", "float high", "layouts", "toy_span.high is float")]
#[case::no_field("int64_t only", "int64_t sole", "layouts", "there is no field toy_other.only")]
#[case::longer("} inner;", "} inner; int64_t more;", "layouts", "the size of toy_span is 32")]
#[case::enumerator("TOY_EXACT = 2", "TOY_EXACT = 3", "constants", "TOY_EXACT = 3")]
#[case::cast_macro("<< 40", "<< 41", "constants", "TOY_LIMIT = 2199023255552")]
fn a_faulty_header_is_named(
    typed: Bench,
    #[case] old: &str,
    #[case] new: &str,
    #[case] case: &str,
    #[case] says: &str,
) {
    typed.edit(OWN, old, new);
    let outcome = run_own(&typed, &["--exact", &format!("toy::abi::{case}")]);
    if !lacked_a_tool(&typed) {
        outcome.exits(1).prints(says);
    }
}

#[rstest]
fn a_header_that_only_spells_things_differently_passes(typed: Bench) {
    for (old, new) in [
        ("((uint64_t)1 << 40)", "0x10000000000"),
        ("(~0U)", "4294967295U"),
        (
            "typedef enum toy_mode { TOY_FAST = 1, TOY_EXACT = 2 } toy_mode;",
            "#define TOY_FAST 1\nenum x { TOY_EXACT = 2 };",
        ),
        ("toy_mode mode", "int how"),
        ("struct toy_opaque *toy_handle", "void *acme_ref"),
        ("toy_handle handle", "acme_ref"),
        ("toy_span_ { int32_t low", "{ signed int low"),
        ("} toy_span;", "} acme_span;"),
        ("const toy_span *", "acme_span *"),
        ("int64_t toy_measure", "long toy_extra(long);\nlong long toy_measure"),
        ("int toy_negate(int value)", "typedef int32_t whole;\nwhole acme_negate(const whole)"),
    ] {
        typed.edit(OWN, old, new);
    }
    typed.library("libacme.so", &[ADD, NEGATE, NAME], &["-Dtoy_negate=acme_negate"]);
    let manifest = "libraries = ['libacme.so']\ninclude = ['own']\napis = ['toy']\nrename.toy_negate = 'acme_negate'\n";
    typed.write("acme.toml", format!("format = 1\n{manifest}"));
    typed.run(&["--impl", "acme.toml"]).exits(0);
    assert!(lacked_a_tool(&typed) || with_verdict(&typed, "pass").len() == 9);
}

#[rstest]
fn a_source_compatible_api_may_have_other_numbers_but_not_other_names(typed: Bench) {
    typed.edit("suite/cases/toy/api.toml", "\"binary\"", "\"source\"");
    typed.edit(OWN, "TOY_EXACT = 2", "TOY_EXACT = 7");
    typed.edit(OWN, "low; int32_t high", "high; char more[9]; int32_t low");
    run_own(&typed, &["::abi::"]).exits(0);
    if !lacked_a_tool(&typed) {
        typed.edit(OWN, "int32_t low", "int32_t least");
        run_own(&typed, &["::abi::"]).exits(1).prints("there is no field toy_span.low");
    }
}

#[rstest]
fn a_header_that_cannot_compile_one_fixture_spoils_no_other(typed: Bench) {
    typed.edit(OWN, "int right", "int right, int carry");
    run_own(&typed, &[]).exits(1).prints("c-fixtures/toy/add.c does not compile");
    assert_eq!(typed.verdicts(), ["skipped", "skipped", "pass"]);
}

#[rstest]
fn header_cases_obey_the_level_and_the_baseline(typed: Bench) {
    typed.edit(OWN, "#define TOY_H", "");
    run_own(&typed, &["toy::sums", "included_twice", "--level", "must"]).exits(0);
    assert_eq!(with_verdict(&typed, "info"), ["included_twice"]);
    run_own(&typed, &["included_twice", "--baseline", "known.toml", "--bless"]).exits(0).prints("1 known-failure");
}

#[rstest]
fn a_tolerated_error_passes_and_hides_no_other(typed: Bench) {
    let run = || run_own(&typed, &["abi::alone_as_c11"]);
    typed.edit(OWN, "int toy_add(", "enum { TOY_WIDE = 0xFFFFFFFFFFULL };\nint toy_add(");
    run().exits(1);
    typed.edit(
        "suite/cases/toy/api.toml",
        "check_headers",
        "tolerated_in_headers = ['enumerator value']\ncheck_headers",
    );
    run().exits(0);
    typed.edit(OWN, "int toy_add(", "struct toy_empty { int none[0]; };\nint toy_add(");
    run().exits(1);
}
