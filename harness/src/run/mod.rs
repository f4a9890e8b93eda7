//! Runs a process for each case and collects what it observed.

mod groups;
mod launcher;
mod observations;
mod pool;
mod process;

pub use groups::{adopt_orphans, clean_up, scratch_folder};
pub use launcher::{CHECKER_STATUS, Execution, Invocation, Launcher, Runner};
pub use observations::{Line, Marker, Observations};
pub use pool::in_parallel;
pub use process::{Ending, Finished, kept_text, run_quietly, run_tool};
