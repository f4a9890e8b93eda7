//! A value of an expression, as far as it is known before the program runs.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::place::{Kind, Place};
use crate::model::Value;
use crate::repro::c::{literal, operand};

#[derive(Clone)]
pub enum Term<'a> {
    Constant(Value),
    Place(Place<'a>),
    Number(Number),
    /// False where a value that it reads is not there.
    Truth(String),
    /// A condition, and the terms for true and for false.
    Choice(String, Box<[Term<'a>; 2]>),
    List(Vec<Term<'a>>),
}

#[derive(Clone)]
pub struct Number {
    pub code: String,
    pub guards: Vec<String>,
    pub width: Width,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    Signed,
    /// C would convert the other operand, or round it.
    Other,
    LongDouble,
}

impl Number {
    /// Arithmetic is in `long double`, which neither wraps nor truncates a quotient.
    pub fn wide(&self) -> String {
        let cast = if self.width == Width::LongDouble { "" } else { "(long double)" };
        format!("{cast}{}", operand(&self.code))
    }

    pub fn of(code: String, parts: &[&Number]) -> Number {
        let guards = parts.iter().flat_map(|part| part.guards.clone()).unique().collect();
        Number { code, guards, width: Width::LongDouble }
    }
}

/// All of the conditions, in order.
pub fn all(conditions: impl IntoIterator<Item = String>) -> String {
    joined(conditions, " && ", "1")
}

pub fn any(conditions: impl IntoIterator<Item = String>) -> String {
    joined(conditions, " || ", "0")
}

fn joined(conditions: impl IntoIterator<Item = String>, sign: &str, neutral: &str) -> String {
    let binds_tighter = |code: &str| !["&&", "||", "?"].iter().any(|sign| code.contains(sign));
    match &conditions.into_iter().filter(|code| code != neutral).unique().collect_vec()[..] {
        [] => neutral.to_owned(),
        [only] => only.clone(),
        several => several.iter().map(|code| if binds_tighter(code) { code.clone() } else { operand(code) }).join(sign),
    }
}

pub fn not(condition: &str) -> String {
    format!("!{}", operand(condition))
}

pub fn choose(condition: &str, then: &str, otherwise: &str) -> String {
    format!("{} ? {} : {}", operand(condition), operand(then), operand(otherwise))
}

/// The bytes of an expected text.
pub fn exact(text: &str) -> Result<&[u8]> {
    ensure!(
        !text.contains(char::REPLACEMENT_CHARACTER),
        "the expected text may stand for any bytes that are not UTF-8"
    );
    Ok(text.as_bytes())
}

impl<'a> Term<'a> {
    /// A list of a length that is known already.
    pub fn items(&self) -> Option<Vec<Term<'a>>> {
        match self {
            Term::Constant(Value::List(items)) => Some(items.iter().cloned().map(Term::Constant).collect()),
            Term::List(items) => Some(items.clone()),
            _ => None,
        }
    }

    pub fn kind(&self) -> Kind {
        match self {
            Term::Constant(Value::Bool(_)) | Term::Truth(_) => Kind::Truth,
            Term::Constant(Value::Int(_) | Value::Real(_)) | Term::Number(_) => Kind::Real,
            Term::Constant(Value::Text(_)) => Kind::Text,
            Term::Constant(Value::List(_)) | Term::List(_) => Kind::List,
            Term::Constant(Value::Record(_)) => Kind::Record,
            Term::Constant(Value::None) => Kind::Unknown,
            Term::Choice(_, both) => both[0].kind(),
            Term::Place(place) => match place.kind() {
                Kind::Integer | Kind::Unsigned => Kind::Real,
                Kind::String => Kind::Text,
                other => other,
            },
        }
    }

    pub fn number(&self) -> Result<Number> {
        let constant = |code, width| Number { code, guards: Vec::new(), width };
        Ok(match self {
            Term::Constant(Value::Int(value)) if value.unsigned_abs() < 1 << 63 => {
                constant(value.to_string(), Width::Signed)
            }
            Term::Constant(Value::Int(value)) => constant(format!("{value}.0L"), Width::LongDouble),
            Term::Constant(Value::Real(value)) if value.is_finite() => constant(format!("{value:?}"), Width::Other),
            Term::Number(number) => number.clone(),
            Term::Place(place) => {
                let width = match place.kind() {
                    _ if place.is_stored() => Width::LongDouble,
                    Kind::Integer => Width::Signed,
                    _ => Width::Other,
                };
                Number { code: place.number()?, guards: place.guards_of_value(), width }
            }
            Term::Choice(condition, both) => {
                let (then, otherwise) = (both[0].number()?, both[1].number()?);
                let guards = [&then, &otherwise].map(|number| all(number.guards.clone()));
                let guard = (guards != ["1", "1"]).then(|| choose(condition, &guards[0], &guards[1]));
                let code = choose(condition, &then.wide(), &otherwise.wide());
                Number { code, guards: guard.into_iter().collect(), width: Width::LongDouble }
            }
            _ => bail!("it computes with what is not a number"),
        })
    }

    pub fn truth(&self) -> Result<String> {
        Ok(match self {
            Term::Constant(Value::Bool(value)) => u8::from(*value).to_string(),
            Term::Truth(code) => code.clone(),
            Term::Place(place) => all(place.guards_of_value().into_iter().chain([place.truth()?])),
            Term::Choice(condition, both) => choose(condition, &both[0].truth()?, &both[1].truth()?),
            _ => bail!("it takes for true or false what is neither"),
        })
    }

    /// A condition on this text. `test` is given its bytes and their number.
    pub fn with_text(&self, test: &dyn Fn(&str) -> Result<String>) -> Result<String> {
        Ok(match self {
            Term::Constant(Value::Text(text)) => test(&format!("{}, {}", literal(exact(text)?), text.len()))?,
            Term::Place(place) => {
                let is_there = place.absence().filter(|_| place.is_stored()).map(|absence| not(&absence));
                all(place.guards_of_value().into_iter().chain(is_there).chain([test(&place.text()?)?]))
            }
            Term::Choice(condition, both) => choose(condition, &both[0].with_text(test)?, &both[1].with_text(test)?),
            _ => bail!("it takes for text what is none"),
        })
    }

    pub fn is_none(&self) -> String {
        match self {
            Term::Constant(Value::None) => "1".to_owned(),
            Term::Place(place) if let Some(absence) = place.absence() => {
                all(place.guards.iter().cloned().chain([absence]))
            }
            Term::Choice(condition, both) => choose(condition, &both[0].is_none(), &both[1].is_none()),
            _ => "0".to_owned(),
        }
    }

    pub fn compared(&self, sign: &str, other: &Term) -> Result<String> {
        let (left, right) = (self.number()?, other.number()?);
        let is_safe = left.width == Width::Signed && right.width == Width::Signed || right.width == Width::LongDouble;
        let test =
            format!("{} {sign} {}", if is_safe { operand(&left.code) } else { left.wide() }, operand(&right.code));
        Ok(all(left.guards.into_iter().chain(right.guards).chain([test])))
    }

    /// With `may_be_none`, a none is a value like any other. Otherwise reading one fails the check.
    pub fn equals(&self, other: &Term<'a>, may_be_none: bool) -> Result<String> {
        let equal = |one: &Term<'a>, other: &Term<'a>| one.equals(other, may_be_none);
        let test = match (self, other) {
            (Term::Constant(Value::None), term) | (term, Term::Constant(Value::None)) => return Ok(term.is_none()),
            (Term::Choice(condition, both), term) | (term, Term::Choice(condition, both)) => {
                return Ok(choose(condition, &equal(&both[0], term)?, &equal(&both[1], term)?));
            }
            (Term::Place(place), Term::Constant(Value::Text(name)))
            | (Term::Constant(Value::Text(name)), Term::Place(place))
                if place.kind() == Kind::Constant =>
            {
                let test = format!("{} == {}", operand(&place.integer()?), place.constant(name)?);
                all(place.guards_of_value().into_iter().chain([test]))
            }
            (Term::Place(place), list) | (list, Term::Place(place)) if let Some(items) = list.items() => {
                let each = items.iter().enumerate().map(|(at, item)| equal(&Term::Place(place.item(Some(at))?), item));
                let length = format!("{} == {}", operand(&place.length()?), items.len());
                all(place.guards.iter().cloned().chain([length]).chain(each.collect::<Result<Vec<_>>>()?))
            }
            _ => match if self.kind() == Kind::Unknown { other.kind() } else { self.kind() } {
                Kind::Real => self.compared("==", other)?,
                Kind::Truth => format!("{} == {}", not(&self.truth()?), not(&other.truth()?)),
                Kind::Text => {
                    self.with_text(&|left| other.with_text(&|right| Ok(format!("same_text({left}, {right})"))))?
                }
                _ => bail!("it compares whole lists or records"),
            },
        };
        let nones = [self.is_none(), other.is_none()];
        Ok(match may_be_none && nones != ["0", "0"] {
            true => choose(&any(nones.clone()), &all(nones), &test),
            false => test,
        })
    }
}
