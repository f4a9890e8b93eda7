//! Gives each expression of a case its term.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use minijinja::machinery::ast::{CallArg, Expr, UnaryOpKind};
use minijinja::machinery::parse_expr;

use super::constants::{self, comparison, sign};
use super::place::{Kind, Reader};
use super::term::{Number, Term, Width, all, any, exact, not};
use crate::model::{Record, Value};
use crate::repro::c::{literal, operand};
use crate::suite::Expression;

/// A `let` is written out wherever it is used, so a chain of them can double at each link.
const LONGEST_CODE: usize = 4000;

pub struct Translation<'a> {
    reader: Reader<'a>,
    /// Those that no observation hides.
    settings: &'a Record,
    /// Each `let`, or why C cannot say it.
    derived: HashMap<&'a str, Result<Term<'a>, String>>,
}

/// One expression that is being translated.
struct Within<'t, 'a> {
    names: &'t Translation<'a>,
    may_be_none: bool,
}

impl<'a> Translation<'a> {
    pub fn new(reader: Reader<'a>, settings: &'a Record, derived: &'a [(String, Expression)]) -> Translation<'a> {
        let mut translation = Translation { reader, settings, derived: HashMap::new() };
        for (name, expression) in derived {
            let term = translation.expression(expression).map_err(|error| error.to_string());
            translation.derived.insert(name, term);
        }
        translation
    }

    pub fn name(&self, name: &str) -> Result<Term<'a>> {
        match (self.derived.get(name), self.settings.get(name)) {
            (Some(term), _) => term.clone().map_err(|why| anyhow!(why)),
            (None, Some(value)) => Ok(Term::Constant(value.clone())),
            _ if matches!(name, "stdout" | "stderr") => bail!("it reads what the process printed"),
            _ => self.reader.place(name).map(Term::Place),
        }
    }

    pub fn expression(&self, expression: &Expression) -> Result<Term<'a>> {
        let source = expression.source();
        Within { names: self, may_be_none: source.contains("none") }.term(&parse_expr(source)?)
    }

    fn constant(&self, name: &str) -> Option<&Value> {
        match self.derived.get(name) {
            Some(Ok(Term::Constant(value))) => Some(value),
            Some(_) => None,
            None => self.settings.get(name),
        }
    }
}

impl<'a> Within<'_, 'a> {
    fn term(&self, part: &Expr) -> Result<Term<'a>> {
        if let Some(value) = constants::evaluate(part, |name| self.names.constant(name))? {
            return Ok(Term::Constant(value));
        }
        let term = self.of_observations(part)?;
        if let Term::Truth(code) | Term::Choice(code, _) | Term::Number(Number { code, .. }) = &term {
            ensure!(code.len() <= LONGEST_CODE, "it is over the limit of {LONGEST_CODE} characters of C");
        }
        Ok(term)
    }

    fn of_observations(&self, part: &Expr) -> Result<Term<'a>> {
        Ok(match part {
            Expr::Var(variable) => self.names.name(variable.id)?,
            Expr::GetAttr(field) => member(&self.term(&field.expr)?, &Value::Text(field.name.to_owned()))?,
            Expr::GetItem(item) => match self.term(&item.subscript_expr)? {
                Term::Constant(key) => member(&self.term(&item.expr)?, &key)?,
                _ => bail!("an index depends on the library"),
            },
            Expr::List(list) => Term::List(list.items.iter().map(|item| self.term(item)).try_collect()?),
            Expr::UnaryOp(unary) if matches!(unary.op, UnaryOpKind::Not) => {
                Term::Truth(not(&self.term(&unary.expr)?.truth()?))
            }
            Expr::UnaryOp(unary) => self.binary(&Term::Constant(Value::Int(0)), "-", &self.term(&unary.expr)?)?,
            Expr::BinOp(both) => self.binary(&self.term(&both.left)?, sign(&both.op), &self.term(&both.right)?)?,
            Expr::Compare(chain) => {
                let (mut left, mut links) = (self.term(&chain.expr)?, Vec::new());
                for link in &chain.ops {
                    let right = self.term(&link.expr)?;
                    links.push(self.binary(&left, comparison(&link.op), &right)?.truth()?);
                    left = right;
                }
                Term::Truth(all(links))
            }
            Expr::IfExpr(choice) => {
                let otherwise = choice.false_expr.as_ref().context("an `if` has no `else`")?;
                match self.term(&choice.test_expr)? {
                    Term::Constant(Value::Bool(holds)) => {
                        self.term(if holds { &choice.true_expr } else { otherwise })?
                    }
                    test => Term::Choice(test.truth()?, [self.term(&choice.true_expr)?, self.term(otherwise)?].into()),
                }
            }
            Expr::Test(test) if test.name == "none" => Term::Truth(self.term(&test.expr)?.is_none()),
            Expr::Test(test) => bail!("it uses the test `{}`", test.name),
            Expr::Filter(filter) => {
                let subject = filter.expr.as_ref().context("a filter has no subject")?;
                function(filter.name, &[&[self.term(subject)?], &self.arguments(&filter.args)?[..]].concat())?
            }
            Expr::Call(call) if let Expr::Var(name) = &call.expr => function(name.id, &self.arguments(&call.args)?)?,
            _ => bail!("it slices or builds a value from observations"),
        })
    }

    fn arguments(&self, arguments: &[CallArg]) -> Result<Vec<Term<'a>>> {
        let term = |argument: &CallArg| match argument {
            CallArg::Pos(part) => self.term(part),
            _ => bail!("it passes an argument by name"),
        };
        arguments.iter().map(term).collect()
    }

    fn binary(&self, left: &Term<'a>, sign: &str, right: &Term<'a>) -> Result<Term<'a>> {
        Ok(Term::Truth(match sign {
            "and" => all([left.truth()?, right.truth()?]),
            "or" => any([left.truth()?, right.truth()?]),
            "==" => left.equals(right, self.may_be_none)?,
            "!=" => not(&left.equals(right, self.may_be_none)?),
            "<" | "<=" | ">" | ">=" => left.compared(sign, right)?,
            "not in" => not(&self.binary(left, "in", right)?.truth()?),
            "in" => match (left, right.items()) {
                (_, Some(items)) => {
                    any(items.iter().map(|item| left.equals(item, self.may_be_none)).collect::<Result<Vec<_>>>()?)
                }
                (Term::Constant(Value::Text(part)), None) if right.kind() == Kind::Text => {
                    has(right, part, "ANYWHERE")?
                }
                _ => bail!("it searches a list of observations"),
            },
            _ => {
                let (left, right) = (left.number()?, right.number()?);
                let (a, b) = (left.wide(), operand(&right.code));
                let code = match sign {
                    "+" | "-" | "*" | "/" => format!("{a} {sign} {b}"),
                    "//" => format!("floorl({a} / {b})"),
                    "%" => format!("{a} - {b} * floorl({a} / {b})"),
                    _ => bail!("it uses the operator `{sign}`"),
                };
                return Ok(Term::Number(Number::of(code, &[&left, &right])));
            }
        }))
    }
}

fn member<'a>(whole: &Term<'a>, key: &Value) -> Result<Term<'a>> {
    Ok(match (whole, key) {
        (Term::Place(place), Value::Text(name)) => Term::Place(place.field(name)?),
        (Term::Place(place), Value::Int(index)) => {
            Term::Place(place.item(Some(usize::try_from(*index).context("it counts from the end of a list")?))?)
        }
        (Term::Choice(test, both), _) => {
            Term::Choice(test.clone(), [member(&both[0], key)?, member(&both[1], key)?].into())
        }
        _ => bail!("it takes a part of a computed value"),
    })
}

fn function<'a>(name: &str, arguments: &[Term<'a>]) -> Result<Term<'a>> {
    let number = |code: String, parts: &[&Number]| Term::Number(Number::of(code, parts));
    Ok(match (name, arguments) {
        ("length" | "count", [Term::Place(list)]) => {
            Term::Number(Number { code: list.length()?, guards: list.guards.clone(), width: Width::Signed })
        }
        ("abs", [term]) => term.number().map(|a| number(format!("fabsl({})", a.code), &[&a]))?,
        ("min" | "max", [a, b]) => {
            let (a, b) = (a.number()?, b.number()?);
            number(format!("f{name}l({}, {})", a.code, b.code), &[&a, &b])
        }
        ("bit_and", [a, b]) => {
            let (a, b) = (a.number()?, b.number()?);
            number(format!("common_bits({}, {})", a.code, b.code), &[&a, &b])
        }
        ("ascending", [Term::Place(list)]) if list.is_stored() => {
            Term::Truth(format!("ascends({})", literal(&list.path)))
        }
        ("ascending", [Term::List(items)]) => {
            let pairs = items.iter().tuple_windows().map(|(one, next)| one.compared("<=", next));
            Term::Truth(all(pairs.collect::<Result<Vec<_>>>()?))
        }
        ("matches", [text, Term::Constant(Value::Text(pattern))]) => {
            let (starts, rest) = pattern.strip_prefix('^').map_or((false, &**pattern), |rest| (true, rest));
            let (ends, part) = rest.strip_suffix('$').map_or((false, rest), |part| (true, part));
            ensure!(regex_lite::escape(part).replace("\\-", "-") == part, "it matches a regular expression");
            Term::Truth(match (starts, ends) {
                (true, true) => text.equals(&Term::Constant(Value::Text(part.to_owned())), false)?,
                (true, false) => has(text, part, "AT_THE_START")?,
                (false, true) => has(text, part, "AT_THE_END")?,
                (false, false) => has(text, part, "ANYWHERE")?,
            })
        }
        _ => bail!("it applies `{name}` to an observation"),
    })
}

fn has(text: &Term, part: &str, place: &str) -> Result<String> {
    ensure!(!part.contains('\0'), "it searches for a NUL");
    let part = literal(exact(part)?);
    text.with_text(&|text| Ok(format!("has_part({text}, {part}, {place})")))
}
