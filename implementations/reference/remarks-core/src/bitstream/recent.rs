//! Most arguments repeat an earlier one bit for bit, and finding that one is quicker than decoding them.

use super::cursor::Word;
use super::string_table::StringTable;

/// More would not stay in the first-level cache.
const SLOTS: usize = 512;

#[derive(Clone, Copy)]
struct Slot<'a> {
    bits: u64,
    key: &'a [u8],
    value: &'a [u8],
}

/// A direct-mapped cache. The default has no slots and answers nothing.
#[derive(Default)]
pub(super) struct RecentArguments<'a>(Box<[Slot<'a>]>);

impl<'a> RecentArguments<'a> {
    /// A small stream gets few slots, since filling them all would take longer than reading it.
    pub(super) fn new(stream_bits: u64) -> Self {
        let slots = (stream_bits / 256).min(SLOTS as u64).next_power_of_two() as usize;
        // No pair of numbers is all ones, since its last chunk says that none follows.
        Self(vec![Slot { bits: u64::MAX, key: b"", value: b"" }; slots].into())
    }

    /// The key and the value whose two indices are in `pair`.
    #[inline(always)]
    pub(super) fn strings(&mut self, mut pair: Word, table: &StringTable<'a>) -> Option<(&'a [u8], &'a [u8])> {
        let bits = pair.bits;
        let fibonacci_hash = bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOTS.ilog2());
        let slot = self.0.get_mut(fibonacci_hash as usize & self.0.len().wrapping_sub(1))?;
        if slot.bits != bits {
            *slot = Slot { bits, key: table.get(pair.vbr::<7>()?)?, value: table.get(pair.vbr::<7>()?)? };
        }
        Some((slot.key, slot.value))
    }
}
