//! Runs on a machine that has only make, sh and a C compiler: writes what it needs, and judges what comes back.

mod freshness;
mod implementation;
mod index;
mod judging;
mod recipe;
mod returned;
mod runs;
mod writer;

pub use judging::ReturnedBundle;
pub use writer::write;
