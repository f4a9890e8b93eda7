//! Drives the built binary as a user would, mostly on the small API in `toy/`.

mod bad_input;
mod baselines;
mod bench;
mod bundles;
mod cache;
mod changes;
mod checklist;
mod circumstances;
mod comparing;
mod counters;
mod foreign_text;
mod headers;
mod init;
mod isolation;
mod libraries;
mod limits;
mod page;
mod platforms;
mod reports;
mod reproducers;
mod system_clocks;
mod targets;
mod tools;
mod verdicts;
