//! `tickproof requirements`

use std::path::PathBuf;

use anyhow::Result;

use super::Outcome;
use crate::report::{self, requirements};
use crate::suite::Suite;

#[derive(clap::Args)]
pub struct Arguments {
    /// Only this API
    #[arg(long = "api", value_name = "ID")]
    apis: Vec<String>,
    /// A folder of cases, fixtures and headers to lay over the shipped suite
    #[arg(long, value_name = "DIR")]
    suite: Option<PathBuf>,
}

pub fn execute(arguments: &Arguments) -> Result<Outcome> {
    let suite = Suite::open(arguments.suite.as_deref())?;
    let apis = suite.chosen_apis(&arguments.apis)?;
    report::print_document(&requirements::render(&apis))?;
    Ok(Outcome::Clean)
}
