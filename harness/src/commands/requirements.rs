//! `tickproof requirements`

use std::path::PathBuf;

use anyhow::Result;

use crate::model::{ApiId, Status};
use crate::suite::Suite;
use crate::{report, requirements};

#[derive(clap::Args)]
pub struct Arguments {
    /// Only this API
    #[arg(long = "api", value_name = "ID")]
    apis: Vec<ApiId>,
    /// A folder of cases, fixtures and headers to lay over the shipped suite
    #[arg(long, value_name = "DIR")]
    suite: Option<PathBuf>,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let suite = Suite::open(arguments.suite.as_deref())?;
    let apis = suite.chosen_apis(&arguments.apis)?;
    report::print_document(&requirements::render(&apis))?;
    Ok(Status::Conforms)
}
