//! Runs a fixture and collects what it observed.

pub mod checkers;
mod folders;
mod launcher;

pub use launcher::{Launcher, input_argument, read_observations};
