//! Settles each property of an implementation: declared, from the platform, probed, or by default.

use std::collections::HashMap;

use anyhow::{Result, bail};

use crate::model::{PropertyReport, Record, Unjudged, Value};
use crate::suite::{Api, Platform, Probe, Property};

const UNANSWERED: &str = "default; no answer from its probe";

/// What a probe found, or why it found nothing.
pub type Answer = Result<Value, Unjudged>;

/// The probes of those properties that nothing else settles.
pub fn open_probes<'a>(api: &'a Api, platform: &Platform, declared: &Record) -> Vec<(&'a str, &'a Probe)> {
    let is_open = |name: &str| !declared.contains_key(name) && platform.property(&api.id, name).is_none();
    let open = api.properties.iter().filter(|(name, _)| is_open(name));
    open.filter_map(|(name, property)| Some((name.as_str(), property.probe.as_ref()?))).collect()
}

pub fn settle_properties(
    api: &Api,
    platform: &Platform,
    declared: &Record,
    answers: &HashMap<&str, Answer>,
) -> Result<Vec<PropertyReport>> {
    let settle = |name: &str, property: &Property| -> Result<(Value, String)> {
        if let Some(value) = declared.get(name) {
            return Ok((property.accept(name, value)?, "declared".to_owned()));
        }
        if let Some(value) = platform.property(&api.id, name) {
            return Ok((property.accept(name, value)?, "platform".to_owned()));
        }
        let origin = match answers.get(name) {
            None => "default".to_owned(),
            Some(Ok(value)) => match property.accept(name, value) {
                Ok(value) => return Ok((value, "probed".to_owned())),
                Err(error) => format!("{UNANSWERED}: {error}"),
            },
            Some(Err(Unjudged::Broken(mistake))) => {
                bail!("the probe of the property `{name}` of `{}` is broken: {mistake}", api.id)
            }
            Some(Err(Unjudged::DoesNotApply(reason))) => format!("default; {reason}"),
            // A library that breaks the probe is for the cases to blame.
            Some(Err(why)) => format!("{UNANSWERED}: {}", why.reason()),
        };
        Ok((property.default.clone(), origin))
    };
    let report = |(name, property): (&String, &Property)| {
        let (value, origin) = settle(name, property)?;
        let is_feature = answers.contains_key(name.as_str()) && api.is_feature(name);
        Ok(PropertyReport { name: name.clone(), summary: property.summary.clone(), value, origin, is_feature })
    };
    api.properties.iter().map(report).collect()
}

/// Whether the value is only a default that stands in for what a probe should have found.
pub(super) fn is_guessed(property: &PropertyReport) -> bool {
    property.origin.starts_with(UNANSWERED)
}
