//! A case file as it is written, and its expansion through defaults, rows and `each`.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;

use super::api_file::RequirementSpec;
use super::checks::{BoundSpec, ChecksSpec};
use super::circumstance::CircumstanceSpec;
use super::document::{Document, Format, Origin, Table};
use super::input::InputSpec;
use crate::model::{ApiId, Record, Value};

const MAX_COMBINATIONS: usize = 100_000;

type Names = Option<Vec<Spanned<String>>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CaseFile {
    format: Format,
    defaults: CaseSpec,
    case: Vec<Spanned<CaseSpec>>,
    pub requirement: Vec<RequirementSpec>,
    pub circumstance: Vec<CircumstanceSpec>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CaseSpec {
    name: Option<String>,
    pub summary: Option<String>,
    pub covers: Names,
    pub fixture: Option<Spanned<String>>,
    pub params: Table<Value>,
    pub pass_properties: Names,
    pub input: Option<Spanned<InputSpec>>,
    expect: Table<Value>,
    bounds: Table<BoundSpec>,
    relations: Table<String>,
    #[serde(rename = "let")]
    derived: Table<String>,
    pub show: Names,
    pub hint: Option<String>,
    pub subject: Names,
    pub supported_if: Option<Spanned<String>>,
    unsupported: Option<ChecksSpec>,
    pub needs: Names,
    pub env: IndexMap<String, String>,
    pub apis: Option<Vec<ApiId>>,
    pub cost_ms: Option<u64>,
    pub sleeps: Option<bool>,
    pub exclusive: Option<bool>,
    pub volatile: Option<bool>,
    each: IndexMap<String, Vec<Value>>,
    row: Vec<Spanned<CaseSpec>>,
}

/// One case, with everything that it inherits.
pub struct Expanded {
    pub name: String,
    pub origin: Origin,
    pub spec: CaseSpec,
    /// The values that `each` chose.
    pub chosen: Record,
}

impl CaseFile {
    /// Whether a parameter comes from `[defaults]`, where it may be meant for other cases.
    pub fn is_default_param(&self, name: &str) -> bool {
        self.defaults.params.contains_key(name)
    }

    pub fn expand(&self, document: &Document) -> Result<Vec<Expanded>> {
        let mut cases = Vec::new();
        for case in &self.case {
            expand_into(&mut cases, document, &self.defaults, case)?;
        }
        Ok(cases)
    }
}

fn expand_into(
    cases: &mut Vec<Expanded>,
    document: &Document,
    parent: &CaseSpec,
    own: &Spanned<CaseSpec>,
) -> Result<()> {
    let origin = document.origin(own);
    let rows = &own.get_ref().row;
    let Some(own_name) = &own.get_ref().name else { return Err(origin.error("the case has no `name`")) };
    let name = parent.name.iter().chain([own_name]).join("_");
    let mut spec = parent.clone();
    spec.merge(own.get_ref().clone());
    spec.name = Some(name.clone());
    if !rows.is_empty() {
        return rows.iter().try_for_each(|row| expand_into(cases, document, &spec, row));
    }
    for chosen in combinations(&std::mem::take(&mut spec.each)).map_err(|error| origin.error(error))? {
        let mut spec = spec.clone();
        spec.summary = spec.summary.map(|summary| fill(&summary, &chosen));
        cases.push(Expanded { name: fill(&name, &chosen), origin: origin.clone(), spec, chosen });
    }
    Ok(())
}

impl CaseSpec {
    fn merge(&mut self, other: CaseSpec) {
        macro_rules! replace {
            ($($field:ident),*) => { $(self.$field = other.$field.or(self.$field.take());)* };
        }
        macro_rules! extend {
            ($($field:ident),*) => { $(self.$field.extend(other.$field);)* };
        }
        replace!(summary, covers, fixture, pass_properties, input, show, hint, subject, supported_if, needs, apis);
        replace!(cost_ms, sleeps, exclusive, volatile);
        extend!(params, expect, bounds, relations, derived, env, each);
        if let Some(unsupported) = other.unsupported {
            self.unsupported.get_or_insert_default().merge(unsupported);
        }
    }

    pub fn origins(&self, document: &Document) -> HashMap<String, Origin> {
        let single = [
            ("fixture", self.fixture.as_ref().map(|item| document.origin(item))),
            ("input", self.input.as_ref().map(|item| document.origin(item))),
            ("supported_if", self.supported_if.as_ref().map(|item| document.origin(item))),
        ];
        let single = single.into_iter().filter_map(|(key, origin)| Some((key.to_owned(), origin?)));
        let params = self.params.iter().map(|(name, item)| (format!("params.{name}"), document.origin(item)));
        let lets = self.derived.iter().map(|(name, item)| (format!("let.{name}"), item));
        let refused = self.unsupported.iter().flat_map(|checks| &checks.derived);
        let lets = lets.chain(refused.map(|(name, item)| (format!("unsupported.let.{name}"), item)));
        single.chain(params).chain(lets.map(|(key, item)| (key, document.origin(item)))).collect()
    }

    pub fn checks(&self) -> ChecksSpec {
        ChecksSpec {
            expect: self.expect.clone(),
            bounds: self.bounds.clone(),
            relations: self.relations.clone(),
            derived: self.derived.clone(),
        }
    }

    /// These may use the case's own `let` values too.
    pub fn unsupported_checks(&self) -> Option<ChecksSpec> {
        let mut checks = ChecksSpec { derived: self.derived.clone(), ..ChecksSpec::default() };
        checks.merge(self.unsupported.clone()?);
        Some(checks)
    }
}

/// Every way to choose one value from each list.
pub fn combinations(each: &IndexMap<String, Vec<Value>>) -> Result<Vec<Record>> {
    let count = each.values().map(Vec::len).fold(1, usize::saturating_mul);
    ensure!(count > 0, "a list in `each` is empty");
    ensure!(count <= MAX_COMBINATIONS, "`each` is over the limit of {MAX_COMBINATIONS} combinations");
    let choices = each.iter().map(|(name, values)| values.iter().map(move |value| (name.clone(), value.clone())));
    Ok(choices.multi_cartesian_product().map(Record::from_iter).collect())
}

/// Replaces each `{name}` by its chosen value.
pub fn fill(template: &str, chosen: &Record) -> String {
    let replace =
        |text: String, (name, value): (&String, &Value)| text.replace(&format!("{{{name}}}"), &value.to_argument());
    chosen.iter().fold(template.to_owned(), replace)
}
