//! Compiles fixtures and links them to an implementation, through the cache.

mod builder;
mod cache;
mod dlls;
mod emulator;
mod environment;
mod flag_files;
mod library;
mod link;
mod link_line;
mod objects;
mod parts;
mod reference;
mod renamed;
mod stubs;
mod suppliers;
mod target;
mod toolchain;
mod usage;
mod wine;

pub use builder::{Builder, is_cxx};
pub use cache::{Cache, LIMIT_BYTES};
pub use emulator::Emulator;
pub use environment::{flag_assignments, redacted};
pub use library::{Library, is_library};
pub use link::{Linkage, find_headers, header_flags};
pub use parts::{Part, is_linker_script};
pub use reference::{
    LibraryKind, cross_reference, embedded_reference, library_stem, rust_library_folder, source_reference,
};
pub use suppliers::infer_apis;
pub use target::{Target, system_libraries};
pub use toolchain::{Toolchain, header_folders_in};
