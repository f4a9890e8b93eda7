//! Has bindgen read the shipped headers and the implementer's, as the target's compiler would see them.

use std::ffi::OsString;

use anyhow::{Context, Result};
use bindgen::{Builder as Bindgen, EnumVariation, Formatter};
use itertools::Itertools;

use super::alone::inclusion;
use super::inspector::Inspector;
use super::interface::{Interface, MACRO_PREFIX, TARGET_FACTS};
use crate::build::header_folders_in;
use crate::model::Unjudged;
use crate::process::{run_quietly, scratch_folder, unless_it_panics};

/// Of a compiler's options, those that change what a header means. libclang may not know the others.
const WITH_A_VALUE: [&str; 3] = ["-D", "-U", "-include"];
const SWITCHES: [&str; 6] = ["-m32", "-m64", "-fshort-enums", "-fpack-struct", "-fsigned-char", "-funsigned-char"];

/// The shipped interface, then the implementer's.
pub fn read_both(inspector: &Inspector) -> Result<(Interface, Interface), Unjudged> {
    let inspector = inspector.clone();
    match unless_it_panics(move || load_and_read(&inspector)) {
        Ok(Some(outcome)) => outcome,
        Ok(None) => Err(Unjudged::Inconclusive("bindgen gave up on the headers".to_owned())),
        Err(error) => Err(Unjudged::Inconclusive(format!("cannot start a thread to read the headers: {error}"))),
    }
}

fn load_and_read(inspector: &Inspector) -> Result<(Interface, Interface), Unjudged> {
    if clang_sys::load().is_err() {
        return Err(Unjudged::gap(
            "comparing headers needs libclang",
            "install it, or set LIBCLANG_PATH to its folder",
        ));
    }
    read(inspector).map_err(|error| Unjudged::Inconclusive(format!("{error:#}").trim_end().to_owned()))
}

fn read(inspector: &Inspector) -> Result<(Interface, Interface)> {
    let Inspector { builder, api, manifest, flags, .. } = inspector;
    let includes: String = api.headers.iter().map(|header| inclusion(header)).collect();
    let shipped = builder.tree.join("include").join(&*api.id);
    let our_flags = ["-I".into(), shipped.clone().into()].into_iter().chain(manifest.cflags.iter().map(OsString::from));
    let our_reader = reader(inspector, &our_flags.collect_vec())?
        .allowlist_file(regex_lite::escape(&shipped.to_string_lossy()) + "/.*");

    // bindgen finds which macros are integers, but only clang gives their values the types of C.
    let finder = our_reader.clone().clang_macro_fallback().clang_macro_fallback_build_dir(scratch_folder()?);
    let found = parse(inspector, finder, includes.clone()).context("cannot read the shipped headers")?;
    let evaluation =
        |name: &String| format!("#ifdef {name}\nconst long long {MACRO_PREFIX}{name} = ({name});\n#endif\n");
    let code = includes + &found.constants.keys().map(evaluation).join("");
    let ours = parse(inspector, our_reader, code.clone()).context("cannot read the shipped headers")?;

    let symbols = api.functions.keys().map(|function| manifest.symbol(function)).collect_vec();
    let as_macro = |symbol: &&str| format!("#ifdef {symbol}\nconst int {MACRO_PREFIX}{symbol} = 0;\n#endif\n");
    let their_reader = reader(inspector, flags)?.allowlist_type(".*").allowlist_function(symbols.join("|"));
    let their_reader = their_reader.allowlist_var(found.constants.keys().join("|"));
    let theirs = parse(inspector, their_reader, code + &symbols.iter().map(as_macro).join(""));
    Ok((ours, theirs.context("libclang cannot read the implementation's headers")?))
}

fn reader(inspector: &Inspector, flags: &[OsString]) -> Result<Bindgen> {
    Ok(Bindgen::default()
        .clang_args(clang_arguments(inspector, flags)?)
        .detect_include_paths(false)
        .allowlist_var("tickproof_.*")
        .default_enum_style(EnumVariation::NewType { is_bitfield: false, is_global: true })
        .prepend_enum_name(false)
        .generate_comments(false)
        .formatter(Formatter::None))
}

fn parse(inspector: &Inspector, reader: Bindgen, code: String) -> Result<Interface> {
    let source = inspector.builder.generated(&(code + TARGET_FACTS))?;
    let bindings = reader.header(source.to_string_lossy()).generate()?;
    Interface::from_bindings(&bindings.to_string())
}

fn clang_arguments(inspector: &Inspector, flags: &[OsString]) -> Result<Vec<String>> {
    let toolchain = &inspector.builder.toolchain;
    let mut command = toolchain.command();
    command.args(flags);
    let given = command.get_args().map(|word| word.to_string_lossy().into_owned()).collect_vec();

    let mut arguments = ["-w", "-std=gnu11", "-nostdlibinc"].map(String::from).to_vec();
    arguments.push(format!("--target={}", toolchain.target));
    let mut words = given.into_iter();
    while let Some(word) = words.next() {
        if WITH_A_VALUE.contains(&word.as_str()) {
            arguments.extend([word].into_iter().chain(words.next()));
        } else if WITH_A_VALUE.iter().chain(&SWITCHES).any(|option| word.starts_with(option)) {
            arguments.push(word);
        }
    }
    // After clang's own stddef.h and the like, which suit it better than another compiler's.
    let listing = run_quietly(command.env("LC_ALL", "C").args(["-E", "-v", "-x", "c", "/dev/null"]))?.stderr;
    arguments.extend(header_folders_in(&listing).flat_map(|folder| ["-idirafter".to_owned(), folder.to_owned()]));
    Ok(arguments)
}
