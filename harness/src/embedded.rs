//! What the build script put into the binary. `REFERENCE_LIBRARIES` are gzip-compressed, and an archive
//! among them is a list of ranges of the one named `pool`, as pairs of little-endian `u32`.

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The target triple that the harness itself runs on.
pub const HOST: &str = env!("TICKPROOF_HOST");
