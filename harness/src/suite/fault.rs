//! Wrappers around the reference: faults that must be caught, and variants that must pass.

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use super::api::Api;
use super::case::keys;
use super::case_file::{combinations, fill};
use super::checks::known_names;
use super::document::Format;
use super::files::{SuiteFiles, folder_of, resolve};
use crate::model::{ApiId, Record, RequirementId, Value};

#[derive(Clone, Debug)]
pub struct Wrapper {
    pub id: String,
    pub summary: String,
    /// A path in the suite.
    pub source: String,
    /// The requirements that it violates. None for a conforming variant.
    pub breaks: Vec<RequirementId>,
    pub settings: Record,
    pub properties: Record,
    pub supports: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrapperFile {
    format: Format,
    source: Option<String>,
    fault: Vec<WrapperSpec>,
    variant: Vec<WrapperSpec>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrapperSpec {
    name: Spanned<String>,
    summary: String,
    source: Option<String>,
    #[serde(default)]
    breaks: Vec<Spanned<String>>,
    #[serde(default)]
    settings: Record,
    #[serde(default)]
    each: IndexMap<String, Vec<Value>>,
    #[serde(default)]
    properties: Record,
    #[serde(default)]
    supports: Vec<String>,
    apis: Option<Vec<ApiId>>,
}

impl Wrapper {
    pub fn load_all(files: &SuiteFiles, api: &Api) -> Result<Vec<Wrapper>> {
        let mut wrappers: Vec<Wrapper> = Vec::new();
        let folders = [&*api.id].into_iter().chain(api.imports.iter().map(String::as_str));
        let folders = folders.map(|name| format!("implementations/faulty/{name}"));
        for path in folders.flat_map(|folder| files.listed(&folder, ".toml")) {
            let document = files.document(path)?;
            let file: WrapperFile = document.parse()?;
            let specs = file.fault.iter().map(|spec| (spec, true)).chain(file.variant.iter().map(|spec| (spec, false)));
            for (spec, is_fault) in specs.filter(|(spec, _)| api.is_among(spec.apis.as_deref())) {
                let origin = document.origin(&spec.name);
                let breaks = known_names(&document, &spec.breaks, "requirement", &keys(&api.requirements))?;
                if breaks.is_empty() == is_fault {
                    return Err(origin.error("a fault `breaks` at least one requirement, and a variant none"));
                }
                let source = resolve(folder_of(path), &spec.source.iter().chain(&file.source).take(1).join(""));
                if files.get(&source).is_none() {
                    return Err(origin.error(format!("the suite has no source file {source}")));
                }
                for chosen in combinations(&spec.each).map_err(|error| origin.error(error))? {
                    let name = fill(spec.name.get_ref(), &chosen);
                    let id = format!("{}::{name}", api.id);
                    if wrappers.iter().any(|wrapper| wrapper.id == id) {
                        return Err(origin.error(format!("there is already a fault or variant `{id}`")));
                    }
                    let summary = fill(&spec.summary, &chosen);
                    let mut settings = Record::from([("kind".to_owned(), Value::Text(name))]);
                    settings.extend(spec.settings.clone().into_iter().chain(chosen));
                    let (source, breaks) = (source.clone(), breaks.iter().map(|id| id.as_str().into()).collect());
                    let (properties, supports) = (spec.properties.clone(), spec.supports.clone());
                    wrappers.push(Wrapper { id, summary, source, breaks, settings, properties, supports });
                }
            }
        }
        Ok(wrappers)
    }
}
