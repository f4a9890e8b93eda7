//! Compiles a source, or finds that the cache holds what the compiler would make of it now.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::builder::{Builder, is_cxx};
use super::cache::{Key, hash_file};
use super::flag_files::named_paths;
use crate::process::run_tool;

/// Stands for the unpacked suite in keys, so that one edited file does not rebuild all the others.
const TREE: &str = "<suite>";

pub struct Compilation<'a> {
    builder: &'a Builder,
    source: &'a Path,
    flags: &'a [OsString],
    /// The same for every version of the source and its headers.
    pub key: Key,
}

impl<'a> Compilation<'a> {
    pub fn new(builder: &'a Builder, source: &'a Path, flags: &'a [OsString]) -> Compilation<'a> {
        let key = Key::default().word(&builder.toolchain.identity).word(portable(builder, source));
        let key = key.words(flags.iter().map(|flag| portable(builder, flag.as_ref())));
        Compilation { builder, source, flags, key }
    }

    pub fn object(&self) -> Result<PathBuf> {
        let Builder { cache, toolchain, tree, .. } = self.builder;
        let mut foreign = named_paths(self.flags);
        foreign.retain(|path| !path.starts_with(tree));
        foreign.extend(toolchain.named_paths.iter().cloned());
        let object = match foreign.is_empty() && self.source.starts_with(cache.root()) {
            true => self.by_recorded_headers(),
            false => self.by_preprocessing(foreign.iter().filter(|path| path.is_file())),
        };
        object.with_context(|| {
            format!("cannot compile {}", self.source.strip_prefix(tree).unwrap_or(self.source).display())
        })
    }

    fn command(&self) -> Command {
        let mut command = self.builder.toolchain.command();
        command.arg(if is_cxx(self.source) { "-std=gnu++17" } else { "-std=gnu11" });
        // WASI has no threads, and with this flag its thread-local variables get no storage.
        command.args((!self.builder.toolchain.is_wasi()).then_some("-pthread")).args(self.flags);
        command
    }

    fn compile(&self, mut command: Command, object: &Path) -> Result<()> {
        // Link-time optimisation would move the library's code into the fixture, and hide who supplies it.
        run_tool(command.args(["-fno-lto", "-c"]).arg(self.source).arg("-o").arg(object)).map(drop)
    }

    /// Any file of the user's may have appeared or changed, so only the preprocessor knows what it would read.
    fn by_preprocessing<'p>(&self, named: impl Iterator<Item = &'p PathBuf>) -> Result<PathBuf> {
        let cache = &self.builder.cache;
        let staging = cache.staging("objects")?;
        let output = staging.path().join("output");
        fs::write(&output, "")?;
        run_tool(self.command().arg("-E").arg(self.source).arg("-o").arg(&output))?;
        let text = [fs::read(self.source)?, fs::read(&output)?].concat();
        // The assembler reads these files, and tells nobody.
        if text.contains_str(".incbin") || text.contains_str(".include") {
            self.compile(self.command(), &output)?;
            let name = self.key.versioned(&Key::default().word(hash_file(&output)?)) + ".o";
            return cache.entry("objects", &name, |object| Ok(fs::rename(&output, object)?));
        }
        let hashes: Vec<String> = named.map(|file| self.builder.hash(file)).collect::<Result<_>>()?;
        let name = self.key.versioned(&Key::default().bytes(&text).words(hashes)) + ".o";
        cache.entry("objects", &name, |object| self.compile(self.command(), object))
    }

    /// Only the suite's files and the system's go in. While the same headers exist, the same ones are read.
    fn by_recorded_headers(&self) -> Result<PathBuf> {
        let cache = &self.builder.cache;
        let key = self.key.clone().word(self.builder.header_names()?).word(self.builder.hash(self.source)?);
        let record = format!("{}.headers", key.name());
        let cached = || {
            let headers = fs::read_to_string(cache.intact("objects", &record)?).ok()?;
            cache.intact("objects", &self.name_with(&key, &headers).ok()?)
        };
        if let Some(object) = cached() {
            return Ok(object);
        }
        let _lock = cache.lock("objects", &record)?;
        if let Some(made_meanwhile) = cached() {
            return Ok(made_meanwhile);
        }
        let staging = cache.staging("objects")?;
        let (object, rule) = (staging.path().join("object.o"), staging.path().join("object.d"));
        let mut command = self.command();
        command.args(["-MD", "-MT", "object", "-MF"]).arg(&rule);
        self.compile(command, &object)?;

        let headers = prerequisites(&fs::read_to_string(&rule)?);
        let headers: String = headers.iter().map(|header| portable(self.builder, header.as_ref()) + "\n").collect();
        let name = self.name_with(&key, &headers)?;
        cache.install(&object, "objects", &name)?;
        fs::write(&rule, headers)?;
        cache.install(&rule, "objects", &record)?;
        Ok(cache.path("objects", &name))
    }

    fn name_with(&self, key: &Key, headers: &str) -> Result<String> {
        let on_disk =
            |header: &str| Path::new(header).strip_prefix(TREE).map_or(header.into(), |p| self.builder.tree.join(p));
        let hashes: Vec<String> =
            headers.lines().map(|header: &str| self.builder.hash(&on_disk(header))).collect::<Result<_>>()?;
        Ok(format!("{}.o", key.clone().words(hashes).name()))
    }
}

fn portable(builder: &Builder, path: &Path) -> String {
    path.to_string_lossy().replace(&*builder.tree.to_string_lossy(), TREE)
}

/// The files in the make rule that a compiler writes for `-MD`.
fn prerequisites(rule: &str) -> Vec<String> {
    let joined = rule.trim_start_matches("object:").replace("\\\n", " ").replace("\\ ", "\0");
    let unescape = |word: &str| word.replace('\0', " ").replace("\\#", "#").replace("$$", "$");
    joined.split_ascii_whitespace().map(unescape).collect()
}
