//! The fixed machine. It has two of each resource, so that a measurement can name the wrong one.

use std::ops::RangeInclusive;

use crate::status::{Error, Result};

#[derive(Clone, Copy)]
pub struct Resource {
    pub handle: u64,
    pub kind: u32,
    /// Bytes; 0 for a processor.
    pub capacity: u64,
}

pub const PROCESSOR_KINDS: RangeInclusive<u32> = 1..=8;
pub const MEMORY_KINDS: RangeInclusive<u32> = 1..=14;
pub const CPU: u32 = 2;
const SYSTEM_MEMORY: u32 = 2;
const REGISTERED_MEMORY: u32 = 3;

pub const PROCESSORS: [Resource; 2] = [
    Resource { handle: 0x1d00_0000_0000_0001, kind: CPU, capacity: 0 },
    Resource { handle: 0x1d00_0000_0000_0002, kind: CPU, capacity: 0 },
];

pub const MEMORIES: [Resource; 2] = [
    Resource { handle: 0x1e00_0000_0000_0000, kind: SYSTEM_MEMORY, capacity: 512 << 20 },
    Resource { handle: 0x1e00_0000_0000_0001, kind: REGISTERED_MEMORY, capacity: 64 << 20 },
];

pub fn processor_index(handle: u64) -> Result<usize> {
    PROCESSORS.iter().position(|processor| processor.handle == handle).ok_or(Error::Processor)
}

pub fn memory_index(handle: u64) -> Result<usize> {
    MEMORIES.iter().position(|memory| memory.handle == handle).ok_or(Error::Memory)
}
