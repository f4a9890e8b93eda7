//! `tickproof report`

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::outputs::{Outputs, read_runs};
use crate::model::{Conclusion, Status};
use crate::report::{self, failure, summary, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 the reports were written, whatever they show; 2 usage error or unreadable file. \
                        With --check, that of the worst run: 0 conforms, 3 incomplete, 1 findings, 2 error."
)]
pub struct Arguments {
    /// What `run --json` wrote. The shards of a run become one run
    #[arg(value_name = "RESULTS.json", required = true)]
    results: Vec<PathBuf>,
    /// Exit with the worst conclusion of the runs. A run that lacks a shard is incomplete
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let (files, outputs) = (&arguments.results, arguments.outputs.merging(&arguments.results));
    let runs = outputs.write(outputs.check(files.iter().map(PathBuf::as_path)).and_then(|()| read_runs(files)))?;
    let concluded = runs.iter().map(|run| (&run.results, Conclusion::of(&run.results))).collect_vec();
    for (results, conclusion) in &concluded {
        let objections = terminal::objections(results);
        if arguments.check && conclusion.status != Status::Conforms && !objections.is_empty() {
            report::print(&format!("== {}\n{objections}\n", failure::context(results)));
        }
    }
    for (results, conclusion) in &concluded {
        let (context, tally) = (failure::context(results), summary::tally(&results.cases));
        let facts = tally + &summary::notes(conclusion);
        report::print(&format!("{context} {}: {}\n", conclusion.words, facts.trim_start_matches("; ")));
    }
    let worst = concluded.into_iter().map(|(_, conclusion)| conclusion).max_by_key(|conclusion| conclusion.status);
    worst.filter(|_| arguments.check).map_or(Ok(Status::Conforms), Conclusion::into_status)
}
