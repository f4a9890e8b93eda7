//! `platforms/probe/<api>.toml`: the clocks that a system's API measures, or those that could back a library's functions.

use anyhow::Result;
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::api::Api;
use super::case::keys;
use super::checks::known_names;
use super::document::{Document, Format, Table};
use super::files::{SuiteFiles, stem_of};
use crate::model::text::unknown;
use crate::model::{ApiId, Value};

const FOLDER: &str = "platforms/probe";

pub struct ClockTable {
    /// Each value of the cases' parameter `clock`, with the call that it stands for.
    pub clocks: IndexMap<String, String>,
    /// The requirements that a sound clock keeps, and the one whose cases record `step_ns`.
    pub rules: Vec<String>,
    pub functions: IndexMap<String, Backing>,
    /// Gets the longest step of the clocks that were chosen.
    pub tick_property: Option<String>,
    /// Platforms with calls of their own, where finding no clock proves nothing.
    pub unmeasured_on: Vec<String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Backing {
    /// In order of preference.
    pub clocks: Vec<String>,
    pub refusal: Value,
    /// The function's own unit, which no clock makes finer.
    #[serde(default)]
    pub unit_ns: i64,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ClockFile {
    format: Format,
    clocks: IndexMap<String, String>,
    rules: Vec<Spanned<String>>,
    functions: Table<Backing>,
    tick_property: Option<Spanned<String>>,
    unmeasured_on: Vec<String>,
}

impl ClockTable {
    /// The APIs that have one.
    pub fn api_ids(files: &SuiteFiles) -> Vec<ApiId> {
        files.listed(FOLDER, ".toml").into_iter().map(|path| stem_of(path).as_str().into()).collect()
    }

    pub fn load(files: &SuiteFiles, api: &Api) -> Result<ClockTable> {
        let document = document_of(files, &api.id)?;
        let file: ClockFile = document.parse()?;
        let mut measured = Vec::new();
        for id in ClockTable::api_ids(files) {
            measured.extend(document_of(files, &id)?.parse::<ClockFile>()?.clocks.into_keys());
        }
        for (name, backing) in &file.functions {
            if !api.functions.contains_key(name) {
                return Err(document.error(backing, unknown("function", name, api.functions.keys())));
            }
            if let Some(clock) = backing.get_ref().clocks.iter().find(|clock| !measured.contains(clock)) {
                return Err(document.error(backing, unknown("clock", clock, &measured)));
            }
        }
        let tick_property = known_names(&document, file.tick_property.as_slice(), "property", &keys(&api.properties))?;
        Ok(ClockTable {
            rules: known_names(&document, &file.rules, "requirement", &keys(&api.requirements))?,
            tick_property: tick_property.into_iter().next(),
            functions: file.functions.into_iter().map(|(name, backing)| (name, backing.into_inner())).collect(),
            clocks: file.clocks,
            unmeasured_on: file.unmeasured_on,
        })
    }
}

fn document_of(files: &SuiteFiles, id: &ApiId) -> Result<Document> {
    files.document(&format!("{FOLDER}/{id}.toml"))
}
