//! The typed values that fixtures observe and cases expect.

use std::fmt;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub type Record = IndexMap<String, Value>;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    None,
    Bool(bool),
    /// Wide enough for both `int64_t` and `uint64_t`.
    Int(i128),
    Real(f64),
    Text(String),
    List(Vec<Value>),
    Record(Record),
}

impl Value {
    pub fn kind(&self) -> &'static str {
        match self {
            Value::None => "none",
            Value::Bool(_) => "true or false",
            Value::Int(_) => "an integer",
            Value::Real(_) => "a number",
            Value::Text(_) => "text",
            Value::List(_) => "a list",
            Value::Record(_) => "a table",
        }
    }

    pub fn as_real(&self) -> Option<f64> {
        match self {
            Value::Int(number) => Some(*number as f64),
            Value::Real(number) => Some(*number),
            _ => None,
        }
    }

    pub fn holds_nan(&self) -> bool {
        match self {
            Value::Real(number) => number.is_nan(),
            Value::List(items) => items.iter().any(Value::holds_nan),
            Value::Record(fields) => fields.values().any(Value::holds_nan),
            _ => false,
        }
    }

    /// The form that a fixture receives as a parameter.
    pub fn to_argument(&self) -> String {
        match self {
            Value::Text(text) => text.clone(),
            Value::List(items) => items.iter().map(Value::to_argument).join(","),
            other => other.to_string(),
        }
    }

    /// A copy that is small enough for a report, and says what it left out.
    pub fn abridged(&self, most_items: usize, most_chars: usize) -> Value {
        let abridge = |value: &Value| value.abridged(most_items, most_chars);
        match self {
            Value::Text(text) => match text.char_indices().nth(most_chars) {
                Some((cut, _)) => Value::Text(format!("{}... ({} bytes in all)", &text[..cut], text.len())),
                None => self.clone(),
            },
            Value::List(items) => {
                let rest = (items.len() > most_items).then(|| Value::Text(format!("... ({} in all)", items.len())));
                Value::List(items.iter().take(most_items).map(abridge).chain(rest).collect())
            }
            Value::Record(fields) => {
                Value::Record(fields.iter().map(|(name, value)| (name.clone(), abridge(value))).collect())
            }
            _ => self.clone(),
        }
    }

    /// One line for people, with a readable duration if `name` ends in a unit of time.
    pub fn describe(&self, name: &str) -> String {
        let unit = [("_ns", 1e-9), ("_us", 1e-6), ("_ms", 1e-3)].into_iter().find(|(unit, _)| name.ends_with(unit));
        let seconds = unit.zip(self.as_real()).filter(|(_, count)| count.abs() >= 1e3).map(|((_, unit), n)| unit * n);
        match seconds {
            Some(seconds) if seconds.abs() >= 1.0 => format!("{self} ({seconds:.2} s)"),
            Some(seconds) if seconds.abs() >= 1e-3 => format!("{self} ({:.2} ms)", seconds * 1e3),
            Some(seconds) => format!("{self} ({:.2} us)", seconds * 1e6),
            None => self.abridged(8, 400).to_string(),
        }
    }
}

/// Text is quoted and escaped, so nothing that a library returns can steer a terminal.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::None => out.write_str("none"),
            Value::Bool(value) => write!(out, "{value}"),
            Value::Int(value) => write!(out, "{value}"),
            Value::Real(value) => write!(out, "{value:?}"),
            Value::Text(value) => write!(out, "{value:?}"),
            Value::List(items) => write!(out, "[{}]", items.iter().format(", ")),
            Value::Record(fields) => {
                write!(out, "{{ {} }}", fields.iter().map(|(name, value)| format!("{name} = {value}")).format(", "))
            }
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::None => serializer.serialize_none(),
            Value::Bool(value) => value.serialize(serializer),
            Value::Int(value) => value.serialize(serializer),
            Value::Real(value) if value.is_finite() => value.serialize(serializer),
            // JSON has no NaN or infinity.
            Value::Real(value) => value.to_string().serialize(serializer),
            Value::Text(value) => value.serialize(serializer),
            Value::List(items) => items.serialize(serializer),
            Value::Record(fields) => fields.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

macro_rules! visit {
    ($($method:ident($kind:ty) => $variant:ident),*) => {$(
        fn $method<E>(self, value: $kind) -> Result<Value, E> {
            Ok(Value::$variant(value.into()))
        }
    )*};
}

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a boolean, a number, a string, a list or a table")
    }

    visit!(visit_bool(bool) => Bool, visit_f64(f64) => Real, visit_str(&str) => Text);
    visit!(visit_i64(i64) => Int, visit_u64(u64) => Int, visit_i128(i128) => Int);

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::None)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Value::List)
    }

    /// TOML has no null, so the empty table stands for it.
    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Value, A::Error> {
        let fields = Record::deserialize(MapAccessDeserializer::new(fields))?;
        Ok(if fields.is_empty() { Value::None } else { Value::Record(fields) })
    }
}
