//! What `api.toml` tells without the cost of loading the API's cases.

use anyhow::Result;
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::files::SuiteFiles;
use crate::model::ApiId;

/// The library that is judged when none is named, and that faults wrap. Paths are the suite's.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Reference {
    /// One of the Rust libraries in the binary.
    Crate(String),
    /// C files, which are built into a shared library.
    Sources(Vec<String>),
    Library(String),
    /// What every program of the target is linked with.
    System(bool),
}

#[derive(Deserialize)]
pub struct Outline {
    functions: IndexMap<String, IgnoredAny>,
    reference: Option<Spanned<Reference>>,
    /// Parts of a triple, one of which the target must have.
    #[serde(default)]
    targets: Vec<String>,
    #[serde(default)]
    except_targets: Vec<String>,
}

impl Outline {
    pub(super) fn load(files: &SuiteFiles, id: &ApiId) -> Result<Outline> {
        let path = format!("cases/{id}/api.toml");
        let document = files.document(&path)?;
        let mut outline: Outline = document.parse()?;
        let Some(reference) = &outline.reference else {
            // An edited copy of a shipped API keeps its reference.
            let shipped = files.shipped_beneath(&path).map(|shipped| shipped?.parse::<Outline>());
            outline.reference = shipped.transpose()?.and_then(|shipped| shipped.reference);
            return Ok(outline);
        };
        let named = match reference.get_ref() {
            Reference::Sources(paths) if !paths.is_empty() => &paths[..],
            Reference::Library(path) => std::slice::from_ref(path),
            Reference::Crate(_) | Reference::System(true) => &[],
            _ => return Err(document.error(reference, "this names no reference; leave the key out")),
        };
        match named.iter().find(|path| !path.starts_with("implementations/") || files.get(path).is_none()) {
            Some(path) => Err(document.error(reference, format!("the suite has no {path} under implementations/"))),
            None => Ok(outline),
        }
    }

    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.functions.keys().map(String::as_str)
    }

    pub fn reference(&self) -> Option<&Reference> {
        self.reference.as_ref().map(Spanned::get_ref)
    }

    /// Whether the API is the target's own, and so is judged only when it is named.
    pub fn is_system(&self) -> bool {
        matches!(self.reference(), Some(Reference::System(_)))
    }

    pub fn is_for(&self, target: &str) -> bool {
        let has_any = |parts: &[String]| target.split('-').any(|own| parts.iter().any(|part| own.starts_with(part)));
        (self.targets.is_empty() || has_any(&self.targets)) && !has_any(&self.except_targets)
    }
}
