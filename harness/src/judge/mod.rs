//! Pure functions from what happened and what was expected to a verdict.

mod baseline;
mod checks;
mod probes;
mod repeats;
mod scope;
#[cfg(test)]
mod tests;
mod verdict;

pub use baseline::{apply_baseline, blessing, changed_features, is_known, without_baseline};
pub use probes::answer;
pub use repeats::combine_runs;
pub use verdict::judge;
