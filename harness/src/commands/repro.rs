//! `tickproof repro`

use std::path::PathBuf;

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::engine::{Candidate, Session};
use crate::model::text::{printable, shell_line};
use crate::model::{ApiId, CaseId, Selection, Setup, Status, Subject};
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
    _apis: Vec<ApiId>,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    setup: Setup,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let session = Session::open(&arguments.setup)?;
    let candidate = Candidate::new(&session, &arguments.subject)?;
    let apis = vec![CaseId::from(arguments.case.as_str()).api()];
    let plan = candidate.plan(&Selection {
        filters: vec![arguments.case.clone()],
        exact: true,
        apis,
        ..Selection::default()
    })?;
    let case = *plan.cases().first().context("an exact filter matches a case")?;

    let (result, commands) = repro::write(&arguments.folder, &candidate, case)?;
    let folder = shell_line([arguments.folder.to_string_lossy()]);
    let opening = format!("wrote a reproducer of {} ({}); its build.sh runs these:", case.id, result.verdict);
    let commands = [format!("cd {folder}")].into_iter().chain(commands).map(|line| format!("  {}\n", printable(&line)));
    report::print(&format!("{opening}\n{}", commands.format("")));
    Ok(Status::Conforms)
}
