//! What is known of one API of one implementation, and so what each of its cases must show.

use std::sync::Arc;

use itertools::Itertools;

use super::properties::is_guessed;
use crate::model::{ApiReport, CaseResult, FunctionReport, Level, PropertyReport, Record, Unjudged, Value, Verdict};
use crate::suite::{Api, Case, Expectation, Expression, Grade, HeaderCheck, Platform, Procedure, Refused, Script};

pub struct Profile {
    pub api: Arc<Api>,
    pub platform: Arc<Platform>,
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
    Inspect(HeaderCheck, Grade),
    Run(Expectation<'a>),
}

impl Profile {
    /// The parameters that the fixture is given.
    pub fn params(&self, script: &Script) -> Record {
        let passed = self.properties.iter().filter(|property| script.pass_properties.contains(&property.name));
        passed.map(|property| (property.name.clone(), property.value.clone())).chain(script.params.clone()).collect()
    }

    /// Why the machine cannot be trusted with these cases: each fatal condition that one of them lacks.
    pub fn fatal_errors(&self, cases: &[&Case]) -> Vec<String> {
        let settings = self.settings();
        let needed = cases.iter().flat_map(|case| &case.needs).unique().map(|name| &self.api.conditions[name]);
        let unmet = needed.filter(|that| that.is_fatal && holds(&that.holds, &settings) == Ok(false));
        let with_values = unmet.map(|condition| {
            let values = condition.holds.names.iter().map(|name| format!("{name} = {}", settings[name]));
            format!("{}: {} ({})", self.api.id, condition.otherwise, values.format(", "))
        });
        with_values.collect()
    }

    pub fn report(&self, functions: Vec<FunctionReport>, has_own_headers: bool) -> ApiReport {
        let with_hint = |function: FunctionReport| {
            let refusal = self.refusal_of(&function.name).map(|refusal| format!("Here it only returns {refusal}."));
            let hint = refusal.or_else(|| self.api.functions[&function.name].hint.clone());
            FunctionReport { hint: hint.filter(|_| function.is_unwritten()), ..function }
        };
        ApiReport {
            id: self.api.id.clone(),
            summary: self.api.summary.clone(),
            functions: functions.into_iter().map(with_hint).collect(),
            properties: self.properties.clone(),
            requirements: self.api.requirements_for(has_own_headers),
        }
    }

    pub fn step<'a>(&self, case: &'a Case) -> Step<'a> {
        self.try_step(case).unwrap_or_else(|why| Step::Settled(case.unjudged(why).into()))
    }

    fn try_step<'a>(&self, case: &'a Case) -> Result<Step<'a>, Unjudged> {
        let mut settings = self.settings();
        if let Some(script) = case.script() {
            if let Some(function) = self.absent.iter().find(|absent| script.subject.contains(absent)) {
                return Ok(Step::Settled(case.missing(function).into()));
            }
            settings.extend(script.params.clone());
        }
        self.check_needs(case, &settings)?;
        let script = match &case.procedure {
            Procedure::Inspect(check) => return Ok(Step::Inspect(*check, self.grade(case, Verdict::Pass))),
            Procedure::Run(script) => script,
        };
        let (checks, on_success) = match (self.lack_of_support(script, &mut settings)?, &script.unsupported) {
            (None, _) => (&script.checks, Verdict::Pass),
            (Some(_), Some(checks)) => (checks, Verdict::Unsupported),
            (Some(why), None) => return Err(why),
        };
        let refused = script.subject.iter().find_map(|function| self.refused(function)).map(Box::new);
        Ok(Step::Run(Expectation { script, checks, settings, refused, grade: self.grade(case, on_success) }))
    }

    fn refusal_of(&self, function: &String) -> Option<&Value> {
        self.platform.support(&self.api.id, function)?.refusal.as_ref().filter(|_| !self.supports.contains(function))
    }

    fn refused(&self, function: &String) -> Option<Refused> {
        let (refusal, origin) = (self.refusal_of(function)?, self.platform.origin(&self.api.id, function)?);
        Some(Refused { function: function.clone(), refusal: refusal.clone(), origin: origin.clone() })
    }

    fn settings(&self) -> Record {
        self.properties.iter().map(|property| (property.name.clone(), property.value.clone())).collect()
    }

    fn check_needs(&self, case: &Case, settings: &Record) -> Result<(), Unjudged> {
        let mut unmet = Vec::new();
        for condition in case.needs.iter().map(|name| &self.api.conditions[name]) {
            let reason = &condition.otherwise;
            match &condition.remedy {
                _ if holds(&condition.holds, settings)? => {}
                _ if condition.is_fatal => unmet.push(Unjudged::gap(reason, "run it on a system without that fault")),
                Some(remedy) => unmet.push(Unjudged::gap(reason, remedy)),
                None => unmet.push(self.ruled_out(&condition.holds, reason.clone())),
            }
        }
        // A case that does not apply is no gap, whatever else it lacks.
        unmet.into_iter().min_by_key(|why| !matches!(why, Unjudged::DoesNotApply(_))).map_or(Ok(()), Err)
    }

    /// Why the library need not support what the script tries. Adds what the platform file says to `settings`.
    fn lack_of_support(&self, script: &Script, settings: &mut Record) -> Result<Option<Unjudged>, Unjudged> {
        let Profile { api, platform, .. } = self;
        let table =
            script.subject.iter().filter_map(|name| Some((name, platform.support(&api.id, name)?))).collect_vec();
        let resolution = table.iter().filter_map(|(_, support)| support.resolution_ns).max().unwrap_or(0);
        settings.entry("resolution_ns".to_owned()).or_insert(Value::Int(resolution.into()));
        if let Some((function, refusal)) = script.subject.iter().find_map(|name| Some((name, self.refusal_of(name)?))) {
            settings.insert("refusal".to_owned(), refusal.clone());
            let reason = format!("{} refuses {function}, which this case needs", platform.name);
            return Ok(Some(Unjudged::DoesNotApply(reason)));
        }
        Ok(match &script.supported_if {
            Some(that) if !holds(that, settings)? => Some(self.ruled_out(that, format!("this case needs `{that}`"))),
            _ => None,
        })
    }

    /// Only a property that is known can rule a case out.
    fn ruled_out(&self, by: &Expression, reason: String) -> Unjudged {
        match self.properties.iter().find(|property| by.names.contains(&property.name) && is_guessed(property)) {
            Some(PropertyReport { name, .. }) => Unjudged::gap(
                format!("the probe of `{name}` gave no answer"),
                format!("declare it with --set {name}=VALUE"),
            ),
            None => Unjudged::DoesNotApply(reason),
        }
    }

    fn grade(&self, case: &Case, on_success: Verdict) -> Grade {
        let is_graded = case.level <= self.level;
        Grade {
            on_success: if is_graded { on_success } else { Verdict::Info },
            is_judged: is_graded || case.level == Level::Info && self.strict,
        }
    }
}

fn holds(condition: &Expression, settings: &Record) -> Result<bool, Unjudged> {
    condition.holds(|name| settings.get(name)).map_err(|error| Unjudged::Broken(error.to_string()))
}
