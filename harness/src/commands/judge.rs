//! `tickproof judge`

use std::path::PathBuf;

use anyhow::Result;

use super::outputs::Outputs;
use crate::bundle::ReturnedBundle;
use crate::engine::{Contract, Policy, Run};
use crate::model::{Event, Level, Results, Status, level_parser};
use crate::report::Progress;

#[derive(clap::Args)]
pub struct Arguments {
    /// A bundle that holds the results/ folder of a run
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The lowest level that is judged [default: the bundle's]
    #[arg(long, value_parser = level_parser())]
    level: Option<Level>,
    /// Known failures, in place of the bundle's
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Ignore the bundle's known failures
    #[arg(long, conflicts_with = "baseline")]
    no_baseline: bool,
    /// Rewrite the baseline to agree with these results
    #[arg(long, requires = "baseline")]
    bless: bool,
    /// Print every case: failures in full, and what info cases recorded
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    arguments.outputs.conclude(judge(arguments))
}

fn judge(arguments: &Arguments) -> Result<Results> {
    let bundle = ReturnedBundle::open(&arguments.folder, arguments.level)?;
    let baseline = arguments.baseline.clone().or(bundle.baseline().filter(|_| !arguments.no_baseline));
    arguments.outputs.check(bundle.own_files().iter().chain(&baseline).map(PathBuf::as_path))?;
    let (plan, progress) = (bundle.plan()?, Progress::new(arguments.verbose));
    let observer = |event: Event| progress.show(event);
    let policy = Policy { baseline, bless: arguments.bless, ..Policy::default() };
    let run = Run::start(&bundle, &Contract, &plan, policy, &observer)?;
    run.judge_all(1)?;
    Ok(Results { no_baseline: arguments.no_baseline, ..run.finish()? })
}
