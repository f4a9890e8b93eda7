//! An implementation under test.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::prepared::Prepared;
use super::profile::Profile;
use super::session::Session;
use crate::build::{LibraryKind, infer_apis, reference_exists};
use crate::memo::Memo;
use crate::options::Subject;
use crate::results::PropertyReport;
use crate::suite::{Api, Level, Manifest, Platform};
use crate::text::{shell_line, unknown};
use crate::value::Value;

/// Tells the reference which platform's support table to apply. No other library ever gets it.
pub const SIMULATE_VARIABLE: &str = "TICKPROOF_SIMULATE";
const REFERENCE: &str = "reference";

pub struct Candidate<'s> {
    pub session: &'s Session,
    pub manifest: Manifest,
    /// The reference's library for each API comes after the manifest's own files.
    pub links_reference: bool,
    pub simulated: bool,
    pub level: Level,
    pub strict: bool,
    /// A command that runs one case again, less the case.
    pub rerun: String,
    prepared: Memo<String, Arc<Prepared>>,
}

impl<'s> Candidate<'s> {
    pub fn new(session: &'s Session, subject: &Subject) -> Result<Candidate<'s>> {
        let mut candidate = Candidate::unsimulated(session, subject)?;
        if candidate.links_reference {
            candidate.simulate_platform()?;
        }
        Ok(candidate)
    }

    /// For a run that will take place on the platform itself.
    pub fn unsimulated(session: &'s Session, subject: &Subject) -> Result<Candidate<'s>> {
        let files = &session.suite.files;
        let chosen = subject.implementation.as_deref().filter(|choice| *choice != REFERENCE);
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
            manifest.name = if is_reference { REFERENCE.to_owned() } else { names.format(" + ").to_string() };
        }
        let has_code = !manifest.libraries.is_empty() || !manifest.sources.is_empty();
        ensure!(is_reference || has_code, "{} names no `libraries` and no `sources`", manifest.name);
        for setting in &subject.settings {
            let (key, value) =
                setting.split_once('=').with_context(|| format!("--set {setting}: expected KEY=VALUE"))?;
            match value {
                "supported" => manifest.supports.push(key.to_owned()),
                _ => drop(manifest.properties.insert(key.to_owned(), setting_value(value))),
            }
        }

        let mut candidate = Candidate::from_manifest(session, manifest, is_reference);
        candidate.level = subject.level.unwrap_or_default();
        candidate.strict = subject.strict || is_reference && subject.include.is_empty();
        let options = [subject.to_arguments(), session.setup.to_arguments()].concat();
        candidate.rerun = shell_line(["tickproof", "run"].map(String::from).into_iter().chain(options));
        Ok(candidate)
    }

    pub fn from_manifest(session: &'s Session, manifest: Manifest, links_reference: bool) -> Candidate<'s> {
        let (level, rerun, prepared) = Default::default();
        Candidate { session, manifest, links_reference, simulated: false, level, strict: false, rerun, prepared }
    }

    fn simulate_platform(&mut self) -> Result<()> {
        let Session { platform, target, suite, .. } = self.session;
        let native = Platform::for_target(&suite.files, target)?.name;
        if self.session.is_on_its_platform()? {
            return Ok(());
        }
        match &platform.simulated_as {
            Some(table) if *table == native => {}
            Some(table) if native == "linux" => {
                self.manifest.env.insert(SIMULATE_VARIABLE.to_owned(), table.clone());
                self.simulated = true;
            }
            _ => bail!("the reference cannot simulate `{}` on {native}; use --target for a real run", platform.name),
        }
        Ok(())
    }

    /// The APIs to run: those asked for, or else those that the implementation has.
    pub fn api_ids(&self, requested: &[String]) -> Result<Vec<String>> {
        let Session { suite, launcher, setup, .. } = self.session;
        let Manifest { apis: declared, name, .. } = &self.manifest;
        requested.iter().chain(declared).try_for_each(|id| suite.check_api_id(id))?;
        if let Some(id) = requested.iter().find(|id| !declared.is_empty() && !declared.contains(id)) {
            bail!("{name} implements {}, not `{id}`", declared.join(", "));
        }
        if !requested.is_empty() || !declared.is_empty() {
            return Ok(if requested.is_empty() { declared } else { requested }.iter().unique().cloned().collect());
        }
        if self.links_reference {
            return Ok(suite.api_ids().into_iter().map(str::to_owned).collect());
        }
        ensure!(self.manifest.sources.is_empty(), "{name} has `sources`, so it must name its `apis`");
        self.session.get_ready(false)?;
        infer_apis(&*self.session.builder()?, launcher, suite, &self.manifest, setup.jobs())
    }

    /// Whether there is anything to run for this API.
    pub fn can_run(&self, api: &str) -> bool {
        !self.links_reference || reference_exists(api)
    }

    /// Refuses a declaration that means nothing to any of these APIs, since it is a typing mistake.
    pub fn check_declarations(&self, ids: &[String]) -> Result<()> {
        let Manifest { properties, supports, rename, .. } = &self.manifest;
        if properties.is_empty() && supports.is_empty() && rename.is_empty() {
            return Ok(());
        }
        let ids = ids.iter().chain(&self.manifest.apis);
        let apis: Vec<Arc<Api>> = ids.map(|id| self.session.suite.api(id)).try_collect()?;
        let known = apis.iter().flat_map(|api| api.properties.keys()).collect_vec();
        if let Some(name) = properties.keys().find(|name| !known.contains(name)) {
            return Err(unknown("property", name, known));
        }
        let known = apis.iter().flat_map(|api| api.functions.keys()).collect_vec();
        match supports.iter().chain(rename.keys()).find(|name| !known.contains(name)) {
            Some(name) => Err(unknown("function", name, known)),
            None => Ok(()),
        }
    }

    pub fn profile(&self, api: &Arc<Api>, absent: Vec<String>, properties: Vec<PropertyReport>) -> Profile {
        let (api, supports) = (api.clone(), self.manifest.supports.clone());
        Profile { api, absent, supports, properties, level: self.level, strict: self.strict }
    }

    /// Links the implementation, and probes its properties.
    pub fn prepare(&self, api: &str) -> Result<Arc<Prepared>> {
        self.prepared.get(api.to_owned(), || {
            self.session.get_ready(self.links_reference)?;
            let mut manifest = self.manifest.clone();
            if self.links_reference {
                manifest.libraries.push(self.session.reference_file(api, LibraryKind::Shared)?);
            }
            Prepared::new(self, self.session.suite.api(api)?, manifest).map(Arc::new)
        })
    }
}

/// A TOML value if it reads as one, and otherwise text.
fn setting_value(text: &str) -> Value {
    let parsed = toml::de::ValueDeserializer::parse(text).and_then(serde::Deserialize::deserialize);
    parsed.unwrap_or_else(|_| Value::Text(text.to_owned()))
}
