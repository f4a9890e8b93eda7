//! Gives the verdict on a header case.

use std::ffi::OsString;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use anyhow::Result;

use super::differences::{self, Differences};
use super::{alone, counters, reader};
use crate::build::{Builder, header_flags};
use crate::model::{CaseResult, FailedCheck, Record, Unjudged, Value, Verdict};
use crate::suite::{Api, Aspect, Case, HeaderCheck, Language, Manifest};

/// Headers that a compiler refuses can give any number of errors, and the first ones tell why.
const KEPT_DIAGNOSTIC_LINES: usize = 30;

/// One way in which a header is wrong.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    /// The header, function, field or constant. Baselines pin a failure to it.
    pub name: String,
    pub observed: String,
    pub allowed: String,
    pub diagnostics: Option<String>,
}

/// The headers that one implementation of one API is called through.
#[derive(Clone)]
pub struct Inspector {
    pub(super) builder: Arc<Builder>,
    pub(super) api: Arc<Api>,
    pub(super) manifest: Manifest,
    pub(super) flags: Vec<OsString>,
    differences: OnceLock<Result<Differences, Unjudged>>,
}

impl Inspector {
    pub fn new(builder: Arc<Builder>, api: Arc<Api>, manifest: Manifest) -> Result<Inspector> {
        let mut flags = header_flags(&builder, &api, &manifest)?;
        flags.extend(manifest.rename_flags().map(OsString::from));
        Ok(Inspector { builder, api, manifest, flags, differences: OnceLock::new() })
    }

    /// `refused_callers` gives the fixtures that the headers cannot compile.
    pub fn judge(
        &self,
        case: &Case,
        check: HeaderCheck,
        refused_callers: impl FnOnce() -> Vec<Finding>,
    ) -> Result<CaseResult> {
        let started = Instant::now();
        let outcome = match check {
            HeaderCheck::Alone(Language::Cxx) => alone::as_cxx(self)?,
            HeaderCheck::Alone(Language::C99) => Ok(alone::as_c(self, "c99")?),
            HeaderCheck::Alone(Language::C11) => Ok(alone::as_c(self, "c11")?),
            HeaderCheck::Twice => Ok(alone::twice(self)?),
            HeaderCheck::Callers => Ok(refused_callers()),
            HeaderCheck::Compare(aspect) => self.compare(aspect),
        };
        let result = match outcome {
            Ok(findings) => verdict(case, findings),
            Err(why) => case.unjudged(why),
        };
        Ok(CaseResult { seconds: started.elapsed().as_secs_f64(), ..result })
    }

    /// For each extensible struct, its property and the counters that the headers declare. Headers that cannot be
    /// read give none, and the header cases say why.
    pub fn declared_counters(&self) -> Record {
        let Ok((_, theirs)) = reader::read_both(self) else { return Record::new() };
        let list = |name| Value::Text(counters::list(&theirs, name).join(","));
        self.api.extensible.iter().map(|(name, property)| (property.clone(), list(name))).collect()
    }

    fn compare(&self, aspect: Aspect) -> Result<Vec<Finding>, Unjudged> {
        let find = || reader::read_both(self).map(|(ours, theirs)| differences::find(self, &ours, &theirs));
        let found = self.differences.get_or_init(find).as_ref().map_err(Unjudged::clone)?;
        Ok(found.get(&aspect).cloned().unwrap_or_default())
    }
}

impl Finding {
    /// From all that a compiler printed.
    pub fn refusal(name: &str, allowed: &str, printed: &str) -> Finding {
        let lines = printed.lines().skip(1).take(KEPT_DIAGNOSTIC_LINES).collect::<Vec<_>>();
        let error = printed.lines().find_map(|line| line.split_once("error: ")).map_or(printed, |(_, error)| error);
        Finding {
            name: name.to_owned(),
            observed: format!("{name} does not compile: {error}"),
            allowed: allowed.to_owned(),
            diagnostics: Some(lines.join("\n")),
        }
    }
}

fn verdict(case: &Case, findings: Vec<Finding>) -> CaseResult {
    let verdict = if findings.is_empty() { Verdict::Pass } else { Verdict::Fail };
    let output = findings.iter().find_map(|finding| finding.diagnostics.clone());
    let failure = |Finding { name, observed, allowed, diagnostics }| FailedCheck {
        check: name,
        // A compiler words a refusal in its own way.
        values: diagnostics.is_none().then(|| observed.clone()),
        observed,
        allowed,
        allowed_at: case.origin.to_string(),
        ..FailedCheck::default()
    };
    CaseResult { failures: findings.into_iter().map(failure).collect(), output, ..case.result(verdict) }
}
