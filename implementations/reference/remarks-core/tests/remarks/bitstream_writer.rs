//! Writes bitstream containers, sound or not.

use crate::model::{Location, Remark};
use Operand::{Fixed, Vbr};
use std::collections::HashMap;

pub const META: u64 = 8;
pub const REMARK: u64 = 9;

#[derive(Clone, Copy)]
pub enum Operand {
    Fixed(u32),
    Vbr(u32),
}

/// How LLVM packs the remark records with codes 5 to 9, which get the IDs 4 to 8.
const USUAL_PACKING: [&[Operand]; 5] = [
    &[Fixed(3), Vbr(6), Vbr(6), Vbr(8)],
    &[Vbr(7), Fixed(32), Fixed(32)],
    &[Vbr(8)],
    &[Vbr(7), Vbr(7), Vbr(7), Fixed(32), Fixed(32)],
    &[Vbr(7), Vbr(7)],
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Packing {
    /// Abbreviations in BLOCKINFO, as LLVM writes them.
    Usual,
    /// The same abbreviations, defined in every block.
    Local,
    Plain,
}

/// A record of a meta block.
#[derive(Clone, Copy)]
pub enum Meta<'a> {
    Plain(u64, &'a [u64]),
    Blob(u64, &'a [u8]),
}

/// Code and operands.
pub type Record = (u64, Vec<u64>);

pub struct Writer {
    pub bytes: Vec<u8>,
    bits: usize,
    width: u32,
    packing: Packing,
}

impl Writer {
    /// Starts with the magic number and BLOCKINFO.
    pub fn new(packing: Packing) -> Self {
        Self { bytes: b"RMRK".into(), bits: 32, width: 2, packing }.block(0, 2, |writer| {
            if packing == Packing::Usual {
                writer.plain(1, &[REMARK]);
                writer.define_usual();
            }
        })
    }

    pub fn fixed(&mut self, value: u64, width: u32) {
        for bit in 0..width {
            self.bytes.resize(self.bits / 8 + 1, 0);
            self.bytes[self.bits / 8] |= ((value >> bit & 1) as u8) << (self.bits % 8);
            self.bits += 1;
        }
    }

    pub fn vbr(&mut self, value: u64, width: u32) {
        let rest = value >> (width - 1);
        self.fixed(value, width - 1);
        self.fixed((rest != 0).into(), 1);
        if rest != 0 {
            self.vbr(rest, width);
        }
    }

    fn align(&mut self) {
        self.fixed(0, (self.bits.next_multiple_of(32) - self.bits) as u32);
    }

    pub fn id(&mut self, id: u64) {
        self.fixed(id, self.width);
    }

    pub fn block(mut self, id: u64, width: u32, body: impl FnOnce(&mut Self)) -> Self {
        self.id(1);
        self.vbr(id, 8);
        self.vbr(width.into(), 4);
        self.align();
        self.fixed(0, 32);
        let start = self.bytes.len();
        self.width = width;
        body(&mut self);
        self.id(0);
        self.align();
        self.width = 2;
        let words = (self.bytes.len() - start) as u32 / 4;
        self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
        self
    }

    pub fn plain(&mut self, code: u64, operands: &[u64]) {
        self.id(3);
        [code, operands.len() as u64].iter().chain(operands).for_each(|&value| self.vbr(value, 6));
    }

    /// Starts an abbreviation for `code`. Each of its `operands` follows by way of [`Self::encoding`].
    pub fn define(&mut self, code: u64, operands: usize) {
        self.id(2);
        self.vbr(operands as u64 + 1, 5);
        self.fixed(1, 1);
        self.vbr(code, 8);
    }

    /// 1 is fixed, 2 VBR, 3 an array, 4 char6 and 5 a blob.
    pub fn encoding(&mut self, kind: u64, width: Option<u32>) {
        self.fixed(kind << 1, 4);
        if let Some(width) = width {
            self.vbr(width.into(), 5);
        }
    }

    fn define_usual(&mut self) {
        for (code, operands) in (5..).zip(USUAL_PACKING) {
            self.define(code, operands.len());
            for &operand in operands {
                match operand {
                    Fixed(width) => self.encoding(1, Some(width)),
                    Vbr(width) => self.encoding(2, Some(width)),
                }
            }
        }
    }

    pub fn meta(self, records: &[Meta]) -> Self {
        self.block(META, 3, |writer| {
            let mut blob_ids = 4..;
            for &record in records {
                match record {
                    Meta::Plain(code, operands) => writer.plain(code, operands),
                    Meta::Blob(code, blob) => {
                        writer.define(code, 1);
                        writer.encoding(5, None);
                        writer.id(blob_ids.next().unwrap());
                        writer.vbr(blob.len() as u64, 6);
                        writer.align();
                        blob.iter().for_each(|&byte| writer.fixed(byte.into(), 8));
                        writer.align();
                    }
                }
            }
        })
    }

    pub fn remarks(self, blocks: &[Vec<Record>]) -> Self {
        blocks.iter().fold(self, |writer, records| {
            writer.block(REMARK, 4, |writer| {
                if writer.packing == Packing::Local {
                    writer.define_usual();
                }
                records.iter().for_each(|(code, operands)| writer.record(*code, operands));
            })
        })
    }

    fn record(&mut self, code: u64, operands: &[u64]) {
        if self.packing == Packing::Plain {
            return self.plain(code, operands);
        }
        self.id(code - 1);
        for (&value, &operand) in operands.iter().zip(USUAL_PACKING[code as usize - 5]) {
            match operand {
                Fixed(width) => self.fixed(value, width),
                Vbr(width) => self.vbr(value, width),
            }
        }
    }
}

/// Remarks as records, with their string table.
#[derive(Default)]
pub struct Content {
    pub table: Vec<u8>,
    pub blocks: Vec<Vec<Record>>,
    indices: HashMap<String, u64>,
    unused_strings: u64,
}

impl Content {
    /// The unused strings come first in the table, to make the indices long.
    pub fn new(remarks: &[Remark], unused_strings: u64) -> Self {
        let mut content = Self { table: vec![0; unused_strings as usize], unused_strings, ..Self::default() };
        content.blocks = remarks.iter().map(|remark| content.records(remark)).collect();
        content
    }

    /// A file that needs no other: type 2 of container version 0, or type 1 of version 1.
    pub fn whole_file(&self, version: u64, packing: Packing) -> Vec<u8> {
        let (writer, table) = (Writer::new(packing), Meta::Blob(3, &self.table));
        match version {
            0 => writer.meta(&[Meta::Plain(1, &[0, 2]), Meta::Plain(2, &[0]), table]).remarks(&self.blocks).bytes,
            _ => {
                writer.meta(&[Meta::Plain(1, &[1, 1]), Meta::Plain(2, &[0])]).remarks(&self.blocks).meta(&[table]).bytes
            }
        }
    }

    fn index(&mut self, text: &str) -> u64 {
        let next = self.unused_strings + self.indices.len() as u64;
        *self.indices.entry(text.into()).or_insert_with(|| {
            self.table.extend(text.bytes().chain([0]));
            next
        })
    }

    fn place(&mut self, location: &Option<Location>) -> Option<Vec<u64>> {
        location.as_ref().map(|(file, line, column)| vec![self.index(file), (*line).into(), (*column).into()])
    }

    fn records(&mut self, remark: &Remark) -> Vec<Record> {
        let [name, pass, function] = [&remark.name, &remark.pass, &remark.function].map(|text| self.index(text));
        let mut records = vec![(5, vec![remark.kind(), name, pass, function])];
        records.extend(self.place(&remark.location).map(|operands| (6, operands)));
        records.extend((remark.hotness != 0).then(|| (7, vec![remark.hotness])));
        for (key, value, location) in &remark.arguments {
            let text = vec![self.index(key), self.index(value)];
            records.push(match self.place(location) {
                Some(place) => (8, [text, place].concat()),
                None => (9, text),
            });
        }
        records
    }
}
