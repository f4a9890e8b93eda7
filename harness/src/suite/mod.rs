//! Loads and validates the data: APIs, cases, platforms, manifests, baselines and faults.

mod api;
mod api_file;
mod baseline;
mod bless;
mod case;
mod case_file;
mod checks;
mod document;
mod expression;
mod fault;
mod files;
mod fixture;
mod header_cases;
mod input;
mod manifest;
mod platform;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

pub use api::{Api, Compatibility, Dump, Level, Probe, Property, Requirement};
pub use baseline::{Baseline, KnownFailure};
pub use case::Case;
pub use checks::{Bound, Check, Checks, Operand, Rule};
pub use expression::Expression;
pub use fault::Wrapper;
pub use files::SuiteFiles;
pub use fixture::Fixture;
pub use header_cases::{Aspect, HeaderCheck, Language};
pub use input::Input;
pub use manifest::Manifest;
pub use platform::{Platform, Support};

use crate::memo::Memo;
use crate::text::unknown;

/// The shipped suite with the user's laid over it. An API is loaded when it is first needed.
pub struct Suite {
    pub files: SuiteFiles,
    apis: Memo<String, Arc<Api>>,
}

impl Suite {
    pub fn open(overlay: Option<&Path>) -> Result<Suite> {
        Ok(Suite { files: SuiteFiles::open(overlay)?, apis: Memo::default() })
    }

    pub fn api_ids(&self) -> Vec<&str> {
        self.files.under("cases").filter_map(|(path, _)| files::api_of_definition(path)).collect()
    }

    pub fn check_api_id(&self, id: &str) -> Result<()> {
        let known = self.api_ids();
        if known.contains(&id) { Ok(()) } else { Err(unknown("API", id, known)) }
    }

    pub fn api(&self, id: &str) -> Result<Arc<Api>> {
        self.check_api_id(id)?;
        self.apis.get(id.to_owned(), || api_file::load(&self.files, id).map(Arc::new))
    }

    /// Those that are named, or all if none is.
    pub fn chosen_apis(&self, named: &[String]) -> Result<Vec<Arc<Api>>> {
        let ids = if named.is_empty() { self.api_ids() } else { named.iter().map(String::as_str).unique().collect() };
        ids.into_iter().map(|id| self.api(id)).collect()
    }

    /// An API's function names, without the cost of loading its cases.
    pub fn function_names(&self, id: &str) -> Result<Vec<String>> {
        api_file::function_names(&self.files, id)
    }

    pub fn has_case(&self, id: &str) -> Result<bool> {
        let api = api_of(id);
        Ok(self.api_ids().contains(&api) && self.api(api)?.cases.iter().any(|case| case.id == id))
    }
}

/// The API part of a case id.
pub fn api_of(case_id: &str) -> &str {
    case_id.split_once("::").map_or(case_id, |(api, _)| api)
}
