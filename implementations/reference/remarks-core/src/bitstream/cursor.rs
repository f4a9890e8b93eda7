//! Reads bits, least significant first. Past the end it reads zeros, so that one `check` covers a whole record.

use super::damage::{Damage, Result};
use std::num::NonZero;

/// Eight bytes, less the seven bits of the first that may have been read.
const PEEKED_BITS: u32 = 57;

#[derive(Clone, Copy, Default)]
pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: u64,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    pub(super) fn position(&self) -> u64 {
        self.position
    }

    pub(super) fn end(&self) -> u64 {
        self.bytes.len() as u64 * 8
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.position >= self.end()
    }

    /// Fails if anything so far was read from beyond the end.
    pub(super) fn check(&self) -> Result<()> {
        if self.position > self.end() { Damage::Truncated(self.bytes.len()).fail() } else { Ok(()) }
    }

    /// Moves to `position`, which has to be within the stream.
    pub(super) fn jump(&mut self, position: u64) -> Result<()> {
        self.position = position;
        self.check()
    }

    /// The next `PEEKED_BITS` or more.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let start = (self.position / 8) as usize;
        let word = match self.bytes.get(start..start + 8).and_then(<[u8]>::first_chunk) {
            Some(&word) => word,
            None => padded(self.bytes.get(start..).unwrap_or_default()),
        };
        u64::from_le_bytes(word) >> (self.position % 8)
    }

    /// A field of up to 32 bits.
    #[inline(always)]
    pub(super) fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & low_bits(width);
        self.position += u64::from(width);
        value
    }

    /// A number in chunks of 1 to 32 bits, whose top bit says that another follows.
    pub(super) fn vbr(&mut self, width: u32) -> Result<u64> {
        let (mut value, mut shift) = (0u128, 0);
        for _ in 0..u64::BITS {
            let chunk = self.fixed(width);
            value |= u128::from(chunk & low_bits(width - 1)) << shift;
            shift += width - 1;
            if chunk >> (width - 1) == 0 {
                return u64::try_from(value).or_else(|_| Damage::Encoding("VBR value exceeds 64 bits").fail());
            }
            if shift >= u64::BITS {
                break;
            }
        }
        Damage::Encoding("Unterminated VBR").fail()
    }

    #[inline(always)]
    pub(super) fn word(&self) -> Word {
        Word { bits: self.peek(), taken: 0 }
    }

    /// Moves past what was taken from `word`, unless that is more than it surely held, and gives the next one.
    #[inline(always)]
    pub(super) fn after(&mut self, word: Word) -> Option<Word> {
        self.position += u64::from(word.taken);
        (word.taken <= PEEKED_BITS).then(|| self.word())
    }

    #[inline(always)]
    pub(super) fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    pub(super) fn blob(&mut self) -> Result<&'a [u8]> {
        let length = self.vbr(6)?;
        self.align();
        self.check()?;
        let rest = &self.bytes[(self.position / 8) as usize..];
        if length.checked_next_multiple_of(4).is_none_or(|padded| padded > rest.len() as u64) {
            return Damage::Encoding("Blob ends too soon").fail();
        }
        self.position += length * 8;
        self.align();
        Ok(&rest[..length as usize])
    }
}

/// The bits at a cursor, from which several short fields can be taken without going back to memory.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub(super) bits: u64,
    taken: u32,
}

impl Word {
    #[inline(always)]
    pub(super) fn fixed(&mut self, width: u32) -> u64 {
        let value = self.bits & low_bits(width);
        (self.bits, self.taken) = (self.bits >> width, self.taken + width);
        value
    }

    /// The bits of two numbers in a row, not decoded.
    #[inline(always)]
    pub(super) fn vbr_pair<const WIDTH: u32>(&mut self) -> Option<Self> {
        let last_chunks =
            !self.bits & (0..u64::BITS / WIDTH).map(|chunk| 1 << (chunk * WIDTH + WIDTH - 1)).sum::<u64>();
        let second = NonZero::new(last_chunks & last_chunks.wrapping_sub(1))?;
        let bits = self.bits & (second.get() ^ (second.get() - 1));
        self.taken += second.trailing_zeros() + 1;
        Some(Self { bits, taken: 0 })
    }

    /// A number of up to four chunks. It has no branch for each, since their count is unpredictable.
    #[inline(always)]
    pub(super) fn vbr<const WIDTH: u32>(&mut self) -> Option<u64> {
        let chunks = [0, 1, 2, 3];
        let last_chunks = !self.bits & chunks.iter().map(|chunk| 1 << (chunk * WIDTH + WIDTH - 1)).sum::<u64>();
        let width = NonZero::new(last_chunks)?.trailing_zeros() + 1;
        let bits = self.bits & ((last_chunks - 1) ^ last_chunks);
        self.fixed(width);
        Some(chunks.iter().map(|chunk| (bits >> chunk) & (low_bits(WIDTH - 1) << (chunk * (WIDTH - 1)))).sum())
    }
}

#[inline(always)]
fn low_bits(count: u32) -> u64 {
    (1 << count) - 1
}

#[cold]
fn padded(tail: &[u8]) -> [u8; 8] {
    let mut word = [0; 8];
    word[..tail.len()].copy_from_slice(tail);
    word
}
