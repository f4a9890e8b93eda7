//! Reads the `results/` folder that `run.sh` wrote (docs/formats.md).

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use nix::sys::signal::Signal;

use super::index::Index;
use crate::model::{Ending, Execution, Finished, Observations};
use crate::process::kept_text;

/// A `setup` file: on each line a key, a space and a value.
pub struct Facts(HashMap<String, String>);

pub struct Returned {
    folder: PathBuf,
    pub facts: Facts,
}

impl Facts {
    fn read(path: &Path) -> Result<Facts> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let text = String::from_utf8_lossy(&bytes);
        let pairs = text.lines().filter_map(|line| line.split_once(' '));
        Ok(Facts(pairs.map(|(key, value)| (key.to_owned(), value.trim().to_owned())).collect()))
    }

    pub fn get(&self, key: &str) -> &str {
        self.0.get(key).map_or("", String::as_str)
    }
}

impl Returned {
    pub fn open(bundle: &Path, index: &Index) -> Result<Returned> {
        let folder = bundle.join("results");
        let shown = folder.display();
        ensure!(folder.is_dir(), "there is no {shown}; run make in the bundle, and bring that folder back");
        let facts = Facts::read(&folder.join("setup"))?;
        ensure!(facts.get("format") == "1", "{shown} has format `{}`; this tickproof reads 1", facts.get("format"));
        ensure!(facts.get("bundle") == index.id, "{shown} comes from another bundle");
        Ok(Returned { folder, facts })
    }

    /// Enough of a target triple to choose a platform by.
    pub fn target(&self) -> String {
        let system = self.facts.get("system").to_lowercase().replace("os/390", "zos");
        format!("{}-{system}", self.facts.get("machine"))
    }

    pub fn api_facts(&self, api: &str) -> Result<Facts> {
        Facts::read(&self.folder.join(api).join("setup")).context("the results are incomplete")
    }

    pub fn execution(&self, api: &str, run: usize) -> Result<Execution> {
        let path = |suffix: &str| self.folder.join(api).join(format!("{run}.{suffix}"));
        let complaint = |suffix: &str| format!("the results are incomplete: cannot read {}", path(suffix).display());
        let end = fs::read_to_string(path("end")).map_err(Into::into).and_then(|line| parse_end(&line));
        let (ending, duration) = end.with_context(|| complaint("end"))?;
        let text = |suffix: &str| File::open(path(suffix)).and_then(kept_text).with_context(|| complaint(suffix));
        let process = Finished { ending, duration, stdout: text("out")?, stderr: text("err")? };
        let observed = match fs::read(path("observed")) {
            // A library can end the process before the fixture begins.
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            other => other.with_context(|| complaint("observed"))?,
        };
        Ok(Execution { process, observations: Observations::parse(&observed) })
    }
}

fn parse_end(line: &str) -> Result<(Ending, Duration)> {
    let (kind, number, micros) = line.split_whitespace().collect_tuple().context("it is malformed")?;
    let ending = match kind {
        "exit" => Ending::Exited(number.parse()?),
        "timeout" => Ending::TimedOut(Duration::from_secs(number.parse()?)),
        "other" => Ending::Signalled(number.parse()?),
        name => Ending::Signalled(name.parse::<Signal>().ok().context("it is malformed")? as i32),
    };
    Ok((ending, Duration::from_micros(micros.parse()?)))
}
