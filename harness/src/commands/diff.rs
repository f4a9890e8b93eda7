//! `tickproof diff`

use std::path::PathBuf;

use anyhow::Result;

use super::outputs::read_results;
use crate::model::Status;
use crate::report::{self, diff};

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 nothing changed, 1 something did, 2 usage error or unreadable file.")]
pub struct Arguments {
    /// What `run --json` wrote before the change
    #[arg(value_name = "OLD.json")]
    old: PathBuf,
    /// What it wrote afterwards
    #[arg(value_name = "NEW.json")]
    new: PathBuf,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let diff = diff::between(&read_results(&arguments.old)?, &read_results(&arguments.new)?);
    report::print_document(&diff.text)?;
    Ok(if diff.has_changes { Status::DoesNotConform } else { Status::Conforms })
}
