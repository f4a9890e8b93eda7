//! Compiles fixtures and links them to an implementation, through the cache.

mod builder;
mod cache;
mod library;
mod link;
mod reference;
mod suppliers;
mod toolchain;

pub use builder::Builder;
pub use cache::Cache;
pub use library::is_library;
pub use link::Linkage;
pub use reference::{LibraryKind, library_stem, reference_exists, reference_file};
pub use suppliers::infer_apis;
pub use toolchain::{Toolchain, command_words};
