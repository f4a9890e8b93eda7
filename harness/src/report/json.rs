//! The results as a file, with what follows from them, so that a script need not work that out.

use serde::Serialize;

use super::merge::Run;
use super::{defects, failure};
use crate::model::{CaseId, Conclusion, Results};

/// What `tickproof run --json` writes.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(rename = "Results"))]
pub struct Document<'a> {
    #[serde(flatten)]
    results: &'a Results,
    /// The files that `tickproof report` made this one of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    merged_from: Vec<String>,
    /// What the run came to. tickproof works it out anew when it reads a file.
    conclusion: Option<Conclusion>,
    /// The failing cases, grouped by cause, from the gravest. These too are worked out anew.
    #[serde(default)]
    defects: Vec<Defect<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Defect<'a> {
    /// The baseline's reason, or else the rule.
    title: String,
    /// The baseline holds it.
    known: bool,
    /// The smallest example comes first.
    cases: Vec<&'a CaseId>,
}

impl Document<'_> {
    pub fn of(run: &Run) -> Document<'_> {
        let results = &run.results;
        let defects = defects::of(results).into_iter().map(|defect| Defect {
            title: failure::title(&defect, results),
            known: defect.is_known(),
            cases: defect.cases.iter().map(|case| &case.id).collect(),
        });
        Document {
            results,
            merged_from: run.files.iter().map(|file| file.display().to_string()).collect(),
            conclusion: Some(Conclusion::of(results)),
            defects: defects.collect(),
        }
    }
}
