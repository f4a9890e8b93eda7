//! Records, and the abbreviations with which a stream says how it packs them.

use super::cursor::Cursor;
use super::damage::{Damage, Result};

/// No record that we use has more. Further operands are counted and dropped.
const MOST_OPERANDS: usize = 5;
const WIDEST_FIELD: u64 = 32;
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

#[derive(Default)]
pub(super) struct Record<'a> {
    pub(super) code: u64,
    pub(super) blob: Option<&'a [u8]>,
    operands: [u64; MOST_OPERANDS],
    count: usize,
}

impl Record<'_> {
    pub(super) fn read_plain(cursor: &mut Cursor) -> Result<Self> {
        let mut record = Self { code: cursor.vbr(6)?, ..Self::default() };
        record.push_array(cursor, Operand::Vbr(6))?;
        Ok(record)
    }

    /// The operands, if there are exactly `N`.
    pub(super) fn operands<const N: usize>(&self) -> Option<[u64; N]> {
        self.operands.first_chunk().copied().filter(|_| self.count == N)
    }

    fn push(&mut self, value: u64) {
        if let Some(slot) = self.operands.get_mut(self.count) {
            *slot = value;
        }
        self.count = self.count.saturating_add(1);
    }

    /// Every element takes at least a bit, so the stream's size bounds the work whatever length it claims.
    fn push_array(&mut self, cursor: &mut Cursor, element: Operand) -> Result<()> {
        for _ in 0..cursor.vbr(6)? {
            self.push(element.read(cursor)?);
            cursor.check()?;
        }
        cursor.check()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operand {
    Literal(u64),
    Fixed(u32),
    Vbr(u32),
    Char6,
    Array,
    Blob,
}

impl Operand {
    fn define(cursor: &mut Cursor) -> Result<Self> {
        if cursor.fixed(1) == 1 {
            return cursor.vbr(8).map(Self::Literal);
        }
        let encoding = cursor.fixed(3);
        cursor.check()?;
        match encoding {
            1 | 2 => match cursor.vbr(5)? {
                0 => Ok(Self::Literal(0)),
                width @ 1..=WIDEST_FIELD if encoding == 1 => Ok(Self::Fixed(width as u32)),
                width @ 1..=WIDEST_FIELD => Ok(Self::Vbr(width as u32)),
                _ => Damage::Encoding("Fixed or VBR abbrev record with size > MaxChunkData").fail(),
            },
            3 => Ok(Self::Array),
            4 => Ok(Self::Char6),
            5 => Ok(Self::Blob),
            _ => Damage::Encoding("Invalid encoding").fail(),
        }
    }

    fn read(self, cursor: &mut Cursor) -> Result<u64> {
        match self {
            Self::Literal(value) => Ok(value),
            Self::Fixed(width) => Ok(cursor.fixed(width)),
            Self::Vbr(width) => cursor.vbr(width),
            Self::Char6 => Ok(CHAR6[cursor.fixed(6) as usize].into()),
            Self::Array | Self::Blob => Damage::Encoding("Abbreviation starts with an Array or a Blob").fail(),
        }
    }
}

/// How each operand of a record is packed. The first is the record's code.
pub(super) struct Abbreviation(Box<[Operand]>);

impl Abbreviation {
    pub(super) fn define(cursor: &mut Cursor) -> Result<Self> {
        let operands = (0..cursor.vbr(5)?).map(|_| Operand::define(cursor)).collect::<Result<Box<_>>>()?;
        cursor.check()?;
        if operands.is_empty() { Damage::Encoding("Abbrev record with no operands").fail() } else { Ok(Self(operands)) }
    }

    pub(super) fn operands(&self) -> &[Operand] {
        &self.0
    }

    pub(super) fn read<'a>(&self, cursor: &mut Cursor<'a>) -> Result<Record<'a>> {
        let mut record = Record { code: self.0[0].read(cursor)?, ..Record::default() };
        for (index, &operand) in self.0.iter().enumerate().skip(1) {
            match (operand, &self.0[index + 1..]) {
                (Operand::Array, &[element @ (Operand::Fixed(_) | Operand::Vbr(_) | Operand::Char6)]) => {
                    record.push_array(cursor, element)?;
                    break;
                }
                (Operand::Array, [_]) => {
                    return Damage::Encoding("Array element type has to be an encoding of a type").fail();
                }
                (Operand::Array, _) => return Damage::Encoding("Array op not second to last").fail(),
                (Operand::Blob, _) => record.blob = Some(cursor.blob()?),
                _ => record.push(operand.read(cursor)?),
            }
        }
        cursor.check()?;
        Ok(record)
    }
}
