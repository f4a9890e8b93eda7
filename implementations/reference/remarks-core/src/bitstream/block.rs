//! Blocks and their items. Remark containers never nest one block in another.

use super::abbreviation::{Abbreviation, Record};
use super::cursor::Cursor;
use super::damage::{Damage, Flaw, Result};
use crate::limits;

const TOP_LEVEL_WIDTH: u32 = 2;

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const PLAIN_RECORD: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

/// In BLOCKINFO, the record that says which block the definitions after it are for.
const SELECT_BLOCK: u64 = 1;

#[derive(Clone, Copy)]
pub(super) struct BlockKind {
    pub(super) id: u64,
    name: &'static str,
}

const BLOCK_INFO: BlockKind = BlockKind { id: 0, name: "BLOCKINFO" };
pub(super) const META: BlockKind = BlockKind { id: 8, name: "Meta" };
pub(super) const REMARK: BlockKind = BlockKind { id: 9, name: "Remark" };

impl BlockKind {
    #[cold]
    pub(super) fn flaw(self, flaw: Flaw) -> Box<Damage> {
        Box::new(Damage::InBlock(self.name, flaw))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub(super) id: u64,
    /// Of the ID that starts each item.
    width: u32,
    /// The position after the block, by its own account.
    pub(super) end: u64,
}

impl Header {
    pub(super) fn read(cursor: &mut Cursor) -> Result<Self> {
        let item = cursor.fixed(TOP_LEVEL_WIDTH);
        let (id, width) = match item {
            ENTER_BLOCK => (cursor.vbr(8)?, cursor.vbr(4)?),
            END_BLOCK => return Damage::Encoding("Expected subblock, but got unexpected end of bitstream.").fail(),
            _ => return Damage::Encoding("Expected subblock, but got unexpected record.").fail(),
        };
        cursor.align();
        let words = cursor.fixed(32);
        cursor.check()?;
        if !(1..=32).contains(&width) {
            return Damage::Encoding("can't enter sub-block: its code size is not 1 to 32 bits").fail();
        }
        Ok(Self { id, width: width as u32, end: cursor.position() + words * 32 })
    }

    pub(super) fn expect(cursor: &mut Cursor, kind: BlockKind) -> Result<Self> {
        let header = Self::read(cursor)?;
        if header.id == kind.id {
            Ok(header)
        } else {
            Damage::WrongBlock { expected: kind.name, found: header.id }.fail()
        }
    }
}

pub(super) enum Item<'a> {
    Record(Record<'a>),
    /// An abbreviation, which the block has taken in.
    Definition,
    End,
}

/// A block that is being read.
pub(super) struct Block<'i> {
    kind: BlockKind,
    header: Header,
    inherited: &'i [Abbreviation],
    local: Vec<Abbreviation>,
}

impl<'i> Block<'i> {
    pub(super) fn new(kind: BlockKind, header: Header, inherited: &'i [Abbreviation]) -> Self {
        Self { kind, header, inherited, local: Vec::new() }
    }

    pub(super) fn next<'a>(&mut self, cursor: &mut Cursor<'a>) -> Result<Item<'a>> {
        let id = cursor.fixed(self.header.width);
        cursor.check()?;
        match id {
            END_BLOCK => self.end(cursor).map(|()| Item::End),
            ENTER_BLOCK => Err(self.kind.flaw(Flaw::Subblock(cursor.vbr(8)?))),
            DEFINE_ABBREVIATION => add(&mut self.local, [Abbreviation::define(cursor)?]).map(|()| Item::Definition),
            PLAIN_RECORD => Record::read_plain(cursor).map(Item::Record),
            _ => match self.inherited.iter().chain(&self.local).nth((id - FIRST_ABBREVIATION) as usize) {
                Some(abbreviation) => abbreviation.read(cursor).map(Item::Record),
                None => Damage::Encoding("Invalid abbrev number").fail(),
            },
        }
    }

    /// A length that disagrees with the content means that one of them is damaged.
    fn end(&self, cursor: &mut Cursor) -> Result<()> {
        cursor.align();
        cursor.check()?;
        if cursor.position() == self.header.end { Ok(()) } else { Err(self.kind.flaw(Flaw::Length)) }
    }
}

fn add(list: &mut Vec<Abbreviation>, more: impl IntoIterator<Item = Abbreviation>) -> Result<()> {
    list.extend(more);
    if list.len() > limits::ABBREVIATIONS { Damage::TooManyAbbreviations.fail() } else { Ok(()) }
}

/// The abbreviations that every block of a kind inherits.
#[derive(Default)]
pub(super) struct BlockInfo {
    pub(super) meta: Vec<Abbreviation>,
    pub(super) remark: Vec<Abbreviation>,
}

impl BlockInfo {
    pub(super) fn read(cursor: &mut Cursor) -> Result<Self> {
        let mut probe = *cursor;
        if probe.fixed(TOP_LEVEL_WIDTH) != ENTER_BLOCK || probe.vbr(8)? != BLOCK_INFO.id {
            return Damage::NoBlockInfo.fail();
        }
        let mut block = Block::new(BLOCK_INFO, Header::read(cursor)?, &[]);
        let (mut info, mut selected) = (Self::default(), None);
        loop {
            match block.next(cursor)? {
                Item::End => return Ok(info),
                Item::Record(record) if record.code == SELECT_BLOCK => selected = record.operands::<1>(),
                Item::Record(_) => {}
                Item::Definition => match selected {
                    Some([id]) if id == META.id => add(&mut info.meta, block.local.pop())?,
                    Some([id]) if id == REMARK.id => add(&mut info.remark, block.local.pop())?,
                    Some(_) => block.local.clear(),
                    None => return Damage::BlockInfo.fail(),
                },
            }
        }
    }
}
