//! The two things that a run is given.

use std::sync::Arc;

use anyhow::Result;

use crate::model::{ApiId, CaseResult, Execution, Results, Unjudged};
use crate::plan::{Plan, Profile};
use crate::suite::{Case, HeaderCheck, Script, Suite};

/// Where executions come from: a launcher, or a bundle that has been run.
pub trait Source: Sync {
    fn suite(&self) -> &Suite;

    /// Does all the set-up, so that an error in it comes before any verdict.
    /// The results say what is under test, and have no cases.
    fn prepare(&self, plan: &Plan, apis: &[ApiId]) -> Result<Results>;

    fn profile(&self, api: &ApiId) -> Result<Arc<Profile>>;

    /// The result is not yet graded.
    fn inspect(&self, case: &Case, check: HeaderCheck) -> Result<CaseResult>;

    fn execute(&self, case: &Case, script: &Script) -> Result<Result<Execution, Unjudged>>;

    /// For how long a case is worth executing again. None if there is only one execution of each.
    fn patience(&self) -> Option<std::time::Duration>;

    /// A command that runs the case again.
    fn rerun(&self, case: &Case) -> String;
}

/// What a case is judged by: the contract, or another library.
pub trait Standard: Sync {
    /// The other library's name, if there is one.
    fn other(&self) -> Option<String> {
        None
    }

    /// One attempt, before the baseline.
    fn judge(&self, source: &dyn Source, case: &Case) -> Result<CaseResult>;
}
