//! What the runtime measures, and the body that each measurement has in a response.

pub mod id {
    pub const STATUS: u32 = 0;
    pub const ABNORMAL_STATUS: u32 = 1;
    pub const BACKTRACE: u32 = 2;
    pub const TIMELINE: u32 = 3;
    pub const EVENT_WAITS: u32 = 4;
    pub const PROCESSOR_USAGE: u32 = 5;
    pub const MEMORY_USAGE: u32 = 6;
    pub const INSTANCE_STATUS: u32 = 7;
    pub const INSTANCE_ABNORMAL_STATUS: u32 = 8;
    pub const ALLOCATION_RESULT: u32 = 9;
    pub const INSTANCE_TIMELINE: u32 = 10;
    pub const INSTANCE_MEMORY_USAGE: u32 = 11;
    pub const GPU_TIMELINE: u32 = 19;
    pub const FINISH_EVENT: u32 = 21;
    pub const COPY_INFO: u32 = 22;
    pub const LAST: u32 = 10000;
}

/// The time of a stage that an operation did not reach: `LLONG_MIN` once it is read as signed.
pub const NEVER: u64 = i64::MIN.cast_unsigned();

pub fn words(values: &[u64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_ne_bytes()).collect()
}

fn list<const N: usize>(elements: impl ExactSizeIterator<Item = [u8; N]>) -> Vec<u8> {
    (elements.len() as u64).to_ne_bytes().into_iter().chain(elements.flatten()).collect()
}

fn status(result: i32, error_code: i32, details: &[u8]) -> Vec<u8> {
    let details = list(details.iter().map(|byte| [*byte]));
    [result.to_ne_bytes().as_slice(), &error_code.to_ne_bytes(), &details].concat()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Completed,
    /// Its function was never registered, or its instances have no storage.
    TerminatedEarly,
    Cancelled {
        precondition: u64,
    },
}

impl Outcome {
    pub fn body(self) -> Vec<u8> {
        const POISONED_PRECONDITION: i32 = -999;
        match self {
            Self::Completed => status(0, 0, &[]),
            Self::TerminatedEarly => status(4, 0, &[]),
            Self::Cancelled { precondition } => status(7, POISONED_PRECONDITION, &precondition.to_ne_bytes()),
        }
    }
}

#[derive(Clone, Copy)]
pub enum InstanceOutcome {
    DidNotFit = 1,
    Cancelled = 2,
    Destroyed = 4,
}

impl InstanceOutcome {
    pub fn body(self) -> Vec<u8> {
        status(self as i32, 0, &[])
    }
}

pub struct Wait {
    pub start: u64,
    pub ready: u64,
    pub end: u64,
    pub event: u64,
}

pub fn event_waits(waits: &[Wait]) -> Vec<u8> {
    let intervals = waits.iter().flat_map(|wait| words(&[wait.start, wait.ready, wait.end, wait.event]));
    words(&[waits.len() as u64]).into_iter().chain(intervals).collect()
}

/// The fields that a copy moves between one pair of instances.
pub struct CopyEntry {
    pub source: u64,
    pub destination: u64,
    pub fields: Vec<(i32, i32)>,
}

pub fn copy_info(entries: &[CopyEntry]) -> Vec<u8> {
    const NO_INDIRECTION: u8 = 0;
    const PLAIN_COPY: u32 = 2;
    const HOPS: u32 = 1;
    let mut body = words(&[entries.len() as u64]);
    for entry in entries {
        body.extend(words(&[1, entry.source, 1, entry.destination]));
        body.extend([NO_INDIRECTION; 2 * size_of::<u64>()]);
        body.extend(list(entry.fields.iter().map(|(source, _)| source.to_ne_bytes())));
        body.extend(list(entry.fields.iter().map(|(_, destination)| destination.to_ne_bytes())));
        body.extend([NO_INDIRECTION; 2 * size_of::<i32>()]);
        body.extend(PLAIN_COPY.to_ne_bytes());
        body.extend(HOPS.to_ne_bytes());
    }
    body
}
