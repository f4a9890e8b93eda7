//! An API's data for short reproducers (docs/reproducers.md).

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow, ensure};
use indexmap::IndexMap;
use itertools::Itertools;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, context};
use serde::Deserialize;

use super::c;
use super::checks::{Accessor, Shapes};
use super::problem::Problem;
use crate::model::{Record, Value};
use crate::suite::{Api, Fixture, Format, SuiteFiles};

const MOST_INCLUDE_DEPTH: usize = 4;
/// Nothing else gives this kind of error while a string is written.
const REFUSAL: ErrorKind = ErrorKind::WriteFailure;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Template {
    #[serde(default, rename = "format")]
    _format: Format,
    #[serde(skip)]
    pub path: String,
    pub program: String,
    #[serde(rename = "fixture")]
    uses: Vec<Use>,
    #[serde(default)]
    pub values: IndexMap<String, Accessor>,
    #[serde(default)]
    pub fields: Shapes,
    #[serde(default)]
    pub cut: Cut,
}

/// How the template stands for one fixture.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Use {
    path: String,
    /// Narrows it to these cases, each as `group::name`. The program then makes the checks that show their defect.
    #[serde(default)]
    pub cases: Vec<String>,
    /// Narrows it to the cases of whose `params` this expression holds.
    pub only_if: Option<String>,
    /// A fixture that is run on the case's parameters and input, and whose observations the template can read.
    pub facts: Option<String>,
    /// Observations that sum up comparisons, which the program makes one by one instead.
    #[serde(default)]
    pub replaces: Vec<String>,
    /// The program makes checks of its own in place of the case's. This says what it passes over.
    pub checks_all_but: Option<String>,
    /// Parameters to lay over the case's. `when` names one that the case must have.
    #[serde(default)]
    attempts: Vec<Record>,
}

impl Use {
    /// One changes nothing. A failure is shown with the others if it can be, as they are the smaller.
    pub fn attempts_for(&self, problem: &Problem) -> Vec<Record> {
        let applies = |name: Value| problem.params.contains_key(&name.to_argument());
        let mut attempts = self.attempts.clone();
        attempts.retain_mut(|attempt| attempt.shift_remove("when").is_none_or(applies));
        attempts.insert(if problem.is_failure() { attempts.len() } else { 0 }, Record::new());
        attempts
    }
}

/// How a user's file is cut down.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cut {
    /// Stands in for a dump that packs its records.
    pub reader: Option<String>,
    pub record_starts_with: Option<String>,
    /// A fixture that writes the record numbered `record` as an `input` of its own.
    pub rewriter: Option<String>,
    /// Further parameters for it, tried in turn.
    pub attempts: Vec<Record>,
}

impl Template {
    /// They lie in `repro/` in the API's folder of fixtures, in those that it imports and in those of its sources.
    /// Those that name the case go first.
    pub fn all(files: &SuiteFiles, api: &Api, problem: &Problem) -> Result<Vec<(Template, Use)>> {
        let folders = [&*api.id].into_iter().chain(api.imports.iter().map(String::as_str));
        let folders = folders.chain(api.sources.iter().filter_map(|source| Some(source.rsplit_once('/')?.0))).unique();
        let is_the_case = |name: &String| problem.is_failure() && *problem.id == *format!("{}::{name}", api.id);
        let mut found = Vec::new();
        for path in folders.flat_map(|folder| files.listed(&format!("c-fixtures/{folder}/repro"), ".toml")) {
            let mut template = Template { path: files.shown(path).to_owned(), ..files.parse(path)? };
            for chosen in std::mem::take(&mut template.uses).into_iter().filter(|that| that.path == problem.fixture) {
                let test = format!("{{{{ 1 if {} }}}}", chosen.only_if.as_deref().unwrap_or("true"));
                let holds = render(&template.path, &test, context! { params => Serde(&problem.params) })? == "1";
                if holds && (chosen.cases.is_empty() || chosen.cases.iter().any(is_the_case)) {
                    template.program = with_its_parts(files, &template.program, 0)?;
                    found.insert(if chosen.cases.is_empty() { found.len() } else { 0 }, (template, chosen));
                    break;
                }
            }
        }
        Ok(found)
    }

    /// The parameters that it, or the fixture that gives it facts, can heed.
    pub fn known_names(&self, files: &SuiteFiles, api: &Api, chosen: &Use) -> Result<HashSet<String>> {
        let facts = chosen.facts.iter().map(|facts| Fixture::scan(files, facts, &api.sources)).next().transpose()?;
        let starts = self.program.split("params.").chain(self.program.split('"'));
        let own =
            starts.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()).map(str::to_owned);
        Ok(own.chain(facts.into_iter().flat_map(|facts| facts.literals)).collect())
    }
}

/// Each line `{% include "PATH" %}` gives way to that file of `c-fixtures/`, so that what it sets stays set.
pub fn with_its_parts(files: &SuiteFiles, program: &str, depth: usize) -> Result<String> {
    let mut whole = String::new();
    for line in program.split_inclusive('\n') {
        match line.trim().strip_prefix("{% include \"").and_then(|rest| rest.strip_suffix("\" %}")) {
            Some(path) => {
                let part = files.get(&format!("c-fixtures/{path}"));
                let part =
                    String::from_utf8_lossy(part.with_context(|| format!("the suite has no c-fixtures/{path}"))?);
                ensure!(depth < MOST_INCLUDE_DEPTH, "c-fixtures/{path} includes itself");
                whole += &with_its_parts(files, &part, depth + 1)?;
            }
            None => whole += line,
        }
    }
    Ok(whole)
}

/// `path` names where `program` is from.
pub fn render(path: &str, program: &str, values: minijinja::Value) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
    environment.add_filter("literal", |text: &str| c::literal(text));
    environment.add_function("array", |name: &str, digits: &str| {
        let bytes = hex::decode(digits).map_err(|error| Error::new(ErrorKind::InvalidOperation, error.to_string()));
        bytes.map(|bytes| c::array(name, &bytes).replace('\n', "\n    "))
    });
    environment.add_function("refuse", |why: String| Err::<(), _>(Error::new(REFUSAL, why)));
    environment.render_named_str("program", program, values).map_err(|error| match error.detail() {
        Some(why) if error.kind() == REFUSAL => anyhow!("{why}"),
        _ => anyhow!(error).context(format!("{path} has a mistake")),
    })
}
