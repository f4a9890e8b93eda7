//! The porting checklist: what a platform needs, and what results prove of it.

mod evidence;
mod fixes;
mod markdown;

pub use evidence::Evidence;
pub use markdown::render;
