//! A program that holds the fixture itself, with as much of the support code as it uses. Any case can have one.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::c;
use super::checks::{Reader, Statements, in_c};
use super::draft::{Draft, helpers, opening};
use super::problem::{Outcome, Problem};
use super::recipe::Recipe;
use crate::engine::Candidate;
use crate::suite::Fixture;

const MOST_SOURCE_MIB: usize = 4;
const CALLS: &str = "make_the_calls";

/// `renames_all` is for a fixture whose private names clash with a system header that another source includes.
pub fn draft(candidate: &Candidate, problem: &Problem, recipe: &Recipe, renames_all: bool) -> Result<Draft> {
    let (session, prepared) = (candidate.session(), candidate.prepared(&problem.id.api())?);
    let files = &session.suite().files;
    let Statements { list, left_out } =
        Statements::of(&problem.checks, &problem.settings, Reader::Stored(&problem.examples));
    if let Some((check, why)) = left_out.first()
        && list.is_empty()
        && !matches!(problem.outcome, Outcome::Dies(_))
    {
        bail!("C cannot make the check `{check}`, as {why}");
    }

    let support =
        files.listed("c-fixtures/support", ".c").into_iter().map(|path| path["c-fixtures/".len()..].to_owned());
    let mut sources = support.chain(prepared.api().sources.iter().chain(&problem.sources).cloned()).collect_vec();
    sources.extend(Fixture::scan(files, &problem.fixture, &sources)?.sources);
    let sources = sources.into_iter().chain([problem.fixture.clone()]).unique().collect_vec();
    let mut fixture = c::items(&format!("#define {} 1\n", prepared.api().flag().trim_start_matches("-D")));
    fixture.extend(c::join(files, &sources, renames_all)?);
    fixture.iter_mut().for_each(|item| item.rename("main", CALLS));

    let arguments =
        problem.arguments(&prepared).into_iter().chain(problem.input.as_ref().map(|_| "input=repro.input".to_owned()));
    let arguments = arguments.map(|argument| format!("        {},\n", c::literal(argument))).join("");
    let input = problem
        .input
        .as_ref()
        .map(|bytes| c::array("input", bytes) + "\nsave(\"repro.input\", input, sizeof input - 1);\n");
    let body = format!(
        "{}observe({CALLS}, argc, argv, arguments, {});\n{}\nreturn wrong;",
        input.unwrap_or_default(),
        session.setup().timeout().as_secs_f64().ceil(),
        in_c(&list, false),
    );
    let main = format!(
        "\nint main(int argc, char **argv)\n{{\n    char *arguments[] = {{\n        argv[0],\n        \"repro.observations\",\n\
         {arguments}        NULL,\n    }};\n    {}\n}}\n",
        body.replace('\n', "\n    ")
    );
    let store = helpers(files, "store.h")?.replace("#include \"helpers.h\"\n", &helpers(files, "helpers.h")?);
    let mut checker = c::prune(c::items(&format!("\n{store}{main}")));
    let taken: HashSet<&String> = fixture.iter().flat_map(|item| &item.tokens).collect();
    for name in
        checker.iter().flat_map(|item| item.declares.clone()).filter(|name| taken.contains(name)).unique().collect_vec()
    {
        checker.iter_mut().for_each(|item| item.rename(&name, &format!("{name}_")));
    }

    let code = c::text_of(&c::prune([fixture, checker].concat()));
    ensure!(code.len() <= MOST_SOURCE_MIB << 20, "the program would be over the limit of {MOST_SOURCE_MIB} MiB");
    let left_out = left_out.into_iter().map(|(check, _)| check).collect_vec();
    let guide = c::comment(&[format!("Read from the end: main holds the checks, and {CALLS} the calls.")]);
    let source = opening(problem, &left_out) + &guide + &recipe.with_absent_functions(code);
    Ok(Draft { source, poisons: true, is_whole: true })
}
