//! Loads and validates the data: APIs, cases, platforms, manifests, baselines and faults.

mod api;
mod api_file;
mod baseline;
mod baseline_text;
mod bless;
mod case;
mod case_file;
mod checks;
mod circumstance;
mod clock_table;
mod document;
mod dump;
mod expectation;
mod expression;
mod fault;
mod files;
mod fixture;
mod header_cases;
mod input;
mod manifest;
mod outline;
mod platform;

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

pub use api::{Api, Compatibility, Probe, Property};
pub use baseline::{Baseline, Blessed, KnownFailure};
pub use bless::{Blessing, Failure};
pub use case::{Case, Manner, Procedure, Script};
pub use checks::{Bound, Check, Checks, Operand, Rule};
pub use clock_table::{Backing, ClockTable};
pub use document::Format;
pub use dump::Dump;
pub use expectation::{Expectation, Grade, Refused};
pub use expression::{Expression, Mistake};
pub use fault::Wrapper;
pub use files::SuiteFiles;
pub use fixture::Fixture;
pub use header_cases::{Aspect, HeaderCheck, Language};
pub use input::Input;
pub use manifest::Manifest;
pub use outline::{Outline, Reference};
pub use platform::{Platform, Support};

use crate::memo::Memo;
use crate::model::text::unknown;
use crate::model::{ApiId, CaseId};

/// The APIs that some files define. Each is loaded when it is first needed.
pub struct Suite {
    pub files: SuiteFiles,
    outlines: Memo<ApiId, Arc<Outline>>,
    apis: Memo<ApiId, Arc<Api>>,
}

impl Suite {
    /// The shipped suite, with the user's laid over it.
    pub fn open(overlay: Option<&std::path::Path>) -> Result<Suite> {
        SuiteFiles::open(overlay).map(Suite::of)
    }

    pub fn of(files: SuiteFiles) -> Suite {
        Suite { files, outlines: Memo::default(), apis: Memo::default() }
    }

    pub fn api_ids(&self) -> Vec<ApiId> {
        self.files.under("cases").filter_map(|(path, _)| files::api_of_definition(path)).map(ApiId::from).collect()
    }

    pub fn check_api_id(&self, id: &ApiId) -> Result<()> {
        let known = self.api_ids();
        if known.contains(id) { Ok(()) } else { Err(unknown("API", id, known)) }
    }

    pub fn outline(&self, id: &ApiId) -> Result<Arc<Outline>> {
        self.outlines
            .get(id.clone(), || self.check_api_id(id).and_then(|()| Outline::load(&self.files, id)).map(Arc::new))
    }

    pub fn api(&self, id: &ApiId) -> Result<Arc<Api>> {
        self.apis.get(id.clone(), || api_file::load(&self.files, id, &*self.outline(id)?).map(Arc::new))
    }

    /// Those that are named, or all if none is.
    pub fn chosen_apis(&self, named: &[ApiId]) -> Result<Vec<Arc<Api>>> {
        let ids = if named.is_empty() { self.api_ids() } else { named.iter().unique().cloned().collect() };
        ids.iter().map(|id| self.api(id)).collect()
    }

    pub fn has_case(&self, id: &CaseId) -> Result<bool> {
        let api = id.api();
        Ok(self.api_ids().contains(&api) && self.api(&api)?.cases.iter().any(|case| case.id == *id))
    }
}
