//! Reproducers: one C file that says what is expected, shows what happens, notices a fix and never lies.

use std::process::Command;

use rstest::rstest;

use crate::bench::{ADD, Bench, NAME, NARROW_ADD, NEGATE, Outcome, bench, with_header_cases};

const PRODUCT: &str = "int toy_add(int a, int b) { return a * b; }";
const TEMPLATE: &str = r#"
program = '''
#include <toy.h>

int main(void)
{
    const int sum = toy_add({{ params.left }}, {{ params.right }});
    {{ checks }}
    return wrong;
}
'''
fixture = [{ path = "toy/add.c" }]
values.sum = { is = "integer", code = "sum" }
"#;

fn repro(bench: &Bench, case: &str, options: &[&str]) -> Outcome {
    bench.tickproof(&[&["repro", case, "my repro", "--suite", "suite"], options].concat())
}

/// What the program printed, once it has ended with this status.
#[track_caller]
fn build_and_run(bench: &Bench, status: i32) -> String {
    let outcome = Outcome::of(Command::new("sh").arg(bench.path("my repro/build.sh")));
    outcome.exits(status).stdout.clone() + &outcome.stderr
}

fn case_of_two_bytes(bench: &Bench, check: &str) {
    let case =
        "name = 'two'\nsummary = 'Two bytes. */ oops'\ncovers = ['TOY-2']\nfixture = 'toy/dump.c'\ninput.hex = '0107'";
    bench.write("suite/cases/toy/bytes.toml", format!("format = 1\n[[case]]\n{case}\n{check}\n"));
}

#[rstest]
#[case::exact("sums::small", "WRONG sum: got 6, expected 5", PRODUCT, NEGATE)]
#[case::bound("large", "WRONG sum: got 4465, expected 70001 to 70001", NARROW_ADD, NEGATE)]
#[case::relation("TOY-2", "WRONG negated + value == 0", ADD, "int toy_negate(int v) { return v; }")]
#[case::crash("small", "got signal 6", "int toy_add(int a, int b) { abort(); }", NEGATE)]
#[case::exit("small", "got exit status 0", "int toy_add(int a, int b) { exit(0); }", NEGATE)]
#[case::hang("small", "did not end within 3 s", "int toy_add(int a, int b) { return sleep(60); }", NEGATE)]
fn it_fails_until_the_library_is_fixed(
    bench: Bench,
    #[case] filter: &str,
    #[case] says: &str,
    #[case] add: &str,
    #[case] negate: &str,
) {
    bench.library("it's.so", &[add, negate], &[]);
    let timeout = if add.contains("sleep") { "3" } else { "60" };
    repro(&bench, filter, &["--lib", "it's.so", "--timeout", timeout]).exits(0).prints("it exits with 1 with it's.so");
    let issue = bench.read("my repro/issue.md");
    assert!(["The rule:", "-o repro", says].iter().all(|part| issue.contains(part)), "{issue}");
    let files = walkdir::WalkDir::new(bench.path("my repro")).into_iter().flatten();
    assert_eq!(files.filter(|file| file.path().extension().is_some_and(|suffix| suffix == "c")).count(), 1);

    std::fs::remove_dir_all(bench.path("suite")).unwrap();
    let printed = build_and_run(&bench, 1);
    assert!(printed.contains(says), "{printed}");
    bench.library("it's.so", &[ADD, NEGATE], &[]);
    build_and_run(&bench, 0);
    bench.write("it's.so", "no library");
    build_and_run(&bench, 2);
}

#[rstest]
#[case::wrong(PRODUCT, "WRONG sum: got 6, expected 5")]
#[case::crash("int toy_add(int a, int b) { return raise(SIGSEGV); }", "WRONG the call: got signal 11")]
fn a_template_in_the_users_suite_makes_it_short(bench: Bench, #[case] add: &str, #[case] says: &str) {
    bench.write("suite/c-fixtures/toy/repro/add.toml", TEMPLATE);
    bench.library("lib.so", &[add], &[]);
    repro(&bench, "small", &["--lib", "lib.so", "--against", "libgood.so"]).exits(0).prints("0 with libgood.so");
    let source = bench.read("my repro/repro.c");
    assert!(source.lines().count() < 50 && source.contains("toy_add(2, 3)"), "{source}");
    assert!(bench.read("my repro/issue.md").contains(&source));
    assert!(build_and_run(&bench, 1).contains(says));
}

#[rstest]
fn a_long_program_is_not_passed_off_as_a_report(bench: Bench) {
    bench.library("lib.so", &[PRODUCT], &[]);
    repro(&bench, "small", &["--lib", "lib.so"]).exits(0).prints("it is not ready to file");
    assert!(bench.read("my repro/issue.md").contains("> This is not ready to file"));
    let lengths = || bench.tickproof(&["repro", "--lengths", "small", "--suite", "suite", "--lib", "libgood.so"]);
    lengths().exits(0).prints("toy::sums::small whole: no template stands for toy/add.c");

    bench.write("suite/c-fixtures/toy/repro/add.toml", TEMPLATE);
    assert!(!repro(&bench, "small", &["--lib", "libgood.so"]).exits(0).stdout.contains("not ready"));
    lengths().prints(&format!("toy::sums::small {}\n", bench.read("my repro/repro.c").lines().count()));
}

#[rstest]
#[case::blames_a_correct_library("{{ params.right }})", "{{ params.right }}) + 2", "with a correct library")]
#[case::hides_the_defect("toy_add({{ params.left }}, {{ params.right }})", "5", "does not show")]
#[case::refuses("{{ checks }}", "{{ refuse('it has no thread') }}", "would not do: it has no thread")]
#[case::has_a_mistake("params.left", "params.lefd", "add.toml has a mistake")]
fn a_template_that_would_lie_is_not_used(bench: Bench, #[case] old: &str, #[case] new: &str, #[case] reason: &str) {
    bench.write("suite/c-fixtures/toy/repro/add.toml", TEMPLATE.replace(old, new));
    bench.library("lib.so", &[PRODUCT], &[]);
    repro(&bench, "small", &["--lib", "lib.so", "--against", "libgood.so"]).exits(0).prints(reason);
    assert!(build_and_run(&bench, 1).contains("WRONG sum: got 6, expected 5"));
}

/// The bytes are read as -1 and -7. In each of these, C's own operators would give the other answer.
#[rstest]
#[case::records("expect.byte = [{ negated = -1 }, { negated = -7 }]", 0)]
#[case::wrong_record("expect.byte = [{ negated = -1 }, { negated = 7 }]", 1)]
#[case::wrong_length("expect.byte = [{ negated = -1 }]", 1)]
#[case::arithmetic(
    "let.b = 'byte[1].negated'\nbounds.b = { equals = '-7 // 2 * 2 + 1' }\n\
     relations.all = 'b / 2 == -3.5 and b // 2 == -4 and b % 2 == 1 and b - 2 ** 40 < -(2 ** 40)'",
    0
)]
#[case::chain("relations.chain = '-8 < byte[1].negated < 0 and byte | length in [2, 3]'", 0)]
#[case::false_chain("relations.chain = '-3 < byte[1].negated < 5'", 1)]
#[case::negation("relations.not = 'not byte[0].negated == 5'", 0)]
#[case::choice("relations.safe = '(byte[5].negated if byte | length > 5 else 3) == 3'", 0)]
#[case::absent("relations.there = 'byte[5].negated < 3'", 1)]
fn the_program_agrees_with_the_case(bench: Bench, #[case] check: &str, #[case] status: i32) {
    case_of_two_bytes(&bench, check);
    bench.run(&["--lib", "libgood.so", "bytes::two"]).exits(status);
    repro(&bench, "toy::bytes::two", &["--lib", "libgood.so"]).exits(0);
    assert!(!bench.read("my repro/repro.c").contains("Not checked"));
    build_and_run(&bench, status);
}

#[rstest]
fn what_c_cannot_say_is_refused_with_the_reason(#[from(with_header_cases)] bench: Bench) {
    case_of_two_bytes(&bench, "relations.sum = \"byte | map(attribute='negated') | sum == 0\"");
    repro(&bench, "two", &["--lib", "libgood.so", "--exact"]).refuses("no case of toy matches");
    repro(&bench, "bytes::two", &["--lib", "libgood.so"]).refuses("C cannot make the check `sum`, as it");
    bench.library("lib.so", &[ADD, NAME], &[]);
    repro(&bench, "toy::sums::lrge", &["--lib", "lib.so"]).refuses("did you mean `toy::sums::large`?");
    repro(&bench, "sums", &["--lib", "lib.so"]).refuses("`sums` matches 2 cases");
    repro(&bench, "small", &["--lib", "lib.so", "--check", "sun"]).refuses("unknown failed check `sun`");
    repro(&bench, "toy::others::negate", &["--lib", "lib.so"]).refuses("has no function toy_negate");
    repro(&bench, "toy::abi::included_twice", &["--lib", "lib.so"]).refuses("runs no program");
    assert!(!bench.path("my repro").exists());
}

#[rstest]
fn a_runner_that_fails_is_not_taken_for_the_defect(bench: Bench) {
    bench.library("lib.so", &[PRODUCT], &[]);
    bench.script("picky", "[ \"$1\" != ./repro ] || { echo no, thanks; exit 1; }\nexec \"$@\"\n");
    repro(&bench, "small", &["--lib", "lib.so", "--runner", "./picky"]).refuses("exited with status 1: no, thanks");
}

#[rstest]
fn an_input_is_cut_down_to_what_shows_the_difference(bench: Bench) {
    bench.library("lib.so", &[ADD, "int toy_negate(int v) { return v == 'Q' ? v : -v; }"], &[]);
    bench.write("mine.txt", format!("{}a Q b\n{}", "some words\n".repeat(40), "more words\n".repeat(9)));
    bench.write("alike.txt", "words\n");
    let options = |file| ["--lib", "lib.so", "--against", "libgood.so", "--input", file];
    repro(&bench, "input::", &options("alike.txt")).refuses("shows no difference from libgood.so");
    repro(&bench, "input::", &options("mine.txt")).exits(0).prints("toy::input::mine.txt");
    assert!(bench.read("my repro/repro.c").contains("input[] = \"Q\";"));
    assert!(build_and_run(&bench, 1).contains("WRONG byte[0].negated: got 81, expected -81"));
}

#[rstest]
#[case::yaml("sum.yaml")]
#[case::bitstream("sum.container-0.bin")]
fn a_file_of_remarks_is_cut_down_to_one(bench: Bench, #[case] sample: &str) {
    let api = "remarks-v1";
    let code = "#include <stdint.h>\nuint64_t LLVMRemarkEntryGetHotness(void *entry) { return 77; }";
    bench.library("lib.so", &[code], &[]);
    bench.tickproof(&["export", "exported", "--api", api]).exits(0);
    let sample = format!("{}/cases/common/remarks/samples/{sample}", env!("CARGO_MANIFEST_DIR"));
    let libraries = ["--lib", "lib.so", "--lib", "exported/lib/libtickproof_remarks_v1.so", "--api", api];
    bench.tickproof(&[&["repro", "input::", "my repro", "--input", &sample], &libraries[..]].concat()).exits(0);
    assert!(bench.read("my repro/repro.c").lines().count() < 60);
    assert!(build_and_run(&bench, 1).contains("WRONG remark[0].hotness: got 77, expected 0"));
}

#[rstest]
#[case("remarks-v1::spelling::with_no_padding")]
#[case("remarks-v0::spelling::with_no_padding")]
#[case("io-timer::derived::system_close_for_writing")]
#[case("pio-timer::intervals::mpi_pair_with_a_borrow")]
#[case("cfa-stats::report::plain")]
#[case("realm-profiling::scalars::mem_usage_with_room_for_three")]
#[case("cfa-stats::tally::only_halts")]
#[case("remarks-v1::lives::parsers_of_yaml.fork")]
#[case("io-timer::lives::system_objects.changing_threads")]
#[case("realm-profiling::damage::inflated_count")]
fn a_shipped_template_gives_a_short_clean_program(bench: Bench, #[case] case: &str) {
    bench.tickproof(&["repro", case, "my repro"]).exits(0);
    let source = bench.read("my repro/repro.c");
    assert!(source.lines().count() <= 100, "{source}");
    bench.tool("cc", &["-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-Imy repro/include", "my repro/repro.c"]);
    build_and_run(&bench, 0);
}

#[rstest]
fn show_prints_a_case_with_all_that_it_inherits(bench: Bench) {
    let shown = bench.tickproof(&["show", "toy::sums::large", "--suite", "suite"]);
    let has =
        |text: &str, position: &str| shown.stdout.lines().any(|line| line.contains(text) && line.ends_with(position));
    shown.exits(0).prints("TOY-1 (must): a sum is exact");
    assert!(has("c-fixtures/toy/add.c", "sums.toml:4") && has("left = 70000", "sums.toml:17"), "{}", shown.stdout);
    assert!(has("sum is at least left + right - slack", "sums.toml:19"), "{}", shown.stdout);
    bench.tickproof(&["show", "remarks-v1::spelling::with_crlf"]).exits(0).prints("| Pass: licm\\r\\n");
}
