//! Hands a part of an expression back to MiniJinja.

use anyhow::{Result, bail};
use itertools::Itertools;
use minijinja::machinery::ast::{BinOpKind, CallArg, CompareOpKind, Expr, UnaryOpKind};

use crate::model::Value;
use crate::suite::Expression;

/// None if it reads a name that `lookup` has no value for.
pub fn evaluate<'a>(part: &Expr, lookup: impl Fn(&str) -> Option<&'a Value>) -> Result<Option<Value>> {
    let expression = Expression::parse(&source_of(part)?)?;
    expression.names.iter().all(|name| lookup(name).is_some()).then(|| expression.evaluate(lookup)).transpose()
}

fn source_of(part: &Expr) -> Result<String> {
    let all = |parts: &mut dyn Iterator<Item = &Expr>| parts.map(source_of).process_results(|mut all| all.join(", "));
    let arguments = |list: &[CallArg]| {
        let one = |argument: &CallArg| match argument {
            CallArg::Pos(part) => source_of(part),
            CallArg::Kwarg(name, part) => Ok(format!("{name}={}", source_of(part)?)),
            _ => bail!("it unpacks arguments"),
        };
        list.iter().map(one).process_results(|mut all| all.join(", "))
    };
    let optional = |part: &Option<Expr>| part.as_ref().map_or(Ok(String::new()), source_of);
    Ok(match part {
        Expr::Var(variable) => variable.id.to_owned(),
        Expr::Const(constant) if constant.value.is_none() => "none".to_owned(),
        Expr::Const(constant) => format!("({})", serde_json::to_string(&constant.value)?),
        Expr::UnaryOp(unary) if matches!(unary.op, UnaryOpKind::Not) => format!("(not {})", source_of(&unary.expr)?),
        Expr::UnaryOp(unary) => format!("(-{})", source_of(&unary.expr)?),
        Expr::BinOp(both) => format!("({} {} {})", source_of(&both.left)?, sign(&both.op), source_of(&both.right)?),
        Expr::Compare(chain) => {
            let links =
                chain.ops.iter().map(|link| Ok(format!(" {} {}", comparison(&link.op), source_of(&link.expr)?)));
            format!("({}{})", source_of(&chain.expr)?, links.collect::<Result<String>>()?)
        }
        Expr::IfExpr(choice) => {
            let (then, test) = (source_of(&choice.true_expr)?, source_of(&choice.test_expr)?);
            let word = if choice.false_expr.is_some() { " else " } else { "" };
            format!("({then} if {test}{word}{})", optional(&choice.false_expr)?)
        }
        Expr::Slice(slice) => {
            let (start, stop, step) = (optional(&slice.start)?, optional(&slice.stop)?, optional(&slice.step)?);
            format!("{}[{start}:{stop}:{step}]", source_of(&slice.expr)?)
        }
        Expr::Filter(filter) => {
            format!("({} | {}({}))", optional(&filter.expr)?, filter.name, arguments(&filter.args)?)
        }
        Expr::Test(test) => format!("({} is {}({}))", source_of(&test.expr)?, test.name, arguments(&test.args)?),
        Expr::GetAttr(field) => format!("{}.{}", source_of(&field.expr)?, field.name),
        Expr::GetItem(item) => format!("{}[{}]", source_of(&item.expr)?, source_of(&item.subscript_expr)?),
        Expr::Call(call) => format!("{}({})", source_of(&call.expr)?, arguments(&call.args)?),
        Expr::List(list) => format!("[{}]", all(&mut list.items.iter())?),
        Expr::Tuple(_) | Expr::Map(_) => bail!("it builds a tuple or a table"),
    })
}

pub fn sign(operator: &BinOpKind) -> &'static str {
    match operator {
        BinOpKind::Eq => "==",
        BinOpKind::Ne => "!=",
        BinOpKind::Lt => "<",
        BinOpKind::Lte => "<=",
        BinOpKind::Gt => ">",
        BinOpKind::Gte => ">=",
        BinOpKind::ScAnd => "and",
        BinOpKind::ScOr => "or",
        BinOpKind::Add => "+",
        BinOpKind::Sub => "-",
        BinOpKind::Mul => "*",
        BinOpKind::Div => "/",
        BinOpKind::FloorDiv => "//",
        BinOpKind::Rem => "%",
        BinOpKind::Pow => "**",
        BinOpKind::Concat => "~",
        BinOpKind::In => "in",
    }
}

pub fn comparison(operator: &CompareOpKind) -> &'static str {
    match operator {
        CompareOpKind::Eq => "==",
        CompareOpKind::Ne => "!=",
        CompareOpKind::Lt => "<",
        CompareOpKind::Lte => "<=",
        CompareOpKind::Gt => ">",
        CompareOpKind::Gte => ">=",
        CompareOpKind::In => "in",
        CompareOpKind::NotIn => "not in",
    }
}
