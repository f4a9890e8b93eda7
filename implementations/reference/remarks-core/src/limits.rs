//! Input past one of these limits is an error that names it.

/// Arguments of one remark.
pub const ARGUMENTS: usize = 1 << 20;

/// Bytes of one YAML document. It keeps every string's length within the C APIs' 32 bits.
pub const DOCUMENT_BYTES: usize = 1 << 30;

/// Levels of YAML collections. A remark has four at most.
pub const NESTING: usize = 64;

/// Indicator characters that the YAML crate may read without finishing a node. It queues every token of a
/// collection that might turn out to be a key, at about a hundred bytes each.
pub const LOOKAHEAD: usize = 1 << 18;

/// Abbreviations of one kind of bitstream block. LLVM writes five at most.
pub const ABBREVIATIONS: usize = 256;

/// Bytes of a string table, and of a file that a container names.
pub const FILE_BYTES: u64 = u32::MAX as u64;
