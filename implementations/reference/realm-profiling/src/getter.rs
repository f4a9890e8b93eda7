//! Turns a measurement in a response into the bytes of its C type.

use crate::measurement::id;
use crate::status::{Error, Result, require};
use crate::wire::{self, Reader};

const BACKTRACE_ADDRESSES: u32 = 1000;
const BACKTRACE_SYMBOLS: u32 = 1001;
/// Source instances, destination instances, source fields and destination fields, in that order.
const COPY_PARTS: std::ops::Range<u32> = 2000..6000;
const IDS_PER_COPY_PART: u32 = 1000;
const COPY_PART_SIZES: [usize; 4] = [8, 8, 4, 4];
const SYMBOL_SIZE: usize = 1024;
const WAIT_SIZE: usize = 32;
const COPY_INFO_SIZE: usize = 32;

/// Reads measurement `id`. `write` is there if the caller gave a buffer, and is never handed more
/// than one scalar or `count` elements.
pub fn get(response: &[u8], id: u32, write: Option<impl FnOnce(&[u8])>, count: Option<&mut usize>) -> Result {
    require(id != id::BACKTRACE && id != id::LAST, Error::Measurement)?;
    let extent = wire::locate(response, parent(id))?;
    if write.is_none() && count.is_none() {
        return Ok(());
    }
    let value = convert(extent.body(response)?, id)?;
    let room = count.map(|count| std::mem::replace(count, value.length.unwrap_or(1)));
    let Some(write) = write else { return Ok(()) };
    if let Some(length) = value.length {
        require(room.is_some_and(|room| room >= length), Error::Buffer)?;
    }
    write(&value.bytes);
    require(value.is_whole, Error::Buffer)
}

fn parent(id: u32) -> u32 {
    match id {
        BACKTRACE_ADDRESSES | BACKTRACE_SYMBOLS => id::BACKTRACE,
        _ if COPY_PARTS.contains(&id) => id::COPY_INFO,
        _ => id,
    }
}

struct Value {
    bytes: Vec<u8>,
    /// None for a scalar.
    length: Option<usize>,
    /// False if `bytes` stops at a symbol that does not fit.
    is_whole: bool,
}

impl Value {
    fn scalar(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into(), length: None, is_whole: true }
    }

    fn list(bytes: impl Into<Vec<u8>>, element_size: usize) -> Self {
        let bytes = bytes.into();
        Self { length: Some(bytes.len() / element_size), bytes, is_whole: true }
    }
}

fn convert(mut body: Reader, id: u32) -> Result<Value> {
    Ok(match id {
        id::TIMELINE => Value::scalar(body.bytes(40)?),
        id::GPU_TIMELINE => Value::scalar(body.bytes(16)?),
        id::PROCESSOR_USAGE => Value::scalar(body.bytes(8)?),
        id::INSTANCE_TIMELINE => Value::scalar(body.bytes(32)?),
        id::MEMORY_USAGE | id::INSTANCE_MEMORY_USAGE => {
            Value::scalar([body.bytes(16)?, &body.usize()?.to_ne_bytes()].concat())
        }
        id::EVENT_WAITS => Value::list(body.list(WAIT_SIZE)?, WAIT_SIZE),
        BACKTRACE_ADDRESSES => addresses(body)?,
        BACKTRACE_SYMBOLS => symbols(body)?,
        id::COPY_INFO => {
            let summaries: Vec<_> = copy_entries(body)?.iter().flat_map(|entry| entry.summary).collect();
            Value::list(summaries.concat(), COPY_INFO_SIZE)
        }
        _ if COPY_PARTS.contains(&id) => {
            let offset = id - COPY_PARTS.start;
            let (part, entry) = ((offset / IDS_PER_COPY_PART) as usize, (offset % IDS_PER_COPY_PART) as usize);
            Value::list(copy_entries(body)?.get(entry).ok_or(Error::Measurement)?.parts[part], COPY_PART_SIZES[part])
        }
        _ => return Err(Error::Measurement),
    })
}

fn addresses(mut body: Reader) -> Result<Value> {
    let mut bytes = Vec::new();
    for _ in 0..body.usize()? {
        bytes.extend(body.usize()?.to_ne_bytes());
    }
    Ok(Value::list(bytes, size_of::<usize>()))
}

fn symbols(mut body: Reader) -> Result<Value> {
    body.list(size_of::<u64>())?;
    let length = body.usize()?;
    let mut value = Value { bytes: Vec::new(), length: Some(length), is_whole: true };
    for _ in 0..length {
        let symbol = body.string()?;
        // The terminator needs a byte too.
        value.is_whole &= symbol.len() < SYMBOL_SIZE;
        if value.is_whole {
            let end = value.bytes.len() + SYMBOL_SIZE;
            value.bytes.extend_from_slice(symbol);
            value.bytes.resize(end, 0);
        }
    }
    Ok(value)
}

struct CopyEntry<'a> {
    parts: [&'a [u8]; 4],
    /// The two halves of a `realm_profiling_operation_copy_info_t`.
    summary: [&'a [u8]; 2],
}

fn copy_entries(mut body: Reader<'_>) -> Result<Vec<CopyEntry<'_>>> {
    (0..body.usize()?)
        .map(|_| {
            let (sources, destinations) = (body.list(COPY_PART_SIZES[0])?, body.list(COPY_PART_SIZES[1])?);
            let indirection_instances = body.bytes(16)?;
            let parts = [sources, destinations, body.list(COPY_PART_SIZES[2])?, body.list(COPY_PART_SIZES[3])?];
            Ok(CopyEntry { parts, summary: [indirection_instances, body.bytes(16)?] })
        })
        .collect()
}
