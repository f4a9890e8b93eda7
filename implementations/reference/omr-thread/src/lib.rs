//! The reference implementation of `omr-thread`: thread and process CPU time, category accounting
//! and the thread calls that they need. `include/omr-thread/thread_api.h` states the contract.

pub mod abi;
mod account;
mod attributes;
mod category;
mod clock;
pub mod exports;
#[cfg(unix)]
mod fork;
mod library;
mod lifecycle;
mod monitor;
mod os;
mod support;
