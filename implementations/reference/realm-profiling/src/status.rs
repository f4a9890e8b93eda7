//! The failures of `realm_status_t`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum Error {
    Internal = -1,
    Parameter = -2,
    Runtime = -3001,
    NotInitialized = -3002,
    Memory = -5001,
    Processor = -6001,
    ProcessorKind = -6002,
    TaskFunction = -6004,
    MemoryKind = -7001,
    Event = -8001,
    ProcessorQuery = -9001,
    ProcessorCallback = -9002,
    MemoryQuery = -10001,
    MemoryCallback = -10002,
    Dimensions = -12001,
    Fields = -12002,
    Instance = -12003,
    InstanceEvent = -12004,
    InstanceParameters = -12005,
    CoordinateType = -12006,
    ExternalBase = -13002,
    ExternalSize = -13003,
    ExternalType = -13005,
    Response = -15001,
    Measurement = -15002,
    Buffer = -15003,
}

pub type Result<T = ()> = std::result::Result<T, Error>;

pub fn require(holds: bool, otherwise: Error) -> Result {
    if holds { Ok(()) } else { Err(otherwise) }
}
