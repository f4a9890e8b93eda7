//! Valid YAML.

use crate::model::{HEAD, Reading, Remark, YAML_V0, YAML_V1, read};
use rstest::rstest;
use tickproof_remarks_core::{self as parser, Parser, Storage};

#[rstest]
#[case::empty("")]
#[case::blank(" \n\r\n\t\n")]
#[case::comments("# one\n  # two")]
#[case::byte_order_mark("\u{feff}")]
#[case::end_markers("...\n...")]
fn no_document_is_a_clean_end(#[case] input: &str, #[values(YAML_V0, YAML_V1)] format: parser::Format) {
    assert_eq!(read(format, input), Reading::clean(&[]));
}

#[rstest]
#[case::no_end_marker(HEAD)]
#[case::repeated_end_marker(&format!("{HEAD}...\n...\n"))]
#[case::cr_lf(&HEAD.replace('\n', "\r\n"))]
#[case::cr(&HEAD.replace('\n', "\r"))]
#[case::byte_order_mark(&format!("\u{feff}{HEAD}"))]
#[case::directive(&format!("%YAML 1.2\n{HEAD}...\n"))]
#[case::tag_directive("%TAG !r! !Mis\n--- !r!sed {Pass: p, Name: n, Function: f}\n...\n")]
#[case::comments("# a\n--- !Missed # b\nPass: p # c\n# d\nName: n\n\nFunction: f\n... # e\n")]
#[case::no_start_marker("!Missed\nPass: p\nName: n\nFunction: f\n...\n")]
#[case::quoted_keys("--- !Missed\n'Pass': p\n\"Name\": n\nFunction : f\n")]
#[case::tab_after_colon(&HEAD.replace(": ", ":\t"))]
#[case::trailing_spaces(&HEAD.replace('\n', "  \n"))]
#[case::anchor_and_tag("--- !Missed\nPass: &a p\nName: !!str n\nFunction: f\n")]
#[case::last_duplicate_wins("--- !Missed\nPass: q\nName: n\nFunction: f\nPass: p\nArgs: []\n")]
fn the_way_a_file_is_saved_makes_no_difference(#[case] document: &str) {
    let twice = document.repeat(2);
    for input in [&twice, twice.trim_end()] {
        assert_eq!(read(YAML_V1, input), Reading::clean(&[Remark::head(), Remark::head()]));
    }
}

#[rstest]
#[case("''", "")]
#[case("''''", "'")]
#[case("''''''", "''")]
#[case("''' inlined into '''", "' inlined into '")]
#[case("'it''s'", "it's")]
#[case("x'", "x'")]
#[case("voilà\tÅ𐐀", "voilà\tÅ𐐀")]
#[case("'é''中 '", "é'中 ")]
#[case("~", "~")]
#[case("a#b:c", "a#b:c")]
#[case(r#""""#, "")]
#[case(r#""\n""#, "\n")]
#[case(r#""café.c""#, "café.c")]
#[case(r#""\x01\xe9\u2028\U0001F600\t\r\\\"""#, "\x01é\u{2028}😀\t\r\\\"")]
#[case(r#""\0\a\e\N\_\/""#, "\0\x07\x1b\u{85}\u{a0}/")]
#[case("\"\x7f\"", "\x7f")]
#[case("one\n      two", "one two")]
#[case("'one\n\n      two'", "one\ntwo")]
#[case("|\n      one\n      two", "one\ntwo\n")]
#[case(">-\n      one\n      two", "one two")]
fn strings_are_decoded(#[case] written: &str, #[case] value: &str, #[values(YAML_V0, YAML_V1)] format: parser::Format) {
    let expected = Remark { arguments: vec![("K".into(), value.into(), None)], ..Remark::head() };
    assert_eq!(read(format, format!("{HEAD}Args:\n  - K: {written}\n...\n")), Reading::clean(&[expected]));
}

#[rstest]
#[case("010", 10)]
#[case("'7'", 7)]
#[case("5000000000", 5_000_000_000)]
#[case("18446744073709551615", u64::MAX)]
fn hotness_is_decimal_and_has_64_bits(#[case] written: &str, #[case] hotness: u64) {
    let expected = Remark { hotness, ..Remark::head() };
    assert_eq!(read(YAML_V1, format!("{HEAD}Hotness: {written}\n")), Reading::clean(&[expected]));
}

#[test]
fn comments_between_documents_may_be_of_any_length() {
    let comments = format!("# {}\n", "-".repeat(1000)).repeat(300);
    assert_eq!(read(YAML_V1, comments + HEAD), Reading::clean(&[Remark::head()]));
}

#[test]
fn the_struct_api_takes_any_tag() {
    let expected = Remark { tag: "!Novel".into(), ..Remark::head() };
    assert_eq!(read(YAML_V0, HEAD.replace("Missed", "Novel")), Reading::clean(&[expected]));
}

#[rstest]
#[case::scanner("--- !Missed\nPass: 'a''b'\nName: 'n n'\nFunction: \"é\"\n")]
#[case::general("--- !Missed # é\n{ Function: \"é\", Pass: 'a''b', Name: 'n n' }\n")]
fn strings_are_borrowed_or_else_shared(#[case] document: &str) {
    let (input, storage) = (document.repeat(2), Storage::default());
    let mut parser = Parser::new(YAML_V1, input.as_bytes(), &storage);
    let [first, second] = [(); 2].map(|()| {
        let mut remark = parser::Remark::default();
        assert_eq!(parser.read(&mut remark), Ok(true));
        remark
    });
    for text in [second.tag, second.name, second.function] {
        assert!(input.as_bytes().as_ptr_range().contains(&text.as_ptr()), "{} is a copy", text.escape_ascii());
    }
    assert_eq!((first.pass, first.pass.as_ptr()), (&b"a'b"[..], second.pass.as_ptr()));
}

#[rstest]
fn a_file_name_may_hold_commas(
    #[values("a,b.c", "a, b.c", "a,", "a,,b", "a, Line", "a,\tb", "a, Line, Column")] file: &str,
    #[values(" ", " \n                   ")] gap: &str,
    #[values("\n", "\r\n")] line_end: &str,
) {
    let input =
        format!("--- !Missed\nPass: p\nName: n\nDebugLoc: {{ File: {file},{gap}Line: 1, Column: 2 }}\nFunction: f\n");
    let expected = Remark { location: Some((file.into(), 1, 2)), ..Remark::head() };
    assert_eq!(read(YAML_V1, input.replace('\n', line_end)), Reading::clean(&[expected]));
}

#[rstest]
#[case::not_utf_8(b"INST_\xfdbr:        '1'\n", b"INST_\xfdbr", b"1")]
#[case::like_a_comment(b"INST_add #: '1'\n", b"INST_add #", b"1")]
#[case::like_a_mapping(b"INST_a: b: '1'\n", b"INST_a: b", b"1")]
#[case::two_instructions(b"INST_lock\n\tor: '1'\n", b"INST_lock\n\tor", b"1")]
#[case::any_bytes_in_a_block(b"K:  |\n      a\n      \xe9\x01\n\n", b"K", b"a\n\xe9\x01\n")]
#[case::block_that_starts_deep(b"String:           |\n          a\n      b\n", b"String", b"    a\nb\n")]
#[case::block_with_cr_lf(b"K:  |\r\n        a\r\n      b\r\n", b"K", b"  a\nb\n")]
fn what_the_writer_does_not_escape_is_read_as_it_stands(
    #[case] written: &[u8],
    #[case] key: &[u8],
    #[case] value: &[u8],
) {
    let input =
        [HEAD.as_bytes(), b"Args:\n  - 'a''b': 'c\td'\n  - ", written, b"  - L: \"\\e\"\n...\n", HEAD.as_bytes()]
            .concat();
    assert_eq!(read(YAML_V0, &input).remarks.len(), 2);
    let (storage, mut remark) = (Storage::default(), parser::Remark::default());
    assert_eq!(Parser::new(YAML_V1, &input, &storage).read(&mut remark), Ok(true));
    let arguments: Vec<_> = remark.arguments.iter().map(|argument| (argument.key, argument.value)).collect();
    assert_eq!(arguments, [(&b"a'b"[..], &b"c\td"[..]), (key, value), (b"L", b"\x1b")]);
}

#[test]
fn a_function_need_not_have_a_name() {
    let expected = Remark { function: String::new(), ..Remark::head() };
    assert_eq!(read(YAML_V1, HEAD.replace("Function: f", "Function: ''")), Reading::clean(&[expected]));
}
