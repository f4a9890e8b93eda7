//! Holds the Rust reference to the shipped headers on every target of the matrix.
//!
//! bindgen reads the headers for a target. Assertions about its bindings are appended to a copy of each source file,
//! where they see private items too, and `cargo check --target` evaluates them. Nothing is linked or run.

mod assertions;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use assertions::{Assertions, Header};
use bindgen::{EnumVariation, Formatter};
use rstest::rstest;
use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const HOST: &str = env!("TICKPROOF_HOST");
/// Crates that define a part of an API without being named after it.
const SHARED: [(&str, &str); 3] =
    [("timer-core", "io-timer"), ("timer-core", "pio-timer"), ("remarks-core", "remarks-v1")];

#[rstest]
#[case::host(HOST, None)]
#[case::i686("i686-unknown-linux-gnu", Some("/usr/i686-linux-gnu/include"))]
#[case::aarch64("aarch64-unknown-linux-gnu", Some("/usr/aarch64-linux-gnu/include"))]
#[case::s390x("s390x-unknown-linux-gnu", Some("/usr/s390x-linux-gnu/include"))]
#[case::musl("x86_64-unknown-linux-musl", Some("/usr/include/x86_64-linux-musl"))]
#[case::windows("x86_64-pc-windows-gnu", Some("/usr/x86_64-w64-mingw32/include"))]
fn the_reference_matches_the_headers(#[case] target: &str, #[case] c_library: Option<&str>) {
    if is_possible(target, c_library) {
        check(target, c_library, &[]).unwrap_or_else(|printed| panic!("{printed}"));
    }
}

#[test]
fn a_header_that_differs_is_noticed() {
    let edits = [
        ("omrthread_sleep(int64_t", "omrthread_sleep(int32_t", "omr-thread::omrthread_sleep"),
        ("userTime;\n    int64_t sysTime;", "sysTime;\n    int64_t userTime;", "omrthread_thread_time_t.userTime"),
        ("ERR_INVALID_VALUE 15", "ERR_INVALID_VALUE 51", "omr-thread::J9THREAD_ERR_INVALID_VALUE"),
        ("uint64_t exits;", "uint64_t exits, more;", "cfa-stats::cfa_stats"),
    ];
    if is_possible(HOST, None) {
        let printed = check(HOST, None, &edits.map(|(old, new, _)| (old, new))).unwrap_err();
        for (.., subject) in edits {
            assert!(printed.contains(&format!("{subject} is not as in the header")), "{subject}:\n{printed}");
        }
    }
}

fn is_possible(target: &str, c_library: Option<&str>) -> bool {
    let rust = Command::new("rustc").args(["--print", "target-libdir", "--target", target]).output().unwrap();
    let folders =
        [String::from_utf8_lossy(&rust.stdout).trim().to_owned()].into_iter().chain(c_library.map(String::from));
    let mut absent: Vec<String> = folders.filter(|folder| !Path::new(folder).is_dir()).collect();
    absent.extend(clang_sys::load().err().map(|_| "libclang".to_owned()));
    if !absent.is_empty() {
        assert!(std::env::var_os("TICKPROOF_REQUIRE_ALL").is_none_or(|value| value != "1"), "there is no {absent:?}");
        eprintln!("skipped: there is no {absent:?}");
    }
    absent.is_empty()
}

/// `edits` are made to the headers first. An error is what the compiler printed.
fn check(target: &str, c_library: Option<&str>, edits: &[(&str, &str)]) -> Result<(), String> {
    // One folder for all targets, so that they share what is built for the host.
    let workspace = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reference-abi");
    fs::create_dir_all(&workspace).unwrap();
    let turn = File::create(workspace.join("lock")).unwrap();
    turn.lock().unwrap();
    let _ = fs::remove_dir_all(workspace.join("crates"));

    let mut bindings = String::new();
    let mut headers = Vec::new();
    let has_a_crate = |api: &String| Path::new(ROOT).join("implementations/reference").join(api).is_dir();
    for api in names_in(&Path::new(ROOT).join("include")).into_iter().filter(has_a_crate) {
        let code = read_headers(&workspace, &api, target, c_library, edits);
        let header = Header { api, items: syn::parse_file(&code).unwrap().items };
        bindings +=
            &format!("pub mod {} {{\n{code}\n{}}}\n", header.module(), assertions::shapes(&header.items, "crate"));
        headers.push(header);
    }
    write(&workspace.join("crates/shapes/src/bindings.rs"), &bindings);
    write(&workspace.join("crates/shapes/src/lib.rs"), include_str!("shapes.rs"));
    write(&workspace.join("crates/shapes/Cargo.toml"), "[package]\nname = 'shapes'\nedition = '2024'\n");
    write(&workspace.join("Cargo.toml"), "[workspace]\nresolver = '3'\nmembers = ['crates/*']\n");
    fs::copy(Path::new(ROOT).join("Cargo.lock"), workspace.join("Cargo.lock")).unwrap();

    let covered = copy_reference(&workspace.join("crates"), &headers);
    for header in &headers {
        for function in header.functions().map(|signature| format!("{}::{}", header.api, signature.ident)) {
            assert!(covered.contains(&function), "the reference has no {function}");
        }
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["check", "--quiet", "--keep-going", "--message-format=short", "--target", target])
        .current_dir(&workspace);
    let output = cargo.env("CARGO_TARGET_DIR", workspace.join("target")).env_remove("RUSTFLAGS").output().unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) }
}

fn read_headers(workspace: &Path, api: &str, target: &str, c_library: Option<&str>, edits: &[(&str, &str)]) -> String {
    let (shipped, copy) = (Path::new(ROOT).join("include").join(api), workspace.join("include").join(api));
    let mut includes = String::new();
    for name in files_in(&shipped) {
        let text = fs::read_to_string(shipped.join(&name)).unwrap();
        write(&copy.join(&name), &edits.iter().fold(text, |text, (old, new)| text.replace(old, new)));
        includes += &format!("#include <{}>\n", name.display());
    }
    write(&workspace.join("all.h"), &includes);
    bindgen::Builder::default()
        .header(workspace.join("all.h").to_string_lossy())
        .clang_args([format!("--target={target}"), format!("-I{}", copy.display())])
        .clang_args(c_library.into_iter().flat_map(|folder| ["-nostdlibinc", "-idirafter", folder]))
        .detect_include_paths(false)
        .allowlist_file(regex_lite::escape(&copy.to_string_lossy()) + "/.*")
        .default_enum_style(EnumVariation::NewType { is_bitfield: false, is_global: true })
        .prepend_enum_name(false)
        .clang_macro_fallback()
        .clang_macro_fallback_build_dir(workspace)
        .rust_edition(bindgen::RustEdition::Edition2024)
        .rust_target("1.89".parse().unwrap())
        .generate_comments(false)
        .formatter(Formatter::None)
        .generate()
        .unwrap()
        .to_string()
}

/// Returns what the assertions cover.
fn copy_reference(crates: &Path, headers: &[Header]) -> BTreeSet<String> {
    let reference = Path::new(ROOT).join("implementations/reference");
    let mut covered = BTreeSet::new();
    for name in files_in(&reference) {
        let Ok(mut text) = fs::read_to_string(reference.join(&name)) else { continue };
        let package = name.iter().next().unwrap().to_str().unwrap();
        if name == Path::new(package).join("Cargo.toml") {
            text += "\n[dependencies.shapes]\npath = '../shapes'\n";
        } else if name.starts_with(Path::new(package).join("src"))
            && name.extension().is_some_and(|suffix| suffix == "rs")
        {
            let items = syn::parse_file(&text).unwrap().items;
            let is_ours = |header: &&Header| header.api == package || SHARED.contains(&(package, &header.api));
            let mut assertions = Assertions::default();
            for header in headers.iter().filter(is_ours) {
                items.iter().for_each(|item| assertions.add(header, item, &items));
            }
            text += &(assertions::shapes(&items, "::shapes") + &assertions.code);
            covered.extend(assertions.covered);
        }
        write(&crates.join(name), &text);
    }
    covered
}

fn names_in(folder: &Path) -> Vec<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries =
        WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| entry.file_name() != "target");
    let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    files.map(|entry| entry.path().strip_prefix(folder).unwrap().to_owned()).collect()
}

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}
