#![no_main]

use tickproof_remarks_core::Format;

libfuzzer_sys::fuzz_target!(|input: &[u8]| tickproof_fuzz::check(Format::Bitstream, input));
