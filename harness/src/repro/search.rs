//! Tries drafts, the plainest first, until one tells the library from a correct one.

use std::fmt;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};

use super::draft::Draft;
use super::problem::{Libraries, Outcome, Problem};
use super::recipe::{Recipe, Trial, Unbuilt};
use super::{short, whole};
use crate::model::Ending;

/// A defect that shows by luck, as a dangling pointer may, makes a poor report.
const RUNS: usize = 3;
const TOO_LONG_TO_REPEAT: Duration = Duration::from_secs(2);

pub struct Reproducer {
    pub(super) draft: Draft,
    pub(super) recipe: Recipe,
    /// What it printed with the tested library.
    pub(super) output: String,
    /// The correct library with which it exits with 0.
    pub control: Option<String>,
    /// Why it is not short, if it is not.
    pub why_whole: Option<String>,
}

struct Search<'a> {
    problem: &'a Problem,
    recipe: &'a Recipe,
    control: Option<Recipe>,
}

/// The draft fails with the correct library too, in this way.
#[derive(Debug)]
struct Blames(String);

impl fmt::Display for Blames {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "with a correct library, it {}", self.0)
    }
}

impl Reproducer {
    pub fn lines(&self) -> usize {
        self.draft.source.lines().count()
    }

    /// Why nobody should be sent it as it is.
    pub fn warning(&self) -> Option<String> {
        let (lines, most) = (self.lines(), short::MOST_LINES);
        (lines > most).then(|| format!("not ready to file: it has {lines} lines, where a report should have {most}"))
    }
}

/// Of the first short program, which is not built.
pub fn short_length(libraries: Libraries, problem: &Problem) -> Result<usize> {
    let recipe = Recipe::new(libraries.tested, problem)?;
    short::first(libraries, problem, &recipe, false, &|draft| Ok(draft.source.lines().count()))
}

/// `wants_whole` passes over the template.
pub fn search(libraries: Libraries, problem: &Problem, wants_whole: bool) -> Result<Reproducer> {
    let recipe = Recipe::new(libraries.tested, problem)?;
    // A library with other legal traits than the checks assume is no measure of them.
    let control = libraries.control.filter(|control| {
        control.prepared(&problem.id.api()).is_ok_and(|prepared| {
            let mut properties = prepared.profile().properties.iter();
            properties.all(|property| problem.traits.get(&property.name).is_none_or(|value| *value == property.value))
        })
    });
    let search =
        Search { problem, recipe: &recipe, control: control.map(|that| Recipe::new(that, problem)).transpose()? };

    let short = (!wants_whole)
        .then(|| short::first(libraries, problem, &recipe, control.is_some(), &|draft| search.confirm(draft)));
    let ((draft, output), why_whole) = match short.transpose() {
        Ok(Some(found)) => (found, None),
        other => {
            let attempt = |renames_all| search.confirm(whole::draft(libraries.tested, problem, &recipe, renames_all)?);
            let found = attempt(false).or_else(|why| if why.is::<Unbuilt>() { attempt(true) } else { Err(why) });
            // The fixture was told what the tested library is like, which may not be true of the control.
            if let (Err(why), Some(control)) = (&found, control)
                && why.is::<Blames>()
                && let unlike = problem.traits_unlike(control)?
                && !unlike.is_empty()
            {
                let traits = problem.traits.clone().into_iter().chain(unlike).collect();
                let found = self::search(libraries, &Problem { traits, ..problem.clone() }, true)?;
                return Ok(Reproducer { why_whole: other.err().map(|why| format!("{why:#}")), ..found });
            }
            let found = found.map_err(|why| match &other {
                Err(first) => anyhow!(
                    "the case cannot be shown in one C file. As a short program: {first:#}. As a whole one: {why:#}"
                ),
                Ok(_) => why.context("the case cannot be shown in one C file"),
            })?;
            (found, other.err().map(|why| format!("{why:#}")))
        }
    };
    let control = control.map(|control| control.manifest().name.clone());
    Ok(Reproducer { draft, recipe, output, control, why_whole })
}

impl Search<'_> {
    /// Also returns what it printed.
    fn confirm(&self, draft: Draft) -> Result<(Draft, String)> {
        let is_failure = self.problem.is_failure();
        let mut trials = self.trials(self.recipe, &draft, if is_failure { RUNS } else { 1 })?;
        let is_as_wanted = |trial: &Trial| match is_failure {
            true => self.shows_the_failure(trial),
            false => trial.ending == Ending::Exited(0),
        };
        if self.problem.is_volatile && trials.iter().any(is_as_wanted) {
            trials.retain(is_as_wanted);
        }
        if let Some(trial) = trials.iter().find(|trial| !is_as_wanted(trial)) {
            ensure!(trial.ending != Ending::Exited(0), "the failure does not show in it every time");
            bail!("it {}", account(trial));
        }
        if let Some(control) = &self.control {
            let trials = self.trials(control, &draft, 1).map_err(|why| why.context("with a correct library"))?;
            ensure!(trials[0].ending == Ending::Exited(0), Blames(account(&trials[0])));
        }
        Ok((draft, trials.swap_remove(0).output))
    }

    /// A runner that fails exits with 1 too, and a crash is not the wrong value that the case found.
    fn shows_the_failure(&self, trial: &Trial) -> bool {
        let is_a_wrong_value = self.problem.outcome == Outcome::Fails && !self.problem.checks.list.is_empty();
        trial.ending == Ending::Exited(1)
            && trial.output.contains("WRONG ")
            && !(is_a_wrong_value && trial.output.contains("WRONG the calls:"))
    }

    fn trials(&self, recipe: &Recipe, draft: &Draft, most: usize) -> Result<Vec<Trial>> {
        let built = recipe.build(draft)?;
        let mut trials = vec![built.run()?];
        while trials.len() < most && trials[0].duration < TOO_LONG_TO_REPEAT {
            trials.push(built.run()?);
        }
        Ok(trials)
    }
}

fn account(trial: &Trial) -> String {
    let telling = trial.output.lines().find(|line| line.starts_with("WRONG")).or(trial.output.lines().last());
    let telling: String = telling.map(|line| format!(": {line}")).unwrap_or_default().chars().take(300).collect();
    format!("{}{telling}", trial.ending)
}
