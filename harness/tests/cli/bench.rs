//! A folder in which a test builds libraries of the toy API and runs the binary on them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use rstest::fixture;
use serde_json::Value;
use tempfile::TempDir;

pub const ADD: &str = "int toy_add(int left, int right) { return left + right; }\n";
pub const NARROW_ADD: &str = "int toy_add(int left, int right) { return (short)(left + right); }\n";
pub const NEGATE: &str = "int toy_negate(int value) { return -value; }\n";
pub const NAME: &str = "const char *toy_name(void) { return \"toy\"; }\n";

pub struct Bench {
    folder: TempDir,
}

/// Holds a copy of the toy suite in `suite/`, and a correct `libgood.so`.
#[fixture]
pub fn bench() -> Bench {
    let bench = Bench { folder: TempDir::new().unwrap() };
    let toy = Path::new(env!("CARGO_MANIFEST_DIR")).join("harness/tests/cli/toy");
    for entry in walkdir::WalkDir::new(&toy).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
        bench.write(Path::new("suite").join(entry.path().strip_prefix(&toy).unwrap()), fs::read(entry.path()).unwrap());
    }
    bench.library("libgood.so", &[ADD, NEGATE, NAME], &[]);
    bench
}

/// The same, with the cases that check the toy's header.
#[fixture]
pub fn with_header_cases(bench: Bench) -> Bench {
    bench.edit("suite/cases/toy/api.toml", "check_headers = false", "check_headers = true");
    bench
}

impl Bench {
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} has no {old}");
        self.write(name, text.replacen(old, new, 1));
    }

    /// Writes a shell script that can be executed.
    pub fn script(&self, name: &str, commands: &str) {
        let source = format!("{name}.sh");
        self.write(&source, format!("#!/bin/sh\n{commands}"));
        // Another test's child could inherit a file that we had open, and keep it from being executed.
        self.tool("install", &[&source, name]);
    }

    /// Builds a shared library, or an archive if the name ends in `.a`, from pieces of C.
    pub fn library(&self, name: &str, code: &[&str], flags: &[&str]) {
        let (source, object) = (format!("{name}.c"), format!("{name}.o"));
        let headers = ["signal", "stdio", "stdlib", "unistd"].map(|header| format!("#include <{header}.h>\n"));
        self.write(&source, headers.concat() + &code.concat());
        if name.ends_with(".a") {
            self.tool("cc", &[&["-fPIC", "-c", &source, "-o", &object], flags].concat());
            self.tool("ar", &["rcs", name, &object]);
        } else {
            self.tool("cc", &[&["-fPIC", "-shared", &source, "-o", name], flags].concat());
        }
    }

    /// Runs a program that must succeed, and returns what it printed.
    pub fn tool(&self, program: &str, arguments: &[&str]) -> String {
        let outcome = Outcome::of(Command::new(program).args(arguments).current_dir(self.path("")));
        outcome.exits(0).stdout.clone()
    }

    /// The binary, in this folder, with a cache that the tests share.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tickproof"));
        command
            .args(arguments)
            .current_dir(self.path(""))
            .env_remove("GITHUB_ACTIONS")
            .env_remove("GITHUB_STEP_SUMMARY");
        command.env("TICKPROOF_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }

    pub fn tickproof(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(arguments))
    }

    /// `run` with the toy suite, writing `results.json`.
    pub fn run_command(&self, arguments: &[&str]) -> Command {
        self.command(&[&["run", "--suite", "suite", "--json", "results.json"], arguments].concat())
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.run_command(arguments))
    }

    pub fn results(&self) -> Value {
        serde_json::from_str(&self.read("results.json")).unwrap()
    }

    /// The last run's result for a case.
    pub fn case(&self, id: &str) -> Value {
        let found = self.results()["cases"].as_array().unwrap().iter().find(|case| case["id"] == id).cloned();
        found.unwrap_or_else(|| panic!("no result for {id}"))
    }

    /// The last run's verdicts for `sums::small`, `sums::large` and `others::negate`.
    pub fn verdicts(&self) -> [String; 3] {
        let results = self.results();
        let by_id: BTreeMap<_, _> =
            results["cases"].as_array().unwrap().iter().map(|case| (case["id"].as_str(), &case["verdict"])).collect();
        ["toy::sums::small", "toy::sums::large", "toy::others::negate"]
            .map(|id| by_id.get(&Some(id)).map_or("not run", |verdict| verdict.as_str().unwrap()).to_owned())
    }
}

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Outcome {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Outcome { status: status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Outcome {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(&self, text: &str) -> &Outcome {
        assert!(self.stdout.contains(text), "no `{text}` in:\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Exit status 2 and one message that holds `cause`, with no case blamed.
    #[track_caller]
    pub fn refuses(&self, cause: &str) -> &Outcome {
        self.exits(2);
        assert!(self.stderr.contains(cause), "no `{cause}` in:\n{}", self.stderr);
        assert_eq!(self.stderr.lines().filter(|line| line.starts_with("error")).count(), 1, "{}", self.stderr);
        assert!(!self.stdout.contains("rerun"), "{}", self.stdout);
        self
    }
}
