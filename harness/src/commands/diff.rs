//! `tickproof diff`

use std::path::PathBuf;

use anyhow::Result;

use super::Outcome;
use crate::report::{self, diff, json};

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

pub fn execute(arguments: &Arguments) -> Result<Outcome> {
    let diff = diff::between(&json::read(&arguments.old)?, &json::read(&arguments.new)?);
    report::print_document(&diff.text)?;
    Ok(Outcome::of(diff.has_changes))
}
