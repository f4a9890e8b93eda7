//! Checks an API's headers: that they compile, and that an implementer's agree with the shipped ones.

mod alone;
mod counters;
mod differences;
mod inspector;
mod interface;
mod reader;

pub use inspector::{Finding, Inspector};
