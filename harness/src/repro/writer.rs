//! Gathers a reproducer's files, and the commands that build and run it.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;

use super::program::Program;
use crate::build::is_cxx;
use crate::disk::OutputFolder;
use crate::engine::{Candidate, Contract, Prepared, Standard};
use crate::model::text::shell_line;
use crate::model::{CaseResult, Verdict};
use crate::plan::Step;
use crate::report::failure;
use crate::run::Launcher;
use crate::suite::{Case, Fixture, Script};

const PROGRAM: &str = "repro.c";
/// Its sources take the place of the one that writes observations to a file.
const SUPPORT: &str = "c-fixtures/support/repro";
const REPLACED: &str = "c-fixtures/support/fx_observe.c";

/// Returns what the case gave just now, and the commands.
pub fn write(path: &Path, candidate: &Candidate, case: &Case) -> Result<(CaseResult, Vec<String>)> {
    let prepared = candidate.prepared(&case.id.api())?;
    let expectation = match prepared.profile().step(case) {
        Step::Run(expectation) => expectation,
        Step::Inspect(..) => bail!("`{}` runs no program; `tickproof run` names what is wrong", case.id),
        Step::Settled(result) => {
            bail!("there is nothing to run, as the case is {}: {}", result.verdict, result.headline())
        }
    };
    let result = Contract.judge(candidate, case)?;
    ensure!(
        result.verdict != Verdict::Skipped,
        "there is nothing to show, as the case is skipped: {}",
        result.headline()
    );

    let mut folder = OutputFolder::new(path);
    let invocation = prepared.case_invocation(expectation.script)?.map_err(|why| anyhow!("{}", why.reason()))?;
    let mut arguments = invocation.params.iter().map(|pair| pair.to_string_lossy().into_owned()).collect_vec();
    if let Some(bytes) = invocation.input {
        folder.add("input", bytes);
        arguments.push("input=input".to_owned());
    }
    let sources = add_sources(&mut folder, candidate, &prepared, expectation.script)?;
    let (build, loader_path) = build_line(&mut folder, candidate, &prepared, &sources)?;
    let poison = Launcher::default_environment()
        .filter(|(name, _)| name.to_lowercase().contains("malloc") || name.starts_with("GLIBC"));
    let environment =
        poison.map(|(name, value)| (name.to_owned(), value.to_owned())).chain(loader_path).chain(invocation.env);
    let runner = candidate.session().launcher()?.runner_line().map(|runner| runner + " ").unwrap_or_default();
    let environment = environment.map(|(name, value)| format!("{name}={} ", shell_line([value]))).join("");
    let commands = vec![build, format!("{environment}{runner}./repro")];

    let context = failure::context(&candidate.blank_results());
    let (api, expectation) = (prepared.api(), &expectation);
    let program = Program {
        api,
        case,
        expectation,
        result: &result,
        context: &context,
        arguments: &arguments,
        commands: &commands,
    };
    folder.add(PROGRAM, program.render());
    folder.add(
        "build.sh",
        format!("#!/bin/sh\n# Builds and runs {PROGRAM}.\nset -e\ncd \"$(dirname \"$0\")\"\n{}\n", commands.join("\n")),
    );
    folder.write("repro")?;
    Ok((result, commands))
}

/// Returns those that are compiled beside the program.
fn add_sources(
    folder: &mut OutputFolder,
    candidate: &Candidate,
    prepared: &Prepared,
    script: &Script,
) -> Result<Vec<String>> {
    let files = &candidate.session().suite().files;
    let within = |path: &str| path.trim_start_matches("c-fixtures/").to_owned();
    let support = [files.listed("c-fixtures/support", ".c"), files.listed(SUPPORT, ".c")].concat();
    let support = support.into_iter().filter(|path| *path != REPLACED).map(within);
    let mut sources = support.chain(prepared.api().sources.iter().chain(&script.sources).cloned()).collect_vec();
    let fixture = Fixture::scan(files, &script.fixture, &sources)?;
    sources.extend(fixture.sources);
    for path in fixture.paths {
        folder.add(within(&path), files.get(&path).unwrap_or_default());
    }
    if prepared.manifest().include.is_empty() {
        let shipped = format!("include/{}", prepared.api().id);
        for (path, bytes) in files.under(&shipped) {
            folder.add(path.replacen(&shipped, "include", 1), bytes);
        }
    }
    if let Some(code) = prepared.linkage().stand_ins(prepared.manifest()) {
        folder.add("absent.c", code);
        sources.push("absent.c".to_owned());
    }
    Ok(sources)
}

/// Also returns the variable that leads the loader to the libraries.
fn build_line(
    folder: &mut OutputFolder,
    candidate: &Candidate,
    prepared: &Prepared,
    sources: &[String],
) -> Result<(String, Option<(String, String)>)> {
    let (manifest, builder) = (prepared.manifest(), candidate.session().builder()?);
    let absolute = |path: &Path| std::path::absolute(path).map(|path| path.display().to_string());
    let mut headers: Vec<String> = manifest.include.iter().map(|path| absolute(path)).try_collect()?;
    headers.extend(headers.is_empty().then(|| "include".to_owned()));
    let folders = headers.iter().map(String::as_str).chain([".", "support", "support/repro"]);
    let mut words = folders.map(|folder| format!("-I{folder}")).collect_vec();
    words.extend([prepared.api().flag()].into_iter().chain(manifest.rename_flags()).chain(manifest.cflags.clone()));
    words.extend(manifest.source_flags.iter().cloned().chain([PROGRAM.to_owned()]).chain(sources.iter().cloned()));
    for source in &manifest.sources {
        words.push(absolute(source)?);
    }

    let mut loader_path = Vec::new();
    for (number, library) in prepared.linkage().libraries(manifest).enumerate() {
        let is_reference = candidate.links_reference() && number + 1 == manifest.libraries.len();
        let name = library.file_name().unwrap_or_default().to_string_lossy();
        if is_reference {
            folder.copy(library, &*name)?;
        }
        let path = if is_reference { format!("./{name}") } else { absolute(library)? };
        loader_path.extend(path.rsplit_once('/').map(|(folder, _)| folder.to_owned()));
        words.push(path);
    }
    words.extend(prepared.linkage().ldflags().iter().cloned());
    words.extend(crate::build::system_libraries(&builder.toolchain.target).split(' ').map(str::to_owned));
    // A library may look for the fixture's scripted clock by name.
    words.extend((!builder.toolchain.is_windows()).then(|| "-rdynamic".to_owned()));
    words.extend(["-o", "repro"].map(str::to_owned));

    let dialect = if manifest.sources.iter().any(|source| is_cxx(source)) { "" } else { " -std=gnu11" };
    let variable = if builder.toolchain.is_apple() { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };
    let loader_path = (!loader_path.is_empty()).then(|| (variable.to_owned(), loader_path.iter().unique().join(":")));
    Ok((format!("{}{dialect} {}", builder.toolchain.command_line(), shell_line(words)), loader_path))
}
