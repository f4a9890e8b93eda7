//! Turns remark blocks into remarks.

use super::abbreviation::{Abbreviation, Record};
use super::block::{Block, Header, Item, REMARK};
use super::cursor::Cursor;
use super::damage::{Damage, Flaw, Result};
use super::recent::RecentArguments;
use super::scanner;
use super::string_table::StringTable;
use crate::{Argument, Kind, Location, Remark, limits};
use std::ops::Range;

pub(super) const HEADER: u64 = 5;
pub(super) const LOCATION: u64 = 6;
pub(super) const HOTNESS: u64 = 7;
pub(super) const LOCATED_ARGUMENT: u64 = 8;
pub(super) const ARGUMENT: u64 = 9;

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
    use_scanner: bool,
    recent: RecentArguments<'a>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        cursor: Cursor<'a>,
        late_meta: Option<Range<u64>>,
        abbreviations: Vec<Abbreviation>,
        strings: StringTable<'a>,
    ) -> Self {
        Self {
            cursor,
            late_meta,
            use_scanner: scanner::understands(&abbreviations),
            abbreviations,
            strings,
            recent: RecentArguments::new(cursor.end()),
        }
    }

    pub(crate) fn without_scanner(self) -> Self {
        Self { use_scanner: false, ..self }
    }

    #[inline]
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
        if self.use_scanner
            && let Some(end) = scanner::scan(self.cursor, &self.strings, &mut self.recent, remark)
        {
            self.cursor.jump(end)?;
        } else {
            self.read_general(remark)?;
        }
        Ok(true)
    }

    #[cold]
    fn read_general(&mut self, remark: &mut Remark<'a>) -> Result<()> {
        remark.clear();
        let mut builder = Builder { remark, strings: &self.strings, has_header: false };
        let mut block = Block::new(REMARK, Header::expect(&mut self.cursor, REMARK)?, &self.abbreviations);
        loop {
            match block.next(&mut self.cursor)? {
                Item::Record(record) => builder.record(&record)?,
                Item::Definition => {}
                Item::End if builder.has_header => return Ok(()),
                Item::End => return Err(REMARK.flaw(Flaw::Missing("remark type"))),
            }
        }
    }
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

    fn header(&mut self, [kind, name, pass, function]: [u64; 4]) -> Result<()> {
        let kind = usize::try_from(kind).ok().and_then(|kind| Kind::ALL.get(kind));
        self.remark.kind = *kind.ok_or_else(|| REMARK.flaw(Flaw::RemarkType))?;
        self.remark.tag = self.remark.kind.tag();
        self.remark.name = self.strings.expect(name)?;
        self.remark.pass = self.strings.expect(pass)?;
        self.remark.function = self.strings.expect(function)?;
        self.has_header = true;
        Ok(())
    }

    fn location(&mut self, operands: [u64; 3]) -> Result<()> {
        self.remark.location = Some(self.resolve(operands, LOCATION_NAME)?);
        Ok(())
    }

    fn argument(&mut self, [key, value]: [u64; 2], location: Option<[u64; 3]>) -> Result<()> {
        if self.remark.arguments.len() == limits::ARGUMENTS {
            return Err(REMARK.flaw(Flaw::TooManyArguments));
        }
        let (key, value) = (self.strings.expect(key)?, self.strings.expect(value)?);
        let location = location.map(|operands| self.resolve(operands, LOCATED_ARGUMENT_NAME)).transpose()?;
        self.remark.arguments.push(Argument { key, value, location });
        Ok(())
    }

    fn resolve(&self, [file, line, column]: [u64; 3], record_name: &'static str) -> Result<Location<'a>> {
        match (u32::try_from(line), u32::try_from(column)) {
            (Ok(line), Ok(column)) => Ok(Location { file: self.strings.expect(file)?, line, column }),
            _ => Err(REMARK.flaw(Flaw::MalformedRecord(record_name))),
        }
    }
}

fn operands<const N: usize>(record: &Record, name: &'static str) -> Result<[u64; N]> {
    record.operands().ok_or_else(|| REMARK.flaw(Flaw::MalformedRecord(name)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Storage;

    /// A scanner that always declined would give the same remarks, only more slowly.
    #[test]
    fn the_scanner_takes_every_block_that_llvm_wrote() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../cases/common/remarks/samples/sum.container-0.bin");
        let (input, storage) = (std::fs::read(path).unwrap(), Storage::default());
        let mut reader = crate::bitstream::open(&input, &storage).unwrap();
        assert!(reader.use_scanner);
        for _ in 0..4 {
            let end = scanner::scan(reader.cursor, &reader.strings, &mut reader.recent, &mut Remark::default());
            reader.cursor.jump(end.expect("the scanner declined")).unwrap();
        }
        assert!(reader.cursor.is_at_end());
    }
}
