//! An API: its functions, requirements, properties and cases.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::case::{Case, Script};
use super::dump::Dump;
use super::expression::Expression;
use super::input::Input;
use super::outline::Reference;
use crate::model::{ApiId, Record, Requirement, RequirementId, Value};

#[derive(Debug)]
pub struct Api {
    pub id: ApiId,
    pub summary: String,
    pub origin: String,
    pub compatibility: Compatibility,
    pub headers: Vec<String>,
    pub reference: Option<Reference>,
    /// Linked into each of the API's fixtures; relative to `c-fixtures/`.
    pub sources: Vec<String>,
    /// For each fixture, the further sources that it names.
    pub fixture_sources: HashMap<String, Vec<String>>,
    /// For each fixture, the functions of the API that its sources mention.
    pub fixture_calls: HashMap<String, Vec<String>>,
    pub imports: Vec<String>,
    pub needs: Vec<String>,
    pub functions: IndexMap<String, Function>,
    pub requirements: IndexMap<RequirementId, Requirement>,
    pub properties: IndexMap<String, Property>,
    pub conditions: IndexMap<String, Condition>,
    pub dump: Option<Dump>,
    /// Each struct to which an implementer may add counters, with the property that lists them all.
    pub extensible: IndexMap<String, String>,
    /// Parts of pedantic errors that upstream's own header gives, outside this API.
    pub tolerated_in_headers: Vec<String>,
    pub cases: Vec<Case>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Compatibility {
    Binary,
    Source,
    Modelled,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Function {
    pub hint: Option<String>,
    /// Its name in earlier upstream releases.
    pub formerly: Option<String>,
}

#[derive(Debug)]
pub struct Property {
    pub summary: String,
    pub default: Value,
    pub probe: Option<Probe>,
}

#[derive(Debug)]
pub struct Probe {
    pub fixture: String,
    pub params: Record,
    pub input: Option<Input>,
    pub value: Expression,
}

#[derive(Debug)]
pub struct Condition {
    pub holds: Expression,
    pub otherwise: String,
    /// With one, a case that lacks the condition is a gap.
    pub remedy: Option<String>,
    /// Without the condition the machine cannot be trusted, and the run is an error.
    pub is_fatal: bool,
}

impl Compatibility {
    /// Whether constants and offsets belong to the contract, and not only their names.
    pub fn fixes_numbers(self) -> bool {
        !matches!(self, Compatibility::Source)
    }
}

impl Api {
    /// Defines the macro by which a shared fixture knows its API.
    pub fn flag(&self) -> String {
        format!("-DFX_API_{}", self.id.to_uppercase().replace('-', "_"))
    }

    pub fn checks_headers(&self) -> bool {
        self.cases.iter().any(|case| case.header_check().is_some())
    }

    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.cases.iter().filter_map(Case::script)
    }

    /// Whether the property decides that cases do not apply, as a feature that a library may lack does.
    pub fn is_feature(&self, property: &str) -> bool {
        let ruling_out = self.conditions.values().filter(|condition| condition.remedy.is_none() && !condition.is_fatal);
        let supports = self.scripts().filter_map(|script| script.supported_if.as_ref());
        let mut deciding = ruling_out.map(|condition| &condition.holds).chain(supports);
        deciding.any(|expression| expression.names.iter().any(|name| name == property))
    }

    /// Whether something restricted to `apis` belongs to this API.
    pub(super) fn is_among(&self, apis: Option<&[ApiId]>) -> bool {
        apis.is_none_or(|apis| apis.contains(&self.id))
    }
}

impl Property {
    /// A declared value, if it is of the property's type.
    pub fn accept(&self, name: &str, value: &Value) -> anyhow::Result<Value> {
        match (&self.default, value) {
            (Value::Real(_), Value::Int(number)) => Ok(Value::Real(*number as f64)),
            (Value::Text(_), other) => Ok(Value::Text(other.to_argument())),
            (default, _) if default.kind() == value.kind() => Ok(value.clone()),
            (default, _) => anyhow::bail!("the property `{name}` takes {}, not {value}", default.kind()),
        }
    }
}
