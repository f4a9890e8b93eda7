//! A probe's expression as shell arithmetic, so that the target can tell its fixtures the answer.

use crate::suite::Expression;

/// None unless it is made of integers, `+`, `-`, `*`, `//`, `min` and `max`. A name `x` becomes the variable `seen_x`.
pub fn translate(expression: &Expression) -> Option<String> {
    let tokens = expression.tokens();
    let mut rest = tokens.iter().map(String::as_str);
    let (code, closer) = until_closed(expression, &mut rest)?;
    closer.is_none().then_some(code)
}

/// Also returns the `,` or `)` that ended it.
fn until_closed<'a>(
    expression: &Expression,
    rest: &mut impl Iterator<Item = &'a str>,
) -> Option<(String, Option<&'a str>)> {
    let mut code = String::new();
    while let Some(token) = rest.next() {
        code += &match token {
            "," | ")" => return Some((code, Some(token))),
            "+" | "-" | "*" => format!(" {token} "),
            "//" => " / ".to_owned(),
            "(" => format!("({})", until_closed(expression, rest)?.0),
            "min" | "max" => {
                rest.next().filter(|token| *token == "(")?;
                let (a, b) = (until_closed(expression, rest)?.0, until_closed(expression, rest)?.0);
                format!("(({a}) {} ({b}) ? ({a}) : ({b}))", if token == "min" { "<" } else { ">" })
            }
            name if expression.names.iter().any(|known| known == name) => format!("seen_{name}"),
            digits => digits.replace('_', "").parse::<i64>().ok()?.to_string(),
        };
    }
    Some((code, None))
}
