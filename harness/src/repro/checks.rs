//! A case's checks as C statements. One that is more than arithmetic is printed for the reader to make.

use itertools::Itertools;

use crate::model::Value;
use crate::suite::{Bound, Check, Expectation, Expression, Operand, Rule};

/// An expected list may be long enough to choke a compiler.
const MOST_EXPECTED_VALUES: usize = 2000;
/// What the process printed is not an observation that it can read.
const STREAMS: [&str; 2] = ["stdout", "stderr"];

/// The checks in words, one a line.
pub fn in_words(expectation: &Expectation) -> Vec<String> {
    let names = names_read(expectation);
    let settings = expectation.settings.iter().filter(|(name, _)| names.contains(&name.as_str()));
    let settings = settings.map(|(name, value)| format!("where {name} = {}", value.describe(name)));
    let derived = expectation.checks.derived.iter().map(|(name, expression)| format!("where {name} = {expression}"));
    expectation.checks.list.iter().map(describe).chain(derived).chain(settings).collect()
}

pub fn in_c(expectation: &Expectation) -> Vec<String> {
    let mut translator = Translator { unknown: STREAMS.to_vec() };
    let mut statements = Vec::new();
    for name in names_read(expectation) {
        match expectation.settings.get(name).map(number) {
            Some(Some(number)) => statements.push(format!("repro_default({}, {number});", literal(name))),
            Some(None) => translator.unknown.push(name),
            None => {}
        }
    }
    for (name, expression) in &expectation.checks.derived {
        match translator.expression(expression) {
            Some(code) => statements.push(format!("repro_let({}, {code});", literal(name))),
            None => translator.unknown.push(name),
        }
    }
    for check in &expectation.checks.list {
        match translator.check(check) {
            Some(parts) => statements.extend(
                parts.iter().map(|(words, code)| format!("repro_check({},\n                {code});", literal(words))),
            ),
            None => statements.push(format!("repro_compare({});", literal(&describe(check)))),
        }
    }
    statements
}

fn names_read<'a>(expectation: &'a Expectation) -> Vec<&'a str> {
    let derived = expectation.checks.derived.iter().flat_map(|(_, expression)| &expression.names);
    expectation.checks.list.iter().flat_map(Check::names).chain(derived.map(String::as_str)).unique().collect()
}

fn describe(check: &Check) -> String {
    let name = &check.name;
    let bound = match &check.rule {
        Rule::Expect(value) => return format!("{name} = {}", value.abridged(32, 2000)),
        Rule::Relation(relation) => return relation.to_string(),
        Rule::Bound(bound) => bound,
    };
    let show = |operand: &Operand| match operand {
        Operand::Literal(value) => value.to_string(),
        Operand::Computed(expression) => expression.to_string(),
    };
    let operands = [
        ("at least", &bound.min),
        ("at most", &bound.max),
        ("equal to", &bound.equals),
        ("give or take", &bound.within),
    ];
    let limits = operands.iter().filter_map(|(words, operand)| Some(format!("{words} {}", show(operand.as_ref()?))));
    format!("{name} is {}", limits.chain(bound.when.iter().map(|when| format!("if {when}"))).format(", "))
}

struct Translator<'a> {
    /// Names that the program has no number for.
    unknown: Vec<&'a str>,
}

impl Translator<'_> {
    /// Each part in words and as a condition.
    fn check(&self, check: &Check) -> Option<Vec<(String, String)>> {
        if check.names().iter().any(|name| self.unknown.contains(name)) {
            return None;
        }
        let code = match &check.rule {
            Rule::Expect(value) => {
                return exactly(&check.name, value).filter(|parts| parts.len() <= MOST_EXPECTED_VALUES);
            }
            Rule::Relation(relation) => self.expression(relation)?,
            Rule::Bound(bound) => self.bound(&check.name, bound)?,
        };
        Some(vec![(describe(check), code)])
    }

    fn bound(&self, name: &str, bound: &Bound) -> Option<String> {
        let limit = |operand: &Option<Operand>, otherwise: &str| match operand {
            None => Some(otherwise.to_owned()),
            Some(Operand::Literal(value)) => number(value),
            Some(Operand::Computed(expression)) => self.expression(expression),
        };
        let (low, high) = match (&bound.equals, &bound.within) {
            (None, _) => (limit(&bound.min, "-INFINITY")?, limit(&bound.max, "INFINITY")?),
            (equals, None) => (limit(equals, "")?, limit(equals, "")?),
            (equals, slack) => {
                let (middle, slack) = (limit(equals, "")?, limit(slack, "")?);
                (format!("({middle}) - ({slack})"), format!("({middle}) + ({slack})"))
            }
        };
        let condition = format!("repro_is_within({}, {low}, {high})", literal(name));
        match &bound.when {
            None => Some(condition),
            Some(when) => Some(format!("!({}) || {condition}", self.expression(when)?)),
        }
    }

    /// Only for what C reads as the case does.
    fn expression(&self, expression: &Expression) -> Option<String> {
        if expression.names.iter().any(|name| self.unknown.contains(&name.as_str())) {
            return None;
        }
        let tokens = expression.tokens();
        let mut tokens = tokens.iter().map(String::as_str).peekable();
        let (mut code, mut has_compared) = (Vec::new(), false);
        while let Some(token) = tokens.next() {
            let is_call = tokens.peek() == Some(&"(");
            code.push(match token {
                "+" | "-" | "*" | "/" | "(" | ")" | "," | "true" | "false" => token.to_owned(),
                // In C, `a < b < c` is no chain.
                "<" | "<=" | ">" | ">=" | "==" | "!=" if !std::mem::replace(&mut has_compared, true) => {
                    token.to_owned()
                }
                "and" | "or" => {
                    has_compared = false;
                    if token == "and" { "&&" } else { "||" }.to_owned()
                }
                "min" | "max" | "abs" if is_call => format!("repro_{token}"),
                _ if token.starts_with(|c: char| c.is_ascii_digit()) => {
                    format!("{}{}L", token.replace('_', ""), if token.contains(['.', 'e', 'E']) { "" } else { ".0" })
                }
                _ if !is_call && expression.names.iter().any(|name| token.split(['.', '[']).next() == Some(name)) => {
                    format!("repro_value({})", literal(token))
                }
                _ => return None,
            });
        }
        Some(code.join(" ").replace("( ", "(").replace(" )", ")").replace(" ,", ","))
    }
}

/// A condition for each single value within `expected`.
fn exactly(path: &str, expected: &Value) -> Option<Vec<(String, String)>> {
    let name = literal(path);
    let condition = match expected {
        Value::Record(fields) => {
            let parts = fields.iter().map(|(field, value)| exactly(&format!("{path}.{field}"), value));
            return Some(parts.collect::<Option<Vec<_>>>()?.concat());
        }
        Value::List(items) => {
            let length =
                (format!("{path} has length {}", items.len()), format!("repro_has_length({name}, {})", items.len()));
            let parts = items.iter().enumerate().map(|(index, item)| exactly(&format!("{path}[{index}]"), item));
            return Some([vec![length], parts.collect::<Option<Vec<_>>>()?.concat()].concat());
        }
        // It may stand for any bytes that are not UTF-8.
        Value::Text(text) if text.contains(char::REPLACEMENT_CHARACTER) => return None,
        Value::Text(text) => format!("repro_is_text({name}, {}, {})", literal(text), text.len()),
        Value::None => format!("repro_is_none({name})"),
        Value::Real(_) => format!("repro_is_number({name}, NULL, {})", number(expected)?),
        Value::Int(_) | Value::Bool(_) => format!("repro_is_number({name}, \"{expected}\", {})", number(expected)?),
    };
    Some(vec![(format!("{path} = {}", expected.abridged(0, 400)), condition)])
}

fn number(value: &Value) -> Option<String> {
    match value {
        Value::Bool(value) => Some(value.to_string()),
        Value::Int(value) => Some(format!("{value}.0L")),
        Value::Real(value) if value.is_finite() => Some(format!("{value:?}")),
        _ => None,
    }
}

/// A C string literal, with no trigraph in it.
pub fn literal(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escape).join(""))
}
