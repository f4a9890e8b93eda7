//! What is known of one API of one implementation, and so what each of its cases must show.

use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::judge::{self, Expectation};
use crate::results::{CaseResult, PropertyReport, Verdict};
use crate::suite::{Api, Case, Level, Platform};
use crate::value::{Record, Value};

pub struct Profile {
    pub api: Arc<Api>,
    /// Functions that the implementation lacks.
    pub absent: Vec<String>,
    /// Functions that it implements although the platform file refuses them.
    pub supports: Vec<String>,
    pub properties: Vec<PropertyReport>,
    pub level: Level,
    pub strict: bool,
}

pub enum Step<'a> {
    /// The result is known without running anything.
    Settled(Box<CaseResult>),
    Run(Expectation<'a>),
}

impl Profile {
    /// The parameters that the case's fixture is given.
    pub fn params(&self, case: &Case) -> Record {
        let passed = self.properties.iter().filter(|property| case.pass_properties.contains(&property.name));
        passed.map(|property| (property.name.clone(), property.value.clone())).chain(case.params.clone()).collect()
    }

    pub fn step<'a>(&self, platform: &Platform, case: &'a Case) -> Result<Step<'a>> {
        let skip = |reason: String| Ok(Step::Settled(judge::unjudged(case, Verdict::Skipped, Some(reason)).into()));
        if let Some(function) = self.absent.iter().find(|absent| case.subject.contains(absent)) {
            return Ok(Step::Settled(judge::missing(case, function).into()));
        }
        let mut settings: Record = self.properties.iter().map(|p| (p.name.clone(), p.value.clone())).collect();
        settings.extend(case.params.clone());
        for condition in case.needs.iter().map(|name| &self.api.conditions[name]) {
            if !condition.holds.holds(|name| settings.get(name)).with_context(|| case.origin.to_string())? {
                return skip(condition.otherwise.clone());
            }
        }

        let table =
            case.subject.iter().filter_map(|name| Some((name, platform.support(&self.api.id, name)?))).collect_vec();
        let resolution = table.iter().filter_map(|(_, support)| support.resolution_ns).max().unwrap_or(0);
        settings.entry("resolution_ns".to_owned()).or_insert(Value::Int(resolution.into()));
        let mut refusals = table.iter().filter(|(name, _)| !self.supports.contains(name));
        let unsupported = match refusals.find_map(|(name, support)| Some((name, support.refusal.clone()?))) {
            Some((function, refusal)) => {
                settings.insert("refusal".to_owned(), refusal);
                Some(format!("{} refuses {function}, which this case needs", platform.name))
            }
            None => match &case.supported_if {
                Some(that) if !that.holds(|name| settings.get(name)).with_context(|| case.origin.to_string())? => {
                    Some(format!("this case needs `{that}`"))
                }
                _ => None,
            },
        };
        let (checks, on_success) = match (unsupported, &case.unsupported) {
            (None, _) => (&case.checks, Verdict::Pass),
            (Some(_), Some(checks)) => (checks, Verdict::Unsupported),
            (Some(reason), None) => return skip(reason),
        };
        let is_graded = case.level <= self.level;
        let is_judged = is_graded || case.level == Level::Info && self.strict;
        Ok(Step::Run(Expectation {
            checks,
            on_success: if is_graded { on_success } else { Verdict::Info },
            is_judged,
            settings,
        }))
    }
}
