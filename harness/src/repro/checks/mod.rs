//! A case's checks as C statements with concrete expected values.
//!
//! MiniJinja itself evaluates whatever does not depend on the library. The rest is written from its syntax tree, and
//! only where C means the same.

mod constants;
mod place;
mod statements;
mod term;
mod translation;

pub use place::{Accessor, Reader, Shapes};
pub use statements::{Statement, Statements, in_c};
