//! Containers in one buffer. The texts are those of LLVM 22 where it has any.

use crate::bitstream_writer::Meta::{self, Blob, Plain};
use crate::bitstream_writer::{Content, Packing, REMARK, Record, Writer};
use crate::model::{Reading, Remark, drain, read};
use rstest::rstest;
use tickproof_remarks_core::{Format, Parser, Storage, limits};

const STANDALONE: Meta = Plain(1, &[0, 2]);
const VERSION: Meta = Plain(2, &[0]);
const TABLE: Meta = Blob(3, b"n\0p\0f\0");

fn header() -> Record {
    (5, vec![2, 0, 1, 2])
}

/// A container with one good remark, for a test to add to.
fn sound(packing: Packing) -> Writer {
    Writer::new(packing).meta(&[STANDALONE, VERSION, TABLE]).remarks(&[vec![header()]])
}

#[track_caller]
fn assert_fails_after_one_remark(writer: Writer, message: &str) {
    assert_eq!(read(Format::Bitstream, writer.bytes), Reading::failed(&[Remark::head()], message));
}

#[test]
fn an_empty_buffer_is_a_clean_end() {
    assert_eq!(read(Format::Bitstream, b""), Reading::clean(&[]));
}

#[rstest]
#[case(b"RM", "Unexpected end of file reading 2 of 2 bytes")]
#[case(b"--- !Missed", "Unknown magic number: expecting RMRK, got --- .")]
#[case(b"RMRK", "Error while parsing BLOCKINFO_BLOCK: expecting [ENTER_SUBBLOCK, BLOCKINFO_BLOCK, ...].")]
fn other_bytes_are_refused(#[case] input: &[u8], #[case] message: &str) {
    assert_eq!(read(Format::Bitstream, input), Reading::failed(&[], message));
}

#[rstest]
#[case(&[VERSION, TABLE], "Meta block: Missing container info.")]
#[case(&[STANDALONE, TABLE], "Meta block: Missing remark version.")]
#[case(&[STANDALONE, VERSION], "Meta block: Missing string table.")]
#[case(&[Plain(1, &[0, 1]), VERSION], "Meta block: Missing string table.")]
#[case(&[Plain(1, &[1, 1]), VERSION], "Meta block: Missing string table.")]
#[case(&[Plain(1, &[1, 0])], "Meta block: Missing external file path.")]
#[case(&[Plain(1, &[0, 3]), VERSION, TABLE], "Meta block: Invalid container type.")]
#[case(&[Plain(1, &[1, 2]), VERSION, TABLE], "Meta block: Invalid container type.")]
#[case(&[Plain(1, &[0])], "Meta block: Malformed record entry (Container info).")]
#[case(&[Plain(20, &[])], "Meta block: Unknown record entry (20).")]
#[case(&[STANDALONE, VERSION, Blob(3, b"n\0p\0f")], "Meta block: Malformed record entry (String table).")]
#[case(&[Plain(1, &[2, 1])], "Unsupported remark container version (expected: 1, read: 2). Please upgrade")]
#[case(&[STANDALONE, Plain(2, &[9]), TABLE], "Unsupported remark version in container (expected: 0, read: 9).")]
fn bad_metadata_is_named(#[case] meta: &[Meta], #[case] text: &str) {
    let reading = read(Format::Bitstream, Writer::new(Packing::Usual).meta(meta).remarks(&[vec![header()]]).bytes);
    assert!(reading.remarks.is_empty() && reading.errors[0].contains(text), "{reading:?}");
}

#[rstest]
fn a_container_needs_remarks(#[values(0, 1)] version: u64) {
    let reading = read(Format::Bitstream, Content::new(&[], 0).whole_file(version, Packing::Usual));
    assert_eq!(reading, Reading::failed(&[], "Container is non-empty, but does not contain any remarks blocks."));
}

#[rstest]
#[case(vec![], "Missing remark type.")]
#[case(vec![(5, vec![7, 0, 1, 2])], "Unknown remark type.")]
#[case(vec![header(), (20, vec![])], "Unknown record entry (20).")]
#[case(vec![header(), (6, vec![0, 1])], "Malformed record entry (Remark debug location).")]
#[case(vec![header(), (6, vec![0, 1 << 32, 1])], "Malformed record entry (Remark debug location).")]
#[case(vec![header(), (8, vec![0; 6])], "Malformed record entry (Argument with debug location).")]
fn a_bad_remark_is_named(#[case] records: Vec<Record>, #[case] text: &str) {
    let writer = sound(Packing::Plain).remarks(&[records, vec![header()]]);
    assert_fails_after_one_remark(writer, &format!("Error while parsing Remark block: {text}"));
}

#[rstest]
fn a_bad_index_is_named(#[values(3, 1 << 32, u64::MAX)] index: u64) {
    let writer = sound(Packing::Usual).remarks(&[vec![header(), (9, vec![0, index])]]);
    assert_fails_after_one_remark(writer, &format!("String with index {index} is out of bounds (size = 3)."));
}

#[rstest]
#[case::unknown_id(|w: &mut Writer| w.id(15), "Invalid abbrev number")]
#[case::wide_field(
    |w: &mut Writer| { w.define(5, 1); w.encoding(1, Some(33)) },
    "Fixed or VBR abbrev record with size > MaxChunkData"
)]
#[case::endless_number(|w: &mut Writer| { w.id(3); (0..3).for_each(|_| w.fixed(u64::MAX, 32)) }, "Unterminated VBR")]
#[case::array_of_nothing(
    |w: &mut Writer| { w.define(5, 2); w.encoding(3, None); w.encoding(1, Some(0)); w.id(4); w.vbr(u64::MAX, 6) },
    "Array element type has to be an encoding of a type"
)]
#[case::huge_blob(
    |w: &mut Writer| { w.define(5, 1); w.encoding(5, None); w.id(4); w.vbr(u64::MAX, 6) },
    "Blob ends too soon"
)]
#[case::many_abbreviations(
    |w: &mut Writer| (0..=limits::ABBREVIATIONS).for_each(|_| w.define(5, 0)),
    "A block has more than 256 abbreviations."
)]
fn a_bad_encoding_is_named(#[case] body: fn(&mut Writer), #[case] message: &str) {
    assert_fails_after_one_remark(sound(Packing::Plain).block(REMARK, 4, body), message);
}

#[test]
fn a_huge_operand_count_ends_with_the_input() {
    let writer = sound(Packing::Plain).block(REMARK, 4, |writer| {
        writer.id(3);
        writer.vbr(5, 6);
        writer.vbr(u64::MAX, 6);
    });
    let message = format!("Unexpected end of file reading {0} of {0} bytes", writer.bytes.len());
    assert_fails_after_one_remark(writer, &message);
}

#[test]
fn operands_may_come_as_an_array_of_char6() {
    let writer = sound(Packing::Plain).block(REMARK, 4, |writer| {
        writer.define(7, 2);
        writer.encoding(3, None);
        writer.encoding(4, None);
        writer.plain(5, &header().1);
        writer.id(4);
        writer.vbr(1, 6);
        writer.fixed(26, 6);
    });
    let hot = Remark { hotness: b'A'.into(), ..Remark::head() };
    assert_eq!(read(Format::Bitstream, writer.bytes), Reading::clean(&[Remark::head(), hot]));
}

#[test]
fn indices_too_long_for_the_scanner_are_read() {
    let remarks = [Remark { arguments: vec![("k".into(), "v".into(), None)], ..Remark::head() }];
    let input = Content::new(&remarks, 1 << 18).whole_file(0, Packing::Usual);
    assert_eq!(read(Format::Bitstream, input), Reading::clean(&remarks));
}

#[test]
fn too_many_arguments_are_refused() {
    let writer = sound(Packing::Plain).block(REMARK, 3, |writer| {
        writer.define(9, 2);
        (0..2).for_each(|_| writer.encoding(1, Some(0)));
        (0..=limits::ARGUMENTS).for_each(|_| writer.id(4));
    });
    let reading = drain(Parser::new(Format::Bitstream, &writer.bytes, &Storage::default()));
    assert_eq!(reading.errors, ["Error while parsing Remark block: A remark has more than 1048576 arguments."]);
}

#[rstest]
fn a_cut_or_a_tail_is_never_a_clean_end(#[values(0, 1)] version: u64) {
    let remarks = [Remark { location: Some(("a.c".into(), 1, 2)), hotness: 3, ..Remark::head() }];
    let input = Content::new(&remarks, 0).whole_file(version, Packing::Usual);
    for length in 1..input.len() {
        assert_eq!(read(Format::Bitstream, &input[..length]).errors.len(), 1, "cut to {length} bytes");
    }
    for tail in [&b"\0"[..], b"\0\0\0\0", &input] {
        let reading = read(Format::Bitstream, [&input, tail].concat());
        assert_eq!((&reading.remarks[..], reading.errors.len()), (&remarks[..], 1));
    }
}
