//! `tickproof judge`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::{Outcome, conclusion};
use crate::bundle::{self, Index, Returned};
use crate::options::{Setup, level_parser};
use crate::output_file;
use crate::pipeline::Pipeline;
use crate::plan::{Candidate, Session};
use crate::report::{self, Outputs, terminal};
use crate::results::{Results, Toolchain};
use crate::suite::{Level, Manifest, Platform};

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
    /// Print a line for every case, with what info cases recorded
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn execute(arguments: &Arguments) -> Result<Outcome> {
    let index = Index::read(&arguments.folder)?;
    let returned = Returned::open(&arguments.folder, &index)?;
    let (suite, platform) = (Some(Index::suite(&arguments.folder)), Some(index.platform.clone()));
    let session = Session::open(&Setup { suite, platform, ..Setup::default() })?;
    let target = index.target.clone().unwrap_or_else(|| returned.target());
    let native = Platform::for_target(&session.suite.files, &target)?.name;
    ensure!(
        !index.is_for_this_system || native == session.platform.name,
        "the bundle is for {}, but it ran on {target}; write it again with --platform {native}",
        session.platform.name
    );
    let to_bless = arguments.baseline.as_deref().filter(|_| arguments.bless);
    arguments.outputs.check_writable()?;
    to_bless.into_iter().try_for_each(output_file::check_writable)?;

    let apis = returned.facts.get("apis").split_whitespace().collect_vec();
    ensure!(!apis.is_empty(), "the results name no API");
    let built = returned.api_facts(apis[0])?;
    let candidate = candidate(&session, arguments, &index, built.get("libraries"));
    let mut pipeline = Pipeline::new(&candidate, arguments.bless)?;
    let mut results = Results {
        target,
        shard: index.shard.clone(),
        baseline_errors: pipeline.baseline_errors()?,
        toolchain: Toolchain {
            tickproof: env!("CARGO_PKG_VERSION").to_owned(),
            compiler: built.get("compiler").to_owned(),
            runner: Some(returned.facts.get("runner").to_owned()).filter(|runner| !runner.is_empty()),
            ..Toolchain::default()
        },
        ..pipeline.blank_results()
    };
    let mut unadjusted = Vec::new();
    for api in apis {
        let (report, cases) = bundle::judge_api(&candidate, &index, &returned, api)?;
        results.apis.push(report);
        unadjusted.extend(cases);
    }
    results.seconds = unadjusted.iter().map(|case| case.seconds).sum();

    report::print(&terminal::opening(&results, unadjusted.len()));
    for case in &unadjusted {
        report::print(&terminal::case(&results, &pipeline.with_baseline(case.clone()), arguments.verbose));
    }
    conclusion::conclude(&mut pipeline, results, unadjusted, to_bless, &arguments.outputs)
}

/// `libraries` are those that were named on the target, in place of the bundle's.
fn candidate<'s>(session: &'s Session, arguments: &Arguments, index: &Index, libraries: &str) -> Candidate<'s> {
    let bundled_baseline = index.baseline(&arguments.folder).filter(|_| !arguments.no_baseline);
    let manifest = Manifest {
        name: if libraries.is_empty() { &index.implementation } else { libraries }.to_owned(),
        baseline: arguments.baseline.clone().or(bundled_baseline),
        supports: index.supports.clone(),
        ..Manifest::default()
    };
    let mut candidate = Candidate::from_manifest(session, manifest, false);
    candidate.level = arguments.level.unwrap_or(index.level);
    candidate.strict = index.strict || index.is_reference && libraries.is_empty() && !index.has_own_headers;
    candidate
}
