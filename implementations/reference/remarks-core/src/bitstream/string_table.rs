use super::block::META;
use super::damage::{Damage, Flaw, Result};
use crate::limits;

/// Strings that each end in a NUL, numbered from zero.
#[derive(Default)]
pub(super) struct StringTable<'a> {
    blob: &'a [u8],
    /// Where each string starts, and where one more would.
    starts: Vec<u32>,
}

impl<'a> StringTable<'a> {
    pub(super) fn new(blob: &'a [u8]) -> Result<Self> {
        if blob.len() as u64 > limits::FILE_BYTES || blob.last().is_some_and(|&last| last != 0) {
            return Err(META.flaw(Flaw::MalformedRecord("String table")));
        }
        let after_terminators = memchr::memchr_iter(0, blob).map(|terminator| terminator as u32 + 1);
        Ok(Self { blob, starts: [0].into_iter().chain(after_terminators).collect() })
    }

    #[inline(always)]
    pub(super) fn get(&self, index: u64) -> Option<&'a [u8]> {
        let index = usize::try_from(index).ok()?;
        let [start, next] = *self.starts.get(index..)?.first_chunk()?;
        self.blob.get(start as usize..next as usize - 1)
    }

    pub(super) fn expect(&self, index: u64) -> Result<&'a [u8]> {
        self.get(index).ok_or_else(|| Box::new(Damage::StringIndex { index, size: self.starts.len() - 1 }))
    }
}
