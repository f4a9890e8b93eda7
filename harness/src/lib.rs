//! Conformance suite and harness for profiling and timing C APIs.
//!
//! [`Conformance`] turns every case into a `cargo test` test. The `tickproof` program offers the rest.

#![deny(unsafe_code)]

mod abi;
mod build;
mod bundle;
mod cargo_test;
mod checklist;
mod commands;
mod compare;
mod disk;
mod embedded;
mod engine;
mod exit;
mod faults;
mod init;
mod judge;
mod memo;
mod model;
mod plan;
mod probe;
mod process;
mod report;
mod repro;
mod requirements;
mod run;
mod show;
mod suite;

pub use cargo_test::Conformance;
#[doc(hidden)]
pub use commands::main;
