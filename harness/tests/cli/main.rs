//! Drives the built binary as a user would, mostly on the small API in `toy/`.

mod bad_input;
mod baselines;
mod bench;
mod cache;
mod changes;
mod comparing;
mod foreign_text;
mod isolation;
mod libraries;
mod page;
mod platforms;
mod reports;
mod targets;
mod tools;
mod checklist;
mod headers;
mod verdicts;
