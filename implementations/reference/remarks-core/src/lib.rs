//! A parser for LLVM's optimisation remarks, in YAML and in bitstream.
//!
//! ```
//! use tickproof_remarks_core::{Dialect, Format, Parser, Remark, Storage};
//!
//! let input = b"--- !Missed\nPass: inline\nName: NoDefinition\nFunction: 'it''s'\n...\n";
//! let storage = Storage::default();
//! let mut parser = Parser::new(Format::Yaml(Dialect::V1), input, &storage);
//! let mut remark = Remark::default();
//! while parser.read(&mut remark)? {
//!     assert_eq!(remark.function, b"it's");
//! }
//! # Ok::<(), tickproof_remarks_core::Error>(())
//! ```

#![deny(unsafe_code)]

mod bitstream;
mod error;
pub mod limits;
mod parser;
mod remark;
#[allow(unsafe_code)]
mod session;
mod storage;
mod yaml;

pub use error::Error;
pub use parser::{Format, Parser};
pub use remark::{Argument, Kind, Location, Remark};
pub use session::Session;
pub use storage::Storage;
pub use yaml::Dialect;
