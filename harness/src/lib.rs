//! Conformance suite and harness for profiling and timing C APIs.
//!
//! [`Conformance`] turns every case into a `cargo test` test. The `tickproof` program offers the rest.

#![forbid(unsafe_code)]

mod abi;
mod build;
mod bundle;
mod cargo_test;
mod checklist;
mod commands;
mod compare;
mod embedded;
mod judge;
mod memo;
mod options;
mod output_file;
mod output_folder;
mod pipeline;
mod plan;
mod report;
mod repro;
mod results;
mod run;
mod suite;
mod text;
mod value;

pub use cargo_test::Conformance;
#[doc(hidden)]
pub use commands::main;
