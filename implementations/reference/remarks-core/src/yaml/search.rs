//! Searches sixteen bytes at a time. Most strings end within the first step, where a call into `memchr` would
//! cost more than the search.

const LANES: usize = 16;

/// Where the first byte that `stops` marks is, or the length of `text`. `stops` must mark NUL.
/// Without a branch in it, the compiler tests all lanes with vector instructions.
#[inline(always)]
fn first(text: &[u8], stops: impl Fn(u8) -> bool) -> usize {
    let mut rest = text;
    loop {
        let mut lanes = rest.first_chunk().copied().unwrap_or_else(|| padded(rest));
        for lane in &mut lanes {
            *lane = if stops(*lane) { u8::MAX } else { 0 };
        }
        if let Some(lane) = first_marked(lanes) {
            return text.len() - rest.len() + lane as usize;
        }
        rest = &rest[LANES..];
    }
}

/// The compiler does not find this instruction by itself, and it saves a quarter of the parser's time.
#[cfg(target_feature = "sse2")]
#[inline(always)]
fn first_marked(lanes: [u8; LANES]) -> Option<u32> {
    let marks = safe_arch::move_mask_i8_m128i(lanes.into());
    (marks != 0).then(|| marks.trailing_zeros())
}

#[cfg(not(target_feature = "sse2"))]
#[inline(always)]
fn first_marked(lanes: [u8; LANES]) -> Option<u32> {
    let marks = u128::from_le_bytes(lanes);
    (marks != 0).then(|| marks.trailing_zeros() / u8::BITS)
}

#[cold]
fn padded(tail: &[u8]) -> [u8; LANES] {
    let mut lanes = [0; LANES];
    lanes[..tail.len()].copy_from_slice(tail);
    lanes
}

/// The length of the leading run of printable ASCII that has none of `stops`.
#[inline(always)]
pub(super) fn printable_until<const N: usize>(text: &[u8], stops: [u8; N]) -> usize {
    first(text, |byte| {
        // Adding one makes DEL negative, as every byte above it is or becomes zero.
        let unprintable = byte.wrapping_add(1).cast_signed() <= b' '.cast_signed();
        stops.iter().fold(unprintable, |marked, stop| marked | (byte == *stop))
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
    first(text, |byte| byte != b' ')
}
