//! Compiles each header by itself.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use bstr::ByteSlice;
use itertools::Itertools;

use super::inspector::{Finding, Inspector};
use crate::model::Unjudged;

/// A translation unit may not be empty, and a header may hold only macros.
const DECLARATION: &str = "typedef int tickproof_is_not_empty;\n";
const CXX: [&str; 4] = ["-x", "c++", "-std=c++17", "-pedantic-errors"];

pub fn as_c(inspector: &Inspector, standard: &str) -> Result<Vec<Finding>> {
    let allowed = format!("no error with -std={standard} -pedantic-errors");
    refusals(inspector, 1, &[&format!("-std={standard}"), "-pedantic-errors"], &allowed)
}

/// A header that is refused the first time too is for the other cases to report.
pub fn twice(inspector: &Inspector) -> Result<Vec<Finding>> {
    let mut findings = refusals(inspector, 2, &[], "no error when it is included twice")?;
    if !findings.is_empty() {
        let at_once = refusals(inspector, 1, &[], "")?;
        findings.retain(|finding| at_once.iter().all(|other| other.name != finding.name));
    }
    Ok(findings)
}

pub fn as_cxx(inspector: &Inspector) -> Result<Result<Vec<Finding>, Unjudged>> {
    if compile(inspector, DECLARATION, &CXX)?.is_err() {
        if !inspector.manifest.include.is_empty() {
            return Ok(Err(Unjudged::gap(
                "the C compiler has no C++ front end",
                "install its C++ compiler, such as g++",
            )));
        }
        // The suite's own headers are no reason to demand a second compiler of every user.
        return refusals(inspector, 1, &["-Werror=c++-compat"], "only what C and C++ have in common").map(Ok);
    }
    let mut findings = Vec::new();
    for header in &inspector.api.headers {
        match compile(inspector, &(inclusion(header) + &references(inspector)), &CXX)? {
            Ok(object) => findings.extend(cxx_linkage(inspector, header, &fs::read(object)?)),
            Err(printed) => findings.push(Finding::refusal(header, "no error as C++17, -pedantic-errors", &printed)),
        }
    }
    Ok(Ok(findings))
}

/// C++ that refers to each function. `::name` finds the namespace's only if the header declares none.
fn references(inspector: &Inspector) -> String {
    let symbols = || inspector.api.functions.keys().map(|function| inspector.manifest.symbol(function));
    let unless_macro = |symbol: &str, code: String| format!("#ifndef {symbol}\n{code}\n#endif\n");
    format!(
        "namespace undeclared {{\n{}}}\nusing namespace undeclared;\n\
         template <class T> void tickproof_keep(T *);\nvoid tickproof_refer() {{\n{}}}\n",
        symbols().map(|symbol| unless_macro(symbol, format!("int {symbol};"))).join(""),
        symbols().map(|symbol| unless_macro(symbol, format!("tickproof_keep(&::{symbol});"))).join(""),
    )
}

fn cxx_linkage(inspector: &Inspector, header: &str, object: &[u8]) -> Option<Finding> {
    let symbols = inspector.api.functions.keys().map(|function| inspector.manifest.symbol(function));
    let mangled = symbols.filter(|symbol| object.contains_str(format!("_Z{}{symbol}", symbol.len()))).join(", ");
    (!mangled.is_empty()).then(|| Finding {
        name: header.to_owned(),
        observed: format!("{header} gives C++ linkage to {mangled}"),
        allowed: "declarations within extern \"C\"".to_owned(),
        diagnostics: None,
    })
}

fn refusals(inspector: &Inspector, times: usize, flags: &[&str], allowed: &str) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for header in &inspector.api.headers {
        let printed = compile(inspector, &(inclusion(header).repeat(times) + DECLARATION), flags)?.err();
        let printed = printed.filter(|printed| !is_tolerated(inspector, printed));
        findings.extend(printed.map(|printed| Finding::refusal(header, allowed, &printed)));
    }
    Ok(findings)
}

fn is_tolerated(inspector: &Inspector, printed: &str) -> bool {
    let errors = printed.lines().filter_map(|line| Some(line.split_once("error: ")?.1)).collect_vec();
    let tolerated = &inspector.api.tolerated_in_headers;
    !errors.is_empty() && errors.iter().all(|error| tolerated.iter().any(|part| error.contains(part)))
}

pub fn inclusion(header: &str) -> String {
    format!("#include <{header}>\n")
}

/// The object, or what the compiler printed. A failure that is not the code's is an error.
fn compile(inspector: &Inspector, code: &str, flags: &[&str]) -> Result<Result<PathBuf, String>> {
    // The user's -Werror would turn remarks about our own flags into errors.
    let own = ["-Wno-error"].iter().chain(flags).map(OsString::from);
    let flags = inspector.flags.iter().cloned().chain(own).collect_vec();
    let builder = &inspector.builder;
    match builder.object(&builder.generated(code)?, &flags).map_err(|error| format!("{error:#}")) {
        Err(printed) if !printed.contains(" exited with status ") || printed.contains("No space left") => {
            Err(anyhow::anyhow!(printed))
        }
        outcome => Ok(outcome),
    }
}
