//! Turns checks into calls of the helpers that print what was got and what was expected.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::place::{Kind, Place, Reader};
use super::term::{Number, Term, all, exact};
use super::translation::Translation;
use crate::model::{Record, Value};
use crate::repro::c::{literal, operand, wrapped};
use crate::suite::{Bound, Check, Checks, Operand, Rule};

/// An expected list may be long enough to choke a compiler.
const MOST_STATEMENTS: usize = 2000;

/// It compares one value.
#[derive(Clone)]
pub struct Statement {
    pub check: String,
    guards: Vec<String>,
    code: String,
}

#[derive(Default)]
pub struct Statements {
    pub list: Vec<Statement>,
    /// The checks that are not made in full, each with the reason.
    pub left_out: Vec<(String, String)>,
}

struct Writer<'a> {
    translation: Translation<'a>,
    check: String,
    statements: Statements,
}

impl Statement {
    /// The function that it calls first.
    pub fn helper(&self) -> &str {
        self.code.split('(').next().unwrap_or_default()
    }
}

impl Statements {
    pub fn of(checks: &Checks, settings: &Record, reader: Reader) -> Statements {
        let translation = Translation::new(reader, settings, &checks.derived);
        let mut writer = Writer { translation, check: String::new(), statements: Statements::default() };
        for check in &checks.list {
            writer.check.clone_from(&check.name);
            let written = writer.write(check);
            writer.note(written);
        }
        writer.statements
    }

    /// They only print these values.
    pub fn showing(names: &[String], checks: &Checks, settings: &Record, reader: Reader) -> Statements {
        let translation = Translation::new(reader, settings, &checks.derived);
        let mut statements = Statements::default();
        for name in names.iter().unique() {
            match translation.name(name).ok().map(|term| (show(name, &term), term)) {
                Some((Some(code), _)) => {
                    statements.list.push(Statement { check: name.clone(), guards: Vec::new(), code })
                }
                Some((None, Term::Constant(_))) => {}
                _ => statements.left_out.push((name.clone(), "it is no single value".to_owned())),
            }
        }
        statements
    }
}

/// With `are_numbered`, the program prints `@N` before it comes to statement N.
pub fn in_c(statements: &[Statement], are_numbered: bool) -> String {
    let (mut lines, mut required) = (Vec::new(), HashSet::new());
    for (number, statement) in statements.iter().enumerate() {
        lines.extend(are_numbered.then(|| format!("puts(\"\\n@{number}\");")));
        let guards = statement.guards.iter().filter(|guard| required.insert(*guard));
        lines.extend(guards.map(|guard| format!("REQUIRE({guard});")));
        lines.push(statement.code.replace(" \n    \"", "\n    \""));
    }
    lines.join("\n")
}

impl<'a> Writer<'a> {
    fn note(&mut self, written: Result<()>) {
        if let Err(why) = written
            && self.statements.left_out.iter().all(|(check, _)| *check != self.check)
        {
            self.statements.left_out.push((self.check.clone(), why.to_string()));
        }
    }

    fn add(&mut self, guards: Vec<String>, code: String) -> Result<()> {
        ensure!(self.statements.list.len() < MOST_STATEMENTS, "it is over the limit of {MOST_STATEMENTS} values");
        self.statements.list.push(Statement { check: self.check.clone(), guards, code });
        Ok(())
    }

    fn write(&mut self, check: &Check) -> Result<()> {
        match &check.rule {
            Rule::Expect(expected) => self.expect(&check.name, &self.translation.name(&check.name)?, expected),
            Rule::Bound(bound) => self.bound(&check.name, bound),
            Rule::Relation(relation) => {
                let holds = self.translation.expression(relation)?.truth()?;
                let shown = relation.names.iter().filter_map(|name| show(name, &self.translation.name(name).ok()?));
                let code = format!("expect_that({},\n            {holds});", literal(relation.to_string()));
                self.add(Vec::new(), shown.chain([code]).join("\n"))
            }
        }
    }

    fn expect(&mut self, name: &str, term: &Term<'a>, expected: &Value) -> Result<()> {
        let label = literal(name);
        match (term, expected) {
            // It says nothing of the library.
            (Term::Constant(_), _) => Ok(()),
            (Term::Place(place), Value::Record(fields)) => {
                for (field, value) in fields {
                    let written = place.field(field).and_then(|part| self.expect_at(part, value));
                    self.note(written);
                }
                Ok(())
            }
            (Term::Place(place), Value::List(items)) => {
                let (label, length) = (literal(format!("the length of {}", place.path)), place.length()?);
                self.add(place.guards.clone(), format!("expect({label}, {length}, {});", items.len()))?;
                for (index, value) in items.iter().enumerate() {
                    let written = self.expect_at(place.item(Some(index))?, value);
                    self.note(written);
                }
                Ok(())
            }
            (Term::Place(place), Value::None) => {
                let Some(absence) = place.absence() else { bail!("the template cannot tell that `{name}` is none") };
                let code = format!("expect_that({}, {absence});", literal(format!("no {name}")));
                let shown = show(name, term).filter(|_| !place.is_stored());
                self.add(place.guards.clone(), shown.into_iter().chain([code]).join("\n"))
            }
            (Term::Place(place), Value::Text(text)) => {
                let code = match place.kind() {
                    Kind::Constant => format!("expect({label}, {}, {});", place.integer()?, place.constant(text)?),
                    _ if text.contains('\0') => {
                        format!("expect_bytes({label}, {}, {}, {});", place.text()?, wrapped(exact(text)?), text.len())
                    }
                    _ => format!("expect_text({label}, {}, {});", place.text()?, wrapped(exact(text)?)),
                };
                self.add(place.guards_of_value(), code)
            }
            (Term::Place(place), Value::Int(value)) if matches!(place.kind(), Kind::Integer | Kind::Unsigned) => {
                let code = match i64::try_from(*value) {
                    Ok(i64::MIN) => format!("expect({label}, {}, {} - 1);", place.integer()?, i64::MIN + 1),
                    Ok(_) => format!("expect({label}, {}, {value});", place.integer()?),
                    Err(_) => format!("expect_unsigned({label}, {}, {}u);", place.integer()?, u64::try_from(*value)?),
                };
                self.add(place.guards_of_value(), code)
            }
            (_, Value::Bool(value)) => {
                self.add(Vec::new(), format!("expect({label}, {}, {});", term.truth()?, u8::from(*value)))
            }
            (_, Value::Int(_) | Value::Real(_)) => {
                let (number, wanted) = (term.number()?, Term::Constant(expected.clone()).number()?.code);
                self.add(number.guards, format!("expect_between({label}, {}, {wanted}, {wanted});", number.code))
            }
            _ => {
                let holds = term.equals(&Term::Constant(expected.clone()), false)?;
                self.add(Vec::new(), format!("expect_that({}, {holds});", literal(format!("{name} = {expected}"))))
            }
        }
    }

    fn expect_at(&mut self, place: Place<'a>, expected: &Value) -> Result<()> {
        self.expect(&place.path.clone(), &Term::Place(place), expected)
    }

    fn bound(&mut self, name: &str, bound: &Bound) -> Result<()> {
        let term = |operand: &Operand| match operand {
            Operand::Literal(value) => Ok(Term::Constant(value.clone())),
            Operand::Computed(expression) => self.translation.expression(expression),
        };
        let when = bound.when.as_ref().map_or(Ok("1".to_owned()), |when| self.translation.expression(when)?.truth())?;
        if when == "0" {
            return Ok(());
        }
        let [min, max, equals, within] = [&bound.min, &bound.max, &bound.equals, &bound.within]
            .map(|operand| operand.as_ref().map(term).transpose());
        let (subject, equals, within) = (self.translation.name(name)?, equals?, within?);
        let is_list = subject.kind() == Kind::List;
        if let (Some(Term::Constant(value)), None, "1") = (&equals, &within, &*when)
            && is_list == matches!(value, Value::List(_))
        {
            return self.expect(name, &subject, value);
        }
        if let (Some(wanted), None) = (&equals, &within)
            && wanted.kind() != Kind::Real
        {
            ensure!(is_list == (wanted.kind() == Kind::List), "it holds each item of a list to what is not a number");
            let code = format!("expect_that({}, {});", literal(name), subject.equals(wanted, false)?);
            return self.add(Vec::new(), if when == "1" { code } else { format!("if ({when})\n    {code}") });
        }

        let (low, high) = match (equals, within) {
            (Some(middle), Some(slack)) => (Some(shifted(&middle, -1, &slack)?), Some(shifted(&middle, 1, &slack)?)),
            (Some(middle), None) => (Some(middle.clone()), Some(middle)),
            _ => (min?, max?),
        };
        let (low, high) = (low.map(|term| term.number()).transpose()?, high.map(|term| term.number()).transpose()?);
        let (subject, repeated, mut guards) = match subject {
            Term::Place(list) if is_list => {
                let repeated = format!("for (int i = 0; i < (int){}; i++)\n    ", operand(&list.length()?));
                (Term::Place(list.item(None)?).number()?, repeated, Vec::new())
            }
            single => (single.number()?, String::new(), Vec::new()),
        };
        guards.extend([&subject].into_iter().chain(&low).chain(&high).flat_map(|number| number.guards.clone()));
        let limit = |limit: Option<Number>, otherwise: &str| limit.map_or(otherwise.to_owned(), |number| number.code);
        let (low, high) = (limit(low, "-INFINITY"), limit(high, "INFINITY"));
        let code = format!("{repeated}expect_between({}, {}, {low}, {high});", literal(name), subject.code);
        match &*when {
            "1" => self.add(guards, code),
            _ => self.add(Vec::new(), format!("if ({})\n    {code}", all([when].into_iter().chain(guards)))),
        }
    }
}

fn shifted<'a>(middle: &Term<'a>, direction: i8, by: &Term<'a>) -> Result<Term<'a>> {
    let (middle, by) = (middle.number()?, by.number()?);
    let start =
        if middle.code.contains(|c: char| c.is_ascii_alphabetic()) { middle.wide() } else { middle.code.clone() };
    let code = format!("{start} {} {}", if direction < 0 { '-' } else { '+' }, operand(&by.code));
    Ok(Term::Number(Number::of(code, &[&middle, &by])))
}

/// A statement that prints a value which a relation reads. The store prints its own.
fn show(name: &str, term: &Term) -> Option<String> {
    let Term::Place(place) = term else { return None };
    let code = match place.kind() {
        _ if place.is_stored() => return None,
        Kind::Text | Kind::String => format!("show_text({}, {});", literal(name), place.text().ok()?),
        _ => format!("SHOW({}, {});", literal(name), place.number().or_else(|_| place.integer()).ok()?),
    };
    let guards = place.guards_of_value();
    Some(if guards.is_empty() { code } else { format!("if ({}) {code}", all(guards)) })
}
