//! `tickproof faults`

use std::path::PathBuf;

use anyhow::Result;

use crate::disk::{json, output_file};
use crate::engine::Session;
use crate::faults::{self, Request};
use crate::model::{ApiId, Setup, Status};

#[derive(clap::Args)]
pub struct Arguments {
    /// Only faults and variants whose id contains one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// Only this API
    #[arg(long = "api", value_name = "ID")]
    apis: Vec<ApiId>,
    /// A conforming shared library to wrap, in place of the API's reference
    #[arg(long, value_name = "PATH", requires = "apis")]
    reference: Option<PathBuf>,
    /// Stop trying a fault when this many cases have caught it
    #[arg(long, value_name = "N", default_value = "3", conflicts_with = "all_cases")]
    catches: std::num::NonZeroUsize,
    /// Run every covering case
    #[arg(long)]
    all_cases: bool,
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let Arguments { filters, apis, reference, catches, all_cases, json, setup } = arguments;
    let session = Session::open(setup)?;
    let inputs = session.suite().files.own_paths().chain(reference.as_deref());
    output_file::check_all(json.as_deref(), inputs)?;
    let report = faults::try_all(
        &session,
        &Request { filters, apis, reference: reference.as_deref(), all_cases: *all_cases, catches: catches.get() },
    )?;
    json.iter().try_for_each(|path| json::write(path, &report))?;
    report.status()
}
