//! Applies one check, and explains a failure.

use std::cmp::Ordering;
use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::scope::Scope;
use crate::model::{FailedCheck, Value};
use crate::suite::{Bound, Check, Expression, Mistake, Operand, Rule};

pub enum Outcome {
    Holds,
    /// Its `when` is false, or its list is empty.
    HasNothingToJudge,
    Fails(Failure),
    /// The check itself is wrong.
    Broken(String),
}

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
    side: &'static str,
}

pub fn apply(check: &Check, scope: &Scope, sites: &HashMap<String, String>) -> Outcome {
    let outcome = match &check.rule {
        Rule::Expect(expected) => scope.require(&check.name).map(|observed| mismatch(&check.name, observed, expected)),
        Rule::Bound(bound) => match is_in_force(&check.name, bound, scope) {
            Ok(false) => return Outcome::HasNothingToJudge,
            in_force => in_force.and_then(|_| out_of_bounds(&check.name, bound, scope)),
        },
        Rule::Relation(relation) => scope.holds(relation).map(|holds| (!holds).then(|| untrue(relation, scope))),
    };
    match outcome {
        Ok(None) => Outcome::Holds,
        Ok(Some(breach)) => Outcome::Fails(explain(check, breach, scope, sites)),
        Err(error) if error.is::<Mistake>() => Outcome::Broken(error.to_string()),
        Err(error) => {
            let allowed = match &check.rule {
                Rule::Expect(expected) => expected.describe(&check.name),
                Rule::Bound(_) => "a number within the bounds".to_owned(),
                Rule::Relation(relation) => relation.to_string(),
            };
            Outcome::Fails(explain(check, without_value(error.to_string(), allowed), scope, sites))
        }
    }
}

fn explain(check: &Check, mut breach: Breach, scope: &Scope, sites: &HashMap<String, String>) -> Failure {
    let names = check.names();
    let definitions = names.iter().unique().filter_map(|name| scope.definition(name).map(|that| (name, that)));
    breach.derivation.extend(definitions.clone().map(|(name, that)| format!("{name} = {}", with_values(that, scope))));

    let unindexed = breach.path.split(['[', ']']).step_by(2).join("");
    let indirect = definitions.flat_map(|(_, that)| &that.names).map(String::as_str);
    let site = [unindexed.as_str()].into_iter().chain(names.iter().copied()).chain(indirect).find_map(|n| sites.get(n));
    // Settings are left out, because a probed one may differ on another machine.
    let values = match &check.rule {
        Rule::Relation(relation) if !breach.lacks_value => values_of(relation, scope, |name| scope.is_observed(name)),
        _ => breach.observed.clone(),
    };
    let report = FailedCheck {
        values: Some(values),
        side: Some(breach.side.to_owned()),
        check: check.name.clone(),
        observed: breach.observed,
        observed_at: site.cloned(),
        allowed: breach.allowed,
        allowed_at: check.origin.to_string(),
        derivation: breach.derivation,
    };
    Failure { report, lacks_value: breach.lacks_value }
}

/// `limit` is a value that would have been allowed.
fn breach_at(path: &str, observed: &Value, limit: Option<&Value>, allowed: String) -> Breach {
    let side = match (observed, limit.and_then(|limit| order(observed, limit))) {
        (Value::Real(number), _) if number.is_nan() => "not a number",
        (Value::Real(number), _) if number.is_infinite() => "infinite",
        (_, Some(Ordering::Less)) => "below",
        (_, Some(Ordering::Greater)) => "above",
        _ => "different",
    };
    Breach {
        side,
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
            side: if items.len() < wanted.len() { "too short" } else { "too long" },
            ..breach_at(path, observed, None, format!("length {}: {}", wanted.len(), expected.describe("")))
        }),
        (Value::List(items), Value::List(wanted)) => {
            let pairs = items.iter().zip(wanted).enumerate().filter(|(_, (item, wanted))| item != wanted);
            let breaches =
                pairs.filter_map(|(index, (item, wanted))| mismatch(&format!("{path}[{index}]"), item, wanted));
            breaches.take(100).min_by_key(|breach| breach.lacks_value)
        }
        _ if observed == expected || order(observed, expected) == Some(Ordering::Equal) => None,
        _ => Some(breach_at(path, observed, Some(expected), expected.describe(path))),
    }
}

fn unobserved(path: &str, wanted: &Value) -> Breach {
    without_value(format!("`{path}` was not observed"), wanted.describe(path))
}

fn without_value(observed: String, allowed: String) -> Breach {
    Breach { observed, allowed, lacks_value: true, side: FailedCheck::NO_VALUE, ..Breach::default() }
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

fn is_in_force(name: &str, bound: &Bound, scope: &Scope) -> Result<bool> {
    // `equals` may give a whole list, whose length is then judged.
    let may_be_whole = matches!(bound.equals, Some(Operand::Computed(_)));
    let is_empty = !may_be_whole && matches!(scope.get(name), Some(Value::List(items)) if items.is_empty());
    Ok(bound.when.as_ref().map_or(Ok(true), |when| scope.holds(when))? && !is_empty)
}

fn out_of_bounds(name: &str, bound: &Bound, scope: &Scope) -> Result<Option<Breach>> {
    let operands = [("min", &bound.min), ("max", &bound.max), ("equals", &bound.equals), ("within", &bound.within)];
    let resolve = |operand: &Operand| match operand {
        Operand::Literal(value) => Ok(value.clone()),
        Operand::Computed(expression) => scope.evaluate(expression),
    };
    let limits: Vec<Option<Value>> = operands.iter().map(|(_, o)| o.as_ref().map(resolve).transpose()).try_collect()?;
    let [min, max, equals, within] = limits.into_iter().collect_array().context("a bound has four operands")?;
    let is_no_number = |limit: &&Value| !matches!(limit, Value::Int(_) | Value::Real(_) | Value::None);
    if let Some(limit) = [&min, &max, &within].into_iter().flatten().find(is_no_number) {
        bail!(Mistake(format!("a bound of `{name}` gives {}, not a number", limit.kind())));
    }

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
        breach_at(path, item, equals.or(min.as_ref()).or(max.as_ref()), allowed)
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

fn untrue(relation: &Expression, scope: &Scope) -> Breach {
    let observed = values_of(relation, scope, |_| true);
    Breach { observed, allowed: relation.to_string(), side: "false", ..Breach::default() }
}

fn values_of(expression: &Expression, scope: &Scope, is_shown: impl Fn(&str) -> bool) -> String {
    let names = expression.names.iter().filter(|name| is_shown(name));
    names.filter_map(|name| Some(format!("{name} = {}", scope.get(name)?.describe(name)))).join(", ")
}

fn with_values(expression: &Expression, scope: &Scope) -> String {
    match values_of(expression, scope, |_| true) {
        values if values.is_empty() => expression.to_string(),
        values => format!("{expression}, with {values}"),
    }
}
