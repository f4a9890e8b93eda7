//! What a case demands of its observations.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use toml::Spanned;

use super::document::{Document, Origin, Table};
use super::expression::Expression;
use crate::model::Value;
use crate::model::text::unknown;

#[derive(Clone, Debug, Default)]
pub struct Checks {
    /// The `let` values, in order.
    pub derived: Vec<(String, Expression)>,
    pub list: Vec<Check>,
}

#[derive(Clone, Debug)]
pub struct Check {
    /// What baselines pin a failure to. For `expect` and `bounds` it is also the value checked.
    pub name: String,
    pub origin: Origin,
    pub rule: Rule,
}

#[derive(Clone, Debug)]
pub enum Rule {
    Expect(Value),
    Bound(Box<Bound>),
    Relation(Expression),
}

#[derive(Clone, Debug)]
pub struct Bound {
    pub min: Option<Operand>,
    pub max: Option<Operand>,
    pub equals: Option<Operand>,
    pub within: Option<Operand>,
    pub when: Option<Expression>,
}

#[derive(Clone, Debug)]
pub enum Operand {
    Literal(Value),
    Computed(Expression),
}

impl Check {
    /// Every value that the check reads.
    pub fn names(&self) -> Vec<&str> {
        let (own, expressions): (_, Vec<&Expression>) = match &self.rule {
            Rule::Expect(_) => (Some(&self.name), Vec::new()),
            Rule::Relation(expression) => (None, vec![expression]),
            Rule::Bound(bound) => {
                let operands = [&bound.min, &bound.max, &bound.equals, &bound.within].into_iter().flatten();
                (Some(&self.name), operands.filter_map(Operand::expression).chain(&bound.when).collect())
            }
        };
        own.into_iter().chain(expressions.into_iter().flat_map(|e| &e.names)).map(String::as_str).collect()
    }
}

impl Operand {
    pub fn expression(&self) -> Option<&Expression> {
        match self {
            Operand::Literal(_) => None,
            Operand::Computed(expression) => Some(expression),
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ChecksSpec {
    pub expect: Table<Value>,
    pub bounds: Table<BoundSpec>,
    pub relations: Table<String>,
    #[serde(rename = "let")]
    pub derived: Table<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BoundSpec {
    min: Option<Value>,
    max: Option<Value>,
    equals: Option<Value>,
    within: Option<Value>,
    when: Option<String>,
}

impl ChecksSpec {
    pub fn merge(&mut self, other: ChecksSpec) {
        self.expect.extend(other.expect);
        self.bounds.extend(other.bounds);
        self.relations.extend(other.relations);
        self.derived.extend(other.derived);
    }

    /// `known` holds every name that has a value when the case is judged.
    pub fn compile<'a>(&'a self, document: &Document, mut known: Vec<&'a str>) -> Result<Checks> {
        let mut checks = Checks::default();
        for (name, source) in &self.derived {
            let expression = parse_known(document, source, "observation", &known)?;
            checks.derived.push((name.clone(), expression));
            known.push(name);
        }
        let mut add = |name: &String, origin: Origin, rule: Result<Rule>| {
            let check = Check { name: name.clone(), rule: rule.map_err(|error| origin.error(error))?, origin };
            demand_known(check.names(), "observation", &known).map_err(|error| check.origin.error(error))?;
            checks.list.push(check);
            anyhow::Ok(())
        };
        for (name, value) in &self.expect {
            add(name, document.origin(value), Ok(Rule::Expect(value.get_ref().clone())))?;
        }
        for (name, bound) in &self.bounds {
            add(name, document.origin(bound), bound.get_ref().compile())?;
        }
        for (name, source) in &self.relations {
            add(name, document.origin(source), relation(source.get_ref()))?;
        }
        Ok(checks)
    }
}

fn relation(source: &str) -> Result<Rule> {
    let expression = Expression::parse(source)?;
    ensure!(!expression.names.is_empty(), "the relation reads no observation");
    Ok(Rule::Relation(expression))
}

impl BoundSpec {
    fn compile(&self) -> Result<Rule> {
        let is_range = self.min.is_some() || self.max.is_some();
        ensure!(is_range != self.equals.is_some(), "a bound needs either `equals`, or `min` or `max`");
        ensure!(self.within.is_none() || !is_range, "`within` goes with `equals`");
        let operand = |value: &Option<Value>| match value {
            None => Ok(None),
            Some(Value::Text(source)) => Ok(Some(Operand::Computed(Expression::parse(source)?))),
            Some(number @ (Value::Int(_) | Value::Real(_))) => Ok(Some(Operand::Literal(number.clone()))),
            Some(other) => bail!("a bound is a number or an expression, not {}", other.kind()),
        };
        Ok(Rule::Bound(Box::new(Bound {
            min: operand(&self.min)?,
            max: operand(&self.max)?,
            equals: operand(&self.equals)?,
            within: operand(&self.within)?,
            when: self.when.as_deref().map(Expression::parse).transpose()?,
        })))
    }
}

/// Parses an expression that may read only the `known` names.
pub fn parse_known(document: &Document, source: &Spanned<String>, what: &str, known: &[&str]) -> Result<Expression> {
    Expression::parse(source.get_ref())
        .and_then(|expression| {
            demand_known(expression.names.iter().map(String::as_str), what, known).map(|()| expression)
        })
        .map_err(|error| document.error(source, error))
}

/// The names in a list from a file, each of which must be `known`.
pub fn known_names(document: &Document, names: &[Spanned<String>], what: &str, known: &[&str]) -> Result<Vec<String>> {
    let check = |name: &Spanned<String>| {
        demand_known([name.get_ref().as_str()], what, known).map_err(|error| document.error(name, error))?;
        Ok(name.get_ref().clone())
    };
    names.iter().map(check).collect()
}

fn demand_known<'a>(names: impl IntoIterator<Item = &'a str>, what: &str, known: &[&str]) -> Result<()> {
    match names.into_iter().find(|name| !known.contains(name)) {
        Some(name) => Err(unknown(what, name, known)),
        None => Ok(()),
    }
}
