//! The make rules and the shell variables that build and run one API.

use anyhow::{Result, ensure};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::implementation::Copied;
use super::index::SUITE;
use super::runs::{Purpose, Reading, Run, placeholder};
use crate::engine::Candidate;
use crate::model::stub_helper;
use crate::model::text::shell_line;
use crate::run::checkers::with_checks;
use crate::suite::{Api, Reference};

pub struct Recipe<'a> {
    pub candidate: &'a Candidate<'a>,
    pub api: &'a Api,
    pub copied: &'a Copied,
    pub runs: &'a [Run<'a>],
}

/// An object file to make.
struct Unit {
    object: String,
    source: String,
    flags: Vec<String>,
}

impl Recipe<'_> {
    pub fn rules(&self) -> Result<String> {
        let id = &self.api.id;
        let units = [
            self.support(),
            self.locator(),
            self.api_sources(),
            self.own_sources(),
            self.fixture_units(),
            self.part_units(),
        ];
        let mut text = format!(
            "\n{id}: {}\n\tCC='$(CC)' CFLAGS='$(CFLAGS)' LDFLAGS='$(LDFLAGS)' NM='$(NM)' sh link.sh {id} $(LIBS)\n",
            units.iter().flatten().map(|unit| &unit.object).format(" \\\n\t\t"),
        );
        for Unit { object, source, flags } in units.iter().flatten() {
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+./".contains(c);
            ensure!(source.chars().chain(id.chars()).all(is_plain), "make cannot name the file {source} of `{id}`");
            ensure!(!flags.iter().any(|flag| flag.contains('\n')), "make cannot pass a flag that holds a line break");
            let flags = shell_line(flags).replace('$', "$$");
            text += &format!(
                "\n{object}: begin {source}\n\t@mkdir -p made/{id}\n\t$(CC) $(CFLAGS) {flags} -c -o $@ {source}\n"
            );
        }
        Ok(text)
    }

    /// `inputs` has the file name of each run's input, or an empty one.
    pub fn script(&self, libraries: &[String], inputs: &[String]) -> Result<String> {
        let (api, manifest) = (self.api, self.candidate.manifest());
        let objects = |units: &[Unit]| units.iter().map(|unit| &unit.object).join(" ");
        let variables = [
            ("functions", api.functions.keys().map(|name| format!("{name}={}", manifest.symbol(name))).join(" ")),
            ("fixtures", (0..self.fixtures().len()).map(|number| format!("fixture{number}")).join(" ")),
            ("support", objects(&self.support())),
            ("locator", objects(&self.locator())),
            ("common", objects(&self.api_sources())),
            ("own_objects", objects(&self.own_sources())),
            ("libraries", shell_line(libraries)),
            ("dependency_folders", self.copied.origins.iter().map(|path| format!("{}:", path.display())).join("")),
            ("is_system", matches!(api.reference, Some(Reference::System(_))).to_string()),
            ("headers", api.headers.join(" ")),
            ("header_flags", shell_line(self.header_flags())),
            ("stub_helper", stub_helper(&api.id)),
            ("common_environment", assignments(&manifest.env)),
        ];
        let fixtures = self.fixtures();
        let (parts, part_units) = (self.parts(), self.part_units());
        let parts_of = |(number, fixture): (usize, &&str)| {
            let own = self.api.fixture_sources[*fixture].iter().filter_map(|source| parts.get_index_of(&**source));
            format!("parts_of_fixture{number}='{}'\n", own.map(|index| &part_units[index].object).format(" "))
        };
        let line = |(number, (run, input)): (usize, (&Run, &String))| {
            self.commands(number, run, fixtures.get_index_of(run.fixture).unwrap_or_default(), input)
        };
        Ok(format!(
            "# Read by link.sh and run.sh.\n{}{}\nruns() {{\n    :\n{}}}\n",
            variables.iter().map(|(name, value)| format!("{name}={}\n", shell_line([value]))).join(""),
            fixtures.iter().enumerate().map(parts_of).join(""),
            self.runs.iter().zip(inputs).enumerate().map(line).join(""),
        ))
    }

    /// The calls of `run.sh`'s functions for one run.
    fn commands(&self, number: usize, run: &Run, fixture: usize, input: &str) -> String {
        let readings = self.runs.iter().positions(|run| matches!(run.purpose, Purpose::Probe(Some(_))));
        let placeholders = readings.map(placeholder).collect_vec();
        let params = run.params.iter().map(|pair| match pair.split_once('=') {
            Some((name, value)) if placeholders.iter().any(|own| own == value) => {
                format!(" {}=\"{value}\"", shell_line([name]))
            }
            _ => format!(" {}", shell_line([pair])),
        });
        let words = [number.to_string(), format!("fixture{fixture}"), input.to_owned(), assignments(&run.env)];
        let words = shell_line(words) + &params.collect::<String>();
        match &run.purpose {
            Purpose::Probe(None) => format!("    probe {words}\n"),
            Purpose::Probe(Some(Reading { default, kind, name })) => {
                format!("    probe {words}\n    answer {number} {} {kind} {name}\n", default.to_argument())
            }
            Purpose::Case(id, answers) => {
                let guards = answers.iter().map(|(run, answer)| format!("[ \"$answer{run}\" != {answer} ] || "));
                format!("    {}run {} {words}\n", guards.format(""), shell_line([id]))
            }
        }
    }

    fn fixtures(&self) -> IndexSet<&str> {
        self.runs.iter().map(|run| run.fixture).collect()
    }

    /// The sources that only some fixtures are linked with.
    fn parts(&self) -> IndexSet<&str> {
        self.fixtures().into_iter().flat_map(|fixture| &self.api.fixture_sources[fixture]).map(String::as_str).collect()
    }

    fn part_units(&self) -> Vec<Unit> {
        self.units("part", self.parts().into_iter().map(fixture_path), &self.fixture_flags())
    }

    fn units(&self, stem: &str, sources: impl Iterator<Item = String>, flags: &[String]) -> Vec<Unit> {
        let object = |number: usize| format!("made/{}/{stem}{number}.o", self.api.id);
        sources
            .enumerate()
            .map(|(number, source)| Unit { object: object(number), source, flags: flags.into() })
            .collect()
    }

    fn support(&self) -> Vec<Unit> {
        let sources = self.candidate.session().suite().files.listed("c-fixtures/support", ".c");
        self.units("support", sources.iter().map(|path| format!("{SUITE}/{path}")), &support_flags())
    }

    fn locator(&self) -> Vec<Unit> {
        self.units("locator", [fixture_path("support/programs/locate.c")].into_iter(), &support_flags())
    }

    fn api_sources(&self) -> Vec<Unit> {
        self.units("common", self.api.sources.iter().map(|name| fixture_path(name)), &self.fixture_flags())
    }

    fn fixture_units(&self) -> Vec<Unit> {
        self.units("fixture", self.fixtures().into_iter().map(fixture_path), &self.fixture_flags())
    }

    fn own_sources(&self) -> Vec<Unit> {
        let flags = [self.candidate.manifest().source_flags.clone(), self.header_flags()].concat();
        self.units("own", self.copied.sources.iter().cloned(), &flags)
    }

    fn header_flags(&self) -> Vec<String> {
        let shipped = [format!("{SUITE}/include/{}", self.api.id)];
        let folders = if self.copied.include.is_empty() { &shipped[..] } else { &self.copied.include };
        folders.iter().map(|folder| format!("-I{folder}")).chain(self.candidate.manifest().cflags.clone()).collect()
    }

    fn fixture_flags(&self) -> Vec<String> {
        let defines = [self.api.flag()].into_iter().chain(self.candidate.manifest().rename_flags());
        [self.header_flags(), support_flags(), defines.collect()].concat()
    }
}

fn support_flags() -> Vec<String> {
    vec![format!("-I{SUITE}/c-fixtures/support"), format!("-I{SUITE}/c-fixtures")]
}

fn fixture_path(name: &str) -> String {
    format!("{SUITE}/c-fixtures/{name}")
}

fn assignments(env: &IndexMap<String, String>) -> String {
    shell_line(env.iter().map(|(name, value)| format!("{name}={}", with_checks(name, value))))
}
