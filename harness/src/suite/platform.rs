//! What a platform supports, and the exact refusal for what it does not.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::api::Api;
use super::document::{Document, Format, Origin, Table};
use super::files::{SuiteFiles, stem_of};
use crate::model::text::unknown;
use crate::model::{ApiId, Value};

/// For a target that no platform file claims.
const FALLBACK: &str = "other";
const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Platform {
    pub name: String,
    pub summary: String,
    /// The platform that this one is or extends whose table the reference can apply on Linux.
    pub simulated_as: Option<String>,
    /// This platform and those that it extends, nearest first.
    pub lineage: Vec<String>,
    apis: IndexMap<ApiId, ApiTable>,
}

#[derive(Clone, Debug, Default)]
struct ApiTable {
    origin: Option<Origin>,
    functions: IndexMap<String, (Support, Origin)>,
    properties: IndexMap<String, (Value, Origin)>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Support {
    pub backed_by: Option<String>,
    pub resolution_ns: Option<i64>,
    pub refusal: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PlatformFile {
    format: Format,
    summary: String,
    extends: Option<Spanned<String>>,
    targets: Vec<String>,
    simulated: Option<bool>,
    api: Table<ApiTableSpec>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ApiTableSpec {
    functions: Table<Support>,
    properties: Table<Value>,
}

impl Platform {
    /// `choice` is a platform's name or the path of its file.
    pub fn load(files: &SuiteFiles, choice: &str) -> Result<Platform> {
        load_chain(files, choice, Path::new(""), 0)
    }

    pub fn for_target(files: &SuiteFiles, target: &str) -> Result<Platform> {
        for path in files.listed("platforms", ".toml") {
            let claimed = files.document(path)?.parse::<PlatformFile>()?.targets;
            if target.split('-').any(|part| claimed.iter().any(|claim| claim == part)) {
                return Platform::load(files, &stem_of(path));
            }
        }
        Platform::load(files, FALLBACK)
    }

    /// Whether it stands for any system that has no file of its own.
    pub fn is_fallback(&self) -> bool {
        self.name == FALLBACK
    }

    pub fn support(&self, api: &ApiId, function: &str) -> Option<&Support> {
        self.apis.get(api)?.functions.get(function).map(|(support, _)| support)
    }

    /// Where a function's entry is written.
    pub fn origin(&self, api: &ApiId, function: &str) -> Option<&Origin> {
        self.apis.get(api)?.functions.get(function).map(|(_, origin)| origin)
    }

    pub fn property(&self, api: &ApiId, name: &str) -> Option<&Value> {
        self.apis.get(api)?.properties.get(name).map(|(value, _)| value)
    }

    /// Refuses a table for an API that does not exist, since it would silently do nothing.
    pub fn check_api_ids(&self, known: &[ApiId]) -> Result<()> {
        match self.apis.iter().find(|(id, _)| !known.contains(id)) {
            Some((id, ApiTable { origin: Some(origin), .. })) => Err(origin.error(unknown("API", id, known))),
            _ => Ok(()),
        }
    }

    /// Refuses names and values that `api` does not have.
    pub fn check_against(&self, api: &Api) -> Result<()> {
        let Some(table) = self.apis.get(&api.id) else { return Ok(()) };
        if let Some((name, (_, origin))) = table.functions.iter().find(|(name, _)| !api.functions.contains_key(*name)) {
            return Err(origin.error(unknown("function", name, api.functions.keys())));
        }
        for (name, (value, origin)) in &table.properties {
            let property = api.properties.get(name).ok_or_else(|| unknown("property", name, api.properties.keys()));
            property.and_then(|property| property.accept(name, value)).map_err(|error| origin.error(error))?;
        }
        Ok(())
    }
}

fn load_chain(files: &SuiteFiles, choice: &str, folder: &Path, depth: usize) -> Result<Platform> {
    if depth > MAX_DEPTH {
        bail!("the platform `{choice}` extends itself");
    }
    let shipped = format!("platforms/{choice}.toml");
    let (document, folder) = if files.get(&shipped).is_some() {
        (files.document(&shipped)?, PathBuf::new())
    } else if choice.ends_with(".toml") || choice.contains('/') {
        let path = folder.join(choice);
        (Document::read(&path, "platform file")?, path.parent().unwrap_or(folder).to_owned())
    } else {
        return Err(unknown("platform", choice, files.listed("platforms", ".toml").into_iter().map(stem_of)));
    };
    let file: PlatformFile = document.parse()?;
    let mut platform = match &file.extends {
        Some(parent) if depth == 0 => {
            load_chain(files, parent.get_ref(), &folder, 1).map_err(|error| document.error(parent, error))?
        }
        Some(parent) => load_chain(files, parent.get_ref(), &folder, depth + 1)?,
        None => Platform::default(),
    };
    platform.name = stem_of(choice);
    platform.summary = file.summary;
    platform.lineage.insert(0, platform.name.clone());
    // A platform with targets of its own is a different system, whatever it borrows.
    if file.simulated.is_some() || !file.targets.is_empty() && files.get(&shipped).is_some() {
        platform.simulated_as = (file.simulated == Some(true)).then(|| platform.name.clone());
    }
    for (id, spec) in file.api {
        let table = platform.apis.entry(id.as_str().into()).or_default();
        table.origin = Some(document.origin(&spec));
        let spec = spec.into_inner();
        table.functions.extend(located(&document, spec.functions));
        table.properties.extend(located(&document, spec.properties));
    }
    Ok(platform)
}

fn located<T>(document: &Document, table: Table<T>) -> impl Iterator<Item = (String, (T, Origin))> {
    table.into_iter().map(|(name, item)| {
        let origin = document.origin(&item);
        (name, (item.into_inner(), origin))
    })
}
