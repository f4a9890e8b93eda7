//! `tickproof run`

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::{Outcome, conclusion};
use crate::compare::{Comparison, Inputs};
use crate::options::{Selection, Setup, Subject};
use crate::output_file;
use crate::pipeline::Pipeline;
use crate::plan::{Candidate, Plan, Session};
use crate::report::{Outputs, Progress};
use crate::results::CaseResult;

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
    /// Print a line for every case, with what info cases recorded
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

pub fn execute(arguments: &Arguments) -> Result<Outcome> {
    let started = Instant::now();
    let session = Session::open(&arguments.setup)?;
    let mut candidate = Candidate::new(&session, &arguments.subject)?;
    arguments.comparison.adapt(&mut candidate, &arguments.subject);
    let to_bless = arguments.bless.then(|| baseline_to_bless(&candidate)).transpose()?;
    arguments.outputs.check_writable()?;
    to_bless.into_iter().try_for_each(output_file::check_writable)?;
    let inputs = Inputs::gather(&candidate, &arguments.comparison.inputs, &arguments.selection)?;
    let plan = match inputs.are_all_that_is_chosen(&arguments.selection) {
        true => Plan::default(),
        false if arguments.comparison.against.is_some() => {
            Plan::runnable(&candidate, &arguments.selection)?.without_header_cases()
        }
        false => Plan::runnable(&candidate, &arguments.selection)?,
    };
    let other = arguments.comparison.other(&session, &plan, &inputs)?;
    let mut pipeline = Pipeline {
        repeat: arguments.repeat.get(),
        against: other.as_ref().filter(|_| arguments.comparison.against.is_some()),
        fail_fast: arguments.fail_fast,
        ..Pipeline::new(&candidate, arguments.bless)?
    };
    let cases = plan.cases();
    let progress = Progress::start(cases.len() + inputs.files.len(), arguments.verbose);
    let mut results = pipeline.build(&plan)?;
    for api in inputs.api_ids().filter(|api| plan.api_ids().all(|planned| planned != *api)) {
        results.apis.push(candidate.prepare(api)?.report());
    }

    progress.open(&results);
    let announce = |result: &CaseResult| progress.advance(&results, &pipeline.with_baseline(result.clone()));
    let mut unadjusted = pipeline.run_all(&cases, announce)?;
    for (file, other) in inputs.files.iter().cartesian_product(&other) {
        unadjusted.push(file.compare(&candidate, other).inspect(announce)?);
    }
    drop(progress);
    results.shard = arguments.selection.shard.map(|shard| shard.to_string());
    results.seconds = started.elapsed().as_secs_f64();
    conclusion::conclude(&mut pipeline, results, unadjusted, to_bless, &arguments.outputs)
}

fn baseline_to_bless<'a>(candidate: &'a Candidate) -> Result<&'a Path> {
    let manifest = &candidate.manifest;
    ensure!(
        !manifest.is_shipped,
        "the baseline of {} is built in; name a file to bless with --baseline",
        manifest.name
    );
    manifest.baseline.as_deref().context("--bless needs a file; name one with --baseline")
}
