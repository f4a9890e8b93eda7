//! The reference libraries, as files: unpacked for the host, and built with the user's cargo for another target.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;

use super::builder::{Builder, include_flags};
use super::cache::{Cache, Key};
use super::target::{Target, system_libraries};
use crate::embedded::{HOST, REFERENCE_LIBRARIES, REFERENCE_SOURCES, inflate};
use crate::model::ApiId;
use crate::process::run_tool;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LibraryKind {
    Shared,
    /// What a Windows program is linked to in order to use the shared library.
    Import,
    Static,
}

impl LibraryKind {
    pub fn all_for(target: &str) -> impl Iterator<Item = LibraryKind> {
        let is_windows = Target(target).has("windows");
        [Self::Shared, Self::Import, Self::Static].into_iter().filter(move |kind| is_windows || *kind != Self::Import)
    }

    fn file_name(self, target: Target, api: &str) -> String {
        let stem = library_stem(api);
        match self {
            LibraryKind::Static => format!("lib{stem}.a"),
            LibraryKind::Import => format!("lib{stem}.dll.a"),
            LibraryKind::Shared if target.has("windows") => format!("{stem}.dll"),
            LibraryKind::Shared if target.has("apple") => format!("lib{stem}.dylib"),
            LibraryKind::Shared => format!("lib{stem}.so"),
        }
    }
}

pub fn library_stem(api: &str) -> String {
    format!("tickproof_{}", api.replace('-', "_"))
}

fn no_reference(name: &str) -> anyhow::Error {
    anyhow!("this tickproof holds no reference crate `{name}`; name a library with --lib or --impl")
}

/// A reference that the suite gives as C files. None for a kind that they are not built into.
pub fn source_reference(
    builder: &Builder,
    api: &ApiId,
    sources: &[String],
    kind: LibraryKind,
) -> Result<Option<PathBuf>> {
    if kind != LibraryKind::Shared {
        return Ok(None);
    }
    let (toolchain, flags) = (&builder.toolchain, include_flags([builder.tree.join("include").join(&**api)]));
    let objects: Vec<PathBuf> =
        sources.iter().map(|source| builder.object(&builder.tree.join(source), &flags)).try_collect()?;
    let name = kind.file_name(Target(&toolchain.target), api);
    let key = Key::default().word(&toolchain.identity).words(&objects).word(&name);
    let folder = builder.cache.entry("reference", &key.name(), |folder| {
        fs::create_dir(folder)?;
        let mut command = toolchain.command();
        command.args(own_name_flag(Target(&toolchain.target), &name));
        command.arg("-shared").args(&objects).args(system_libraries(&toolchain.target).split(' '));
        run_tool(command.arg("-o").arg(folder.join(&name))).map(drop)
    });
    Ok(Some(folder.with_context(|| format!("cannot build the reference of `{api}`"))?.join(name)))
}

/// Without it, a program that is linked to the library by its path would ask the loader for that path.
fn own_name_flag(target: Target, file_name: &str) -> Option<String> {
    match ["windows", "aix", "wasi"].iter().any(|system| target.has(system)) {
        true => None,
        false if target.has("apple") => Some(format!("-Wl,-install_name,@rpath/{file_name}")),
        false => Some(format!("-Wl,-soname,{file_name}")),
    }
}

pub fn embedded_reference(cache: &Cache, api: &str, kind: LibraryKind) -> Result<PathBuf> {
    let name = kind.file_name(Target(HOST), api);
    let embedded = |name: &str| {
        let found = REFERENCE_LIBRARIES.iter().find(|(embedded, _)| *embedded == name);
        found.map(|(_, packed)| *packed).ok_or_else(|| no_reference(api))
    };
    let (packed, pool) = (embedded(&name)?, if kind == LibraryKind::Static { Some(embedded("pool")?) } else { None });
    let key = Key::default().bytes(packed).bytes(pool.unwrap_or_default());
    let folder = cache.entry("reference", &key.name(), |folder| {
        let mut library = inflate(packed);
        if let Some(pool) = pool.map(inflate) {
            let bounds = library.as_chunks().0.iter().map(|bound| u32::from_le_bytes(*bound) as usize);
            library = bounds.tuples().map(|(start, end)| &pool[start..end]).collect_vec().concat();
        }
        fs::create_dir(folder)?;
        Ok(fs::write(folder.join(&name), library)?)
    });
    Ok(folder.context("cannot unpack the reference")?.join(name))
}

/// The folder of Rust's standard library for the target, or else what to install.
pub fn rust_library_folder(target: Target) -> Result<PathBuf> {
    let advice = format!("run `rustup target add {}`, or name a library with --lib", target.0);
    let rustc = rust_tool("RUSTC", "rustc").with_context(|| format!("install Rust and {advice}"))?;
    let folder = run_tool(Command::new(rustc).args(["--print", "target-libdir", "--target", target.0]))
        .map_err(|_| anyhow!("Rust has no such target, so there is no reference; name a library with --lib"))?;
    let folder = PathBuf::from(folder.trim_end());
    ensure!(folder.is_dir(), "the reference needs Rust's standard library for the target; {advice}");
    Ok(folder)
}

fn rust_tool(variable: &str, usual: &str) -> Result<PathBuf> {
    which::which(env::var_os(variable).unwrap_or_else(|| usual.into())).map_err(|_| anyhow!("cannot find `{usual}`"))
}

pub fn cross_reference(builder: &Builder, api: &str, kind: LibraryKind) -> Result<PathBuf> {
    ensure!(REFERENCE_SOURCES.iter().any(|(path, _)| *path == format!("{api}/lib.rs")), no_reference(api));
    let target = Target(&builder.toolchain.target);
    let workspace = builder.cache.tree("sources", &REFERENCE_SOURCES)?;
    let key = Key::default().word(&workspace).word(target.0).word(&builder.toolchain.identity);
    let build_folder = builder.cache.path("cargo", &key.name());
    let name = kind.file_name(target, api);
    let folder = builder.cache.entry("reference", &key.clone().word(&name).name(), |folder| {
        // Each kind is built over the last one's files.
        let _alone = builder.cache.lock("cargo", &key.name())?;
        let mut cargo = Command::new(rust_tool("CARGO", "cargo")?);
        cargo.env("CARGO_ENCODED_RUSTFLAGS", rust_flags(builder, target)?).env_remove("RUSTC_WORKSPACE_WRAPPER");
        cargo.env("CARGO_TARGET_DIR", &build_folder).env("CARGO_BUILD_BUILD_DIR", &build_folder);
        cargo.args(["rustc", "--quiet", "--release", "--target", target.0, "--package", api, "--crate-type"]);
        cargo.arg(if kind == LibraryKind::Static { "staticlib" } else { "cdylib" });
        eprintln!("note: building {name} for {}, once", target.0);
        run_tool(cargo.arg("--manifest-path").arg(workspace.join("Cargo.toml")))?;
        fs::create_dir(folder)?;
        Ok(fs::copy(build_folder.join(target.0).join("release").join(&name), folder.join(&name)).map(drop)?)
    });
    Ok(folder.with_context(|| format!("cannot build the reference for {}", target.0))?.join(name))
}

/// Links with the fixtures' compiler.
fn rust_flags(builder: &Builder, target: Target) -> Result<OsString> {
    let flag = |name: &str, value: &std::ffi::OsStr| OsString::from_iter([name.as_ref(), value]);
    let standard_library = rust_library_folder(target)?;
    let compiler = builder.toolchain.command();
    let mut flags = vec![flag("-Clinker=", compiler.get_program())];
    flags.extend(compiler.get_args().map(|argument| flag("-Clink-arg=", argument)));
    if target.has("musl") {
        let unwinder = unwinder_as_libgcc(&builder.cache, &standard_library)?;
        flags.extend(["-Ctarget-feature=-crt-static".into(), flag("-Lnative=", unwinder.as_ref())]);
    }
    Ok(flags.join("\x1f".as_ref()))
}

/// Rust asks for `libgcc_s` in a shared library, and `musl-gcc` has only glibc's. Rust's own unwinder stands in.
fn unwinder_as_libgcc(cache: &Cache, standard_library: &Path) -> Result<PathBuf> {
    let script = format!("INPUT(\"{}\")\n", standard_library.join("self-contained/libunwind.a").display());
    cache.tree("generated", &[("libgcc_s.so", script.as_bytes())])
}
