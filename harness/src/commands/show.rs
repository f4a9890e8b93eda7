//! `tickproof show`

use anyhow::Result;

use super::one_case::OneCase;
use crate::engine::{Candidate, Session};
use crate::model::{Setup, Status, Subject};
use crate::{report, show};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    case: OneCase,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    setup: Setup,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let session = Session::open(&arguments.setup)?;
    let case = arguments.case.find(&Candidate::new(&session, &arguments.subject)?)?;
    report::print(&show::render(&*session.suite().api(&case.id.api())?, &case));
    Ok(Status::Conforms)
}
