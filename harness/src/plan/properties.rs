//! Settles each property of an implementation: declared, from the platform, probed, or by default.

use anyhow::{Result, bail};

use super::prepared::Prepared;
use super::session::Session;
use crate::judge::Scope;
use crate::results::PropertyReport;
use crate::run::{Execution, Marker, in_parallel};
use crate::suite::{Probe, Property};
use crate::value::Value;

pub fn settle(session: &Session, prepared: &Prepared) -> Result<Vec<PropertyReport>> {
    let properties: Vec<_> = prepared.api.properties.iter().collect();
    in_parallel(&properties, session.setup.jobs(), |(name, property)| {
        let (value, origin) = settle_one(session, prepared, name, property)?;
        Ok(PropertyReport { name: name.to_string(), summary: property.summary.clone(), value, origin })
    })
}

fn settle_one(session: &Session, prepared: &Prepared, name: &str, property: &Property) -> Result<(Value, String)> {
    if let Some(value) = prepared.manifest.properties.get(name) {
        return Ok((property.accept(name, value)?, "declared".to_owned()));
    }
    if let Some(value) = session.platform.property(&prepared.api.id, name) {
        return Ok((property.accept(name, value)?, "platform".to_owned()));
    }
    let Some(probe) = &property.probe else { return Ok((property.default.clone(), "default".to_owned())) };
    let invocation = prepared.invocation(&probe.fixture, &probe.params, probe.input.as_ref())?;
    // A library that breaks the probe is for the cases to blame.
    Ok(match answer(probe, &session.launcher.execute(&invocation)?).and_then(|value| property.accept(name, &value)) {
        Ok(value) => (value, "probed".to_owned()),
        Err(error) => (property.default.clone(), format!("default; no answer from its probe: {error}")),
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
