//! A case that applies and was not judged makes the run incomplete, until a baseline accepts that.

use rstest::{fixture, rstest};

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, bench};

const WITH_BASELINE: [&str; 4] = ["--lib", "libgood.so", "--baseline", "known.toml"];

#[fixture]
fn with_gap(bench: Bench) -> Bench {
    let gap = "fx_gap(\"there is one core\", \"use two\"); FX_INT(";
    bench.edit("suite/c-fixtures/toy/negate.c", "FX_INT(", gap);
    bench
}

#[rstest]
fn a_gap_says_what_was_not_judged_and_how_to_get_it_judged(with_gap: Bench) {
    with_gap.run(&["--lib", "libgood.so"]).exits(3).prints("there is one core").prints("use two").prints("incomplete");
    with_gap.run(&["--lib", "libgood.so", "--level", "must"]).exits(0);
    with_gap.library("lib.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    with_gap.run(&["--lib", "lib.so"]).exits(1);
}

#[rstest]
fn a_case_that_does_not_apply_is_no_gap(bench: Bench) {
    bench.edit("suite/c-fixtures/toy/negate.c", "FX_INT(", "fx_skip(\"it has no sign\"); FX_INT(");
    bench.run(&["--lib", "libgood.so"]).exits(0);
}

#[rstest]
fn blessing_accepts_that_gap_and_no_other(with_gap: Bench) {
    with_gap.run(&[&WITH_BASELINE[..], &["--bless"]].concat()).exits(0);
    with_gap.run(&WITH_BASELINE).exits(0).prints("1 accepted gap");
    with_gap.edit("suite/c-fixtures/toy/negate.c", "one core", "no clock");
    with_gap.run(&WITH_BASELINE).exits(3);
}

#[rstest]
fn losing_a_blessed_feature_is_a_finding(bench: Bench) {
    bench.write(
        "suite/c-fixtures/toy/has_name.c",
        "#include <toy.h>\n#include \"fixture.h\"\nint main(int argc, char **argv)\n\
         { fx_begin(argc, argv); FX_BOOL(\"is_named\", toy_name()[0] != 0); return fx_end(); }\n",
    );
    let feature = "[properties.is_named]\nsummary = 'It has a name.'\ndefault = true\n\
                   probe = { fixture = 'toy/has_name.c', value = 'is_named' }\n[properties.slack]";
    bench.edit("suite/cases/toy/api.toml", "[properties.slack]", feature);
    bench.edit("suite/cases/toy/sums.toml", "name = \"small\"", "name = \"small\"\nsupported_if = 'is_named'");
    bench.run(&[&WITH_BASELINE[..], &["--bless"]].concat()).exits(0);
    bench.library("libgood.so", &[ADD, NEGATE, "const char *toy_name(void) { return \"\"; }"], &[]);
    bench.run(&["--lib", "libgood.so"]).exits(0);
    bench.run(&WITH_BASELINE).exits(1).prints("is_named");
}
