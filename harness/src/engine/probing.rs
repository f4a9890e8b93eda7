//! Runs the probes that an implementation's properties need.

use anyhow::Result;

use super::session::Session;
use crate::judge;
use crate::model::{Execution, PropertyReport, Record, Unjudged};
use crate::plan::{Answer, open_probes, settle_properties};
use crate::process::in_parallel;
use crate::suite::{Api, Probe};

/// `execute` gives what a property's probe did, or why it could not run.
pub fn probe_properties(
    session: &Session,
    api: &Api,
    declared: &Record,
    execute: impl Fn(&str, &Probe) -> Result<Result<Execution, Unjudged>> + Sync,
) -> Result<Vec<PropertyReport>> {
    let probes = open_probes(api, session.platform(), declared);
    let answers = in_parallel(&probes, session.setup().jobs(), |(name, probe)| {
        let answer: Answer = execute(name, probe)?.and_then(|execution| judge::answer(probe, &execution));
        Ok((*name, answer))
    })?;
    settle_properties(api, session.platform(), declared, &answers.into_iter().collect())
}
