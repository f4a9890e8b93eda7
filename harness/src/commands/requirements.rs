//! `tickproof requirements`

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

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
    let chosen = arguments.apis.iter().map(String::as_str).unique().collect_vec();
    let ids = if chosen.is_empty() { suite.api_ids() } else { chosen };
    let apis: Vec<_> = ids.into_iter().map(|id| suite.api(id)).try_collect()?;
    report::print_document(&requirements::render(&apis))?;
    Ok(Outcome::Clean)
}
