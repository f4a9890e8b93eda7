//! `tickproof checklist`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::outputs::read_results;
use crate::checklist::{self, Evidence};
use crate::model::{ApiId, Setup, Status};
use crate::report;
use crate::suite::{Platform, Suite};

#[derive(clap::Args)]
pub struct Arguments {
    /// Results of `run --json` or `judge --json`, which tick the boxes
    #[arg(value_name = "RESULTS.json")]
    results: Vec<PathBuf>,
    /// The platform to port to
    #[arg(long, value_name = "NAME|FILE")]
    platform: String,
    /// Only this API
    #[arg(long = "api", value_name = "ID")]
    apis: Vec<ApiId>,
    /// A folder of cases, fixtures and headers to lay over the shipped suite
    #[arg(long, value_name = "DIR")]
    suite: Option<PathBuf>,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let suite = Suite::open(arguments.suite.as_deref())?;
    let platform = Arc::new(Platform::load(&suite.files, &arguments.platform)?);
    platform.check_api_ids(&suite.api_ids())?;
    let apis = suite.chosen_apis(&arguments.apis)?;
    apis.iter().try_for_each(|api| platform.check_against(api))?;
    let results: Vec<_> = arguments.results.iter().map(|path| read_results(path)).try_collect()?;

    let evidence = Evidence::weigh(&suite, &platform, &results)?;
    let setup =
        Setup { suite: arguments.suite.clone(), platform: Some(arguments.platform.clone()), ..Setup::default() };
    report::print_document(&checklist::render(&evidence, &apis, &setup.to_arguments()))?;
    Ok(Status::Conforms)
}
