//! What both targets demand of any bytes, beyond no panic, hang or outsized allocation.

use tickproof_remarks_core::{Format, Parser, Remark, Storage};

/// The fast path and the general reader give the same remarks and errors, and their last answer repeats.
pub fn check(format: Format, input: &[u8]) {
    // A made-up path must not reach the machine's files.
    let storage = Storage::without_files();
    let mut usual = Parser::new(format, input, &storage);
    let mut general = Parser::new(format, input, &storage).without_scanner();
    let (mut remark, mut twin) = (Remark::default(), Remark::default());
    loop {
        let outcome = usual.read(&mut remark);
        assert_eq!(outcome, general.read(&mut twin));
        match &outcome {
            Ok(true) => assert_eq!(remark, twin),
            Err(error) if !error.is_final() => {}
            _ => return assert_eq!(usual.read(&mut remark), outcome),
        }
    }
}
