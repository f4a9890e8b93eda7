//! Functions that a port has yet to write: absent ones, and the stubs of a skeleton.

use itertools::Itertools;

use super::{ApiId, CaseResult, Execution, FunctionReport, Marker, Results};

/// A stub prints this and its function's name as one line, and ends the process.
/// The same text in its compiled code gives it away before it is ever called.
pub const STUB_PREFIX: &str = "tickproof stub: ";

/// What a skeleton's stubs print through. Only a library that defines it is searched for them.
pub fn stub_helper(api: &ApiId) -> String {
    format!("tickproof_stub_of_{}", api.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
}

impl Execution {
    /// The absent function or the stub that ended it.
    pub fn missing_function(&self) -> Option<&str> {
        match &self.observations.marker {
            Some(Marker::Missing(function)) => Some(function),
            _ => self.process.stderr.lines().find_map(|line| line.strip_prefix(STUB_PREFIX)),
        }
    }
}

impl FunctionReport {
    pub fn is_unwritten(&self) -> bool {
        self.file.is_none() || self.stub
    }
}

impl Results {
    /// The function at which most cases stopped. Those that were never started count only after that,
    /// since they may need others first.
    pub fn next_to_write(&self) -> Option<&FunctionReport> {
        let functions = self.apis.iter().flat_map(|api| api.functions.iter().map(move |function| (&api.id, function)));
        let blocked = functions.map(|(api, function)| {
            let waits = |case: &&CaseResult| {
                case.missing_function.as_ref() == Some(&function.name)
                    && case.verdict.is_finding()
                    && case.id.api() == *api
            };
            let waiting = self.cases.iter().filter(waits).collect_vec();
            (function, (waiting.iter().filter(|case| case.stopped_at_missing).count(), waiting.len()))
        });
        let blocked = blocked.filter(|(_, (_, waiting))| *waiting > 0);
        blocked.min_by_key(|(_, counts)| std::cmp::Reverse(*counts)).map(|(function, _)| function)
    }

    /// The result, reworded if what it misses is there as a stub.
    pub fn naming_its_stub(&self, case: CaseResult) -> CaseResult {
        let Some(name) = &case.missing_function else { return case };
        let mut functions = self.apis.iter().filter(|api| api.id == case.id.api()).flat_map(|api| &api.functions);
        match functions.any(|function| function.name == *name && function.file.is_some()) {
            true => CaseResult { reason: Some(format!("{name} is still a stub")), ..case },
            false => case,
        }
    }
}
