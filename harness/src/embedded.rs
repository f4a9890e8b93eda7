//! What the build script put into the binary. `REFERENCE_LIBRARIES` are gzip-compressed.

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The target triple that the harness itself runs on.
pub const HOST: &str = env!("TICKPROOF_HOST");
