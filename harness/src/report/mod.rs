//! Presents results. Nothing here decides a verdict.

pub mod failure;
pub mod json;
mod outputs;
pub mod terminal;

use std::io::Write;

pub use outputs::Outputs;

/// Prints to stdout. A reader that has gone away, such as `head`, is not an error.
pub fn print(text: &str) {
    let _ = std::io::stdout().lock().write_all(text.as_bytes());
}
