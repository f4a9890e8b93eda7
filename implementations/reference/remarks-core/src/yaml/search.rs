//! Searches sixteen bytes at a time. Most strings end within the first step, where a call into `memchr` would
//! cost more than the search.

use wide::{i8x16, u8x16};

const LANES: usize = 16;

/// Where the first byte that `stops` marks is, or the length of `text`. `stops` must mark NUL.
#[inline(always)]
fn first(text: &[u8], stops: impl Fn(i8x16) -> i8x16) -> usize {
    let mut rest = text;
    loop {
        let lanes = rest.first_chunk().copied().unwrap_or_else(|| padded(rest));
        let marked = stops(u8x16::new(lanes).cast_signed()).to_bitmask();
        if marked != 0 {
            return text.len() - rest.len() + marked.trailing_zeros() as usize;
        }
        rest = &rest[LANES..];
    }
}

#[cold]
fn padded(tail: &[u8]) -> [u8; LANES] {
    let mut lanes = [0; LANES];
    lanes[..tail.len()].copy_from_slice(tail);
    lanes
}

#[inline(always)]
fn splat(byte: u8) -> i8x16 {
    i8x16::splat(byte.cast_signed())
}

/// The length of the leading run of printable ASCII that has none of `stops`.
#[inline(always)]
pub(super) fn printable_until<const N: usize>(text: &[u8], stops: [u8; N]) -> usize {
    first(text, |bytes| {
        // Adding one makes DEL negative, as every byte above it is or becomes zero.
        let unprintable = (bytes + splat(1)).simd_lt(splat(b' ' + 1));
        stops.into_iter().fold(unprintable, |marked, stop| marked | bytes.simd_eq(splat(stop)))
    })
}

/// The same, but tabs and letters in UTF-8 count as printable.
#[inline(always)]
pub(super) fn text_until<const N: usize>(text: &[u8], stops: [u8; N]) -> usize {
    let length = printable_until(text, stops);
    if matches!(text.get(length), Some(b'\t' | 0x80..)) { past_rare(text, length, stops) } else { length }
}

#[cold]
fn past_rare<const N: usize>(text: &[u8], mut length: usize, stops: [u8; N]) -> usize {
    let is_rare = |next: &char| *next == '\t' || (!next.is_ascii() && next.is_alphabetic());
    while let Some(rare) = first_character(&text[length..]).filter(is_rare) {
        length += rare.len_utf8();
        length += printable_until(&text[length..], stops);
    }
    length
}

fn first_character(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// How many spaces `text` starts with.
#[inline(always)]
pub(super) fn spaces(text: &[u8]) -> usize {
    first(text, |bytes| !bytes.simd_eq(splat(b' ')))
}
