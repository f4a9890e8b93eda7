//! `tickproof checklist`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::outputs::read_results;
use crate::checklist::{self, Evidence};
use crate::model::{ApiId, Setup, Status};
use crate::report;
use crate::suite::{Platform, Reference, Suite};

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
    let results: Vec<_> = arguments.results.iter().map(|path| read_results(path)).try_collect()?;
    let mut apis = suite.chosen_apis(&arguments.apis)?;
    // The system's own clocks are no part of a port, unless they were asked for or run.
    let was_run = |id: &ApiId| results.iter().flat_map(|run| &run.cases).any(|case| case.id.api() == *id);
    apis.retain(|api| {
        !matches!(api.reference, Some(Reference::System(_))) || !arguments.apis.is_empty() || was_run(&api.id)
    });
    apis.iter().try_for_each(|api| platform.check_against(api))?;

    let evidence = Evidence::weigh(&suite, &platform, &results)?;
    let setup =
        Setup { suite: arguments.suite.clone(), platform: Some(arguments.platform.clone()), ..Setup::default() };
    report::print_document(&checklist::render(&evidence, &apis, &setup.to_arguments()))?;
    Ok(Status::Conforms)
}
