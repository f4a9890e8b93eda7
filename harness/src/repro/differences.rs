//! Where two libraries read one input differently.

use itertools::Itertools;

use crate::model::{Ending, Execution, Marker, Record, Value};

/// Says nothing of positions, so that it is the same in a part of the input.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// As `run --input` names it, such as `item.parts.name`.
    pub field: String,
    /// The observation that holds it. There is none if the process died.
    observation: Option<String>,
    values: [Value; 2],
}

pub fn has_finished(execution: &Execution) -> bool {
    execution.observations.marker == Some(Marker::End) && execution.process.ending == Ending::Exited(0)
}

/// In the order of the input, each with the position of its item if the observation is a list.
pub fn between(ours: &Execution, theirs: &Execution) -> Vec<(Difference, usize)> {
    if !has_finished(theirs) {
        return Vec::new();
    }
    if !has_finished(ours) {
        let values = [Value::Text(ours.process.ending.to_string()), Value::None];
        let read =
            ours.observations.values.values().map(|value| if let Value::List(items) = value { items.len() } else { 0 });
        return vec![(Difference { field: "process".to_owned(), observation: None, values }, read.max().unwrap_or(0))];
    }
    let mut found = Vec::new();
    for (name, our_value, their_value) in pairs(&ours.observations.values, &theirs.observations.values) {
        let mut add = |field: &str, position, ours: &Value, theirs: &Value| {
            leaves(field, ours, theirs, &mut |field, values| {
                found.push((Difference { field: field.to_owned(), observation: Some(name.clone()), values }, position));
            });
        };
        let (Value::List(our_items), Value::List(their_items)) = (our_value, their_value) else {
            add(name, 0, our_value, their_value);
            continue;
        };
        our_items.iter().zip(their_items).enumerate().for_each(|(at, (ours, theirs))| add(name, at, ours, theirs));
        let [more, fewer] = [our_items.len() > their_items.len(), our_items.len() < their_items.len()].map(Value::Bool);
        add(&format!("{name}_count"), our_items.len().min(their_items.len()), &more, &fewer);
    }
    found
}

fn pairs<'a>(ours: &'a Record, theirs: &'a Record) -> impl Iterator<Item = (&'a String, &'a Value, &'a Value)> {
    theirs.iter().filter_map(|(name, value)| Some((name, ours.get(name)?, value)))
}

fn leaves(field: &str, ours: &Value, theirs: &Value, add: &mut dyn FnMut(&str, [Value; 2])) {
    match (ours, theirs) {
        _ if ours == theirs || theirs.holds_nan() => {}
        (Value::Record(ours), Value::Record(theirs)) => {
            pairs(ours, theirs).for_each(|(name, ours, theirs)| leaves(&format!("{field}.{name}"), ours, theirs, add));
        }
        (Value::List(ours), Value::List(theirs)) if ours.len() == theirs.len() => {
            ours.iter().zip_eq(theirs).for_each(|(ours, theirs)| leaves(field, ours, theirs, add));
        }
        // A dangling string reads differently each time, so only the expected one tells the place.
        (Value::Text(_), Value::Text(_)) => add(field, [Value::None, theirs.clone()]),
        _ => add(field, [ours.clone(), theirs.clone()]),
    }
}

/// Of each record within `value`, only the field that `path` leads through.
fn narrowed(value: &Value, path: &[&str]) -> Value {
    match (value, path) {
        (Value::List(items), _) => Value::List(items.iter().map(|item| narrowed(item, path)).collect()),
        (Value::Record(fields), [first, rest @ ..]) if let Some(field) = fields.get(*first) => {
            Value::Record(Record::from([(first.to_string(), narrowed(field, rest))]))
        }
        _ => value.clone(),
    }
}

impl Difference {
    /// The part of the other library's observations that a program must check to show this.
    pub fn expected_of(&self, theirs: &Record) -> Record {
        let path = self.field.split('.').skip(1).collect_vec();
        let concerned = theirs.iter().filter(|(name, _)| self.observation.as_ref().is_none_or(|own| own == *name));
        concerned.map(|(name, value)| (name.clone(), narrowed(value, &path))).collect()
    }

    /// Observed text has lost the bytes that are not UTF-8.
    pub fn is_exact(&self) -> bool {
        !matches!(&self.values[1], Value::Text(text) if text.contains(char::REPLACEMENT_CHARACTER))
    }
}
