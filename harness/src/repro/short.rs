//! A short program, from the API's template.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use minijinja::context;
use minijinja::value::Serde;
use nix::sys::signal::Signal;

use super::c;
use super::checks::{Reader, Statement, Statements, in_c};
use super::differences::has_finished;
use super::draft::{Draft, helpers, opening};
use super::problem::{Libraries, Outcome, Problem};
use super::recipe::Recipe;
use super::template::{Template, Use, render, with_its_parts};
use crate::model::{Ending, Marker, Record, Value};
use crate::suite::{Check, Fixture, Rule, SuiteFiles};

pub const MOST_LINES: usize = 100;
/// A reader needs few wrong values, and few right ones after a crash.
const MOST_SHOWN: usize = 3;
/// Gives a program a `main` that sets up the circumstance.
const SCENE: &str = "{% include \"support/repro/scene.c.in\" %}";

struct Short<'a> {
    /// With the parameters of one attempt.
    problem: Problem,
    files: &'a SuiteFiles,
    template: &'a Template,
    facts: Record,
    statements: Vec<Statement>,
    left_out: Vec<String>,
}

/// Offers `accept` each short program, the plainest first, until it takes one.
pub fn first<T>(
    libraries: Libraries,
    problem: &Problem,
    recipe: &Recipe,
    has_control: bool,
    accept: &dyn Fn(Draft) -> Result<T>,
) -> Result<T> {
    let (files, api) = (&libraries.tested.session().suite().files, libraries.tested.prepared(&problem.id.api())?);
    let mut reasons = Vec::new();
    for (template, chosen) in Template::all(files, api.api(), problem)? {
        for attempt in chosen.attempts_for(problem) {
            // Only a correct library can vouch that the case's checks still hold with other parameters.
            if !attempt.is_empty() && problem.is_failure() && !has_control && chosen.checks_all_but.is_none() {
                continue;
            }
            let mut tried = |short: &Short, is_careful| {
                short.draft(recipe, is_careful).and_then(accept).map_err(|why| reasons.push(format!("{why:#}"))).ok()
            };
            let found = match Short::new(libraries, problem, &template, &chosen, &attempt) {
                Ok(mut short) if problem.is_failure() => {
                    // A circumstance is set up only if the defect needs it.
                    let circumstance = short.problem.params.shift_remove_entry("circumstance");
                    let plain = circumstance.as_ref().and_then(|_| tried(&short, false));
                    short.problem.params.extend(circumstance);
                    plain.or_else(|| tried(&short, false)).or_else(|| tried(&short, true))
                }
                Ok(short) => tried(&short, false),
                Err(why) => {
                    reasons.push(format!("{why:#}"));
                    None
                }
            };
            if let Some(found) = found {
                return Ok(found);
            }
        }
    }
    ensure!(!reasons.is_empty(), "no template stands for {}", problem.fixture);
    bail!(reasons.iter().unique().join("; "))
}

impl<'a> Short<'a> {
    fn new(
        libraries: Libraries<'a>,
        problem: &Problem,
        template: &'a Template,
        chosen: &Use,
        attempt: &Record,
    ) -> Result<Short<'a>> {
        let (files, prepared) =
            (&libraries.tested.session().suite().files, libraries.tested.prepared(&problem.id.api())?);
        let has_own_checks = chosen.checks_all_but.is_some() || !chosen.cases.is_empty();
        // A failure is its own proof that the program heeds what matters.
        if !problem.is_failure() && !has_own_checks && chosen.only_if.is_none() {
            let known = template.known_names(files, prepared.api(), chosen)?;
            let read = Fixture::scan(files, &problem.fixture, &prepared.api().sources)?.literals;
            let mut names = problem.params.keys().filter(|name| *name != "circumstance");
            if let Some(name) = names.find(|name| read.contains(*name) && !known.contains(*name)) {
                bail!("{} does not heed the parameter `{name}`", template.path);
            }
        }
        let mut problem = problem.clone();
        problem.params.extend(attempt.clone());
        problem.settings.extend(attempt.clone());
        let mut facts = facts(libraries, &problem, chosen)?;

        let mut checks = problem.checks.clone();
        checks.list.retain(|check| matches!(check.rule, Rule::Relation(_)) || !chosen.replaces.contains(&check.name));
        checks.list.retain(|_| !has_own_checks);
        let has_replaced = has_own_checks || checks.list.len() < problem.checks.list.len();
        if let Some(Value::Record(expected)) = facts.shift_remove("expect").filter(|_| has_replaced) {
            let check = |(name, value)| Check { name, origin: Default::default(), rule: Rule::Expect(value) };
            checks.list.extend(expected.into_iter().map(check));
        }
        let reader = Reader::Direct(&template.values, &template.fields);
        let Statements { list, left_out } = match problem.shown.is_empty() || has_own_checks {
            true => Statements::of(&checks, &problem.settings, reader),
            false => Statements::showing(&problem.shown, &checks, &problem.settings, reader),
        };
        let needs_checks = !matches!(problem.outcome, Outcome::Dies(_)) && !problem.checks.list.is_empty();
        if list.is_empty() && !has_replaced && needs_checks {
            let reason = left_out.first().map(|(check, why)| format!("it cannot check `{check}`: {why}"));
            bail!(reason.unwrap_or("the case only observes".to_owned()));
        }
        let mut left_out = left_out.into_iter().map(|(check, _)| check).collect_vec();
        left_out.extend(facts.get("left_out").map(Value::to_argument));
        left_out.extend(chosen.checks_all_but.clone().filter(|part| !part.is_empty()));
        left_out.extend((!attempt.is_empty()).then(|| "the case at its full size".to_owned()));
        Ok(Short { problem, files, statements: list, template, facts, left_out })
    }

    /// A `careful` program also has what the template does to provoke a defect, such as guard pages.
    fn draft(&self, recipe: &Recipe, is_careful: bool) -> Result<Draft> {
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
        // What is right tells nothing, and each further kind of check needs a helper of its own.
        if let (Outcome::Fails, Some(first)) = (self.problem.outcome, chosen.first().cloned()) {
            chosen.retain(|statement| statement.helper() == first.helper());
        }
        chosen.truncate(if is_failure { MOST_SHOWN } else { MOST_LINES });
        loop {
            let dropped = self.statements[chosen.len()..].iter().map(|statement| statement.check.clone());
            let left_out = self.left_out.iter().cloned().chain(dropped).filter(|_| !is_failure).collect_vec();
            let draft = draft(&chosen, &left_out, false)?;
            let lines = draft.source.lines().count();
            if lines <= MOST_LINES {
                return Ok(draft);
            }
            ensure!(chosen.len() > 1, "it would have over {MOST_LINES} lines");
            chosen.truncate(chosen.len().saturating_sub((lines - MOST_LINES).div_ceil(3)).max(1));
        }
    }

    fn source(&self, checks: &str, left_out: &[String], careful: bool, recipe: &Recipe) -> Result<String> {
        let Problem { id, fixture, params, input, outcome, observed, settings, .. } = &self.problem;
        let watch = match *outcome {
            Outcome::Dies(Ending::TimedOut(limit)) => format!("report_a_hang({});", limit.as_secs_f64().ceil()),
            Outcome::Dies(Ending::Signalled(number)) => match Signal::try_from(number) {
                Ok(signal) if !careful => format!("signal({signal}, end_by_signal);"),
                _ => "report_a_crash();".to_owned(),
            },
            _ => String::new(),
        };
        let mut source = self.template.program.clone();
        let scene = with_its_parts(self.files, SCENE, 0)?;
        if params.contains_key("circumstance") && !source.contains(&scene) {
            source = source.replace("int main(void)", "static int calls(void)") + &scene;
        }
        let values = context! {
            api => id.api().to_string(),
            fixture,
            params => Serde(params),
            facts => Serde(&self.facts),
            input => input.as_ref().map(hex::encode),
            checks => checks.replace('\n', "\n    "),
            uses => c::words(checks).unique().map(str::to_owned).collect_vec(),
            careful,
            settings => Serde(settings),
            observed => Serde(observed),
            is_failure => self.problem.is_failure(),
            tidies_up => careful || !self.problem.is_failure(),
            watch => &watch,
        };
        let mut program = render(&self.template.path, &source, values)? + "\n";
        if !watch.is_empty() {
            let main = program.rfind("main(").and_then(|main| Some(main + program[main..].find('{')? + 1));
            program.insert_str(main.context("the template has no `main`")?, &format!("\n    {watch}"));
        }
        let (mut items, helpers) = (c::items(&program), c::items(&helpers(self.files, "helpers.h")?));
        let head = items.iter().rposition(|item| item.directive() == Some("include")).map_or(0, |last| last + 1);
        for (at, item) in items.iter_mut().enumerate() {
            // What is not static is there for the library to call.
            item.is_root = at < head || !item.is_private();
        }
        items.splice(head..head, helpers);
        let code = c::text_of(&c::prune(items));
        Ok(opening(&self.problem, left_out) + &recipe.with_absent_functions(code))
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
