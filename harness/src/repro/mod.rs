//! One case as a C program that needs no tickproof, for a bug report.
//!
//! A [`Problem`] says what to show. It is drafted from the API's template, or else from the whole fixture, and a
//! draft counts only once it has been built and has behaved as it should with the library and with a correct one.

mod c;
mod checks;
mod cutting;
mod differences;
mod draft;
mod folder;
mod issue;
mod problem;
mod recipe;
mod search;
mod short;
mod template;
mod whole;

pub use cutting::of_input;
pub use folder::write;
pub use problem::{Libraries, Problem};
pub use search::{Reproducer, search, short_length};
