//! Drives the built binary as a user would, mostly on the small API in `toy/`.

mod bench;
mod verdicts;
