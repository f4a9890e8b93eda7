//! An API: its functions, requirements, properties and cases.

use std::collections::HashMap;
use std::fmt;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::case::Case;
use super::expression::Expression;
use super::input::Input;
use crate::value::{Record, Value};

#[derive(Debug)]
pub struct Api {
    pub id: String,
    pub summary: String,
    pub origin: String,
    pub compatibility: Compatibility,
    pub headers: Vec<String>,
    /// Linked into each of the API's fixtures; relative to `c-fixtures/`.
    pub sources: Vec<String>,
    /// For each fixture, the further sources that it names.
    pub fixture_sources: HashMap<String, Vec<String>>,
    pub imports: Vec<String>,
    pub needs: Vec<String>,
    pub functions: IndexMap<String, Function>,
    pub requirements: IndexMap<String, Requirement>,
    pub properties: IndexMap<String, Property>,
    pub conditions: IndexMap<String, Condition>,
    pub dump: Option<Dump>,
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
}

/// Ordered from the strictest.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, JsonSchema, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Must,
    #[default]
    Should,
    Info,
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema, Serialize)]
pub struct Requirement {
    pub id: String,
    pub level: Level,
    pub rule: String,
    pub source: String,
    pub functions: Vec<String>,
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
}

/// The fixture that writes out all that a library reads from an input, as a list of `record`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dump {
    pub fixture: Spanned<String>,
    pub record: Spanned<String>,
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
        self.cases.iter().any(|case| case.header_check.is_some())
    }

    /// Whether something restricted to `apis` belongs to this API.
    pub(super) fn is_among(&self, apis: Option<&[String]>) -> bool {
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
