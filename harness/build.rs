//! Embeds the suite, builds the reference libraries, and embeds those with their sources.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use miniz_oxide::deflate::compress_to_vec;
use walkdir::WalkDir;

const SUITE_FOLDERS: [&str; 5] = ["cases", "c-fixtures", "include", "platforms", "implementations"];
const POOL: &str = "pool";

/// Gives a shared library its soname or its install name.
const OWN_NAME_SCRIPT: &str = r#"fn main() {
    let target = std::env::var("TARGET").unwrap();
    if target.contains("apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libSTEM.dylib");
    } else if !["windows", "aix", "wasi"].iter().any(|system| target.contains(system)) {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libSTEM.so");
    }
}
"#;

/// Embedded name to file on disk.
type Listing = BTreeMap<String, PathBuf>;

fn main() -> Result<()> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let target = env::var("TARGET")?;
    println!("cargo::rustc-env=TICKPROOF_HOST={target}");

    let mut suite = Listing::new();
    for folder in SUITE_FOLDERS {
        suite.extend(watch_files(&root.join(folder), folder)?);
    }
    suite.retain(|name, _| !name.starts_with("implementations/reference/"));

    let workspace = out.join("reference");
    let crates = reference_crates();
    let apis: Vec<&str> = crates
        .keys()
        .map(String::as_str)
        .filter(|name| suite.contains_key(&format!("cases/{name}/api.toml")))
        .collect();
    let mut sources = write_workspace(&workspace, &crates, &apis)?;

    // Lets `cargo check` reach a target that this machine cannot link for.
    println!("cargo::rerun-if-env-changed=TICKPROOF_BUILD_NO_REFERENCE");
    let libraries = if apis.is_empty() || env::var_os("TICKPROOF_BUILD_NO_REFERENCE").is_some() {
        Listing::new()
    } else {
        build_libraries(&workspace, &out.join("libraries"), &target, &apis)?
    };
    // A build for another target then takes the same versions as this one.
    sources.extend(
        Some(workspace.join("Cargo.lock")).filter(|lock| lock.exists()).map(|lock| ("Cargo.lock".into(), lock)),
    );

    let mut code = String::from("pub static REFERENCE_LIBRARIES: &[(&str, &[u8])] = &[\n");
    for (name, path) in libraries {
        writeln!(code, "({name:?}, include_bytes!({path:?})),")?;
    }
    code.push_str("];\n");
    for (table, listing) in [("PACKED_SUITE", suite), ("PACKED_SOURCES", sources)] {
        let contents: Vec<Vec<u8>> = listing.values().map(fs::read).collect::<Result<_, _>>()?;
        let sizes: Vec<_> = listing.keys().zip(contents.iter().map(Vec::len)).collect();
        let path = out.join(format!("{table}.deflate"));
        compress(&contents.concat(), &path)?;
        writeln!(code, "static {table}: Packed = Packed {{ sizes: &{sizes:?}, bytes: include_bytes!({path:?}) }};")?;
    }
    write_if_changed(&out.join("embedded.rs"), code.as_bytes())
}

/// The source folder of each reference crate, which its build script announced.
fn reference_crates() -> BTreeMap<String, PathBuf> {
    env::vars_os()
        .filter_map(|(key, folder)| {
            let name = key.to_str()?.strip_prefix("DEP_TICKPROOF_")?.strip_suffix("_SRC")?;
            Some((name.to_lowercase().replace('_', "-"), folder.into()))
        })
        .collect()
}

fn watch_files(folder: &Path, prefix: &str) -> Result<Listing> {
    let mut listing = Listing::new();
    if !folder.exists() {
        return Ok(listing);
    }
    println!("cargo::rerun-if-changed={}", folder.display());
    let is_source = |name: &str| !name.starts_with('.') && name != "target" && name != "Cargo.lock";
    for entry in WalkDir::new(folder).into_iter().filter_entry(|entry| is_source(&entry.file_name().to_string_lossy()))
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            listing.insert(format!("{prefix}/{}", entry.path().strip_prefix(folder)?.display()), entry.into_path());
        }
    }
    Ok(listing)
}

/// A workspace with one member for each API, which turns its crate into a C library.
fn write_workspace(workspace: &Path, crates: &BTreeMap<String, PathBuf>, apis: &[&str]) -> Result<Listing> {
    let mut files = BTreeMap::<String, Vec<u8>>::new();
    // Link-time optimisation would compile the standard library again for each API.
    let mut manifest = format!(
        "[workspace]\nresolver = \"3\"\nmembers = {apis:?}\nexclude = [\"crates\"]\n\n\
         [profile.release]\ncodegen-units = 1\nstrip = \"debuginfo\"\n\n[patch.crates-io]\n"
    );
    for (name, folder) in crates {
        writeln!(manifest, "tickproof-{name} = {{ path = \"crates/{name}\" }}")?;
        for (file, path) in watch_files(folder, &format!("crates/{name}"))? {
            files.insert(file, fs::read(path)?);
        }
    }
    files.insert("Cargo.toml".into(), manifest.into());
    for api in apis {
        let member = format!(
            "[package]\nname = \"{api}\"\nedition = \"2024\"\n\n\
             [lib]\nname = \"{}\"\npath = \"lib.rs\"\ncrate-type = [\"cdylib\", \"staticlib\"]\n\n\
             [dependencies]\nreference = {{ package = \"tickproof-{api}\", path = \"../crates/{api}\" }}\n",
            library_name(api)
        );
        files.insert(format!("{api}/Cargo.toml"), member.into());
        files.insert(format!("{api}/build.rs"), OWN_NAME_SCRIPT.replace("STEM", &library_name(api)).into());
        files.insert(format!("{api}/lib.rs"), "extern crate reference;\n".into());
    }
    for (name, bytes) in &files {
        write_if_changed(&workspace.join(name), bytes)?;
    }
    Ok(files.into_keys().map(|name| (name.clone(), workspace.join(name))).collect())
}

fn library_name(api: &str) -> String {
    format!("tickproof_{}", api.replace('-', "_"))
}

fn build_libraries(workspace: &Path, packed: &Path, target: &str, apis: &[&str]) -> Result<Listing> {
    let build_folder = workspace.join("target");
    let cargo = |extra: &[&str]| -> Result<bool> {
        let mut command = Command::new(env::var("CARGO")?);
        command.current_dir(workspace).args(["build", "--release", "--target", target]).args(extra);
        command.env("CARGO_TARGET_DIR", &build_folder).env("CARGO_BUILD_BUILD_DIR", &build_folder);
        // Lints, coverage and sanitizers that are meant for the harness would spoil a C library.
        for variable in ["RUSTC_WORKSPACE_WRAPPER", "RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS"] {
            command.env_remove(variable);
        }
        Ok(command.status()?.success())
    };
    // Vendored dependencies are out of the inner build's sight when the target folder is elsewhere.
    ensure!(cargo(&["--offline"])? || cargo(&[])?, "the reference libraries did not build");

    let built = |name: &str| build_folder.join(target).join("release").join(name);
    let shared_suffix = if target.contains("apple") { "dylib" } else { "so" };
    let names = |suffix: &str| apis.iter().map(|api| format!("lib{}.{suffix}", library_name(api))).collect::<Vec<_>>();
    let (shared, archives) = (names(shared_suffix), names("a"));
    let all = shared.iter().chain(&archives).cloned().chain([POOL.to_owned()]);
    let listing: Listing = all.map(|name| (name.clone(), packed.join(name + ".deflate"))).collect();

    let modified = |path: &Path| fs::metadata(path).and_then(|status| status.modified()).ok();
    if shared.iter().chain(&archives).any(|name| modified(&built(name)) >= modified(&listing[POOL])) {
        fs::create_dir_all(packed)?;
        for name in &shared {
            compress(&fs::read(built(name))?, &listing[name])?;
        }
        let (is_strippable, mut pool) = (target.contains("linux") && env::var("HOST")? == target, Pool::default());
        for name in &archives {
            let archive = if is_strippable { stripped(&built(name), packed)? } else { fs::read(built(name))? };
            compress(&pool.absorb(&archive)?, &listing[name])?;
        }
        compress(&pool.bytes, &listing[POOL])?;
    }
    Ok(listing)
}

/// Four fifths of an archive are the standard library's bitcode and debugging information.
fn stripped(archive: &Path, folder: &Path) -> Result<Vec<u8>> {
    let (mut objcopy, copy) = (Command::new("objcopy"), folder.join("stripped.a"));
    objcopy.args(["--strip-debug", "--remove-section=.llvmbc", "--remove-section=.llvmcmd"]).arg(archive).arg(&copy);
    ensure!(objcopy.status().context("cannot start objcopy, which binutils has")?.success(), "objcopy failed");
    Ok(fs::read(copy)?)
}

/// The members of all archives, each once, since every archive holds the standard library.
#[derive(Default)]
struct Pool {
    bytes: Vec<u8>,
    starts: HashMap<Vec<u8>, usize>,
}

impl Pool {
    /// Returns the ranges of the pool that make up the archive.
    fn absorb(&mut self, archive: &[u8]) -> Result<Vec<u8>> {
        const HEADER: usize = 60;
        const SIZE_FIELD: std::ops::Range<usize> = 48..58;
        let (magic, mut rest) = archive.split_at("!<arch>\n".len());
        let mut pieces = vec![magic];
        while let Some((header, members)) = rest.split_at_checked(HEADER) {
            let size: usize = str::from_utf8(&header[SIZE_FIELD])?.trim().parse()?;
            let member;
            (member, rest) = members.split_at(size.next_multiple_of(2).min(members.len()));
            pieces.extend([header, member]);
        }
        let mut ranges = Vec::new();
        for piece in pieces {
            let start = *self.starts.entry(piece.to_owned()).or_insert_with(|| {
                self.bytes.extend_from_slice(piece);
                self.bytes.len() - piece.len()
            });
            ranges.extend([u32::try_from(start)?, u32::try_from(start + piece.len())?].map(u32::to_le_bytes).concat());
        }
        Ok(ranges)
    }
}

fn compress(bytes: &[u8], path: &Path) -> Result<()> {
    let partial = path.with_extension("partial");
    fs::write(&partial, compress_to_vec(bytes, 6))?;
    Ok(fs::rename(partial, path)?)
}

/// An untouched file keeps its timestamp, so nothing is compiled again.
fn write_if_changed(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|existing| existing == bytes) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().context("a file has a folder")?)?;
    Ok(fs::write(path, bytes)?)
}
