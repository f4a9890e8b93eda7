//! What a run found. This is also the JSON format, so fields are only ever added.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::text::{printable, shell_line};
use super::{ApiId, CaseId, Given, Level, Record, Requirement, RequirementId, Unjudged, Value, Verdict};

pub const FORMAT: u32 = 1;
/// Of the options that chose cases, in the conclusion.
const MOST_NAMED_WORDS: usize = 6;

/// What `tickproof run --json` writes.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Results {
    #[cfg_attr(test, schemars(extend("const" = FORMAT)))]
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
    /// For a shard: the APIs whose cases were dealt out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dealt_from: Vec<ApiId>,
    /// The options that chose cases, if they left any out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub selection: Vec<String>,
    /// The run was told to ignore the baseline.
    #[serde(default)]
    pub no_baseline: bool,
    #[serde(default)]
    pub toolchain: Toolchain,
    #[serde(default)]
    pub apis: Vec<ApiReport>,
    pub cases: Vec<CaseResult>,
    /// Faults of the baseline that belong to no case. Each fails the run.
    #[serde(default)]
    pub baseline_errors: Vec<String>,
    /// Faults of the set-up or the machine, for which no library is blamed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
    /// Parts of the run that have no results, such as a shard. Each leaves it incomplete.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub absences: Vec<String>,
    #[serde(default)]
    pub seconds: f64,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Toolchain {
    pub tickproof: String,
    pub compiler: String,
    pub version: String,
    pub runner: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ApiReport {
    pub id: ApiId,
    pub summary: String,
    pub functions: Vec<FunctionReport>,
    pub properties: Vec<PropertyReport>,
    pub requirements: Vec<Requirement>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct FunctionReport {
    pub name: String,
    /// The file that supplied it. None if the implementation lacks it.
    pub file: Option<String>,
    /// That file was not named, but is a dependency of one that was.
    pub from_dependency: bool,
    /// It is still as `tickproof init` wrote it, so cases treat it as absent.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stub: bool,
    /// How to write it, if it is absent or a stub.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct PropertyReport {
    pub name: String,
    pub summary: String,
    #[cfg_attr(test, schemars(with = "serde_json::Value"))]
    pub value: Value,
    /// `declared`, `platform`, `probed`, or `default` with the reason if a probe gave no answer.
    pub origin: String,
    /// It was probed and decides which cases apply, so a baseline records it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_feature: bool,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CaseResult {
    pub id: CaseId,
    pub verdict: Verdict,
    /// The verdict before the baseline, if that changed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raw_verdict: Option<Verdict>,
    /// How the library did wrong in a case whose level is not judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ungraded_verdict: Option<Verdict>,
    pub covers: Vec<RequirementId>,
    #[serde(default)]
    pub level: Level,
    #[serde(default)]
    pub summary: String,
    /// The file and line of the case.
    #[serde(default)]
    pub source: String,
    /// Why it was skipped, inconclusive or broken, or how the process ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// How to get it judged, if it applies and was not: the case is then a gap.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    /// The circumstance that a failing case ran in, and what the case gives without it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub circumstance: Option<String>,
    /// What the baseline says of it. For a gap, why that is accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<FailedCheck>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing_function: Option<String>,
    /// The case ran until it needed that function. Otherwise it was not started, and may need others first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stopped_at_missing: bool,
    /// A function that works, although the platform file asks it to refuse.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unrefused: Option<String>,
    /// The case does not apply to this target and library.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ruled_out: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Long lists and texts are abridged. For an `info` case, those that it shows.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "serde_json::Map<String, serde_json::Value>"))]
    pub observations: Record,
    /// The observations differ between runs, so comparing them means nothing.
    #[serde(default)]
    pub volatile: bool,
    /// What the library was given, if it did wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<Given>,
    /// The case's parameters, if the library did wrong.
    #[serde(default, skip_serializing_if = "Record::is_empty")]
    #[cfg_attr(test, schemars(with = "serde_json::Map<String, serde_json::Value>"))]
    pub params: Record,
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

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
    /// The offending values, unless they differ from run to run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<String>,
    /// How they offend, such as `above`, `below` or `not a number`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Repeats {
    pub runs: usize,
    pub failed: usize,
    /// If the verdict varied: each verdict, how often, and the values that set it apart.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub varied: Vec<String>,
}

impl Results {
    /// The name of the implementation that is judged when none is named.
    pub const REFERENCE: &str = "reference";

    pub fn requirements_of(&self, api: &ApiId) -> &[Requirement] {
        self.apis.iter().find(|report| report.id == *api).map_or(&[], |report| &report.requirements)
    }

    pub fn cases_by_api(&self) -> IndexMap<ApiId, Vec<&CaseResult>> {
        let mut groups = IndexMap::<_, Vec<_>>::new();
        self.cases.iter().for_each(|case| groups.entry(case.id.api()).or_default().push(case));
        groups
    }

    /// The gaps that the baseline does not accept.
    pub fn open_gaps(&self) -> impl Iterator<Item = &CaseResult> {
        self.cases.iter().filter(|case| case.is_open_gap_at(self.level))
    }

    /// What was chosen, if the run is only a part of the suite.
    pub fn part(&self) -> Option<String> {
        let (named, rest) = self.selection.split_at(self.selection.len().min(MOST_NAMED_WORDS));
        let words = shell_line(named) + if rest.is_empty() { "" } else { " ..." };
        let selection = Some(words).filter(|words| !words.is_empty());
        let parts = selection.into_iter().chain(self.shard.iter().map(|shard| format!("shard {shard}")));
        Some(parts.collect_vec().join(", ")).filter(|text| !text.is_empty())
    }
}

impl FailedCheck {
    /// The `side` of a check that could not be made, which mostly follows from another that failed.
    pub const NO_VALUE: &str = "without a usable value";
}

impl CaseResult {
    /// The same case, with a reason in place of a verdict on the library.
    pub fn unjudged(self, why: Unjudged) -> CaseResult {
        let ruled_out = matches!(why, Unjudged::DoesNotApply(_));
        let (verdict, reason, remedy) = match why {
            Unjudged::DoesNotApply(reason) => (Verdict::Skipped, reason, None),
            Unjudged::Gap { reason, remedy } => (Verdict::Skipped, reason, Some(remedy)),
            Unjudged::Inconclusive(reason) => {
                (Verdict::Inconclusive, reason, Some("run it again where the machine can give that".to_owned()))
            }
            Unjudged::Broken(reason) => (Verdict::Broken, reason, None),
        };
        CaseResult { verdict, reason: Some(reason), remedy, ruled_out, ..self }
    }

    pub fn verdict_before_baseline(&self) -> Verdict {
        // Results of version 0.1 have no `raw_verdict`.
        self.raw_verdict.unwrap_or(match (self.verdict, &self.reason) {
            (Verdict::UnexpectedPass, _) => Verdict::Pass,
            (Verdict::KnownFailure, _) if self.missing_function.is_some() => Verdict::Missing,
            (Verdict::KnownFailure, None) => Verdict::Fail,
            (Verdict::KnownFailure, Some(reason)) if reason.contains("did not end") => Verdict::Timeout,
            (Verdict::KnownFailure, Some(_)) => Verdict::Crash,
            (verdict, _) => verdict,
        })
    }

    /// It applies, `lowest` takes its level in, and yet it was not judged.
    pub fn is_gap_at(&self, lowest: Level) -> bool {
        self.level <= lowest && (self.remedy.is_some() || self.verdict == Verdict::Inconclusive)
    }

    pub fn is_open_gap_at(&self, lowest: Level) -> bool {
        self.is_gap_at(lowest) && self.baseline.is_none()
    }

    /// For each way in which the library did wrong, the wordings that fit it, from the most exact.
    pub fn ways_of_failing(&self) -> Vec<Vec<String>> {
        let of_check = |failure: &FailedCheck| {
            let side = failure.side.iter().map(|side| format!("{} is {side}", failure.check));
            failure.values.iter().cloned().chain(side).collect_vec()
        };
        let ending = self.reason.iter().filter(|_| self.verdict_before_baseline() != Verdict::Timeout);
        let ways = ending.map(|reason| vec![reason.clone()]).chain(self.failures.iter().map(of_check));
        ways.filter(|wordings| !wordings.is_empty()).collect()
    }

    /// Where and how a broken case is wrong.
    pub fn mistake(&self) -> String {
        if self.id.is_input() {
            return format!("{}: {}", self.source, self.headline());
        }
        format!("{}: the case {} is broken: {}", self.source, self.id, self.headline())
    }

    pub fn died_unjudged(&self) -> bool {
        matches!(self.ungraded_verdict, Some(Verdict::Crash | Verdict::Timeout))
    }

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
