//! Drives the built binary as a user would, mostly on the small API in `toy/`.

mod bad_input;
mod baselines;
mod bench;
mod cache;
mod comparing;
mod isolation;
mod libraries;
mod verdicts;
