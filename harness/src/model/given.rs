//! The bytes that a library was given, as reports show them.

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

const KEPT_BYTES: usize = 1024;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Given {
    /// Up to 1,024 bytes, written as a case's `escaped` input is.
    pub start: String,
    /// The size of the whole.
    pub bytes: u64,
    /// `start` is not the whole.
    pub is_cut: bool,
}

impl Given {
    pub fn new(start: &[u8], bytes: u64) -> Given {
        let kept = &start[..start.len().min(KEPT_BYTES)];
        // `escape_bytes` would write each blank as `\x20`.
        let words = kept.split_str(" ").map(|part| part.escape_bytes().to_string()).collect::<Vec<_>>();
        Given { start: words.join(" "), bytes, is_cut: (kept.len() as u64) < bytes }
    }
}
