//! `tickproof run`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::outputs::Outputs;
use crate::compare::{Against, Comparison, Inputs};
use crate::engine::{Candidate, Contract, Policy, Run, Session, Standard};
use crate::model::{Event, Results, Selection, Setup, Status, Subject};
use crate::plan::Plan;
use crate::report::Progress;

#[derive(clap::Args)]
pub struct Arguments {
    /// Rewrite the baseline to agree with this run
    #[arg(long, conflicts_with = "no_baseline")]
    bless: bool,
    /// Run each case this many times, and report those whose verdict varies
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroUsize,
    /// Skip the remaining cases after the first finding
    #[arg(long, conflicts_with = "bless")]
    fail_fast: bool,
    /// Print every case as it ends: failures in full, and what info cases recorded
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    comparison: Comparison,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    arguments.outputs.conclude(run(arguments))
}

fn run(arguments: &Arguments) -> Result<Results> {
    let Arguments { selection, subject, comparison, setup, .. } = arguments;
    let session = Session::open(setup)?;
    let candidate =
        Candidate::new(&session, subject)?.rerun_with([subject.to_arguments(), comparison.to_arguments()].concat());
    let (inputs, plan) = session.while_warming_up(|| {
        let inputs = Inputs::gather(&candidate, &comparison.inputs, selection)?;
        let plan = match inputs.are_all_that_is_chosen(selection) {
            true => Plan::of(Vec::new(), selection),
            // Header cases observe nothing, so there is nothing to compare.
            false => candidate.runnable_plan(selection, comparison.against.is_none())?,
        };
        anyhow::Ok((inputs, plan))
    })?;
    let other = comparison.other(&candidate, &plan, &inputs)?;
    let own_files = [&candidate].into_iter().chain(&other).flat_map(Candidate::own_files).collect_vec();
    let own_files = own_files.iter().map(PathBuf::as_path).chain(comparison.against.iter().map(Path::new));
    arguments.outputs.check(own_files.chain(inputs.paths()))?;

    let against = other.as_ref().filter(|_| comparison.against.is_some()).map(Against);
    let policy = Policy {
        // A manifest's baseline lists departures from the contract, which a comparison does not judge.
        baseline: if against.is_some() { subject.baseline.clone() } else { candidate.baseline(arguments.bless)? },
        bless: arguments.bless,
        repeats: arguments.repeat.get() - 1,
        fail_fast: arguments.fail_fast,
        extra: inputs.counts(),
    };
    let progress = Progress::new(arguments.verbose);
    let observer = |event: Event| progress.show(event);
    let standard: &dyn Standard = against.as_ref().map_or(&Contract, |against| against);
    let run = Run::start(&candidate, standard, &plan, policy, &observer)?;
    run.judge_all(setup.jobs())?;
    for (file, other) in inputs.files.iter().cartesian_product(&other) {
        run.record(file.compare(&candidate, other)?);
    }
    run.finish()
}
