//! What the build script put into the binary. `REFERENCE_LIBRARIES` are deflated, and an archive
//! among them is a list of ranges of the one named `pool`, as pairs of little-endian `u32`.

use std::sync::LazyLock;

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

type Files = Vec<(&'static str, &'static [u8])>;

/// The target triple that the harness itself runs on.
pub const HOST: &str = env!("TICKPROOF_HOST");
pub static SUITE: LazyLock<Files> = LazyLock::new(|| PACKED_SUITE.files());
pub static REFERENCE_SOURCES: LazyLock<Files> = LazyLock::new(|| PACKED_SOURCES.files());

/// Files that were joined and then compressed.
struct Packed {
    sizes: &'static [(&'static str, usize)],
    bytes: &'static [u8],
}

impl Packed {
    fn files(&self) -> Files {
        let mut rest: &[u8] = inflate(self.bytes).leak();
        self.sizes.iter().filter_map(|(name, size)| Some((*name, rest.split_off(..*size)?))).collect()
    }
}

pub fn inflate(embedded: &[u8]) -> Vec<u8> {
    miniz_oxide::inflate::decompress_to_vec(embedded).expect("the build script compressed this")
}
