//! `tickproof bundle`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::engine::{Candidate, Session};
use crate::model::text::{count, printable, shell_line};
use crate::model::{Selection, Setup, Status, Subject};
use crate::{bundle, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// Gets the fixtures, their inputs, a Makefile and run.sh
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    setup: Setup,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let Arguments { folder, selection, subject, setup } = arguments;
    ensure!(setup.runner.is_none(), "name a bundle's runner where it runs: make RUNNER=...");
    let session = Session::open(setup)?;
    let candidate = Candidate::unsimulated(&session, subject)?;
    let plan = candidate.plan(selection)?;
    let has_library = bundle::write(folder, &candidate, &plan, selection, subject)?;

    let shown = printable(&shell_line([folder.to_string_lossy()]));
    report::print(&format!(
        "bundled {} for the platform {} in {shown}\n  on the target, in that folder:  make{}\n  \
         here, with results/ brought back:  tickproof judge {shown}\n",
        count(plan.cases().len(), "case"),
        session.platform().name,
        if has_library { "" } else { " LIBS=/path/to/library" },
    ));
    Ok(Status::Conforms)
}
