//! Bitstream remarks. `cursor`, `abbreviation` and `block` are LLVM's general encoding; `container` finds the
//! string table and the remarks in either container version; `reader` turns blocks into remarks,
//! after offering each to `scanner`.

mod abbreviation;
mod block;
mod container;
mod cursor;
mod damage;
mod external;
mod reader;
mod recent;
mod scanner;
mod string_table;

pub(crate) use container::open;
pub(crate) use reader::Reader;
