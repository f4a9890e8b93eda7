//! The commands that build and run a reproducer with one library, and a trial of them.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fmt, fs};

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use tempfile::TempDir;

use super::c;
use super::draft::Draft;
use super::problem::Problem;
use crate::build::{Builder, Target, header_flags, is_cxx, system_libraries};
use crate::engine::{Candidate, Prepared};
use crate::model::Ending;
use crate::model::text::shell_line;
use crate::process::{self, Limits};
use crate::run::Launcher;
use crate::suite::SuiteFiles;

pub const PROGRAM: &str = "repro.c";
/// What the harness adds to a compiler's command, and a reader has no use for.
const NOISE: [&str; 9] =
    ["-m64", "-march=x86-64", "-O0", "-ffunction-sections", "-fdata-sections", "-fPIC", "-w", "-Wall", "-Wextra"];
/// A program reports its own hang, so a trial waits longer than it does.
const GRACE: Duration = Duration::from_secs(30);
const MOST_DISK_MIB: u64 = 1024;

#[derive(Default)]
pub struct Recipe {
    /// The shipped ones, unless the library has its own.
    headers: Vec<(String, Vec<u8>)>,
    /// The file's name and content, if the library is the reference.
    reference: Option<(String, Vec<u8>)>,
    /// Commands that give libraries the names by which they are loaded.
    links: Vec<String>,
    compiler: Vec<String>,
    /// The library's sources with their flags, and the objects that the cache has of them.
    sources: Vec<String>,
    objects: Vec<String>,
    libraries: Vec<String>,
    environment: Vec<(String, String)>,
    runner: Vec<String>,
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
        let (manifest, builder, launcher) = (prepared.manifest(), session.builder()?, session.launcher()?);
        let runner = launcher.runner_line().and_then(|line| shlex::split(&line)).unwrap_or_default();
        let of_runner = launcher.runner_environment().iter();
        let of_runner = of_runner.map(|(name, value)| (name.to_string(), value.to_string_lossy().into_owned()));
        let mut recipe = Recipe {
            runner: runner.iter().map(|word| anchored(word)).collect(),
            executable: if builder.toolchain.is_windows() { "repro.exe" } else { "repro" },
            absent: prepared.linkage().absent().map(|function| manifest.symbol(function).to_owned()).collect(),
            environment: manifest.env.clone().into_iter().chain(problem.env.clone()).chain(of_runner).collect(),
            timeout: session.setup().timeout() + GRACE,
            memory_mib: session.setup().memory_mib(),
            ..Recipe::default()
        };
        if runner.iter().any(|word| word.contains("valgrind")) {
            let options = "-q --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=definite";
            recipe.environment.push(("VALGRIND_OPTS".to_owned(), options.to_owned()));
        }
        recipe.add_compiler(&builder, &prepared, &session.suite().files)?;
        recipe.add_sources(&builder, &prepared)?;
        recipe.add_libraries(&builder, &prepared, candidate.links_reference())?;
        Ok(recipe)
    }

    fn add_compiler(&mut self, builder: &Builder, prepared: &Prepared, files: &SuiteFiles) -> Result<()> {
        let (manifest, toolchain) = (prepared.manifest(), &builder.toolchain);
        let mut words = shlex::split(&toolchain.command_line()).context("the compiler's command cannot be split")?;
        // A cross-compiler may depend on its choice of machine.
        let is_host = Target(&toolchain.target).is_host();
        words.retain(|word| !NOISE.contains(&word.as_str()) || !is_host && word.starts_with("-m"));
        words.extend((!manifest.sources.iter().any(|source| is_cxx(source))).then(|| "-std=gnu11".to_owned()));
        words.extend(toolchain.is_wasi().then(|| "-D_WASI_EMULATED_PROCESS_CLOCKS".to_owned()));
        words.extend(manifest.rename_flags().chain(manifest.cflags.clone()));
        self.compiler = words.iter().map(|word| anchored(word)).collect();
        for folder in &manifest.include {
            self.compiler.push(format!("-I{}", absolute(folder)?));
        }
        if manifest.include.is_empty() {
            let shipped = format!("include/{}/", prepared.api().id);
            let headers = files.under(shipped.trim_end_matches('/'));
            self.headers = headers.map(|(path, bytes)| (path.replacen(&shipped, "", 1), bytes.to_vec())).collect();
        }
        Ok(())
    }

    fn add_sources(&mut self, builder: &Builder, prepared: &Prepared) -> Result<()> {
        let manifest = prepared.manifest();
        let own_flags = manifest.source_flags.iter().map(OsString::from);
        let flags = own_flags.chain(header_flags(builder, prepared.api(), manifest)?).collect_vec();
        self.sources = manifest.source_flags.iter().map(|flag| anchored(flag)).collect();
        for source in &manifest.sources {
            self.sources.push(absolute(source)?);
            self.objects.push(absolute(&builder.object(&std::path::absolute(source)?, &flags)?)?);
        }
        Ok(())
    }

    fn add_libraries(&mut self, builder: &Builder, prepared: &Prepared, links_reference: bool) -> Result<()> {
        let (manifest, toolchain, mut folders) = (prepared.manifest(), &builder.toolchain, Vec::new());
        for (number, library) in prepared.linkage().libraries(manifest).enumerate() {
            let (name, read) = (library.file_name().unwrap_or_default().to_string_lossy(), builder.library(library)?);
            let is_reference = links_reference && number + 1 == manifest.libraries.len();
            if is_reference {
                self.reference = Some((name.to_string(), fs::read(library)?));
            }
            let path = if is_reference { format!("./{name}") } else { absolute(library)? };
            let is_beside_it =
                |name: &str| fs::canonicalize(library.with_file_name(name)).ok() == fs::canonicalize(library).ok();
            let soname = read.own_name.as_deref().filter(|own| !own.contains('/') && !is_beside_it(own));
            if let Some(own) = soname.or((name.ends_with(".dll") && !is_reference).then_some(&name)) {
                self.links.push(shell_line(["ln", "-sf", &path, own]));
                folders.insert(0, ".".to_owned());
            }
            if !name.ends_with(".a") {
                folders.extend(path.rsplit_once('/').map(|(folder, _)| folder.to_owned()));
            }
            self.libraries.push(path);
        }
        if self.libraries.iter().filter(|path| path.ends_with(".a")).count() > 1 && !toolchain.is_apple() {
            self.libraries.insert(0, "-Wl,--start-group".to_owned());
            self.libraries.push("-Wl,--end-group".to_owned());
        }
        self.libraries.extend(prepared.linkage().ldflags().iter().map(|flag| anchored(flag)));
        // Windows would not find the compiler's own DLL of threads.
        let threads = ["-Wl,-Bstatic", "-lpthread", "-Wl,-Bdynamic"].into_iter().filter(|_| toolchain.is_windows());
        self.libraries.extend(threads.map(str::to_owned));
        self.libraries.extend(system_libraries(&toolchain.target).split(' ').map(str::to_owned));
        if !toolchain.is_windows() && !toolchain.is_wasi() {
            // A library may look for the program's own clock by name.
            self.libraries.push("-rdynamic".to_owned());
            let variable = if toolchain.is_apple() { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };
            let path = folders.iter().unique().join(":");
            self.environment.extend((!path.is_empty()).then(|| (variable.to_owned(), path)));
        }
        Ok(())
    }

    pub fn uses_shipped_headers(&self, draft: &Draft) -> bool {
        self.headers.iter().any(|(name, _)| draft.source.contains(name.as_str()))
    }

    /// The program, and the shipped headers and the reference where it uses them.
    pub fn files(&self, draft: &Draft) -> Vec<(String, Vec<u8>)> {
        let headers = self.headers.iter().filter(|_| self.uses_shipped_headers(draft));
        let headers = headers.map(|(name, bytes)| (format!("include/{name}"), bytes.clone()));
        let program = (PROGRAM.to_owned(), draft.source.clone().into_bytes());
        [program].into_iter().chain(headers).chain(self.reference.clone()).collect()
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
        let own =
            [draft.is_whole.then_some("-w"), self.uses_shipped_headers(draft).then_some("-Iinclude"), Some(PROGRAM)];
        let own = own.into_iter().flatten();
        let inputs = library_code.iter().chain(&self.libraries).map(String::as_str);
        let words = self.compiler.iter().map(String::as_str).chain(own).chain(inputs).chain(["-o", self.executable]);
        let is_poison =
            |name: &str| draft.poisons && (name.to_lowercase().contains("malloc") || name.starts_with("GLIBC"));
        let poison = Launcher::default_environment().filter(|(name, _)| is_poison(name));
        let poison = poison.map(|(name, value)| (name.to_owned(), value.to_owned()));
        let variables = poison.chain(self.environment.clone());
        let variables = variables.map(|(name, value)| format!("{name}={} ", shell_line([value]))).join("");
        let runner = self.runner.iter().map(|word| plainly(word) + " ").join("");
        [self.links.clone(), vec![words.map(plainly).join(" "), format!("{variables}{runner}./{}", self.executable)]]
            .concat()
    }

    /// In a scratch folder.
    pub fn build(&self, draft: &Draft) -> Result<Built> {
        let folder = TempDir::new().context("cannot make a folder for a trial")?;
        for (name, bytes) in self.files(draft) {
            let path = folder.path().join(name);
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

/// The commands run in another folder, so a word that is a relative path, alone or after `-I` or `-L`, is made absolute.
fn anchored(word: &str) -> String {
    let option = ["-I", "-L"].into_iter().find(|option| word.starts_with(option)).unwrap_or("");
    let path = Path::new(&word[option.len()..]);
    let is_a_path = path.is_file() || path.is_dir() && (!option.is_empty() || word.contains(['/', '.']));
    absolute(path).ok().filter(|_| is_a_path).map_or_else(|| word.to_owned(), |path| format!("{option}{path}"))
}

fn absolute(path: &Path) -> Result<String> {
    let path = std::path::absolute(path)?;
    Ok(path.to_str().with_context(|| format!("the path {} is not UTF-8", path.display()))?.to_owned())
}
