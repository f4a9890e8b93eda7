//! YAML that is not a remark, and bytes that are not YAML. Texts, positions and layouts are those of LLVM 22.

use crate::model::{HEAD, Reading, Remark, YAML_V0, YAML_V1, drain, read};
use rstest::rstest;
use tickproof_remarks_core::{Parser, Storage, limits};

#[track_caller]
fn only_error(reading: &Reading) -> &str {
    assert_eq!(reading.errors.len(), 1, "{:?}", reading.errors);
    reading.errors[0].lines().next().unwrap()
}

#[rstest]
#[case("---\n", "6:1", "document root is not of mapping type.")]
#[case("--- [a]\n", "5:6", "document root is not of mapping type.")]
#[case("--- !Missed\n...\n", "6:1", "document root is not of mapping type.")]
#[case("--- !Unknown\nPass: p\n", "6:1", "expected a remark tag.")]
#[case("---\nBad: p\n", "6:1", "expected a remark tag.")]
#[case("[a]: 1\n", "5:1", "key is not a string.")]
#[case("Bad: 1\n", "5:1", "unknown key.")]
#[case("Pass:\n", "5:1", "expected a value of scalar type.")]
#[case("Name: &a n\nPass: *a\n", "6:1", "expected a value of scalar type.")]
#[case("Hotness: -1\n", "5:10", "expected a value of integer type.")]
#[case("Hotness: 0x10\n", "5:10", "expected a value of integer type.")]
#[case("Hotness: 18446744073709551616\n", "5:10", "expected a value of integer type.")]
#[case("DebugLoc: { File: é, Line: 4294967296 }\n", "5:29", "expected a value of integer type.")]
#[case("DebugLoc: a\n", "5:1", "expected a value of mapping type.")]
#[case("Args:\n  - a\n", "6:5", "expected a value of mapping type.")]
#[case("Args:\n", "5:1", "wrong value type for key.")]
#[case("DebugLoc: { File: a, Row: 1 }\n", "5:22", "unknown entry in DebugLoc map.")]
#[case("DebugLoc: { File: a, Line: 1 }\n", "5:1", "DebugLoc node incomplete.")]
#[case(
    "Args:\n  - DebugLoc: { File: a, Line: 1, Column: 1 }\n    DebugLoc: a\n",
    "7:5",
    "only one DebugLoc entry is allowed per argument."
)]
#[case("Args:\n  - A: ''\n    B: b\n", "7:5", "only one string entry is allowed per argument.")]
#[case("Args:\n  - {}\n", "6:6", "argument key is missing.")]
#[case("Name: ''\n", "2:1", "Type, Pass, Name or Function missing.")]
#[case("--- !Missed\nName: n\nFunction: f\n", "6:1", "Type, Pass, Name or Function missing.")]
fn a_malformed_remark_is_named_and_placed(#[case] tail: &str, #[case] position: &str, #[case] text: &str) {
    assert_eq!(only_error(&read(YAML_V1, format!("{HEAD}{tail}"))), format!("YAML:{position}: error: {text}"));
}

#[rstest]
#[case::underline("Hotness: 1.0", 10, "Hotness: 1.0\n         ^~~\n")]
#[case::spaces_before_a_comment("Hotness: x  # c", 10, "Hotness: x  # c\n         ^~~\n")]
#[case::tabs_and_cr("Hotness:\tx\r", 10, "Hotness:        x\n                ^\n")]
#[case::not_ascii("Hotness: é", 10, "Hotness: é\n")]
fn a_message_shows_the_line(#[case] line: &str, #[case] column: usize, #[case] excerpt: &str) {
    let input = format!("{HEAD}{line}\n");
    let message = format!("YAML:5:{column}: error: expected a value of integer type.\n\n{excerpt}");
    assert_eq!(read(YAML_V0, &input), Reading::failed(&[], &message));
    assert_eq!(read(YAML_V1, &input), Reading::failed(&[], &(message + "\n")));
}

#[test]
fn only_the_struct_api_goes_on_after_a_malformed_remark() {
    let input = format!("{HEAD}{HEAD}Bad: [1, {{a: b}}]\n{HEAD}{HEAD}Hotness: 4294967296\n{HEAD}");
    assert_eq!(read(YAML_V1, &input).remarks.len(), 1);
    let reading = read(YAML_V0, &input);
    assert_eq!(reading.remarks, vec![Remark::head(); 3]);
    assert_eq!(reading.errors.iter().map(|error| &error[..9]).collect::<Vec<_>>(), ["YAML:9:1:", "YAML:18:1"]);
}

#[rstest]
#[case::second_colon(b"Pass: a: b\n")]
#[case::bad_indentation(b"Args:\n    - A: a\n  - B: b\n")]
#[case::stray_bracket(b"]\n")]
#[case::reserved_indicator(b"Pass: @p\n")]
#[case::open_single_quote(b"Pass: 'p\n")]
#[case::open_double_quote(b"Pass: \"p\n")]
#[case::bad_escape(b"Pass: \"\\q\"\n")]
#[case::surrogate(b"Pass: \"\\ud800\"\n")]
#[case::latin_1(b"Pass: 'caf\xe9'\n")]
#[case::control_byte(b"Pass: a\x01b\n")]
#[case::delete(b"Pass: a\x7fb\n")]
#[case::count_cut_short(b"Args:\n  - INST_\xfd: '1\n  - INST_a: '2'\n")]
#[case::key_of_no_instruction(b"Args:\n  - K\xfd: '1'\n")]
#[case::nul(b"\0")]
#[case::after_a_malformed_remark(b"Bad: 1\nPass: a: b\n")]
fn a_syntax_error_is_final(#[case] damage: &[u8]) {
    let input = [HEAD.as_bytes(), HEAD.as_bytes(), damage, HEAD.as_bytes()].concat();
    for format in [YAML_V0, YAML_V1] {
        let reading = read(format, &input);
        assert!(only_error(&reading).starts_with("YAML:"));
        assert_eq!(reading.remarks, [Remark::head()]);
    }
}

#[rstest]
#[case::at_the_limit(limits::NESTING - 1, 1)]
#[case::past_it(limits::NESTING, 0)]
#[case::far_past_it(1_000_000, 0)]
fn deep_nesting_is_final(#[case] depth: usize, #[case] later_remarks: usize, #[values("- ", "[")] opening: &str) {
    let closing = if opening == "[" { "]".repeat(depth) } else { String::new() };
    let reading = read(YAML_V0, format!("{HEAD}Bad:\n  {}a{closing}\n{HEAD}", opening.repeat(depth)));
    assert_eq!((reading.errors.len(), reading.remarks.len()), (1, later_remarks));
}

#[test]
fn unbounded_lookahead_is_refused() {
    let storage = Storage::default();
    let input = format!("[{}]", ",".repeat(limits::LOOKAHEAD));
    let reading = drain(Parser::new(YAML_V1, input.as_bytes(), &storage));
    assert!(only_error(&reading).ends_with("has more than 262144 indicators"));
}

#[test]
fn a_very_long_line_is_not_echoed() {
    let reading = read(YAML_V0, format!("{HEAD}Bad: {}\n", "a".repeat(70_000)));
    assert_eq!(reading, Reading::failed(&[], "YAML:5:1: error: unknown key.\n\n"));
}
