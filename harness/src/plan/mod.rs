//! Chooses cases, and crosses them with an implementation and a platform. Nothing here starts a process.

mod profile;
mod properties;
mod selection;

pub use profile::{Profile, Step};
pub use properties::{Answer, open_probes, settle_properties};
pub use selection::{HeaderCases, Plan};
