//! Reads the `results/` folder that `run.sh` wrote (docs/bundles.md).

use std::collections::HashMap;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use nix::sys::signal::Signal;

use super::index::Index;
use crate::engine::{MEND_THE_FINDINGS, RUN_THE_REST, hangs};
use crate::model::{Ending, Execution, Finished, Unjudged};
use crate::run::read_observations;

/// Of any file but the observations.
const MOST_BYTES: u64 = 16 << 20;

/// A `setup` file: on each line a key, a space and a value.
pub struct Facts(HashMap<String, String>);

pub struct Returned {
    folder: PathBuf,
    pub facts: Facts,
}

/// A line that `cksum` printed.
pub struct Checksum {
    /// With the size.
    pub sum: (u32, u64),
    pub file: String,
}

impl Checksum {
    pub fn parse(line: &str) -> Option<Checksum> {
        let (sum, rest) = line.trim_start().split_once(char::is_whitespace)?;
        let (size, file) = rest.trim_start().split_once(char::is_whitespace)?;
        Some(Checksum { sum: (sum.parse().ok()?, size.parse().ok()?), file: file.to_owned() })
    }
}

impl Facts {
    fn read(path: &Path) -> Result<Facts> {
        let text = read_text(path).with_context(|| format!("cannot read {}", path.display()))?;
        let pairs = text.lines().filter_map(|line| line.split_once(' '));
        Ok(Facts(pairs.map(|(key, value)| (key.to_owned(), value.trim().to_owned())).collect()))
    }

    pub fn words(&self, key: &str) -> impl Iterator<Item = &str> {
        self.get(key).split_whitespace()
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
        ensure!(
            facts.get("bundle") == index.id,
            "{shown} comes from another bundle, or from this one before it was written again; run make"
        );
        Ok(Returned { folder, facts })
    }

    /// Enough of a target triple to choose a platform by.
    pub fn target(&self) -> String {
        let system = self.facts.get("system").to_lowercase().replace("os/390", "zos");
        format!("{}-{system}", self.facts.get("machine"))
    }

    pub fn api_facts(&self, api: &str) -> Result<Facts> {
        Facts::read(&self.folder.join(api).join("setup"))
    }

    /// Whether the API's folder has a file of that name.
    pub fn is_marked(&self, api: &str, name: &str) -> bool {
        self.folder.join(api).join(name).exists()
    }

    /// Of the libraries and headers that went into the API's run.
    pub fn checksums(&self, api: &str) -> Result<Vec<Checksum>> {
        let mut checksums = Vec::new();
        for path in ["inputs", "loaded"].map(|name| self.folder.join(api).join(name)) {
            match read_text(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                text => {
                    let text = text.with_context(|| format!("cannot read {}", path.display()))?;
                    checksums.extend(text.lines().filter_map(Checksum::parse));
                }
            }
        }
        Ok(checksums)
    }

    pub fn execution(&self, api: &str, run: usize) -> Result<Result<Execution, Unjudged>> {
        let path = |suffix: &str| self.folder.join(api).join(format!("{run}.{suffix}"));
        let complaint = |suffix: &str| format!("the results are incomplete: cannot read {}", path(suffix).display());
        let text = |suffix: &str| read_text(&path(suffix)).with_context(|| complaint(suffix));
        if !path("end").exists() {
            return Ok(Err(Unjudged::gap("the bundle brought no result back", RUN_THE_REST)));
        }
        let end = text("end")?;
        if end.trim() == "abandoned" {
            return Ok(Err(Unjudged::gap(hangs::REASON, MEND_THE_FINDINGS)));
        }
        let (ending, duration) = parse_end(&end).with_context(|| complaint("end"))?;
        let process = Finished { ending, duration, stdout: text("out")?, stderr: text("err")? };
        let observations = read_observations(&path("observed")).with_context(|| complaint("observed"))?;
        Ok(Ok(Execution { process, observations }))
    }
}

fn read_text(path: &Path) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn parse_end(line: &str) -> Result<(Ending, Duration)> {
    let (kind, number, micros) = line.split_whitespace().collect_tuple().context("it is malformed")?;
    let ending = match kind {
        "exit" => Ending::Exited(number.parse()?),
        "timeout" => Ending::TimedOut(Duration::from_secs(number.parse()?)),
        "memory" => Ending::OverMemory(number.parse()?),
        "disk" => Ending::OverDisk(number.parse()?),
        "other" => Ending::Signalled(number.parse()?),
        name => Ending::Signalled(name.parse::<Signal>().ok().context("it is malformed")? as i32),
    };
    Ok((ending, Duration::from_micros(micros.parse()?)))
}
