//! Settles each property of an implementation: declared, from the platform, probed, or by default.

use anyhow::{Error, Result, bail};

use super::session::Session;
use crate::judge::Scope;
use crate::results::PropertyReport;
use crate::run::{Execution, Marker, in_parallel};
use crate::suite::{Api, Probe, Property};
use crate::value::{Record, Value};

/// `run_probe` gives what a property's probe did, or why it could not run.
pub fn settle_properties(
    session: &Session,
    api: &Api,
    declared: &Record,
    run_probe: impl Fn(&str, &Probe) -> Result<Result<Execution, String>> + Sync,
) -> Result<Vec<PropertyReport>> {
    let settle_one = |name: &str, property: &Property| -> Result<(Value, String)> {
        if let Some(value) = declared.get(name) {
            return Ok((property.accept(name, value)?, "declared".to_owned()));
        }
        if let Some(value) = session.platform.property(&api.id, name) {
            return Ok((property.accept(name, value)?, "platform".to_owned()));
        }
        let Some(probe) = &property.probe else { return Ok((property.default.clone(), "default".to_owned())) };
        // A library that breaks the probe is for the cases to blame.
        let answered = run_probe(name, probe)?.map_err(Error::msg).and_then(|execution| answer(probe, &execution));
        Ok(match answered.and_then(|value| property.accept(name, &value)) {
            Ok(value) => (value, "probed".to_owned()),
            Err(error) => (property.default.clone(), format!("default; no answer from its probe: {error}")),
        })
    };
    let properties: Vec<_> = api.properties.iter().collect();
    in_parallel(&properties, session.setup.jobs(), |(name, property)| {
        let (value, origin) = settle_one(name, property)?;
        Ok(PropertyReport { name: name.to_string(), summary: property.summary.clone(), value, origin })
    })
}

fn answer(probe: &Probe, execution: &Execution) -> Result<Value> {
    match &execution.observations.marker {
        Some(Marker::End) => Scope::new(execution, &probe.params, &[]).evaluate(&probe.value),
        Some(Marker::Missing(function)) => bail!("there is no {function}"),
        Some(Marker::Skip(reason) | Marker::Inconclusive(reason)) => bail!("{reason}"),
        None => bail!("the process {}", execution.process.ending),
    }
}
