//! Expressions over observations, parameters and properties.

use std::fmt;
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;
use minijinja::value::ValueKind;
use minijinja::{Environment, ErrorKind, UndefinedBehavior, Value as Jinja};

use crate::memo::Memo;
use crate::model::Value;

/// MiniJinja recurses once for each operator, on a worker's small stack.
const MOST_TOKENS: usize = 500;

/// An error that no observation could have avoided: the expression itself is wrong.
#[derive(Clone, Debug)]
pub struct Mistake(pub String);

impl fmt::Display for Mistake {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Mistake {}

static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.add_function("min", |a: Jinja, b: Jinja| a.min(b));
    environment.add_function("max", |a: Jinja, b: Jinja| a.max(b));
    environment.add_function("abs", minijinja::filters::abs);
    environment.add_function("bit_and", |a: i128, b: i128| a & b);
    environment.add_function("ascending", |items: Vec<Jinja>| items.is_sorted());
    environment.add_function("matches", |text: &str, pattern: &str| {
        let pattern = regex_lite::Regex::new(pattern);
        pattern.map(|p| p.is_match(text)).map_err(|e| minijinja::Error::new(ErrorKind::SyntaxError, e.to_string()))
    });
    environment
});

/// MiniJinja does not list the variables of what is sliced, so they are looked for without the slices.
static SLICE: LazyLock<regex_lite::Regex> =
    LazyLock::new(|| regex_lite::Regex::new(r#"\[[^\[\]'"]*:[^\[\]'"]*\]"#).expect("the pattern is valid"));

static TOKEN: LazyLock<regex_lite::Regex> = LazyLock::new(|| {
    let (number, path) = (r"\d[\d_]*(\.\d+)?([eE][-+]?\d+)?", r"[A-Za-z_]\w*(\.[A-Za-z_]\w*|\[\d+\])*");
    regex_lite::Regex::new(&format!(r#"'(\\.|[^'\\])*'|"(\\.|[^"\\])*"|{number}|{path}|[<>=!]=|//|\*\*|\S"#))
        .expect("the pattern is a constant")
});

#[derive(Clone, Debug)]
pub struct Expression {
    source: Arc<str>,
    /// The variables that it reads, in reading order.
    pub names: Vec<String>,
}

impl Expression {
    pub fn parse(source: &str) -> Result<Expression> {
        // Rows and defaults give thousands of cases the same few expressions.
        static PARSED: LazyLock<Memo<String, Expression>> = LazyLock::new(Memo::default);
        PARSED.get(source.to_owned(), || Expression::parse_anew(source))
    }

    fn parse_anew(source: &str) -> Result<Expression> {
        // A path is one token, but each of its steps is an operator.
        let steps = |token: regex_lite::Match| match token.as_str() {
            text if text.starts_with(['"', '\'']) => 1,
            text => 1 + text.matches(['.', '[']).count(),
        };
        ensure!(
            source.len() <= MOST_TOKENS
                || TOKEN.find_iter(source).take(MOST_TOKENS + 1).map(steps).sum::<usize>() <= MOST_TOKENS,
            "the expression is over the limit of {MOST_TOKENS} names, numbers and operators; split it with `let`"
        );
        let compiled = ENVIRONMENT.compile_expression(source).map_err(|error| explain(source, &error))?;
        let unsliced = source.contains(':').then(|| SLICE.replace_all(source, ""));
        let unsliced =
            unsliced.and_then(|text| Some(ENVIRONMENT.compile_expression(&text).ok()?.undeclared_variables(false)));
        let variables = compiled.undeclared_variables(false).into_iter().chain(unsliced.into_iter().flatten()).unique();
        let names = variables.filter(|name| ENVIRONMENT.globals().all(|(function, _)| function != name));
        Ok(Expression {
            source: source.into(),
            names: names.sorted_by_key(|name| (source.find(name.as_str()), name.clone())).collect(),
        })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// MiniJinja orders anything against anything, so absent, none and NaN are refused up front.
    pub fn evaluate<'a>(&self, lookup: impl Fn(&str) -> Option<&'a Value>) -> Result<Value> {
        let mut context = Vec::new();
        for name in &self.names {
            match lookup(name) {
                None => bail!("`{name}` has no value"),
                Some(Value::None) if !self.source.contains("none") => bail!("`{name}` is none"),
                Some(value) if value.holds_nan() => bail!("`{name}` is not a number"),
                Some(value) => context.push((name.as_str(), to_jinja(value))),
            }
        }
        let result = ENVIRONMENT.compile_expression(&self.source).and_then(|e| e.eval(Jinja::from_pairs(context)));
        from_jinja(&result.map_err(|error| explain(&self.source, &error))?)
    }

    pub fn holds<'a>(&self, lookup: impl Fn(&str) -> Option<&'a Value>) -> Result<bool> {
        match self.evaluate(lookup)? {
            Value::Bool(holds) => Ok(holds),
            Value::None => bail!("`{self}` gives none, not true or false"),
            other => bail!(Mistake(format!("`{self}` gives {}, not true or false", other.kind()))),
        }
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.source.lines().map(str::trim).format(" "))
    }
}

fn explain(source: &str, error: &minijinja::Error) -> anyhow::Error {
    let detail = error.detail().map_or_else(|| error.kind().to_string(), str::to_owned);
    let is_the_librarys = match error.kind() {
        ErrorKind::UndefinedError => true,
        // A library chooses values, and whether there is one. Their types are the fixture's choice.
        ErrorKind::InvalidOperation => {
            !detail.contains("unsupported types") || detail.contains("none") || detail.contains("undefined")
        }
        _ => false,
    };
    let message = format!("{detail} in `{}`", source.trim());
    if is_the_librarys { anyhow!(message) } else { Mistake(message).into() }
}

fn to_jinja(value: &Value) -> Jinja {
    match value {
        Value::None => Jinja::from(()),
        Value::Bool(value) => Jinja::from(*value),
        Value::Int(value) => i64::try_from(*value).map_or_else(|_| Jinja::from(*value), Jinja::from),
        Value::Real(value) => Jinja::from(*value),
        Value::Text(value) => Jinja::from(value),
        Value::List(items) => items.iter().map(to_jinja).collect(),
        Value::Record(fields) => Jinja::from_pairs(fields.iter().map(|(name, value)| (name.as_str(), to_jinja(value)))),
    }
}

fn from_jinja(value: &Jinja) -> Result<Value> {
    Ok(match value.kind() {
        ValueKind::None => Value::None,
        ValueKind::Bool => Value::Bool(value.is_true()),
        ValueKind::Number if value.is_integer() => Value::Int(value.clone().try_into()?),
        ValueKind::Number => Value::Real(value.clone().try_into()?),
        ValueKind::String => Value::Text(value.to_string()),
        ValueKind::Seq | ValueKind::Iterable => Value::List(value.try_iter()?.map(|v| from_jinja(&v)).try_collect()?),
        ValueKind::Map => {
            let field = |key: Jinja| Ok((key.to_string(), from_jinja(&value.get_item(&key)?)?));
            Value::Record(value.try_iter()?.map(field).collect::<Result<_>>()?)
        }
        _ => bail!("it reads a field or an element that was not observed"),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_sliced_variable_is_among_the_names() {
        let expression = super::Expression::parse("matches(lines[first:] | join, '[^:]+') and text[:2] == 'a'");
        assert_eq!(expression.unwrap().names, ["lines", "first", "text"]);
    }
}
