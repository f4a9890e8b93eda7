//! Seeded properties. Every `read` also holds the fast path against the general reader.

use crate::bitstream_writer::{Content, Packing};
use crate::model::{Location, Reading, Remark, YAML_V0, YAML_V1, read};
use crate::{libyaml, yaml_writer};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tickproof_remarks_core::Format;

fn text() -> impl Strategy<Value = String> {
    prop_oneof![
        3 => "[a-zA-Z_][a-zA-Z0-9_.]{0,60}",
        2 => "[ -~]{0,20}",
        2 => r#"[a '":#,{}\\\n-]{0,6}"#,
        1 => r"[^\x00]{0,8}",
    ]
}

fn location() -> impl Strategy<Value = Option<Location>> {
    option::of((text(), prop_oneof![0..99u32, any::<u32>()], prop_oneof![0..99u32, Just(u32::MAX)]))
}

prop_compose! {
    fn remark()(
        tag in "!(Passed|Missed|Analysis|AnalysisFPCommute|AnalysisAliasing|Failure)",
        pass in text(),
        [name, function] in [(); 2].map(|()| text().prop_filter("required", |text| !text.is_empty())),
        location in location(),
        hotness in prop_oneof![Just(0), 0..999u64, any::<u64>()],
        arguments in vec((prop_oneof![Just("String".to_owned()), text()], text(), location()), 0..4),
    ) -> Remark {
        Remark { tag, pass, name, function, location, hotness, arguments }
    }
}

fn remarks() -> impl Strategy<Value = Vec<Remark>> {
    vec(remark(), 1..4)
}

/// Where, how many bytes to take out, and what to put in.
type Edit = (Index, usize, Vec<u8>);

fn edits(byte: impl Strategy<Value = u8>) -> impl Strategy<Value = Vec<Edit>> {
    vec((any::<Index>(), 0..3usize, vec(byte, 0..3)), 1..3)
}

fn apply(mut input: Vec<u8>, edits: Vec<Edit>) -> Vec<u8> {
    for (place, removed, inserted) in edits {
        let start = place.index(input.len());
        input.splice(start..input.len().min(start + removed), inserted);
    }
    input
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(0x524d_524b),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn yaml_gives_back_what_was_written(remarks in remarks()) {
        let block = yaml_writer::like_a_compiler(&remarks);
        for input in [yaml_writer::in_flow_style(&remarks), block.replace('\n', "\r\n"), block] {
            prop_assert_eq!(&libyaml::read(input.as_bytes()), &remarks, "the test's own writer is wrong");
            prop_assert_eq!(read(YAML_V1, input), Reading::clean(&remarks));
        }
    }

    #[test]
    fn bitstream_and_yaml_agree(
        remarks in remarks(),
        version in 0..2u64,
        packing in select(&[Packing::Usual, Packing::Usual, Packing::Local, Packing::Plain]),
        unused_strings in select(&[0, 30, 60, 1020, 4090]),
    ) {
        let input = Content::new(&remarks, unused_strings).whole_file(version, packing);
        prop_assert_eq!(read(Format::Bitstream, input), read(YAML_V1, yaml_writer::like_a_compiler(&remarks)));
    }

    #[test]
    fn damaged_yaml_costs_no_earlier_remark(
        good in remarks(),
        victim in remark(),
        edits in edits(select(b" \t\n\r:#'\"\\-,{}[]&*!|>%.a0\x00\x7f\xc3\xff")),
    ) {
        let damaged = apply(yaml_writer::like_a_compiler(&[victim]).into(), edits);
        let input = [yaml_writer::like_a_compiler(&good).into(), damaged].concat();
        for format in [YAML_V0, YAML_V1] {
            let reading = read(format, &input);
            prop_assert!(reading.remarks.len() > good.len() || !reading.errors.is_empty(), "silent loss");
        }
        prop_assert!(read(YAML_V1, &input).remarks.starts_with(&good));
    }

    #[test]
    fn a_flipped_bit_never_loses_remarks_silently(remarks in remarks(), version in 0..2u64, bits in vec(any::<Index>(), 16)) {
        let sound = Content::new(&remarks, 0).whole_file(version, Packing::Usual);
        for bit in bits {
            let (mut input, bit) = (sound.clone(), bit.index(sound.len() * 8));
            input[bit / 8] ^= 1 << (bit % 8);
            let reading = read(Format::Bitstream, input);
            prop_assert!(reading.remarks.len() == remarks.len() || !reading.errors.is_empty());
        }
    }
}
