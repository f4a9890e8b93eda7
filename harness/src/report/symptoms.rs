//! What the values of a failure tell of its cause. Cases that share a symptom are one defect, whatever their rules.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use crate::model::{CaseResult, FailedCheck, Value};

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub enum Symptom<'a> {
    /// The library's own error message without its numbers, and the checks that fail with it.
    Complaint(String, Vec<&'a str>),
    /// Where a text first goes wrong it has this sign too many, and whether that is its start.
    Extra(&'a str, bool),
    /// A text ends just before this sign.
    Lacks(&'a str),
    /// This field of a record, or this item of a list, is wrong, in no way that the two above describe.
    Field(&'a str),
    /// A measurement is so many times what it should be, to two digits.
    Factor(String),
    /// It is off by so much, to two digits.
    Offset(String),
}

/// A fixture that compares values itself says, for example, `gives 6, not 3` or `has 0.5 s, not between 0.2 and 0.3`.
static GOT_AND_WANTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r" (-?\d[\d.e+-]*)(?: \w+)?, not (?:between )?(-?\d[\d.e+-]*\d|\d)").expect("it is valid")
});

/// The likeliest comes first.
pub fn of(case: &CaseResult) -> Vec<Symptom<'_>> {
    let Some(first) = case.failures.first() else { return Vec::new() };
    let mut symptoms = Vec::from_iter(complaint(case));
    symptoms.extend(misspelling(first).or_else(|| field(first)));
    if let Some((got, wanted)) = case.failures.iter().find_map(|failure| measurement(case, failure)) {
        let factor = format!("{:.1e}", got / wanted);
        symptoms.extend((wanted != 0.0 && factor != "1.0e0").then_some(Symptom::Factor(factor)));
        symptoms.push(Symptom::Offset(format!("{:.1e}", got - wanted)));
    }
    symptoms
}

/// Its only failure is a sentence in which the fixture sums up its own comparisons.
pub fn is_summed_up(case: &CaseResult) -> bool {
    matches!(&case.failures[..], [only] if ["\"\"", "none"].contains(&&*only.allowed))
}

fn complaint(case: &CaseResult) -> Option<Symptom<'_>> {
    let checks = case.failures.iter().map(|failure| failure.check.as_str()).sorted().collect_vec();
    let Some(Value::Text(message)) = case.observations.get("message") else { return None };
    let is_checked = case.failures.iter().any(|failure| failure.observed.contains("message"));
    let words = message.lines().next().filter(|_| !is_checked)?.replace(|c: char| c.is_ascii_digit(), "");
    Some(Symptom::Complaint(words, checks))
}

/// It compares the two texts as they are quoted.
fn misspelling(failure: &FailedCheck) -> Option<Symptom<'_>> {
    let got = failure.observed.split_once(" = \"")?.1.strip_suffix('"')?;
    let wanted = failure.allowed.strip_prefix('"')?.strip_suffix('"')?;
    let (got, wanted) = (signs(got), signs(wanted));
    // Texts of one length, as in a table, have other signs rather than more or fewer.
    if got.len() == wanted.len() {
        return None;
    }
    let same = got.iter().zip(&wanted).take_while(|(one, other)| one == other).count();
    let is_a_mark = |sign: &&&str| !sign.chars().all(char::is_alphanumeric);
    match got.get(same) {
        None => wanted.get(same).filter(is_a_mark).map(|sign| Symptom::Lacks(sign)),
        sign => sign.filter(is_a_mark).map(|sign| Symptom::Extra(sign, same == 0)),
    }
}

/// Its characters, each with the backslash that escapes it.
fn signs(text: &str) -> Vec<&str> {
    let mut is_escaped = false;
    let ends_a_sign = |c| {
        is_escaped = !is_escaped && c == '\\';
        !is_escaped
    };
    text.split_inclusive(ends_a_sign).collect()
}

fn field(failure: &FailedCheck) -> Option<Symptom<'_>> {
    let path = failure.observed.split_once(" = ")?.0;
    Some(Symptom::Field(path.rsplit_once('.').map_or(path, |(_, last)| last))).filter(|_| path.contains(['.', '[']))
}

/// What it was, and what it should have been. A count is none: those are too often off by the same amount by chance.
fn measurement(case: &CaseResult, failure: &FailedCheck) -> Option<(f64, f64)> {
    match case.observations.get(&failure.check)? {
        Value::Real(got) => Some((*got, failure.allowed.split(',').next()?.parse().ok()?)),
        Value::Text(sentence) => {
            let numbers = GOT_AND_WANTED.captures_iter(sentence).last()?;
            Some((numbers[1].parse().ok()?, numbers[2].parse().ok()?))
        }
        _ => None,
    }
}
