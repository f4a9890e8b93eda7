//! The values that a case's expressions can name.

use std::collections::HashMap;

use anyhow::{Result, anyhow};
use itertools::Itertools;

use crate::model::{Execution, Record, Value};
use crate::suite::{Expression, Mistake};

pub struct Scope<'a> {
    observed: &'a Record,
    settings: &'a Record,
    derived: Record,
    printed: Record,
    /// For each `let` value that could not be computed, why.
    underivable: HashMap<&'a str, anyhow::Error>,
    definitions: &'a [(String, Expression)],
}

impl<'a> Scope<'a> {
    pub fn new(execution: &'a Execution, settings: &'a Record, definitions: &'a [(String, Expression)]) -> Scope<'a> {
        let streams = [("stdout", &execution.process.stdout), ("stderr", &execution.process.stderr)];
        let printed = streams.into_iter().map(|(name, text)| (name.to_owned(), Value::Text(text.clone()))).collect();
        let observed = &execution.observations.values;
        let mut scope =
            Scope { observed, settings, derived: Record::new(), printed, underivable: HashMap::new(), definitions };
        for (name, expression) in definitions {
            match scope.evaluate(expression) {
                Ok(value) => drop(scope.derived.insert(name.clone(), value)),
                Err(error) => drop(scope.underivable.insert(name, error)),
            }
        }
        scope
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        let layers = [&self.derived, self.observed, self.settings, &self.printed];
        layers.into_iter().find_map(|layer| layer.get(name)).filter(|_| !self.underivable.contains_key(name))
    }

    pub fn require(&self, name: &str) -> Result<&Value> {
        self.get(name).ok_or_else(|| match self.underivable.get(name) {
            Some(error) if error.is::<Mistake>() => Mistake(format!("`{name}` has no value: {error}")).into(),
            Some(error) => anyhow!("`{name}` has no value: {error}"),
            None => anyhow!("`{name}` was not observed"),
        })
    }

    pub fn evaluate(&self, expression: &Expression) -> Result<Value> {
        expression.names.iter().try_for_each(|name| self.require(name).map(drop))?;
        expression.evaluate(|name| self.get(name))
    }

    pub fn holds(&self, expression: &Expression) -> Result<bool> {
        expression.names.iter().try_for_each(|name| self.require(name).map(drop))?;
        expression.holds(|name| self.get(name))
    }

    /// Whether the value comes from the run, directly or through `let`, and not only from the case or the set-up.
    pub fn is_observed(&self, name: &str) -> bool {
        let is_own = |name: &str| self.observed.contains_key(name) || !self.settings.contains_key(name);
        let position = self.definitions.iter().position(|(defined, _)| defined == name);
        let Some(position) = position else { return is_own(name) };
        let mut pending = self.definitions[position].1.names.iter().collect_vec();
        for (defined, expression) in self.definitions[..position].iter().rev() {
            if pending.contains(&defined) {
                pending.retain(|name| *name != defined);
                pending.extend(&expression.names);
            }
        }
        pending.into_iter().any(|name| is_own(name))
    }

    pub fn definition(&self, name: &str) -> Option<&Expression> {
        self.definitions.iter().find(|(defined, _)| defined == name).map(|(_, expression)| expression)
    }
}
