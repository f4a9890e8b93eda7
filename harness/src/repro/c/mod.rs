//! C as text: literals, and the joining and pruning of sources.

mod items;
mod join;
mod literal;
mod prune;

pub use items::{items, words};
pub use join::join;
pub use literal::{array, comment, literal, operand, wrapped};
pub use prune::{prune, text_of};
