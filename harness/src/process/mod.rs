//! Starts programs so that none outlives the harness, and pools work.

mod child;
mod groups;
mod panics;
mod pool;
mod signals;
mod usage;
mod watch;

pub use child::{run, run_quietly, run_tool};
pub use groups::{adopt_orphans, clean_up, remove_folder, scratch_folder};
pub use panics::unless_it_panics;
pub use pool::in_parallel;
pub use watch::Limits;
