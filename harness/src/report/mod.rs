//! Presents results. Nothing here decides a verdict.

mod annotations;
mod changes;
pub mod defects;
pub mod diff;
pub mod failure;
mod findings;
mod gaps;
pub mod html;
pub mod json;
pub mod junit;
pub mod markdown;
pub mod merge;
mod progress;
pub mod summary;
mod symptoms;
pub mod terminal;

use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};

pub use progress::Progress;

/// Prints to stdout. A reader that has gone away, such as `head`, is not an error.
pub fn print(text: &str) {
    let _ = std::io::stdout().lock().write_all(text.as_bytes());
}

/// Prints what a command exists to make, so a full disk behind stdout is an error.
pub fn print_document(text: &str) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write to standard output"),
        _ => Ok(()),
    }
}
