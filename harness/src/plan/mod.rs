//! Crosses cases with an implementation and a platform.

mod candidate;
mod prepared;
mod profile;
mod properties;
mod selection;
mod session;

pub use candidate::{Candidate, SIMULATE_VARIABLE};
pub use prepared::Prepared;
pub use profile::{Profile, Step};
pub use properties::settle_properties;
pub use selection::Plan;
pub use session::Session;
