//! Crosses cases with an implementation and a platform.

mod candidate;
mod prepared;
mod properties;
mod selection;
mod session;

pub use candidate::{Candidate, SIMULATE_VARIABLE};
pub use prepared::Step;
pub use selection::Plan;
pub use session::Session;
