//! `tickproof probe`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use crate::engine::Session;
use crate::model::{Setup, Status};
use crate::probe;

#[derive(clap::Args)]
pub struct Arguments {
    /// The platform file to write. It is replaced only if probe wrote it and nobody has edited it
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The system to measure [default: this one]
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// The C compiler [default: $CC, or the usual one for the target]
    #[arg(long, value_name = "CMD", allow_hyphen_values = true)]
    cc: Option<String>,
    /// A command that runs each fixture, such as an emulator or a sandbox
    #[arg(long, value_name = "CMD")]
    runner: Option<String>,
    /// A folder of cases, fixtures and headers to lay over the shipped suite
    #[arg(long, value_name = "DIR")]
    suite: Option<PathBuf>,
    /// Cases to run at once, besides those that only sleep [default: the number of processors]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

pub fn execute(arguments: &Arguments) -> Result<Status> {
    let Arguments { file, target, cc, runner, suite, jobs } = arguments;
    let (target, cc, runner, suite) = (target.clone(), cc.clone(), runner.clone(), suite.clone());
    probe::probe(&Session::open(&Setup { target, cc, runner, suite, jobs: *jobs, ..Setup::default() })?, file)
}
