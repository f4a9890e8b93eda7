//! The commands that build and run a reproducer with one library, and a trial of them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{fmt, fs};

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use tempfile::TempDir;

use super::c;
use super::draft::Draft;
use super::problem::Problem;
use crate::build::{Target, header_flags, is_cxx, system_libraries};
use crate::engine::Candidate;
use crate::model::Ending;
use crate::model::text::shell_line;
use crate::process::{self, Limits};
use crate::run::Launcher;

pub const PROGRAM: &str = "repro.c";
/// What the harness adds to a compiler's command, and a reader has no use for.
const NOISE: [&str; 9] =
    ["-m64", "-march=x86-64", "-O0", "-ffunction-sections", "-fdata-sections", "-fPIC", "-w", "-Wall", "-Wextra"];
/// A program reports its own hang, so a trial waits longer than it does.
const GRACE: Duration = Duration::from_secs(30);
const MOST_DISK_MIB: u64 = 1024;

#[derive(Default)]
pub struct Recipe {
    /// What lies beside the program: the shipped headers and the reference, where they are used.
    pub files: Vec<(String, Vec<u8>)>,
    /// Commands that give libraries the names by which they are loaded.
    links: Vec<String>,
    compiler: Vec<String>,
    /// The library's sources with their flags, and the objects that the cache has of them.
    sources: Vec<String>,
    objects: Vec<String>,
    libraries: Vec<String>,
    environment: Vec<(String, String)>,
    runner: Option<String>,
    executable: &'static str,
    /// Functions that the library lacks.
    absent: Vec<String>,
    timeout: Duration,
    memory_mib: u64,
}

pub struct Built {
    folder: TempDir,
    command: String,
    timeout: Duration,
    memory_mib: u64,
}

pub struct Trial {
    pub ending: Ending,
    pub output: String,
    pub duration: Duration,
}

/// What the compiler said.
#[derive(Debug)]
pub struct Unbuilt(String);

impl fmt::Display for Unbuilt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "it does not build: {}", self.0)
    }
}

impl Recipe {
    pub fn new(candidate: &Candidate, problem: &Problem) -> Result<Recipe> {
        let (session, prepared) = (candidate.session(), candidate.prepared(&problem.id.api())?);
        let (manifest, builder, linkage) = (prepared.manifest(), session.builder()?, prepared.linkage());
        let (toolchain, is_host) = (&builder.toolchain, Target(session.target()).is_host());
        let mut recipe = Recipe {
            compiler: shlex::split(&toolchain.command_line()).context("the compiler's command cannot be split")?,
            runner: session.launcher()?.runner_line(),
            executable: if toolchain.is_windows() { "repro.exe" } else { "repro" },
            absent: linkage.absent().map(|function| manifest.symbol(function).to_owned()).collect(),
            environment: manifest.env.clone().into_iter().chain(problem.env.clone()).collect(),
            timeout: session.setup().timeout() + GRACE,
            memory_mib: session.setup().memory_mib(),
            ..Recipe::default()
        };
        // A cross-compiler may depend on any of its flags.
        recipe.compiler.retain(|word| !NOISE.contains(&word.as_str()) || !is_host && word.starts_with("-m"));
        if manifest.include.is_empty() {
            let shipped = format!("include/{}", prepared.api().id);
            let headers = session.suite().files.under(&shipped);
            recipe.files.extend(headers.map(|(path, bytes)| (path.replacen(&shipped, "include", 1), bytes.to_vec())));
            recipe.compiler.push("-Iinclude".to_owned());
        }
        for folder in &manifest.include {
            recipe.compiler.push(format!("-I{}", absolute(folder)?));
        }
        recipe
            .compiler
            .extend((!manifest.sources.iter().any(|source| is_cxx(source))).then(|| "-std=gnu11".to_owned()));
        recipe.compiler.extend(manifest.rename_flags().chain(manifest.cflags.clone()));

        let flags =
            manifest.source_flags.iter().map(OsString::from).chain(header_flags(&builder, prepared.api(), manifest)?);
        let flags = flags.collect_vec();
        recipe.sources.clone_from(&manifest.source_flags);
        for source in &manifest.sources {
            recipe.sources.push(absolute(source)?);
            recipe.objects.push(absolute(&builder.object(&std::path::absolute(source)?, &flags)?)?);
        }

        let mut folders = Vec::new();
        for (number, library) in linkage.libraries(manifest).enumerate() {
            let (name, read) = (library.file_name().unwrap_or_default().to_string_lossy(), builder.library(library)?);
            let is_reference = candidate.links_reference() && number + 1 == manifest.libraries.len();
            if is_reference {
                recipe.files.push((name.to_string(), fs::read(library)?));
            }
            let path = if is_reference { format!("./{name}") } else { absolute(library)? };
            let is_found =
                |name: &str| fs::canonicalize(library.with_file_name(name)).ok() == fs::canonicalize(library).ok();
            let loaded_as = read.own_name.as_deref().filter(|own| !own.contains('/') && !is_found(own));
            if let Some(own) = loaded_as.or((name.ends_with(".dll") && !is_reference).then_some(&name)) {
                recipe.links.push(shell_line(["ln", "-sf", &path, own]));
                folders.insert(0, ".".to_owned());
            }
            if !name.ends_with(".a") {
                folders.extend(path.rsplit_once('/').map(|(folder, _)| folder.to_owned()));
            }
            recipe.libraries.push(path);
        }
        if recipe.libraries.iter().filter(|path| path.ends_with(".a")).count() > 1 && !toolchain.is_apple() {
            recipe.libraries.insert(0, "-Wl,--start-group".to_owned());
            recipe.libraries.push("-Wl,--end-group".to_owned());
        }
        recipe.libraries.extend(linkage.ldflags().iter().cloned());
        recipe.libraries.extend(system_libraries(&toolchain.target).split(' ').map(str::to_owned));
        if !toolchain.is_windows() {
            // A library may look for the program's own clock by name.
            recipe.libraries.push("-rdynamic".to_owned());
            let variable = if toolchain.is_apple() { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };
            recipe
                .environment
                .extend((!folders.is_empty()).then(|| (variable.to_owned(), folders.iter().unique().join(":"))));
        }
        let of_runner = session
            .launcher()?
            .runner_environment()
            .iter()
            .map(|(name, value)| (name.to_string(), value.to_string_lossy().into_owned()))
            .collect_vec();
        recipe.environment.extend(of_runner);
        if recipe.runner.as_ref().is_some_and(|runner| runner.contains("valgrind")) {
            let options = "-q --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=definite";
            recipe.environment.push(("VALGRIND_OPTS".to_owned(), options.to_owned()));
        }
        Ok(recipe)
    }

    /// Lets the program link although it names functions that the library lacks, and that it never calls.
    pub fn with_absent_functions(&self, code: String) -> String {
        let named = self.absent.iter().filter(|function| c::words(&code).contains(&function.as_str()));
        named.map(|function| format!("#pragma weak {function}\n")).join("") + &code
    }

    /// The last runs the program, and the others build it.
    pub fn commands(&self, draft: &Draft) -> Vec<String> {
        self.commands_with(draft, &self.sources)
    }

    fn commands_with(&self, draft: &Draft, library_code: &[String]) -> Vec<String> {
        // Pruning leaves some unused definitions in a whole fixture.
        let own = draft.is_whole.then_some("-w").into_iter().chain([PROGRAM]);
        let inputs = library_code.iter().chain(&self.libraries).map(String::as_str);
        let words = self.compiler.iter().map(String::as_str).chain(own).chain(inputs).chain(["-o", self.executable]);
        let is_poison =
            |name: &str| draft.poisons && (name.to_lowercase().contains("malloc") || name.starts_with("GLIBC"));
        let poison = Launcher::default_environment().filter(|(name, _)| is_poison(name));
        let poison = poison.map(|(name, value)| (name.to_owned(), value.to_owned()));
        let variables = poison.chain(self.environment.clone());
        let variables = variables.map(|(name, value)| format!("{name}={} ", shell_line([value]))).join("");
        let runner = self.runner.iter().map(|runner| format!("{runner} ")).join("");
        [self.links.clone(), vec![words.map(plainly).join(" "), format!("{variables}{runner}./{}", self.executable)]]
            .concat()
    }

    /// In a scratch folder.
    pub fn build(&self, draft: &Draft) -> Result<Built> {
        let folder = TempDir::new().context("cannot make a folder for a trial")?;
        for (name, bytes) in
            self.files.iter().map(|(name, bytes)| (&**name, &**bytes)).chain([(PROGRAM, draft.source.as_bytes())])
        {
            let path: PathBuf = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
            fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        }
        let mut commands = self.commands_with(draft, &self.objects);
        let command = commands.pop().unwrap_or_default();
        let built =
            shell(folder.path(), &commands.join(" && "), Limits { time: GRACE * 10, memory_mib: None, disk: None })?;
        if built.ending != Ending::Exited(0) {
            let is_cause = |line: &&str| ["error", "undefined", "multiple"].iter().any(|word| line.contains(word));
            bail!(Unbuilt(built.output.lines().find(is_cause).unwrap_or(built.output.trim()).to_owned()));
        }
        Ok(Built { folder, command, timeout: self.timeout, memory_mib: self.memory_mib })
    }
}

impl Built {
    pub fn run(&self) -> Result<Trial> {
        let (folder, memory_mib) = (self.folder.path(), Some(self.memory_mib));
        shell(folder, &self.command, Limits { time: self.timeout, memory_mib, disk: Some((folder, MOST_DISK_MIB)) })
    }
}

fn shell(folder: &Path, line: &str, limits: Limits) -> Result<Trial> {
    let mut command = Command::new("sh");
    let finished = process::run(command.arg("-c").arg(format!("exec 2>&1; {line}")).current_dir(folder), limits);
    let (finished, _) = finished.context("cannot start sh")?;
    Ok(Trial { ending: finished.ending, output: finished.stdout, duration: finished.duration })
}

/// An option with a value needs no quotes.
fn plainly(word: &str) -> String {
    let is_plain = word.starts_with('-') && word.chars().all(|c| c.is_ascii_alphanumeric() || "-=_,./+".contains(c));
    if is_plain { word.to_owned() } else { shell_line([word]) }
}

fn absolute(path: &Path) -> Result<String> {
    let path = std::path::absolute(path)?;
    Ok(path.to_str().with_context(|| format!("the path {} is not UTF-8", path.display()))?.to_owned())
}
