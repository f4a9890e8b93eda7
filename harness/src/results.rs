//! What a run found. This is also the JSON format, so fields are only ever added.

use std::fmt;

use indexmap::IndexMap;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::suite::{Level, Requirement, api_of};
use crate::text::printable;
use crate::value::{Record, Value};

pub const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Hash, JsonSchema, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Unsupported,
    Info,
    KnownFailure,
    #[default]
    Skipped,
    Inconclusive,
    Fail,
    Crash,
    Timeout,
    Missing,
    UnexpectedPass,
}

impl Verdict {
    /// The library did wrong.
    pub fn is_defect(self) -> bool {
        matches!(self, Verdict::Fail | Verdict::Crash | Verdict::Timeout | Verdict::Missing)
    }

    pub fn fails_the_run(self) -> bool {
        self.is_defect() || self == Verdict::UnexpectedPass
    }

    /// The case was meant to be judged, and was not.
    pub fn is_gap(self) -> bool {
        matches!(self, Verdict::Skipped | Verdict::Inconclusive)
    }

    pub fn is_judged(self) -> bool {
        !matches!(self, Verdict::Info | Verdict::Skipped | Verdict::Inconclusive)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// What `tickproof run --json` writes.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, Serialize)]
pub struct Results {
    #[schemars(extend("const" = FORMAT))]
    pub format: u32,
    pub implementation: String,
    pub platform: String,
    #[serde(default)]
    pub target: String,
    /// The reference applied the platform's support table on another system.
    #[serde(default)]
    pub simulated: bool,
    #[serde(default)]
    pub level: Level,
    /// The implementation that the cases were compared with, if that replaced judging them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<String>,
    /// `K/N`, if this is one shard of a run.
    #[serde(default)]
    pub shard: Option<String>,
    #[serde(default)]
    pub toolchain: Toolchain,
    #[serde(default)]
    pub apis: Vec<ApiReport>,
    pub cases: Vec<CaseResult>,
    /// Faults of the baseline that belong to no case. Each fails the run.
    #[serde(default)]
    pub baseline_errors: Vec<String>,
    #[serde(default)]
    pub seconds: f64,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema, Serialize)]
#[serde(default)]
pub struct Toolchain {
    pub tickproof: String,
    pub compiler: String,
    pub version: String,
    pub runner: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema, Serialize)]
#[serde(default)]
pub struct ApiReport {
    pub id: String,
    pub summary: String,
    pub functions: Vec<FunctionReport>,
    pub properties: Vec<PropertyReport>,
    pub requirements: Vec<Requirement>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema, Serialize)]
#[serde(default)]
pub struct FunctionReport {
    pub name: String,
    /// The file that supplied it. None if the implementation lacks it.
    pub file: Option<String>,
    /// That file was not named, but is a dependency of one that was.
    pub from_dependency: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
pub struct PropertyReport {
    pub name: String,
    pub summary: String,
    #[schemars(with = "serde_json::Value")]
    pub value: Value,
    /// `declared`, `platform`, `probed`, or `default` with the reason if a probe gave no answer.
    pub origin: String,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema, Serialize)]
pub struct CaseResult {
    pub id: String,
    pub verdict: Verdict,
    pub covers: Vec<String>,
    #[serde(default)]
    pub level: Level,
    #[serde(default)]
    pub summary: String,
    /// The file and line of the case.
    #[serde(default)]
    pub source: String,
    /// Why it was skipped or inconclusive, or how the process ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What the baseline says of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<FailedCheck>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing_function: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Long lists and texts are abridged. For an `info` case, those that it shows.
    #[serde(default)]
    #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
    pub observations: Record,
    /// The observations differ between runs, so comparing them means nothing.
    #[serde(default)]
    pub volatile: bool,
    /// The end of what the process printed, if the library did wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeats: Option<Repeats>,
    #[serde(default)]
    pub seconds: f64,
    #[serde(default)]
    pub rerun: String,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema, PartialEq, Serialize)]
#[serde(default)]
pub struct FailedCheck {
    pub check: String,
    pub observed: String,
    /// The fixture's file and line.
    pub observed_at: Option<String>,
    pub allowed: String,
    /// The check's file and line.
    pub allowed_at: String,
    /// How the allowed values were computed.
    pub derivation: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema, Serialize)]
#[serde(default)]
pub struct Repeats {
    pub runs: usize,
    pub failed: usize,
    /// If the verdict varied: each verdict, how often, and the values that set it apart.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub varied: Vec<String>,
}

impl Results {
    pub fn has_findings(&self) -> bool {
        !self.baseline_errors.is_empty() || self.cases.iter().any(|case| case.verdict.fails_the_run())
    }

    pub fn requirements_of(&self, api: &str) -> &[Requirement] {
        self.apis.iter().find(|report| report.id == api).map_or(&[], |report| &report.requirements)
    }

    pub fn cases_by_api(&self) -> IndexMap<&str, Vec<&CaseResult>> {
        let mut groups = IndexMap::<_, Vec<_>>::new();
        self.cases.iter().for_each(|case| groups.entry(api_of(&case.id)).or_default().push(case));
        groups
    }
}

impl CaseResult {
    /// What an `info` case recorded, unless it differs between runs of one library.
    pub fn comparable_record(&self) -> Option<Record> {
        let ending = self.reason.iter().map(|reason| ("(ending)".to_owned(), Value::Text(reason.clone())));
        (self.verdict == Verdict::Info && !self.volatile)
            .then(|| self.observations.clone().into_iter().chain(ending).collect())
    }

    /// What an `info` case recorded, in one printable line.
    pub fn recorded(&self) -> String {
        let values = self.observations.iter().map(|(name, value)| format!("{name} = {}", value.describe(name)));
        printable(&self.reason.iter().cloned().chain(values).join(", "))
    }

    /// What went wrong, in one line.
    pub fn headline(&self) -> String {
        match (self.failures.first(), &self.reason, &self.baseline) {
            (Some(failure), _, _) => format!("observed {}; allowed {}", failure.observed, failure.allowed),
            (None, Some(text), _) | (None, None, Some(text)) => text.clone(),
            (None, None, None) => self.verdict.to_string(),
        }
    }
}
