//! A C file that defines every function of an API as a stub or a refusal, with its headers and its manifest.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::as_argument;
use super::prototype::Prototype;
use crate::disk::{OutputFolder, text_file};
use crate::engine::Session;
use crate::model::text::{count, printable, shell_line};
use crate::model::{ApiId, Level, Requirement, STUB_PREFIX, Value, stub_helper};
use crate::suite::{Api, Case, Support};

const MANIFEST: &str = "tickproof.toml";
const WIDTH: usize = 120;

/// Returns what to tell the user.
pub fn write_skeleton(session: &Session, id: &ApiId, folder: &Path) -> Result<String> {
    let (suite, platform) = (session.suite(), session.platform());
    ensure!(
        !suite.outline(id)?.is_system(),
        "`{id}` is the system's own, so there is no library to write; judge it with `tickproof run --api {id}`"
    );
    let api = suite.api(id)?;
    platform.check_against(&api)?;

    let mut output = OutputFolder::new(folder);
    let mut headers = Vec::new();
    let own_folder = format!("include/{id}");
    for (path, bytes) in suite.files.under(&own_folder) {
        output.add(&path[own_folder.len() + 1..], bytes);
        headers.push(text_file::decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned()));
    }
    let support = |function: &str| platform.support(id, function).cloned().unwrap_or_default();
    let mut code = preamble(&api, &platform.name);
    for function in api.functions.keys() {
        let prototype = headers.iter().find_map(|header| Prototype::find(header, function));
        let prototype =
            prototype.with_context(|| format!("no header in {own_folder} spells out a declaration of {function}"))?;
        code += &definition(&api, function, &prototype, &support(function))?;
    }
    let source = format!("{}.c", id.replace('-', "_"));
    output.add(&source, code);
    output.add(MANIFEST, manifest(id, &source));
    output.write("init")?;

    let refused = api.functions.keys().filter(|function| support(function).refusal.is_some()).count();
    let command = ["tickproof", "run", "--impl", &as_argument(&folder.join(MANIFEST))].map(String::from);
    let written = format!(
        "wrote {}: {} to write, and {} filled in for {}",
        folder.join(source).display(),
        count(api.functions.len() - refused, "function"),
        count(refused, "refusal"),
        platform.name,
    );
    let next = shell_line(command.into_iter().chain(session.setup().to_arguments()));
    Ok(format!("{}\nnext: {}\n", printable(&written), printable(&next)))
}

fn manifest(id: &ApiId, source: &str) -> String {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    format!(
        "format = 1\nname = {}\napis = [{}]\nsources = [{}]\n\
         # Once you change the headers, this has them used and compared with the API's:\n\
         # include = [\".\"]\n\
         # Functions that you implement although the platform file refuses them:\n\
         # supports = []\n",
        quoted(&format!("{id} port")),
        quoted(id),
        quoted(source),
    )
}

fn preamble(api: &Api, platform: &str) -> String {
    let opening = comment([
        format!("{}, for the platform {platform}. {}", api.id, api.summary),
        "Replace each NOT_WRITTEN with the function's body. Until then, tickproof treats the function as absent."
            .into(),
    ]);
    let includes = api.headers.iter().map(|header| format!("#include \"{header}\"\n")).join("");
    let helper = stub_helper(&api.id);
    format!(
        r#"{opening}{includes}
#include <stdio.h>
#include <stdlib.h>

/* ---- For the stubs. Delete this part with the last of them. ---- */

#if defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

void {helper}(const char *line);
void {helper}(const char *line)
{{
    fputs(line, stderr);
    fflush(stderr);
}}

#define NOT_WRITTEN(function) ({helper}("{STUB_PREFIX}" #function "\n"), _Exit(EXIT_FAILURE))

/* ---- The API ---- */
"#
    )
}

fn definition(api: &Api, function: &String, prototype: &Prototype, support: &Support) -> Result<String> {
    let (notes, body) = match &support.refusal {
        Some(refusal) => (
            vec![format!(
                "The platform refuses this: it returns {refusal} and writes nothing. To implement it, add it to \
                 `supports` in {MANIFEST}."
            )],
            refuse(prototype, refusal).with_context(|| format!("cannot write the refusal of {function}"))?,
        ),
        None => {
            let hint = api.functions[function].hint.iter().map(|hint| format!("Hint: {hint}"));
            let call = support.backed_by.iter().map(|call| format!("The platform backs it with {call}."));
            let step = support.resolution_ns.iter().map(|step| format!("It must resolve {step} ns."));
            (hint.chain(call).chain(step).collect(), format!("NOT_WRITTEN({function});"))
        }
    };
    let rules = api.requirements.values().filter(|rule| rule.level != Level::Info && rule.functions.contains(function));
    // A refusal answers for the cases that name their subject, and for no others.
    let survives_a_refusal = |rule: &&Requirement| {
        let covering = api.cases.iter().filter(|case| case.covers.contains(&rule.id));
        covering.filter_map(Case::script).all(|script| script.subject.is_empty())
    };
    let rules = rules.filter(|rule| support.refusal.is_none() || survives_a_refusal(rule));
    let still = if support.refusal.is_some() { "Even so, " } else { "" };
    let rules = rules.map(|rule| format!("{still}{} ({}): {}.", rule.id, rule.level, rule.rule));
    Ok(format!("\n{}{}\n{{\n    {body}\n}}\n", comment(notes.into_iter().chain(rules)), prototype.head(WIDTH)))
}

fn refuse(prototype: &Prototype, refusal: &Value) -> Result<String> {
    let value = match refusal {
        _ if prototype.returns_nothing() => return Ok("return;".to_owned()),
        Value::None => "NULL".to_owned(),
        Value::Bool(truth) => u8::from(*truth).to_string(),
        Value::Int(number) if prototype.returns_pointer() => format!("(void *){number}"),
        Value::Int(number) if *number == i64::MIN.into() => format!("{} - 1", number + 1),
        Value::Int(number) => number.to_string(),
        Value::Real(number) if number.is_finite() => format!("{number:?}"),
        Value::Real(number) => format!("strtod(\"{number}\", NULL)"),
        Value::Text(text) => {
            let is_plain = |byte: u8| (byte.is_ascii_graphic() || byte == b' ') && !b"\"\\?".contains(&byte);
            let escape = |byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") };
            format!("\"{}\"", text.bytes().map(escape).join(""))
        }
        Value::List(_) | Value::Record(_) => bail!("C cannot return {}", refusal.kind()),
    };
    Ok(format!("return {value};"))
}

/// Each paragraph starts a line. No text can end the comment.
fn comment(paragraphs: impl IntoIterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in paragraphs {
        let text = printable(&paragraph).replace("*/", "* /").replace("/*", "/ *").replace("??", "? ?");
        let mut line = String::new();
        for word in text.split_whitespace() {
            if !line.is_empty() && line.len() + word.len() + " *  */".len() >= WIDTH {
                lines.push(std::mem::replace(&mut line, "  ".to_owned()));
            }
            line += &format!(" {word}");
        }
        lines.push(line);
    }
    if lines.is_empty() { String::new() } else { format!("/*{} */\n", lines.join("\n *")) }
}
