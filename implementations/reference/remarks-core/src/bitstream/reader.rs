//! Turns remark blocks into remarks.

use super::abbreviation::{Abbreviation, Layout, Record};
use super::block::{Block, FIRST_ABBREVIATION, Header, Item, REMARK};
use super::cursor::Cursor;
use super::damage::{Damage, Flaw, Result};
use super::string_table::StringTable;
use crate::{Argument, Kind, Location, Remark, limits};
use std::ops::Range;

const HEADER: u64 = 5;
const LOCATION: u64 = 6;
const HOTNESS: u64 = 7;
const LOCATED_ARGUMENT: u64 = 8;
const ARGUMENT: u64 = 9;

const LOCATION_NAME: &str = "Remark debug location";
const LOCATED_ARGUMENT_NAME: &str = "Argument with debug location";

/// The default has no remarks.
#[derive(Default)]
pub(crate) struct Reader<'a> {
    cursor: Cursor<'a>,
    /// The bits of the meta block that follows the remarks in container version 1.
    late_meta: Option<Range<u64>>,
    abbreviations: Vec<Abbreviation>,
    strings: StringTable<'a>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        cursor: Cursor<'a>,
        late_meta: Option<Range<u64>>,
        abbreviations: Vec<Abbreviation>,
        strings: StringTable<'a>,
    ) -> Self {
        Self { cursor, late_meta, abbreviations, strings }
    }

    pub(crate) fn read(&mut self, remark: &mut Remark<'a>) -> Result<bool> {
        if let Some(meta) = self.late_meta.take_if(|meta| meta.start == self.cursor.position()) {
            self.cursor.jump(meta.end)?;
            if !self.cursor.is_at_end() {
                return Damage::TrailingData.fail();
            }
        }
        if self.cursor.is_at_end() {
            return Ok(false);
        }
        remark.clear();
        self.cursor = self.read_block(self.cursor, Builder { remark, strings: &self.strings, has_header: false })?;
        Ok(true)
    }

    /// Takes and returns the cursor by value, which keeps it in registers.
    fn read_block(&self, mut cursor: Cursor<'a>, mut builder: Builder<'_, 'a>) -> Result<Cursor<'a>> {
        let header = Header::expect(&mut cursor, REMARK)?;
        let mut block = Block::new(REMARK, header, &self.abbreviations);
        loop {
            let id = cursor.fixed(header.width);
            let inherited = self.abbreviations.get(id.wrapping_sub(FIRST_ABBREVIATION) as usize);
            match inherited.map_or(Layout::Other, |abbreviation| abbreviation.layout) {
                Layout::Argument => {
                    let text = [cursor.short_vbr::<7>()?, cursor.short_vbr::<7>()?];
                    cursor.check()?;
                    builder.argument(text, None)?;
                }
                Layout::LocatedArgument => {
                    let text = [cursor.short_vbr::<7>()?, cursor.short_vbr::<7>()?];
                    builder.argument(text, Some(read_location(&mut cursor)?))?;
                }
                Layout::Location => builder.location(read_location(&mut cursor)?)?,
                Layout::Header => {
                    let (kind, name) = (cursor.fixed(3), cursor.short_vbr::<6>()?);
                    let (pass, function) = (cursor.short_vbr::<6>()?, cursor.short_vbr::<8>()?);
                    cursor.check()?;
                    builder.header([kind, name, pass, function])?;
                }
                Layout::Other => {
                    let mut copy = cursor;
                    match block.item(id, &mut copy)? {
                        Item::Record(record) => builder.record(&record)?,
                        Item::Definition => {}
                        Item::End if builder.has_header => return Ok(copy),
                        Item::End => return Err(REMARK.flaw(Flaw::Missing("remark type"))),
                    }
                    cursor = copy;
                }
            }
        }
    }
}

#[inline(always)]
fn read_location(cursor: &mut Cursor) -> Result<[u64; 3]> {
    let operands = [cursor.short_vbr::<7>()?, cursor.fixed(32), cursor.fixed(32)];
    cursor.check().map(|()| operands)
}

/// Gives the operands of each record their meaning, however they were packed.
struct Builder<'r, 'a> {
    remark: &'r mut Remark<'a>,
    strings: &'r StringTable<'a>,
    has_header: bool,
}

impl<'a> Builder<'_, 'a> {
    fn record(&mut self, record: &Record) -> Result<()> {
        match record.code {
            HEADER => self.header(operands(record, "Remark header")?),
            LOCATION => self.location(operands(record, LOCATION_NAME)?),
            HOTNESS => operands(record, "Remark hotness").map(|[hotness]| self.remark.hotness = hotness),
            LOCATED_ARGUMENT => {
                let [key, value, location @ ..] = operands::<5>(record, LOCATED_ARGUMENT_NAME)?;
                self.argument([key, value], Some(location))
            }
            ARGUMENT => self.argument(operands(record, "Argument")?, None),
            code => Err(REMARK.flaw(Flaw::UnknownRecord(code))),
        }
    }

    #[inline(always)]
    fn header(&mut self, [kind, name, pass, function]: [u64; 4]) -> Result<()> {
        let kind = usize::try_from(kind).ok().and_then(|kind| Kind::ALL.get(kind));
        self.remark.kind = *kind.ok_or_else(|| REMARK.flaw(Flaw::RemarkType))?;
        self.remark.tag = self.remark.kind.tag();
        self.remark.name = self.strings.get(name)?;
        self.remark.pass = self.strings.get(pass)?;
        self.remark.function = self.strings.get(function)?;
        self.has_header = true;
        Ok(())
    }

    #[inline(always)]
    fn location(&mut self, operands: [u64; 3]) -> Result<()> {
        self.remark.location = Some(self.resolve(operands, LOCATION_NAME)?);
        Ok(())
    }

    #[inline(always)]
    fn argument(&mut self, [key, value]: [u64; 2], location: Option<[u64; 3]>) -> Result<()> {
        if self.remark.arguments.len() == limits::ARGUMENTS {
            return Err(REMARK.flaw(Flaw::TooManyArguments));
        }
        let (key, value) = (self.strings.get(key)?, self.strings.get(value)?);
        let location = location.map(|operands| self.resolve(operands, LOCATED_ARGUMENT_NAME)).transpose()?;
        self.remark.arguments.push(Argument { key, value, location });
        Ok(())
    }

    #[inline(always)]
    fn resolve(&self, [file, line, column]: [u64; 3], record_name: &'static str) -> Result<Location<'a>> {
        match (u32::try_from(line), u32::try_from(column)) {
            (Ok(line), Ok(column)) => Ok(Location { file: self.strings.get(file)?, line, column }),
            _ => Err(REMARK.flaw(Flaw::MalformedRecord(record_name))),
        }
    }
}

fn operands<const N: usize>(record: &Record, name: &'static str) -> Result<[u64; N]> {
    record.operands().ok_or_else(|| REMARK.flaw(Flaw::MalformedRecord(name)))
}
