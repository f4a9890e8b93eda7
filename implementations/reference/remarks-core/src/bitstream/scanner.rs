//! Reads a remark block that is packed exactly as LLVM packs them, a record to a machine word. It reports no
//! errors: it declines, and the general reader starts the block again.

use super::abbreviation::Abbreviation;
use super::abbreviation::Operand::{Fixed, Literal, Vbr};
use super::cursor::{Cursor, Word};
use super::reader::{ARGUMENT, HEADER, HOTNESS, LOCATED_ARGUMENT, LOCATION};
use super::recent::RecentArguments;
use super::string_table::StringTable;
use crate::{Argument, Kind, Location, Remark, limits};

const ID_WIDTH: u32 = 4;

/// "Enter block 9, whose IDs are four bits wide", and the padding after it.
const BLOCK_START: u64 = 1 | 9 << 2 | (ID_WIDTH as u64) << 10;

const END_ID: u64 = 0;
const HEADER_ID: u64 = 4;
const LOCATION_ID: u64 = 5;
const HOTNESS_ID: u64 = 6;
const LOCATED_ARGUMENT_ID: u64 = 7;
const ARGUMENT_ID: u64 = 8;

/// An argument takes more than half a word, so a block of this many words cannot have too many.
const MOST_WORDS: u64 = limits::ARGUMENTS as u64 / 2;

/// Whether the IDs above mean, in this stream, what `scan` takes them to mean.
pub(super) fn understands(abbreviations: &[Abbreviation]) -> bool {
    abbreviations.iter().map(Abbreviation::operands).eq([
        &[Literal(HEADER), Fixed(3), Vbr(6), Vbr(6), Vbr(8)][..],
        &[Literal(LOCATION), Vbr(7), Fixed(32), Fixed(32)],
        &[Literal(HOTNESS), Vbr(8)],
        &[Literal(LOCATED_ARGUMENT), Vbr(7), Vbr(7), Vbr(7), Fixed(32), Fixed(32)],
        &[Literal(ARGUMENT), Vbr(7), Vbr(7)],
    ])
}

/// Reads the block at `cursor` into the empty `remark`, and answers the position after it.
#[inline(never)]
pub(super) fn scan<'a>(
    mut cursor: Cursor,
    strings: &StringTable<'a>,
    recent: &mut RecentArguments<'a>,
    remark: &mut Remark<'a>,
) -> Option<u64> {
    let (start, words) = (cursor.fixed(32), cursor.fixed(32));
    let end = cursor.position() + words * 32;
    let mut word = cursor.word();
    if start != BLOCK_START || words > MOST_WORDS || end > cursor.end() || word.fixed(ID_WIDTH) != HEADER_ID {
        return None;
    }
    remark.kind = *Kind::ALL.get(word.fixed(3) as usize)?;
    remark.tag = remark.kind.tag();
    remark.name = strings.get(word.vbr::<6>()?)?;
    remark.pass = strings.get(word.vbr::<6>()?)?;
    word = cursor.after(word)?;
    remark.function = strings.get(word.vbr::<8>()?)?;
    word = cursor.after(word)?;

    let mut id = word.fixed(ID_WIDTH);
    if id == LOCATION_ID {
        remark.location = Some(location(&mut cursor, word, strings)?);
        word = cursor.word();
        id = word.fixed(ID_WIDTH);
    }
    if id == HOTNESS_ID {
        cursor.after(word)?;
        remark.hotness = hotness(&mut cursor)?;
        word = cursor.word();
        id = word.fixed(ID_WIDTH);
    }
    while matches!(id, ARGUMENT_ID | LOCATED_ARGUMENT_ID) && cursor.position() < end {
        let (key, value) = recent.strings(word.vbr_pair::<7>()?, strings)?;
        word = cursor.after(word)?;
        if id == ARGUMENT_ID {
            remark.arguments.push(Argument { key, value, location: None });
        } else {
            remark.arguments.push(Argument { key, value, location: Some(location(&mut cursor, word, strings)?) });
            word = cursor.word();
        }
        id = word.fixed(ID_WIDTH);
    }
    cursor.after(word)?;
    cursor.align();
    (id == END_ID && cursor.position() == end).then_some(end)
}

#[inline(always)]
fn location<'a>(cursor: &mut Cursor, mut word: Word, strings: &StringTable<'a>) -> Option<Location<'a>> {
    let file = strings.get(word.vbr::<7>()?)?;
    cursor.after(word)?;
    Some(Location { file, line: cursor.fixed(32) as u32, column: cursor.fixed(32) as u32 })
}

#[inline(always)]
fn hotness(cursor: &mut Cursor) -> Option<u64> {
    // Only a copy goes to a function that is not inlined, so that the cursor can stay in registers.
    let mut copy = *cursor;
    let value = copy.vbr(8).ok()?;
    *cursor = copy;
    Some(value)
}
