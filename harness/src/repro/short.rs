//! A short program, from the API's template.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use minijinja::context;
use minijinja::value::Serde;

use super::c;
use super::checks::{Reader, Statement, Statements, in_c};
use super::differences::has_finished;
use super::draft::{Draft, helpers, opening};
use super::problem::{Libraries, Outcome, Problem};
use super::recipe::Recipe;
use super::template::{Template, Use};
use crate::model::{Ending, Marker, Record, Value};
use crate::suite::{Check, Fixture, Rule};

pub const MOST_LINES: usize = 100;
/// A reader needs few wrong values, and few right ones after a crash.
const MOST_SHOWN: usize = 3;

pub struct Short<'a> {
    problem: &'a Problem,
    template: Template,
    facts: Record,
    statements: Vec<Statement>,
    left_out: Vec<String>,
    helpers: String,
}

impl<'a> Short<'a> {
    pub fn new(libraries: Libraries, problem: &'a Problem) -> Result<Short<'a>> {
        let (files, prepared) =
            (&libraries.tested.session().suite().files, libraries.tested.prepared(&problem.id.api())?);
        let (template, chosen) =
            Template::find(files, prepared.api(), &problem.fixture, problem.is_failure().then_some(&problem.id))?
                .with_context(|| format!("no template stands for {}", problem.fixture))?;
        // A failure is its own proof that the program heeds what matters.
        if problem.outcome == Outcome::Passes {
            ensure!(
                problem.sources.is_empty() && !problem.params.contains_key("circumstance"),
                "it has a circumstance"
            );
            let known = template.known_names(files, prepared.api(), &chosen)?;
            let read = Fixture::scan(files, &problem.fixture, &prepared.api().sources)?.literals;
            if let Some(name) = problem.params.keys().find(|name| read.contains(*name) && !known.contains(*name)) {
                bail!("{} does not heed the parameter `{name}`", template.path);
            }
        }
        let mut facts = facts(libraries, problem, &chosen)?;

        let mut checks = problem.checks.clone();
        checks.list.retain(|check| matches!(check.rule, Rule::Relation(_)) || !chosen.replaces.contains(&check.name));
        checks.list.retain(|_| chosen.cases.is_empty());
        let has_replaced = checks.list.len() < problem.checks.list.len();
        if let Some(Value::Record(expected)) = facts.shift_remove("expect").filter(|_| has_replaced) {
            let check = |(name, value)| Check { name, origin: Default::default(), rule: Rule::Expect(value) };
            checks.list.extend(expected.into_iter().map(check));
        }
        let reader = Reader::Direct(&template.values, &template.fields);
        let Statements { list, left_out } = match &problem.shown[..] {
            [] => Statements::of(&checks, &problem.settings, reader),
            names => Statements::showing(names, &checks, &problem.settings, reader),
        };
        if list.is_empty() && !has_replaced && !matches!(problem.outcome, Outcome::Dies(_)) {
            let reason = left_out.first().map(|(check, why)| format!("it cannot check `{check}`: {why}"));
            bail!(reason.unwrap_or("the case only observes".to_owned()));
        }
        let mut left_out = left_out.into_iter().map(|(check, _)| check).collect_vec();
        left_out.extend(facts.get("left_out").map(Value::to_argument));
        Ok(Short { problem, helpers: helpers(files, "helpers.h")?, statements: list, template, facts, left_out })
    }

    /// A `careful` program also has what the template does to provoke a defect, such as guard pages.
    pub fn draft(&self, recipe: &Recipe, is_careful: bool) -> Result<Draft> {
        let draft = |statements: &[Statement], left_out: &[String], are_numbered| {
            let source = self.source(&in_c(statements, are_numbered), left_out, is_careful, recipe)?;
            anyhow::Ok(Draft { source, poisons: is_careful, is_whole: false })
        };
        let mut chosen = self.statements.clone();
        if self.problem.outcome == Outcome::Fails && chosen.len() > 1 {
            let printed = recipe.build(&draft(&chosen, &[], true)?)?.run()?.output;
            let reports = printed.split("\n@").skip(1).filter(|report| report.contains("WRONG"));
            let wrong = reports.filter_map(|report| report.lines().next()?.parse::<usize>().ok());
            chosen = wrong.filter_map(|number| self.statements.get(number).cloned()).collect();
            chosen = chosen.into_iter().unique_by(|statement| statement.check.clone()).collect();
        }
        let is_failure = self.problem.is_failure();
        chosen.truncate(if is_failure { MOST_SHOWN } else { MOST_LINES });
        loop {
            let dropped = self.statements[chosen.len()..].iter().map(|statement| statement.check.clone());
            let left_out = self.left_out.iter().cloned().chain(dropped).filter(|_| !is_failure).collect_vec();
            let draft = draft(&chosen, &left_out, false)?;
            let lines = draft.source.lines().count();
            if lines <= MOST_LINES {
                return Ok(draft);
            }
            ensure!(chosen.len() > 1, "it would have {lines} lines");
            chosen.truncate(chosen.len().saturating_sub((lines - MOST_LINES).div_ceil(3)).max(1));
        }
    }

    fn source(&self, checks: &str, left_out: &[String], careful: bool, recipe: &Recipe) -> Result<String> {
        let Problem { id, params, input, .. } = self.problem;
        let mut program = self.template.render(context! {
            api => id.api().to_string(),
            params => Serde(params),
            facts => Serde(&self.facts),
            input => input.as_ref().map(hex::encode),
            checks => checks.replace('\n', "\n    "),
            uses => c::words(checks).unique().map(str::to_owned).collect_vec(),
            careful,
            settings => Serde(&self.problem.settings),
        })? + "\n";
        if let Outcome::Dies(ending) = self.problem.outcome {
            let watch = match ending {
                Ending::TimedOut(limit) => format!("report_a_hang({});", limit.as_secs_f64().ceil()),
                Ending::Signalled(_) => "report_a_crash();".to_owned(),
                other => bail!("the process {other}"),
            };
            let main = program.rfind("main(").and_then(|main| Some(main + program[main..].find('{')? + 1));
            program.insert_str(main.context("the template has no `main`")?, &format!("\n    {watch}"));
        }
        let (mut items, helpers) = (c::items(&program), c::items(&self.helpers));
        let head = items.iter().rposition(|item| item.directive() == Some("include")).map_or(0, |last| last + 1);
        for (at, item) in items.iter_mut().enumerate() {
            // What is not static is there for the library to call.
            item.is_root = at < head || !item.is_private();
        }
        items.splice(head..head, helpers);
        let code = c::text_of(&c::prune(items));
        Ok(opening(self.problem, left_out) + &recipe.with_absent_functions(code))
    }
}

/// From the tested library, so that they can tell where it goes wrong, unless it dies first.
fn facts(libraries: Libraries, problem: &Problem, chosen: &Use) -> Result<Record> {
    let Some(fixture) = &chosen.facts else { return Ok(Record::new()) };
    let is_hung = matches!(problem.outcome, Outcome::Dies(Ending::TimedOut(_))) && libraries.control.is_some();
    for candidate in [libraries.tested].into_iter().filter(|_| !is_hung).chain(libraries.control) {
        let execution = problem.run(candidate, fixture)?;
        if let Some(Marker::Unjudged(why)) = &execution.observations.marker {
            bail!("{}", why.reason());
        } else if has_finished(&execution) {
            return Ok(execution.observations.values);
        }
    }
    bail!("{fixture} did not finish")
}
