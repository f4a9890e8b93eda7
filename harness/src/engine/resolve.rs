//! Turns the options that name an implementation into one manifest.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::session::Session;
use crate::model::{Results, Subject, Value};
use crate::suite::Manifest;

/// Also returns whether the options name no code, and so mean the reference.
pub fn resolve(session: &Session, subject: &Subject) -> Result<(Manifest, bool)> {
    let files = &session.suite().files;
    let chosen = subject.implementation.as_deref().filter(|choice| *choice != Results::REFERENCE);
    let mut manifest = match chosen {
        Some(choice) => Manifest::load(files, choice, || session.cache()?.unpack(files))?,
        None => Manifest::default(),
    };
    let is_reference = chosen.is_none() && subject.libraries.is_empty();
    if !subject.libraries.is_empty() {
        manifest.libraries = subject.libraries.clone();
    }
    if !subject.include.is_empty() {
        manifest.include = subject.include.clone();
    }
    if subject.baseline.is_some() || subject.no_baseline {
        (manifest.baseline, manifest.is_shipped) = (subject.baseline.clone(), false);
    }
    if chosen.is_none() {
        let names = manifest.libraries.iter().map(|path| path.file_name().unwrap_or_default().display());
        manifest.name = if is_reference { Results::REFERENCE.to_owned() } else { names.format(" + ").to_string() };
    }
    let has_code = !manifest.libraries.is_empty() || !manifest.sources.is_empty();
    ensure!(is_reference || has_code, "{} names no `libraries` and no `sources`", manifest.name);
    for setting in &subject.settings {
        let (key, value) = setting.split_once('=').with_context(|| format!("--set {setting}: expected KEY=VALUE"))?;
        match value {
            "supported" => manifest.supports.push(key.to_owned()),
            _ => drop(manifest.properties.insert(key.to_owned(), setting_value(value))),
        }
    }
    Ok((manifest, is_reference))
}

/// A TOML value if it reads as one, and otherwise text.
fn setting_value(text: &str) -> Value {
    let parsed = toml::de::ValueDeserializer::parse(text).and_then(serde::Deserialize::deserialize);
    parsed.unwrap_or_else(|_| Value::Text(text.to_owned()))
}
