//! Judges one implementation by another: on the suite's cases, and on the user's own inputs.

mod cases;
mod differences;
mod inputs;
mod stream;

use std::path::PathBuf;

use anyhow::Result;

pub use cases::compare_case;
pub use inputs::{Inputs, is_input_id};

use crate::options::Subject;
use crate::plan::{Candidate, Plan, Session};
use crate::text::shell_line;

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
    pub fn other<'s>(&self, session: &'s Session, plan: &Plan, inputs: &Inputs) -> Result<Option<Candidate<'s>>> {
        let subject = match &self.against {
            None if self.inputs.is_empty() => return Ok(None),
            Some(path) if crate::build::is_library(path.as_ref()) => {
                Subject { libraries: vec![path.into()], ..Subject::default() }
            }
            choice => Subject { implementation: choice.clone(), ..Subject::default() },
        };
        let other = Candidate::new(session, &subject)?;
        let compared = plan.api_ids().filter(|_| self.against.is_some()).chain(inputs.api_ids());
        for api in other.api_ids(&compared.map(str::to_owned).collect::<Vec<_>>())? {
            other.prepare(&api)?;
        }
        Ok(Some(other))
    }

    /// A manifest's baseline lists departures from the contract, which `--against` does not judge.
    pub fn adapt(&self, candidate: &mut Candidate, subject: &Subject) {
        if let Some(against) = &self.against {
            candidate.manifest.baseline.clone_from(&subject.baseline);
            candidate.rerun += &format!(" {}", shell_line(["--against", against]));
        }
    }
}
