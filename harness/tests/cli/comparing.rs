//! `--against` and `--input`.

use rstest::rstest;

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, Outcome, bench};

#[rstest]
fn the_same_defect_is_no_difference(bench: Bench) {
    bench.library("old.so", &[NARROW_ADD, NEGATE, NAME], &[]);
    bench.library("new.so", &[NAME, NEGATE, NARROW_ADD], &[]);
    bench.run(&["--lib", "new.so", "--against", "old.so"]).exits(0);
    bench.run(&["--lib", "libgood.so", "--against", "old.so"]).exits(1).prints("sum = 70001; old.so has 4465");
}

#[rstest]
#[case::wording("return \"other\";", 1)]
#[case::different_in_every_run("static char id[20]; sprintf(id, \"%d\", (int)getpid()); return id;", 0)]
fn an_unspecified_observation_counts_if_it_is_deterministic(bench: Bench, #[case] body: &str, #[case] status: i32) {
    bench.library("lib.so", &[ADD, NEGATE, &format!("const char *toy_name(void) {{ {body} }}")], &[]);
    bench.write("good.toml", "format = 1\nlibraries = ['libgood.so']\n");
    bench.run(&["--lib", "lib.so", "--against", "good.toml"]).exits(status);
}

#[rstest]
fn differences_in_an_input_are_counted_with_the_first_few(bench: Bench) {
    bench.library("lib.so", &[ADD, "int toy_negate(int value) { return -(signed char)value; }", NAME], &[]);
    bench.write("my files/plain.txt", "plain");
    bench.write("my files/deeper/high.txt", b"ab\xF0\xF1\xF2\xF3\xF4");
    let outcome = bench.run(&["--lib", "lib.so", "--against", "libgood.so", "--input", "my files"]);
    outcome.exits(1).prints("5 differences in byte.negated").prints("byte 3.negated = 16; libgood.so has -240");
    assert!(!outcome.stdout.contains("byte 6."));
    assert_eq!(bench.case("toy::input::my files/plain.txt")["verdict"], "pass");

    let rerun = shlex::split(bench.case("toy::input::my files/deeper/high.txt")["rerun"].as_str().unwrap()).unwrap();
    Outcome::of(bench.command(&[]).args(&rerun[1..])).exits(1).prints("1 case ");
}

#[rstest]
#[case::crash("abort()", "crash")]
#[case::hang("for (;;) pause()", "timeout")]
fn a_library_that_dies_on_an_input(bench: Bench, #[case] mischief: &str, #[case] verdict: &str) {
    let negate = format!("int toy_negate(int value) {{ if (value == '!') {mischief}; return -value; }}");
    bench.library("lib.so", &[ADD, &negate, NAME], &[]);
    bench.write("input.txt", "fine until!".repeat(5000));
    bench.run(&["--lib", "lib.so", "--against", "libgood.so", "--input", "input.txt", "--timeout", "3"]).exits(1);
    assert_eq!(bench.case("toy::input::input.txt")["verdict"], verdict);
}

const REMARK: &str = "--- !Missed\nPass: inline\nName: n\nFunction: f\nArgs:\n  - Callee: g\n  - String: ' in '\n...\n";

fn compare_remarks(bench: &Bench, arguments: &[&str]) -> Outcome {
    bench.tickproof(&[&["run", "--json", "results.json", "input::"], arguments].concat())
}

fn input_ids(bench: &Bench) -> Vec<String> {
    bench.results()["cases"].as_array().unwrap().iter().map(|case| case["id"].as_str().unwrap().to_owned()).collect()
}

/// A Mach-O object for arm64 whose one section is `__LLVM,NAME`.
fn mach_o(name: &str, content: &[u8]) -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let padded = |name: &str| format!("{name:\0<16}").into_bytes();
    let (size, offset) = (content.len() as u32, 32 + 72 + 80);
    let header = words(&[0xfeed_facf, 0x0100_000c, 0, 1, 1, 72 + 80, 0, 0]);
    let segment = [words(&[0x19, 72 + 80]), padded(""), words(&[0, 0, size, 0, offset, 0, size, 0, 7, 7, 1, 0])];
    let section = [padded(name), padded("__LLVM"), words(&[0, 0, size, 0, offset, 0, 0, 0, 0, 0, 0, 0])];
    [header, segment.concat(), section.concat(), content.to_vec()].concat()
}

const CONTAINER: &[u8] = include_bytes!("../../../cases/common/remarks/samples/sum.container-0.bin");

#[rstest]
fn a_folder_stands_for_the_files_that_each_api_recognises(bench: Bench) {
    bench.write("build/Makefile", "all:\n\tcc x.c\n");
    bench.write("build/CMakeFiles/CMakeConfigureLog.yaml", "\n---\nevents:\n");
    bench.write("build/plain.o", mach_o("__text", b"code"));
    bench.write("build/none.opt.yaml", "");
    bench.write("build/own name", format!("\u{feff}{REMARK}"));
    bench.write("build/x.o", mach_o("__remarks", CONTAINER));
    bench.write("build/x.opt.bitstream", "RMRK, but of no use without the table in x.o");
    std::os::unix::fs::symlink("nowhere", bench.path("build/dangling")).unwrap();
    std::os::unix::fs::symlink(".", bench.path("build/loop")).unwrap();

    let outcome = compare_remarks(&bench, &["--input", "build"]);
    assert!(outcome.exits(0).stderr.contains("comparing 3 files, and leaving out 3 other files"), "{}", outcome.stderr);
    let wanted = ["0::input::build/none.opt.yaml", "0::input::build/own name"].into_iter();
    let wanted = wanted.chain(["1::input::build/none.opt.yaml", "1::input::build/own name", "1::input::build/x.o"]);
    assert_eq!(input_ids(&bench), wanted.map(|id| format!("remarks-v{id}")).collect::<Vec<_>>());
    assert_eq!(bench.case("remarks-v1::input::build/x.o")["observations"]["remark_count"], 4);

    compare_remarks(&bench, &["--input", "build/CMakeFiles"]).refuses("no file that the API recognises");
    compare_remarks(&bench, &["--input", "build/plain.o"]).refuses("no __remarks section");
}

#[rstest]
fn each_object_of_a_universal_file_is_an_input(bench: Bench) {
    let object = mach_o("__remarks", CONTAINER);
    let size = object.len() as u32;
    let header = [0xcafe_babe, 2, 0x0100_000c, 0, 48, size, 0, 0x0100_0007, 3, 48 + size, size, 0];
    bench.write("both.o", [header.map(u32::to_be_bytes).concat(), object.repeat(2)].concat());
    compare_remarks(&bench, &["--input", "both.o"]).exits(0);
    assert_eq!(input_ids(&bench), ["remarks-v1::input::both.o(aarch64)", "remarks-v1::input::both.o(x86_64)"]);
}

#[rstest]
#[case::makefile(b"all:\n\tcc x.c\n".to_vec(), "can read it: YAML:")]
#[case::compressed(b"\x1f\x8b\x08\0\0\0".to_vec(), "can read it: YAML:1:2: error: invalid UTF-8")]
#[case::cut_short(format!("{REMARK}{}", &REMARK[..REMARK.len() - 7]).into(), "can read it beyond remark 1: YAML:")]
fn a_file_that_neither_side_can_read_is_an_error(bench: Bench, #[case] content: Vec<u8>, #[case] reason: &str) {
    bench.write("odd", content);
    bench.write("fine.opt.yaml", REMARK);
    let outcome = compare_remarks(&bench, &["--api", "remarks-v1", "--input", "odd", "--input", "fine.opt.yaml"]);
    outcome.exits(2).prints(reason);
    assert_eq!(bench.case("remarks-v1::input::fine.opt.yaml")["verdict"], "pass");
}

/// The toy's dump packs, for each byte, what the library makes of it in a record whose shape follows from that.
#[rstest]
fn packed_records_are_compared_field_by_field(bench: Bench) {
    let dump = r#"#include <toy.h>
        #include "packed/records.h"
        int main(int argc, char **argv) {
            static char text[300] = "\xFD";
            size_t size;
            fx_begin(argc, argv);
            const unsigned char *bytes = fx_input(&size);
            FX_LIST("byte");
            fx_pack_begin("byte,wide,parts,text,extra");
            for (size_t at = 0; at < size; at++) {
                const int is_wrong = toy_negate(bytes[at]) != -bytes[at];
                fx_pack_record(0);
                if (is_wrong) fx_pack_none(4);
                fx_pack_uint(1, UINT64_MAX - is_wrong);
                fx_pack_list(2);
                for (int part = 0; part <= is_wrong; part++) {
                    fx_pack_record(2);
                    fx_pack_text(3, text, is_wrong ? 1 : sizeof text);
                    fx_pack_close();
                }
                fx_pack_close();
                fx_pack_close();
            }
            fx_pack_end();
            return fx_end();
        }"#;
    bench.write("suite/c-fixtures/toy/dump.c", dump);
    bench.library("lib.so", &[ADD, "int toy_negate(int value) { return -(signed char)value; }", NAME], &[]);
    bench.write("input", b"abc\xF0".repeat(500));
    let outcome = bench.run(&["--lib", "lib.so", "--against", "libgood.so", "--input", "input", "input::"]);
    for field in ["wide", "parts", "parts.text", "extra"] {
        outcome.exits(1).prints(&format!("500 differences in byte.{field}"));
    }
    outcome.prints("byte 4.wide = 18446744073709551614; libgood.so has 18446744073709551615");
    outcome.prints(r#"byte 8.parts[0].text = "\xfd"; "#).prints("byte 12.extra = none; libgood.so has absent");
    assert_eq!(bench.case("toy::input::input")["observations"]["byte_count"], 2000);
}

#[rstest]
fn renamed_symbols_are_pointed_out_once(bench: Bench) {
    bench.library(
        "all.so",
        &[ADD, NEGATE, NAME],
        &["-Dtoy_add=acme_toy_add", "-Dtoy_negate=ToyNegate", "-Dtoy_name=x"],
    );
    let advice = "[rename]\n  toy_add = \"acme_toy_add\"\n  toy_negate = \"ToyNegate\"";
    bench.run(&["--api", "toy", "--lib", "all.so"]).refuses(advice);

    bench.library("one.so", &[ADD, NEGATE, NAME], &["-Dtoy_negate=toy_negate_v2"]);
    let outcome = bench.run(&["--lib", "one.so"]);
    assert_eq!(outcome.prints("missing").stderr.matches("toy_negate = \"toy_negate_v2\"").count(), 1);

    bench.edit("suite/cases/toy/api.toml", "toy_negate = {}", "toy_negate = { formerly = 'minus' }");
    bench.library("old.so", &[ADD, NEGATE, NAME], &["-Dtoy_negate=minus"]);
    bench.run(&["--lib", "old.so"]).refuses("[rename]\n  toy_negate = \"minus\"");
}
