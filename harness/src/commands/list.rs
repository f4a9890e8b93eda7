//! `tickproof list`

use anyhow::Result;

use crate::engine::{Candidate, Session};
use crate::model::{Selection, Setup, Status, Subject};
use crate::report;

#[derive(clap::Args)]
pub struct Arguments {
    /// Only the cases that must have the processors to themselves
    #[arg(long)]
    exclusive: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    setup: Setup,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let session = Session::open(&arguments.setup)?;
    let candidate = Candidate::new(&session, &arguments.subject)?;
    let plan = candidate.plan(&arguments.selection)?;
    let cases = plan.cases().into_iter().filter(|case| case.manner.exclusive || !arguments.exclusive);
    report::print(&cases.flat_map(|case| [&*case.id, "\n"]).collect::<String>());
    Ok(Status::Conforms)
}
