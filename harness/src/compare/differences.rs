//! Counts the differences between two sets of observations, by field.

use indexmap::IndexMap;
use itertools::{EitherOrBoth, Itertools};

use crate::model::text::count;
use crate::model::{FailedCheck, Record, Value};

const EXAMPLES: usize = 3;

#[derive(Default)]
pub struct Differences {
    fields: IndexMap<String, Field>,
}

#[derive(Default)]
struct Field {
    count: usize,
    /// The place, our value and theirs.
    examples: Vec<[String; 3]>,
}

impl Differences {
    /// `place` is where the value is, such as `item 7.parts[2]`. `field` is the same without numbers.
    pub fn compare(&mut self, field: &str, place: &str, ours: Option<&Value>, theirs: Option<&Value>) {
        match (ours, theirs) {
            _ if ours == theirs => {}
            (Some(Value::Real(a)), Some(Value::Real(b))) if a.is_nan() && b.is_nan() => {}
            (Some(Value::Record(ours)), Some(Value::Record(theirs))) => {
                self.compare_records(&format!("{field}."), &format!("{place}."), ours, theirs);
            }
            (Some(Value::List(ours)), Some(Value::List(theirs))) => {
                for (index, pair) in ours.iter().zip_longest(theirs).enumerate() {
                    if !matches!(pair, EitherOrBoth::Both(ours, theirs) if ours == theirs) {
                        let (ours, theirs) = pair.left_and_right();
                        self.compare(field, &format!("{place}[{index}]"), ours, theirs);
                    }
                }
            }
            _ => {
                let show = |value: Option<&Value>| value.map_or("absent".to_owned(), |value| value.describe(field));
                self.note(field, || [place.to_owned(), show(ours), show(theirs)]);
            }
        }
    }

    /// Counts one difference. `example` is asked only for the first few.
    pub fn note(&mut self, field: &str, example: impl FnOnce() -> [String; 3]) {
        // There are few fields, so a search is quicker than a hash.
        let known = self.fields.keys().position(|known| known == field);
        let index = known.unwrap_or_else(|| self.fields.insert_full(field.to_owned(), Field::default()).0);
        let entry = &mut self.fields[index];
        entry.count += 1;
        if entry.examples.len() < EXAMPLES {
            entry.examples.push(example());
        }
    }

    pub fn compare_records(&mut self, field: &str, place: &str, ours: &Record, theirs: &Record) {
        for name in ours.keys().chain(theirs.keys().filter(|name| !ours.contains_key(*name))) {
            if ours.get(name) != theirs.get(name) {
                self.compare(&format!("{field}{name}"), &format!("{place}{name}"), ours.get(name), theirs.get(name));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// Forgets the fields in which `noise` has differences.
    pub fn discount(&mut self, noise: &Differences) {
        self.fields.retain(|field, _| !noise.fields.contains_key(field));
    }

    /// `other` names the implementation that we were compared with.
    pub fn into_failures(self, other: &str, source: &str) -> Vec<FailedCheck> {
        let failure = |(check, field): (String, Field)| FailedCheck {
            observed: format!("{} in {check}", count(field.count, "difference")),
            allowed: format!("the same as {other}"),
            allowed_at: source.to_owned(),
            derivation: field
                .examples
                .iter()
                .map(|[at, ours, theirs]| format!("{at} = {ours}; {other} has {theirs}"))
                .collect(),
            values: Some(field.examples.iter().map(|[at, ours, _]| format!("{at} = {ours}")).join(", ")),
            side: None,
            observed_at: None,
            check,
        };
        self.fields.into_iter().map(failure).collect()
    }
}
