//! The bytes of a response, in host order: a count, ascending ids, their offsets, the payload's
//! offset, bodies padded to eight bytes, and the payload.

use crate::status::{Error, Result};

const WORD: usize = size_of::<u32>();
const BODY_ALIGNMENT: usize = 8;

/// `bodies` must be in ascending order of id.
pub fn encode(bodies: &[(u32, &[u8])], payload: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    bytes.extend((bodies.len() as u32).to_ne_bytes());
    bytes.extend(bodies.iter().flat_map(|(id, _)| id.to_ne_bytes()));
    let mut offset = 2 * WORD * (bodies.len() + 1);
    for (_, body) in bodies {
        bytes.extend((offset as u32).to_ne_bytes());
        offset += body.len().next_multiple_of(BODY_ALIGNMENT);
    }
    bytes.extend((offset as u32).to_ne_bytes());
    for (_, body) in bodies {
        bytes.extend_from_slice(body);
        bytes.resize(bytes.len().next_multiple_of(BODY_ALIGNMENT), 0);
    }
    bytes.extend_from_slice(payload);
    bytes
}

/// Where the table of contents says that a body lies.
pub struct Extent {
    table_end: usize,
    start: usize,
    end: usize,
}

/// Offsets are not checked here, because a probe succeeds whatever they hold.
pub fn locate(response: &[u8], id: u32) -> Result<Extent> {
    let mut table = Reader(response);
    let count = table.u32()? as usize;
    let (ids, _) = table.items(count, WORD)?.as_chunks::<WORD>();
    let (offsets, _) = table.items(count + 1, WORD)?.as_chunks::<WORD>();
    let index = ids.binary_search_by_key(&id, |word| u32::from_ne_bytes(*word)).map_err(|_| Error::Measurement)?;
    let offset = |index: usize| u32::from_ne_bytes(offsets[index]) as usize;
    Ok(Extent { table_end: response.len() - table.0.len(), start: offset(index), end: offset(index + 1) })
}

impl Extent {
    pub fn body<'a>(&self, response: &'a [u8]) -> Result<Reader<'a>> {
        response.get(self.start..self.end).filter(|_| self.start >= self.table_end).map(Reader).ok_or(Error::Response)
    }
}

/// The unread part of a body. Nothing in it is aligned.
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn bytes(&mut self, size: usize) -> Result<&'a [u8]> {
        self.0.split_off(..size).ok_or(Error::Response)
    }

    fn items(&mut self, count: usize, size: usize) -> Result<&'a [u8]> {
        self.bytes(count.checked_mul(size).ok_or(Error::Response)?)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.bytes(N)?.try_into().map_err(|_| Error::Response)
    }

    fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_ne_bytes)
    }

    /// A count, size or address, which takes eight bytes on every platform.
    pub fn usize(&mut self) -> Result<usize> {
        u64::from_ne_bytes(self.array()?).try_into().map_err(|_| Error::Response)
    }

    /// The elements of a counted list.
    pub fn list(&mut self, element_size: usize) -> Result<&'a [u8]> {
        let count = self.usize()?;
        self.items(count, element_size)
    }

    pub fn string(&mut self) -> Result<&'a [u8]> {
        let length = self.u32()?;
        self.bytes(length as usize)
    }
}
