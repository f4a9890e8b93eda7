//! Owns a run: resolves the implementation, prepares it, plans, executes and judges, in that order.
//!
//! A [`Source`] says where executions come from, and a [`Standard`] what they are held to.

mod candidate;
mod contract;
pub mod hangs;
mod prepared;
mod probing;
mod resolve;
mod run;
mod schedule;
mod session;
mod source;

pub use candidate::Candidate;
pub use contract::Contract;
pub use prepared::Prepared;
pub use probing::probe_properties;
pub use run::{MEND_THE_FINDINGS, Policy, RUN_THE_REST, Run};
pub use session::Session;
pub use source::{Source, Standard};
