//! One case as a C program that needs no tickproof, for a bug report.

mod checks;
mod program;
mod writer;

pub use writer::write;
