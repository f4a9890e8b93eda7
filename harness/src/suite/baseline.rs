//! What a user has accepted: known failures, gaps, and the features that the library had (docs/formats.md).

use std::path::Path;

use anyhow::Result;
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::document::{Document, Format, Origin};
use crate::model::{ApiId, CaseId, Record, Verdict};

#[derive(Clone, Debug, Default)]
pub struct Baseline {
    /// A case can have an entry for each target.
    known: IndexMap<CaseId, Vec<(KnownFailure, Origin)>>,
    gaps: Vec<AcceptedGap>,
    blessed: Vec<(Blessed, Origin)>,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct KnownFailure {
    pub case: CaseId,
    pub verdict: Verdict,
    #[serde(default)]
    pub checks: Vec<String>,
    /// For each check its values or its side of the bound, or else how the process ends. Empty accepts any.
    #[serde(default)]
    pub how: Vec<String>,
    /// The failure comes and goes, so a pass is as expected.
    #[serde(default)]
    pub intermittent: bool,
    #[serde(default)]
    pub targets: Targets,
    pub reason: String,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct AcceptedGap {
    /// What the gap gives as its reason.
    pub cause: String,
    /// None accepts every case with that cause.
    pub cases: Option<Vec<CaseId>>,
    #[serde(default)]
    pub targets: Targets,
    pub reason: String,
}

/// What the file was last blessed for on one target.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Blessed {
    pub target: String,
    pub implementation: String,
    pub against: Option<String>,
    #[serde(default)]
    pub properties: IndexMap<ApiId, Record>,
}

/// Target triples. None at all stands for every target.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
pub struct Targets(pub Vec<String>);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct BaselineFile {
    format: Format,
    pub known: Vec<Spanned<KnownFailure>>,
    pub gap: Vec<Spanned<AcceptedGap>>,
    pub blessed: Vec<Spanned<Blessed>>,
}

impl Targets {
    pub fn include(&self, target: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|own| is_same_target(own, target))
    }

    fn overlap(&self, other: &Targets) -> bool {
        other.0.is_empty() || other.0.iter().any(|target| self.include(target))
    }
}

/// A bundle learns only the processor and the system of its target, which then stand for any triple that has them.
pub(super) fn is_same_target(one: &str, other: &str) -> bool {
    let abbreviates = |short: &str, long: &str| {
        short.matches('-').count() == 1 && short.split('-').all(|part| long.split('-').any(|own| own == part))
    };
    one == other || abbreviates(one, other) || abbreviates(other, one)
}

impl Baseline {
    pub fn load(path: &Path) -> Result<Baseline> {
        Baseline::parse(&Document::read(path, "baseline")?)
    }

    pub(super) fn parse(document: &Document) -> Result<Baseline> {
        let (file, mut baseline) = (document.parse::<BaselineFile>()?, Baseline::default());
        for entry in file.known {
            let (origin, mut entry) = (document.origin(&entry), entry.into_inner());
            let siblings = baseline.known.entry(entry.case.clone()).or_default();
            if !entry.verdict.is_defect() {
                return Err(origin.error("a known failure's verdict is fail, crash, timeout or missing"));
            }
            if entry.reason.trim().is_empty() {
                return Err(origin.error(format!("the entry for `{}` gives no reason", entry.case)));
            }
            if siblings.iter().any(|(sibling, _)| sibling.targets.overlap(&entry.targets)) {
                return Err(origin.error(format!("there is already an entry for `{}`", entry.case)));
            }
            entry.checks.sort();
            siblings.push((entry, origin));
        }
        for gap in file.gap {
            if gap.get_ref().reason.trim().is_empty() {
                return Err(document.error(&gap, "the gap gives no reason for accepting it"));
            }
            baseline.gaps.push(gap.into_inner());
        }
        baseline.blessed = file.blessed.iter().map(|that| (that.get_ref().clone(), document.origin(that))).collect();
        Ok(baseline)
    }

    pub fn known_failure(&self, case: &CaseId, target: &str) -> Option<&KnownFailure> {
        self.known.get(case)?.iter().map(|(entry, _)| entry).find(|entry| entry.targets.include(target))
    }

    pub fn accepted_gap(&self, case: &CaseId, cause: &str, target: &str) -> Option<&AcceptedGap> {
        self.gaps.iter().find(|gap| gap.accepts(case, cause, target))
    }

    pub fn blessed_for(&self, target: &str) -> Option<&(Blessed, Origin)> {
        self.blessed.iter().find(|(blessed, _)| is_same_target(&blessed.target, target))
    }

    /// The cases that known failures name, each with where.
    pub fn listed_cases(&self) -> impl Iterator<Item = (&CaseId, &Origin)> {
        self.known.values().flatten().map(|(entry, origin)| (&entry.case, origin))
    }

    pub fn failure_count(&self) -> usize {
        self.listed_cases().count()
    }

    pub fn gap_count(&self) -> usize {
        self.gaps.len()
    }

    /// Whether it says nothing that could go stale.
    pub fn is_empty(&self) -> bool {
        self.known.is_empty() && self.blessed.iter().all(|(blessed, _)| blessed.properties.is_empty())
    }
}

impl AcceptedGap {
    pub(super) fn accepts(&self, case: &CaseId, cause: &str, target: &str) -> bool {
        self.cause == cause && self.targets.include(target) && self.cases.as_ref().is_none_or(|own| own.contains(case))
    }
}
