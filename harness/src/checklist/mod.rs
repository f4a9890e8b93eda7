//! The porting checklist: what a platform needs, and what results prove of it.

mod boxes;
mod evidence;
mod fixes;
mod markdown;
mod trial;

pub use evidence::Evidence;
pub use markdown::render;
