//! Judges one implementation by another: on the suite's cases, and on the user's own inputs.

mod cases;
mod differences;
mod files;
mod inputs;
mod packed;
mod stream;

use std::path::PathBuf;

use anyhow::Result;

pub use cases::Against;
pub use inputs::Inputs;

use crate::engine::Candidate;
use crate::model::Subject;
use crate::plan::Plan;
use crate::process::in_parallel;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Comparing with another implementation")]
pub struct Comparison {
    /// Judge by another implementation, not by the contract: every observation that differs is a finding
    #[arg(long, value_name = "NAME|FILE")]
    pub against: Option<String>,
    /// Also compare the reading of your own file, or of each file in a folder, with the reference's or --against's
    #[arg(long = "input", value_name = "FILE")]
    pub inputs: Vec<PathBuf>,
}

impl Comparison {
    /// The implementation to compare with, linked, if anything is to be compared.
    pub fn other<'s>(&self, ours: &Candidate<'s>, plan: &Plan, inputs: &Inputs) -> Result<Option<Candidate<'s>>> {
        let subject = match &self.against {
            None if self.inputs.is_empty() => return Ok(None),
            Some(path) if crate::build::is_library(path.as_ref()) => {
                Subject { libraries: vec![path.into()], ..Subject::default() }
            }
            choice => Subject { implementation: choice.clone(), ..Subject::default() },
        };
        let other = Candidate::new(ours.session(), &subject)?;
        let of_inputs = inputs.counts().into_iter().map(|(api, _)| api);
        let compared = plan.api_ids().filter(|_| self.against.is_some()).cloned().chain(of_inputs);
        for api in other.api_ids(&compared.collect::<Vec<_>>())? {
            in_parallel(&[&other, ours], ours.session().setup().jobs(), |side| side.prepared(&api))?;
        }
        Ok(Some(other))
    }

    /// The option that gives another run the same standard.
    pub fn to_arguments(&self) -> Vec<String> {
        self.against.iter().flat_map(|other| ["--against".to_owned(), other.clone()]).collect()
    }
}
