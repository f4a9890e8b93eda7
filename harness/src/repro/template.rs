//! An API's data for short reproducers (docs/reproducers.md).

use std::collections::HashSet;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, ErrorKind, UndefinedBehavior};
use serde::Deserialize;

use super::c;
use super::checks::{Accessor, Shapes};
use crate::model::{CaseId, Record};
use crate::suite::{Api, Fixture, Format, SuiteFiles};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Template {
    #[serde(default, rename = "format")]
    _format: Format,
    #[serde(skip)]
    pub path: String,
    program: String,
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
    /// A fixture that is run on the case's parameters and input, and whose observations the template can read.
    pub facts: Option<String>,
    /// Observations that sum up comparisons, which the program makes one by one instead.
    #[serde(default)]
    pub replaces: Vec<String>,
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
    /// They lie in `repro/` in the API's folder of fixtures, and in those that it imports.
    /// One that names `case` goes first.
    pub fn find(
        files: &SuiteFiles,
        api: &Api,
        fixture: &str,
        case: Option<&CaseId>,
    ) -> Result<Option<(Template, Use)>> {
        let folders = [&*api.id].into_iter().chain(api.imports.iter().map(String::as_str));
        let is_the_case = |name: &String| case.is_some_and(|case| **case == *format!("{}::{name}", api.id));
        let mut found = Vec::new();
        for path in folders.flat_map(|folder| files.listed(&format!("c-fixtures/{folder}/repro"), ".toml")) {
            let template = Template { path: files.shown(path).to_owned(), ..files.parse(path)? };
            let fits =
                |that: &&Use| that.path == fixture && (that.cases.is_empty() || that.cases.iter().any(is_the_case));
            if let Some(chosen) = template.uses.iter().find(fits).cloned() {
                found.push((template, chosen));
            }
        }
        Ok(found.into_iter().min_by_key(|(_, chosen)| chosen.cases.is_empty()))
    }

    /// The parameters that it, or the fixture that gives it facts, can heed.
    pub fn known_names(&self, files: &SuiteFiles, api: &Api, chosen: &Use) -> Result<HashSet<String>> {
        let facts = chosen.facts.iter().map(|facts| Fixture::scan(files, facts, &api.sources)).next().transpose()?;
        let own = self.program.split("params.").skip(1).filter_map(|rest| c::words(rest).next()).map(str::to_owned);
        Ok(own.chain(facts.into_iter().flat_map(|facts| facts.literals)).collect())
    }

    pub fn render(&self, values: minijinja::Value) -> Result<String> {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        environment.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
        environment.add_filter("literal", |text: &str| c::literal(text));
        environment.add_function("array", |name: &str, digits: &str| {
            let bytes = hex::decode(digits)
                .map_err(|error| minijinja::Error::new(ErrorKind::InvalidOperation, error.to_string()));
            bytes.map(|bytes| c::array(name, &bytes).replace('\n', "\n    "))
        });
        environment
            .render_named_str("program", &self.program, values)
            .with_context(|| format!("{} has a mistake", self.path))
    }
}
