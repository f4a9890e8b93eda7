#![no_main]

use tickproof_remarks_core::{Dialect, Format};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    tickproof_fuzz::check(Format::Yaml(Dialect::V0), input);
    tickproof_fuzz::check(Format::Yaml(Dialect::V1), input);
});
