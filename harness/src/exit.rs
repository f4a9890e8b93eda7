//! How both fronts end the process.

use std::process::ExitCode;

use anyhow::Result;
use itertools::Itertools;

use crate::model::Status;
use crate::model::text::printable;
use crate::process;

/// Leaves nothing behind, and turns an error into its message and status.
pub fn finish(outcome: Result<Status>) -> ExitCode {
    process::clean_up();
    let status = outcome.unwrap_or_else(|error| {
        eprintln!("error: {}", format!("{error:#}").lines().map(printable).format("\n  "));
        Status::Error
    });
    ExitCode::from(status.exit_code())
}
