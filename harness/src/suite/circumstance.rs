//! `[[circumstance]]` entries, which run chosen cases again in the process that a real caller has.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;
use regex_lite::Regex;
use serde::Deserialize;
use toml::Spanned;

use super::api::Api;
use super::case::{Case, Circumstance, Manner, Procedure, Script, check_name, keys, requirements_of};
use super::checks::known_names;
use super::document::{Document, Table};
use super::files::SuiteFiles;
use super::fixture::Fixture;
use crate::model::text::unknown;
use crate::model::{ApiId, Value};

/// Holds the table of circumstances.
const KINDS: &str = "c-fixtures/support/circumstances/circumstances.c";
/// A fixture that calls this enters its circumstances itself.
const ENTRY: &str = "fx_under_circumstances";
/// Enters them for any other fixture.
const AROUND_MAIN: &str = "support/circumstances/around_main.c";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CircumstanceSpec {
    name: Spanned<String>,
    cases: Vec<Spanned<String>>,
    enter: Option<Vec<Spanned<String>>>,
    summary: Option<String>,
    covers: Option<Vec<Spanned<String>>>,
    #[serde(default)]
    params: Table<Value>,
    #[serde(default)]
    pass_properties: Vec<Spanned<String>>,
    #[serde(default)]
    sources: Vec<Spanned<String>>,
    pub apis: Option<Vec<ApiId>>,
    cost_ms: Option<u64>,
    sleeps: Option<bool>,
    volatile: Option<bool>,
}

/// Makes the cases of an API's circumstances out of its plain ones.
pub struct Circumstances<'a> {
    api: &'a Api,
    /// The words that describe each.
    kinds: IndexMap<String, String>,
}

impl<'a> Circumstances<'a> {
    pub fn new(files: &SuiteFiles, api: &'a Api) -> Result<Circumstances<'a>> {
        let table = String::from_utf8_lossy(files.get(KINDS).unwrap_or_default());
        let row = Regex::new(r#"CIRCUMSTANCE\("(\w+)",\s*\w+,\s*"([^"]*)"\)"#)?;
        let kinds = row.captures_iter(&table).map(|row| (row[1].to_owned(), row[2].to_owned())).collect();
        Ok(Circumstances { api, kinds })
    }

    /// `scan` reads a source that is named relative to `c-fixtures/`.
    pub fn cases_of(
        &self,
        document: &Document,
        spec: &CircumstanceSpec,
        mut scan: impl FnMut(&str) -> Result<Arc<Fixture>>,
    ) -> Result<Vec<Case>> {
        let (name, origin) = (spec.name.get_ref(), document.origin(&spec.name));
        check_name(&origin, "circumstance", name)?;
        let enter = spec.enter.as_deref().unwrap_or(std::slice::from_ref(&spec.name));
        let enter = known_names(document, enter, "circumstance", &keys(&self.kinds))?;
        if enter.is_empty() || spec.cases.is_empty() {
            return Err(origin.error(format!("the circumstance `{name}` needs something in `enter` and in `cases`")));
        }
        let words = spec.summary.clone().unwrap_or_else(|| enter.iter().map(|kind| &self.kinds[kind]).join(", and "));
        let passed = known_names(document, &spec.pass_properties, "property", &keys(&self.api.properties))?;
        let covers = spec.covers.as_ref().map(|ids| requirements_of(self.api, document, &origin, name, ids));
        let covers = covers.transpose()?;

        let mut cases = Vec::new();
        let mut unread: BTreeSet<&String> = spec.params.keys().collect();
        for (plain, script) in self.matching(document, &spec.cases)? {
            let mut script = script.clone();
            let mut parts = vec![scan(&script.fixture)?];
            if !parts[0].mentions(ENTRY) {
                script.sources.push(AROUND_MAIN.to_owned());
                parts.push(scan(AROUND_MAIN)?);
            }
            for source in &spec.sources {
                script.sources.push(source.get_ref().clone());
                parts.push(scan(source.get_ref()).map_err(|error| document.error(source, error))?);
            }
            unread.retain(|param| !script.reads(param) && !parts.iter().any(|part| part.literals.contains(*param)));
            script.params.extend(spec.params.iter().map(|(name, value)| (name.clone(), value.get_ref().clone())));
            script
                .origins
                .extend(spec.params.iter().map(|(name, item)| (format!("params.{name}"), document.origin(item))));
            script.params.insert("circumstance".to_owned(), Value::Text(enter.join(",")));
            script.pass_properties = script.pass_properties.iter().chain(&passed).unique().cloned().collect();
            let (covers, level) = covers.clone().unwrap_or_else(|| (plain.covers.clone(), plain.level));
            cases.push(Case {
                id: format!("{}.{name}", plain.id).as_str().into(),
                origin: origin.clone(),
                summary: format!("{} This is so {words}.", plain.summary),
                needs: plain.needs.clone(),
                procedure: Procedure::Run(script.into()),
                manner: Manner {
                    cost_ms: spec.cost_ms.unwrap_or(0).max(plain.manner.cost_ms),
                    sleeps: spec.sleeps.unwrap_or(plain.manner.sleeps),
                    volatile: spec.volatile.unwrap_or(plain.manner.volatile),
                    ..plain.manner
                },
                circumstance: Some(Circumstance { name: format!("{name} ({words})"), plain: Arc::new(plain.clone()) }),
                covers,
                level,
            });
        }
        match unread.first() {
            Some(param) => Err(document.error(&spec.params[*param], format!("nothing reads the parameter `{param}`"))),
            None => Ok(cases),
        }
    }

    /// The cases that the patterns name, as `group::name` with `*` for any text. Each pattern must name one.
    fn matching(&self, document: &Document, patterns: &[Spanned<String>]) -> Result<Vec<(&'a Case, &'a Script)>> {
        let short_id = |case: &'a Case| &case.id[self.api.id.len() + "::".len()..];
        let runnable = || self.api.cases.iter().filter_map(|case| Some((case, case.script()?)));
        let mut found = Vec::new();
        for pattern in patterns {
            let before = found.len();
            found.extend(runnable().filter(|(case, _)| is_match(pattern.get_ref(), short_id(case))));
            if found.len() == before {
                let known = runnable().map(|(case, _)| short_id(case)).collect_vec();
                return Err(document.error(pattern, unknown("case", pattern.get_ref(), known)));
            }
        }
        Ok(found.into_iter().unique_by(|(case, _)| &case.id).collect())
    }
}

fn is_match(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    inner.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}
