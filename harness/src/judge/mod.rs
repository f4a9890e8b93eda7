//! Pure functions from what happened and what was expected to a verdict.

mod baseline;
mod checks;
mod repeats;
mod scope;
#[cfg(test)]
mod tests;
mod verdict;

pub use baseline::{apply_baseline, failure_to_pin};
pub use repeats::combine_runs;
pub use scope::Scope;
pub use verdict::{Expectation, judge, missing, unjudged};
