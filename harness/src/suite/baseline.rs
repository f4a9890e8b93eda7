//! Known failures, each pinned to a verdict and the checks that fail.

use std::path::Path;

use anyhow::Result;
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::document::{Document, Format, Origin};
use crate::results::Verdict;

#[derive(Clone, Debug, Default)]
pub struct Baseline {
    pub entries: IndexMap<String, (KnownFailure, Origin)>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnownFailure {
    pub case: String,
    pub verdict: Verdict,
    #[serde(default)]
    pub checks: Vec<String>,
    pub reason: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct BaselineFile {
    format: Format,
    known: Vec<Spanned<KnownFailure>>,
}

impl Baseline {
    pub fn load(path: &Path) -> Result<Baseline> {
        Baseline::parse(&Document::read(path, "baseline")?)
    }

    pub(super) fn parse(document: &Document) -> Result<Baseline> {
        let mut baseline = Baseline::default();
        for entry in document.parse::<BaselineFile>()?.known {
            let origin = document.origin(&entry);
            let mut entry = entry.into_inner();
            if !entry.verdict.is_defect() {
                return Err(origin.error("a known failure's verdict is fail, crash, timeout or missing"));
            }
            if entry.reason.trim().is_empty() {
                return Err(origin.error(format!("the entry for `{}` gives no reason", entry.case)));
            }
            if baseline.entries.contains_key(&entry.case) {
                return Err(origin.error(format!("there is already an entry for `{}`", entry.case)));
            }
            entry.checks.sort();
            baseline.entries.insert(entry.case.clone(), (entry, origin));
        }
        Ok(baseline)
    }

    pub fn entry(&self, case: &str) -> Option<&KnownFailure> {
        self.entries.get(case).map(|(entry, _)| entry)
    }
}

impl KnownFailure {
    pub fn is_same_failure(&self, other: &KnownFailure) -> bool {
        self.verdict == other.verdict && self.checks == other.checks
    }
}
