//! Applies one check, and explains a failure.

use std::cmp::Ordering;
use std::collections::HashMap;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::scope::Scope;
use crate::results::FailedCheck;
use crate::suite::{Bound, Check, Expression, Operand, Rule};
use crate::value::Value;

pub struct Failure {
    pub report: FailedCheck,
    /// The check could not be made, because a value is absent or unusable.
    pub lacks_value: bool,
}

#[derive(Default)]
struct Breach {
    /// Of the offending value, such as `items[2].name`.
    path: String,
    observed: String,
    allowed: String,
    derivation: Vec<String>,
    lacks_value: bool,
}

pub fn apply(check: &Check, scope: &Scope, sites: &HashMap<String, String>) -> Option<Failure> {
    let outcome = match &check.rule {
        Rule::Expect(expected) => scope.require(&check.name).map(|observed| mismatch(&check.name, observed, expected)),
        Rule::Bound(bound) => out_of_bounds(&check.name, bound, scope),
        Rule::Relation(relation) => scope.holds(relation).map(|holds| (!holds).then(|| broken(relation, scope))),
    };
    let mut breach = outcome.unwrap_or_else(|error| {
        let allowed = match &check.rule {
            Rule::Expect(expected) => expected.describe(&check.name),
            Rule::Bound(_) => "a number within the bounds".to_owned(),
            Rule::Relation(relation) => relation.to_string(),
        };
        Some(Breach { observed: error.to_string(), allowed, lacks_value: true, ..Breach::default() })
    })?;
    let names = check.names();
    let definitions = names.iter().unique().filter_map(|name| scope.definition(name).map(|that| (name, that)));
    breach.derivation.extend(definitions.clone().map(|(name, that)| format!("{name} = {}", with_values(that, scope))));

    let unindexed = breach.path.split(['[', ']']).step_by(2).join("");
    let indirect = definitions.flat_map(|(_, that)| &that.names).map(String::as_str);
    let site = [unindexed.as_str()].into_iter().chain(names.iter().copied()).chain(indirect).find_map(|n| sites.get(n));
    let report = FailedCheck {
        check: check.name.clone(),
        observed: breach.observed,
        observed_at: site.cloned(),
        allowed: breach.allowed,
        allowed_at: check.origin.to_string(),
        derivation: breach.derivation,
    };
    Some(Failure { report, lacks_value: breach.lacks_value })
}

fn breach_at(path: &str, observed: &Value, allowed: String) -> Breach {
    Breach {
        path: path.to_owned(),
        observed: format!("{path} = {}", observed.describe(path)),
        allowed,
        ..Breach::default()
    }
}

/// The first place where `observed` is not as expected. Tables compare only the expected fields.
fn mismatch(path: &str, observed: &Value, expected: &Value) -> Option<Breach> {
    match (observed, expected) {
        (Value::Record(fields), Value::Record(wanted)) => {
            let within = |(name, wanted): (&String, &Value)| {
                let path = format!("{path}.{name}");
                fields.get(name).map_or_else(|| Some(unobserved(&path, wanted)), |field| mismatch(&path, field, wanted))
            };
            wanted.iter().filter_map(within).min_by_key(|breach| breach.lacks_value)
        }
        (Value::List(items), Value::List(wanted)) if items.len() != wanted.len() => Some(Breach {
            observed: format!("{path} has length {}: {}", items.len(), observed.describe("")),
            ..breach_at(path, observed, format!("length {}: {}", wanted.len(), expected.describe("")))
        }),
        (Value::List(items), Value::List(wanted)) => {
            let pairs = items.iter().zip(wanted).enumerate().filter(|(_, (item, wanted))| item != wanted);
            let breaches =
                pairs.filter_map(|(index, (item, wanted))| mismatch(&format!("{path}[{index}]"), item, wanted));
            breaches.take(100).min_by_key(|breach| breach.lacks_value)
        }
        _ if observed == expected || order(observed, expected) == Some(Ordering::Equal) => None,
        _ => Some(breach_at(path, observed, expected.describe(path))),
    }
}

fn unobserved(path: &str, wanted: &Value) -> Breach {
    let observed = format!("`{path}` was not observed");
    Breach { observed, allowed: wanted.describe(path), lacks_value: true, ..Breach::default() }
}

/// None unless both are numbers, and neither is NaN. Integers compare exactly.
fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => Some(left.cmp(right)),
        _ => left.as_real()?.partial_cmp(&right.as_real()?),
    }
}

fn distance(left: &Value, right: &Value) -> Option<Value> {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => left.checked_sub(*right)?.checked_abs().map(Value::Int),
        _ => Some(Value::Real((left.as_real()? - right.as_real()?).abs())),
    }
}

fn out_of_bounds(name: &str, bound: &Bound, scope: &Scope) -> Result<Option<Breach>> {
    if let Some(when) = &bound.when
        && !scope.holds(when)?
    {
        return Ok(None);
    }
    let operands = [("min", &bound.min), ("max", &bound.max), ("equals", &bound.equals), ("within", &bound.within)];
    let resolve = |operand: &Operand| match operand {
        Operand::Literal(value) => Ok(value.clone()),
        Operand::Computed(expression) => scope.evaluate(expression),
    };
    let limits: Vec<Option<Value>> = operands.iter().map(|(_, o)| o.as_ref().map(resolve).transpose()).try_collect()?;
    let [min, max, equals, within] = limits.into_iter().collect_array().context("a bound has four operands")?;

    let is_at_most = |low: &Value, high: &Value| order(low, high).is_some_and(Ordering::is_le);
    let admits = |item: &Value, equals: Option<&Value>| match (equals, &within) {
        (Some(wanted), Some(slack)) => distance(item, wanted).is_some_and(|distance| is_at_most(&distance, slack)),
        (Some(wanted), None) => mismatch("", item, wanted).is_none(),
        (None, _) => min.iter().all(|min| is_at_most(min, item)) && max.iter().all(|max| is_at_most(item, max)),
    };
    let offence = |path: &str, item: &Value, equals: Option<&Value>| {
        let show = |value: Option<&Value>| value.map(|value| value.describe(name));
        let allowed = match (show(min.as_ref()), show(max.as_ref()), show(equals), show(within.as_ref())) {
            (Some(min), Some(max), ..) => format!("{min} to {max}"),
            (Some(min), None, ..) => format!("at least {min}"),
            (None, Some(max), ..) => format!("at most {max}"),
            (.., Some(wanted), Some(slack)) => format!("{wanted}, give or take {slack}"),
            (.., wanted, _) => wanted.unwrap_or_default(),
        };
        breach_at(path, item, allowed)
    };
    let breach = match (scope.require(name)?, &equals) {
        (observed @ Value::List(items), Some(whole @ Value::List(wanted))) if items.len() != wanted.len() => {
            mismatch(name, observed, whole)
        }
        (Value::List(items), _) => items.iter().enumerate().find_map(|(index, item)| {
            let wanted = if let Some(Value::List(wanted)) = &equals { wanted.get(index) } else { equals.as_ref() };
            (!admits(item, wanted)).then(|| offence(&format!("{name}[{index}]"), item, wanted))
        }),
        (item, _) => (!admits(item, equals.as_ref())).then(|| offence(name, item, equals.as_ref())),
    };
    let computed = operands.iter().filter_map(|(key, operand)| Some((key, operand.as_ref()?.expression()?)));
    let derivation = computed.map(|(key, expression)| format!("{key} = {}", with_values(expression, scope)));
    Ok(breach.map(|breach| Breach { derivation: derivation.collect(), ..breach }))
}

fn broken(relation: &Expression, scope: &Scope) -> Breach {
    Breach { observed: values_of(relation, scope), allowed: relation.to_string(), ..Breach::default() }
}

fn values_of(expression: &Expression, scope: &Scope) -> String {
    expression.names.iter().filter_map(|name| Some(format!("{name} = {}", scope.get(name)?.describe(name)))).join(", ")
}

fn with_values(expression: &Expression, scope: &Scope) -> String {
    match values_of(expression, scope) {
        values if values.is_empty() => expression.to_string(),
        values => format!("{expression}, with {values}"),
    }
}
