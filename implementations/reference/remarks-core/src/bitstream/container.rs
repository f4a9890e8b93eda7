//! The two container versions. They hold the same remark blocks, and differ in where the string table is.
//!
//! | version | type | holds |
//! |---|---|---|
//! | 0 | 0 | the string table, and the path of a type 1 file |
//! | 0 | 1 | remarks alone |
//! | 0 | 2 | the string table, then remarks |
//! | 1 | 0 | the path of a type 1 file |
//! | 1 | 1 | remarks, then the string table |

use super::block::{Block, BlockInfo, Header, Item, META, REMARK};
use super::cursor::Cursor;
use super::damage::{Damage, Flaw, Result};
use super::string_table::StringTable;
use super::{Reader, external};
use crate::Storage;

pub(super) const MAGIC: [u8; 4] = *b"RMRK";

const CONTAINER_INFO: u64 = 1;
const REMARK_VERSION: u64 = 2;
const STRING_TABLE: u64 = 3;
const EXTERNAL_FILE: u64 = 4;

const LINK: u64 = 0;
const REMARKS: u64 = 1;
const STANDALONE: u64 = 2;

/// An empty buffer or file is what compilers leave when they have no remarks.
pub(crate) fn open<'a>(input: &'a [u8], storage: &'a Storage) -> Result<Reader<'a>> {
    if input.is_empty() {
        return Ok(Reader::default());
    }
    let container = Container::read(input)?;
    let (version, kind) = container.version_and_type()?;
    if kind != LINK {
        return container.into_reader(version);
    }
    let string_table = if version == 0 { Some(required(container.string_table, "string table")?) } else { None };
    let path = required(container.external_file, "external file path")?;
    container.expect_end()?;

    let file = external::load(path, storage)?;
    if file.is_empty() {
        return Ok(Reader::default());
    }
    let linked = Container::read(file)?;
    if linked.version_and_type()? != (version, REMARKS) {
        return Err(META.flaw(Flaw::ExternalContainerType));
    }
    Container { string_table: string_table.or(linked.string_table), ..linked }.into_reader(version)
}

fn required<T>(value: Option<T>, name: &'static str) -> Result<T> {
    value.ok_or_else(|| META.flaw(Flaw::Missing(name)))
}

#[derive(Default)]
struct Container<'a> {
    cursor: Cursor<'a>,
    block_info: BlockInfo,
    info: Option<[u64; 2]>,
    remark_version: Option<u64>,
    string_table: Option<&'a [u8]>,
    external_file: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    /// Reads up to the end of the first meta block.
    fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut cursor = Cursor::new(bytes);
        let magic = (cursor.fixed(32) as u32).to_le_bytes();
        cursor.check()?;
        if magic != MAGIC {
            return Damage::Magic(magic).fail();
        }
        let block_info = BlockInfo::read(&mut cursor)?;
        let header = Header::expect(&mut cursor, META)?;
        let mut container = Self { cursor, block_info, ..Self::default() };
        container.read_meta(header)?;
        Ok(container)
    }

    fn read_meta(&mut self, header: Header) -> Result<()> {
        let mut block = Block::new(META, header, &self.block_info.meta);
        loop {
            let record = match block.next(&mut self.cursor)? {
                Item::Record(record) => record,
                Item::Definition => continue,
                Item::End => return Ok(()),
            };
            let malformed = |name| move || META.flaw(Flaw::MalformedRecord(name));
            let blob = record.operands::<0>().and(record.blob);
            match record.code {
                CONTAINER_INFO => self.info = Some(record.operands().ok_or_else(malformed("Container info"))?),
                REMARK_VERSION => {
                    let [version] = record.operands().ok_or_else(malformed("Remark version"))?;
                    self.remark_version = Some(version);
                }
                STRING_TABLE => self.string_table = Some(blob.ok_or_else(malformed("String table"))?),
                EXTERNAL_FILE => self.external_file = Some(blob.ok_or_else(malformed("External File"))?),
                code => return Err(META.flaw(Flaw::UnknownRecord(code))),
            }
        }
    }

    fn version_and_type(&self) -> Result<(u64, u64)> {
        match required(self.info, "container info")? {
            [version, _] if version > 1 => Damage::ContainerVersion(version).fail(),
            [version, kind @ (LINK | REMARKS)] | [version @ 0, kind @ STANDALONE] => Ok((version, kind)),
            _ => Err(META.flaw(Flaw::ContainerType)),
        }
    }

    fn expect_end(&self) -> Result<()> {
        if self.cursor.is_at_end() { Ok(()) } else { Damage::TrailingData.fail() }
    }

    fn into_reader(mut self, version: u64) -> Result<Reader<'a>> {
        let remarks = self.cursor;
        let late_meta = if version == 1 { self.read_late_meta()? } else { None };
        match required(self.remark_version, "remark version")? {
            0 => {}
            other => return Damage::RemarkVersion(other).fail(),
        }
        let strings = StringTable::new(required(self.string_table, "string table")?)?;
        if remarks.is_at_end() || late_meta == Some(remarks.position()) {
            return Damage::NoRemarks.fail();
        }
        // The remarks before stray bytes are good, so the reader meets those bytes in its turn.
        let late_meta = late_meta.map(|start| start..self.cursor.position());
        Ok(Reader::new(remarks, late_meta, self.block_info.remark, strings))
    }

    /// Skips the remark blocks, reads the meta block after them if there is one, and answers where that starts.
    fn read_late_meta(&mut self) -> Result<Option<u64>> {
        let mut cursor = self.cursor;
        while !cursor.is_at_end() {
            let start = cursor.position();
            let header = Header::read(&mut cursor)?;
            if header.id == META.id {
                self.cursor = cursor;
                return self.read_meta(header).map(|()| Some(start));
            }
            if header.id != REMARK.id {
                return Damage::StrayBlock.fail();
            }
            cursor.jump(header.end)?;
        }
        Ok(None)
    }
}
