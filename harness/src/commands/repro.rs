//! `tickproof repro`

use std::path::PathBuf;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::Outcome;
use crate::options::{Selection, Setup, Subject};
use crate::plan::{Candidate, Plan, Session};
use crate::suite::api_of;
use crate::text::{printable, shell_line};
use crate::{report, repro};

#[derive(clap::Args)]
pub struct Arguments {
    /// The whole id of a case
    #[arg(value_name = "CASE")]
    case: String,
    /// Gets repro.c, the sources that it needs, and build.sh
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Follows from the case; accepted so that the options of a run can be pasted
    #[arg(long = "api", value_name = "ID", hide = true)]
    _apis: Vec<String>,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    setup: Setup,
}

pub fn execute(arguments: &Arguments) -> Result<Outcome> {
    let session = Session::open(&arguments.setup)?;
    let candidate = Candidate::new(&session, &arguments.subject)?;
    let apis = candidate.api_ids(&[api_of(&arguments.case).to_owned()])?;
    let selection = Selection { filters: vec![arguments.case.clone()], exact: true, ..Selection::default() };
    let plan = Plan::new(&candidate, &apis, &selection)?;
    let case = *plan.cases().first().context("an exact filter matches a case")?;

    let (result, commands) = repro::write(&arguments.folder, &candidate, case)?;
    let folder = shell_line([arguments.folder.to_string_lossy()]);
    let opening = format!("wrote a reproducer of {} ({}); its build.sh runs these:", case.id, result.verdict);
    let commands = [format!("cd {folder}")].into_iter().chain(commands).map(|line| format!("  {}\n", printable(&line)));
    report::print(&format!("{opening}\n{}", commands.format("")));
    Ok(Outcome::Clean)
}
