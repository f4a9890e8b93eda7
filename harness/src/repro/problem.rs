//! What a reproducer has to show: the calls, what they must give, and how the library falls short.

use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;

use crate::engine::{Candidate, Prepared, Source};
use crate::judge;
use crate::model::text::unknown;
use crate::model::{CaseId, Ending, Execution, Invocation, Level, Record, Value, Verdict};
use crate::plan::Step;
use crate::suite::{Baseline, Case, Check, Checks, Expectation, Fixture, Input};

#[derive(Clone, Copy)]
pub struct Libraries<'a> {
    pub tested: &'a Candidate<'a>,
    /// Taken to be correct, if there is one.
    pub control: Option<&'a Candidate<'a>>,
}

#[derive(Clone, Default)]
pub struct Problem {
    pub id: CaseId,
    pub summary: String,
    pub rules: Vec<String>,
    /// What the baseline says of the failure.
    pub cause: Option<String>,
    pub fixture: String,
    /// What a circumstance links into the fixture.
    pub sources: Vec<String>,
    pub params: Record,
    pub input: Option<Vec<u8>>,
    pub env: Vec<(String, String)>,
    /// Only those that failed, if any did.
    pub checks: Checks,
    /// What an info case displays.
    pub shown: Vec<String>,
    /// The properties and parameters that checks can read.
    pub settings: Record,
    /// Observations, for their types.
    pub examples: Record,
    /// With the tested library.
    pub observed: Record,
    /// Legal traits of the tested library on which the checks rest.
    pub traits: Record,
    pub outcome: Outcome,
    pub is_volatile: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Outcome {
    #[default]
    Passes,
    Fails,
    Dies(Ending),
}

impl Problem {
    /// Runs the case. `check` chooses among its failed checks. Those of an info case count only if `is_strict`.
    pub fn of_case(libraries: Libraries, case: &Case, check: Option<&str>, is_strict: bool) -> Result<Problem> {
        let tested = libraries.tested;
        let prepared = tested.prepared(&case.id.api())?;
        let expectation = match prepared.profile().step(case) {
            Step::Run(expectation) => expectation,
            Step::Inspect(..) => bail!("`{}` runs no program; `tickproof run` names what is wrong", case.id),
            Step::Settled(result) => {
                bail!("there is nothing to run, as the case is {}: {}", result.verdict, result.headline())
            }
        };
        let script = expectation.script;
        let execution =
            tested.execute(case, script)?.map_err(|why| anyhow!("the case cannot run: {}", why.reason()))?;
        let result = judge::judge(case, &expectation, &execution);
        let mut outcome = match result.ungraded_verdict.unwrap_or(result.verdict) {
            Verdict::Pass | Verdict::Unsupported | Verdict::Info => Outcome::Passes,
            Verdict::Fail => Outcome::Fails,
            Verdict::Crash | Verdict::Timeout => Outcome::Dies(execution.process.ending),
            other => bail!("there is nothing to show, as the case is {other}: {}", result.headline()),
        };

        if let Outcome::Dies(ending @ (Ending::OverMemory(_) | Ending::OverDisk(_))) = outcome {
            bail!("the process {ending}, and a plain program has nothing to stop it there");
        }

        let mut checks = expectation.checks.clone();
        let mut shown = Vec::new();
        let failed = result.failures.iter().map(|failure| failure.check.as_str()).collect_vec();
        if case.level == Level::Info && !is_strict {
            let advice = "what it tries is unspecified, so that is no defect; --strict holds the library to it";
            ensure!(!matches!(outcome, Outcome::Dies(_)), "{}, but {advice}", result.headline());
            shown.extend(
                script.show.iter().cloned().chain(checks.list.iter().flat_map(Check::names).map(str::to_owned)),
            );
            (outcome, checks.list) = (Outcome::Passes, Vec::new());
        } else if let Some(name) = check {
            if !failed.contains(&name) {
                return Err(unknown("failed check", name, failed));
            }
            checks.list.retain(|check| check.name == name);
        } else if outcome == Outcome::Fails {
            checks.list.retain(|check| failed.contains(&check.name.as_str()));
        }

        let mut observed = execution.observations.values.clone();
        observed.insert("stderr".to_owned(), Value::Text(execution.process.stderr.clone()));
        let examples = examples(libraries.control, case, &expectation, execution);
        let mut settings = expectation.settings.clone();
        settings.retain(|name, _| !examples.contains_key(name));
        let baseline =
            tested.baseline(false)?.filter(|path| path.exists()).map(|path| Baseline::load(&path)).transpose()?;
        let known = baseline.as_ref().and_then(|baseline| baseline.known_failure(&case.id, tested.session().target()));
        let rules = case.covers.iter().map(|id| &prepared.api().requirements[id]);
        Ok(Problem {
            id: case.id.clone(),
            summary: case.summary.clone(),
            rules: rules.map(|rule| format!("{} ({}; {})", rule.rule, rule.level, rule.source)).collect(),
            cause: known.filter(|_| outcome != Outcome::Passes).map(|known| known.reason.clone()),
            fixture: script.fixture.clone(),
            sources: script.sources.clone(),
            params: prepared.profile().params(script),
            input: script.input.as_ref().map(Input::bytes),
            env: script.env.clone().into_iter().collect(),
            traits: traits(&expectation, &checks),
            is_volatile: case.manner.volatile,
            checks,
            shown,
            settings,
            examples,
            observed,
            outcome,
        })
    }

    pub fn is_failure(&self) -> bool {
        self.outcome != Outcome::Passes
    }

    /// The switches among its parameters that are traits of the tested library, and that `other` does not share.
    pub fn traits_unlike(&self, other: &Candidate) -> Result<Record> {
        let prepared = other.prepared(&self.id.api())?;
        let ours = prepared.profile().properties.iter().filter_map(|theirs| {
            let value = self.params.get(&theirs.name).filter(|value| matches!(value, Value::Bool(_)))?;
            (*value != theirs.value).then(|| (theirs.name.clone(), value.clone()))
        });
        Ok(ours.collect())
    }

    /// What a fixture is started with, apart from its input.
    pub fn arguments(&self, prepared: &Prepared) -> Vec<String> {
        let params = self.params.iter().map(|(name, value)| format!("{name}={}", value.to_argument()));
        params.chain(prepared.linkage().absent().map(|function| format!("lacks.{function}="))).collect()
    }

    /// Runs another fixture of the suite, or the problem's own, on its parameters and input.
    pub fn run(&self, candidate: &Candidate, fixture: &str) -> Result<Execution> {
        let (session, prepared) = (candidate.session(), candidate.prepared(&self.id.api())?);
        let named = Fixture::scan(&session.suite().files, fixture, &prepared.api().sources)?.sources;
        let sources = [fixture.to_owned()].into_iter().chain(named).collect_vec();
        let invocation = Invocation {
            program: prepared.linkage().program_of(&*session.builder()?, fixture, &sources)?,
            params: self.arguments(&prepared).into_iter().map(Into::into).collect(),
            input: self.input.clone(),
            env: prepared.manifest().env.clone().into_iter().chain(self.env.clone()).collect(),
        };
        session.launcher()?.execute(&invocation)
    }
}

/// A library that crashes observes too little to tell every type.
fn examples(control: Option<&Candidate>, case: &Case, expectation: &Expectation, own: Execution) -> Record {
    let mut examples = own.observations.values;
    if let Some(Ok(Ok(execution))) = control.map(|control| control.execute(case, expectation.script)) {
        for (name, value) in execution.observations.values {
            if !examples.contains_key(&name) || value != Value::None && value != Value::List(Vec::new()) {
                examples.insert(name, value);
            }
        }
    }
    examples
}

fn traits(expectation: &Expectation, checks: &Checks) -> Record {
    let mut names = checks.list.iter().flat_map(|check| check.names()).collect_vec();
    for (name, expression) in checks.derived.iter().rev() {
        if names.contains(&name.as_str()) {
            names.extend(expression.names.iter().map(String::as_str));
        }
    }
    if !std::ptr::eq(expectation.checks, &expectation.script.checks) {
        names.extend(expectation.script.supported_if.iter().flat_map(|that| &that.names).map(String::as_str));
    }
    let is_trait = |name: &String, value: &Value| match value {
        _ if expectation.script.params.contains_key(name) || name == "refusal" => false,
        Value::Bool(_) => names.contains(&name.as_str()),
        Value::Text(_) => names.contains(&name.as_str()) || expectation.script.pass_properties.contains(name),
        _ => false,
    };
    expectation.settings.clone().into_iter().filter(|(name, value)| is_trait(name, value)).collect()
}
