//! What can be wrong with a bitstream, in the words of LLVM 22 where it has any.

use crate::limits;

const ADVICE: &str = "Please upgrade/downgrade your toolchain to read this container.";

/// The box keeps results small on the paths that succeed.
pub(crate) type Result<T> = std::result::Result<T, Box<Damage>>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Damage {
    #[error("Unexpected end of file reading {0} of {0} bytes")]
    Truncated(usize),
    #[error("Unknown magic number: expecting RMRK, got {}.", .0.escape_ascii())]
    Magic([u8; 4]),
    #[error("Error while parsing BLOCKINFO_BLOCK: expecting [ENTER_SUBBLOCK, BLOCKINFO_BLOCK, ...].")]
    NoBlockInfo,
    #[error("Error while parsing BLOCKINFO_BLOCK.")]
    BlockInfo,
    #[error("{0}")]
    Encoding(&'static str),
    #[error("A block has more than {} abbreviations.", limits::ABBREVIATIONS)]
    TooManyAbbreviations,
    #[error("Expected {expected} block, but got unexpected block ({found}).")]
    WrongBlock { expected: &'static str, found: u64 },
    #[error("Error while parsing {0} block: {1}")]
    InBlock(&'static str, Flaw),
    #[error("Unsupported remark container version (expected: 1, read: {0}). {ADVICE}")]
    ContainerVersion(u64),
    #[error("Unsupported remark version in container (expected: 0, read: {0}). {ADVICE}")]
    RemarkVersion(u64),
    #[error("Container is non-empty, but does not contain any remarks blocks.")]
    NoRemarks,
    #[error("Unexpected block between meta blocks.")]
    StrayBlock,
    #[error("Unexpected data after the last meta block.")]
    TrailingData,
    #[error("String with index {index} is out of bounds (size = {size}).")]
    StringIndex { index: u64, size: usize },
    #[error("'{path}': {cause}")]
    ExternalFile { path: String, cause: std::io::Error },
}

/// What can be wrong with the content of a block.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("Missing {0}.")]
    Missing(&'static str),
    #[error("Invalid container type.")]
    ContainerType,
    #[error("Wrong container type in external file.")]
    ExternalContainerType,
    #[error("Unknown remark type.")]
    RemarkType,
    #[error("Unknown record entry ({0}).")]
    UnknownRecord(u64),
    #[error("Malformed record entry ({0}).")]
    MalformedRecord(&'static str),
    #[error("Unexpected subblock ({0}).")]
    Subblock(u64),
    #[error("The block does not end where its length says.")]
    Length,
    #[error("A remark has more than {} arguments.", limits::ARGUMENTS)]
    TooManyArguments,
}

impl Damage {
    #[cold]
    pub(super) fn fail<T>(self) -> Result<T> {
        Err(Box::new(self))
    }
}
