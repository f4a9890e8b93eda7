//! `tickproof list`

use anyhow::Result;

use super::Outcome;
use crate::options::{Selection, Setup, Subject};
use crate::plan::{Candidate, Plan, Session};
use crate::report;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    setup: Setup,
}

pub fn execute(arguments: &Arguments) -> Result<Outcome> {
    let session = Session::open(&arguments.setup)?;
    let candidate = Candidate::new(&session, &arguments.subject)?;
    let plan = Plan::new(&candidate, &candidate.api_ids(&arguments.selection.apis)?, &arguments.selection)?;
    report::print(&plan.cases().iter().flat_map(|case| [case.id.as_str(), "\n"]).collect::<String>());
    Ok(Outcome::Clean)
}
