//! Runs a fixture and collects what it observed.

mod launcher;

pub use launcher::{CHECKER_STATUS, Launcher, input_argument};
