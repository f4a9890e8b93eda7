//! Refuses results that are not those of the library and the headers as they are now.

use std::path::{Component, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::index::{Index, Shipment};
use super::returned::{Checksum, Facts, Returned};
use crate::disk::digest_of;
use crate::model::ApiId;
use crate::process::run_tool;

/// A file that is not here cannot be checked, and a bundle may be judged far from where it was written or run.
pub fn check(bundle: &Path, index: &Index, returned: &Returned, api: &ApiId, built: &Facts) -> Result<()> {
    ensure!(
        !returned.is_marked(api, "stale"),
        "the results of `{api}` are older than its last build, or its files changed while it ran; run make again"
    );
    let is_used = |file: &&Shipment| file.is_header() || built.get("libraries").is_empty();
    for Shipment { original, digest, .. } in index.shipments.iter().filter(is_used) {
        if let Some(original) = original.as_ref().filter(|original| differs(&original.path, digest)) {
            bail!("{} has changed since the bundle was written; write it again, and run make", original.named);
        }
    }
    let ran_here = returned.facts.get("node") == run_tool(Command::new("uname").arg("-n"))?.trim();
    let place =
        |file: &Path| match file.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            true => Some(bundle.join(file)),
            false => ran_here.then(|| Path::new(returned.facts.get("folder")).join(file)),
        };
    // The bundle's id covers what matters of its settings.
    let recorded = returned.checksums(api)?.into_iter().filter(|recorded| recorded.file != "settings.sh");
    let present = recorded.filter_map(|that| Some((place(that.file.as_ref()).filter(|path| path.is_file())?, that)));
    match first_changed(&present.collect_vec())? {
        Some(file) => bail!("{file} is not the file that the results of `{api}` were made with; run make again"),
        None => Ok(()),
    }
}

/// One that was edited in the bundle, after the header cases had been judged.
pub fn edited_header<'a>(bundle: &Path, index: &'a Index) -> Option<&'a Path> {
    let is_edited = |file: &&Shipment| file.is_header() && differs(&bundle.join(&file.name), &file.digest);
    index.shipments.iter().find(is_edited).map(|file| file.name.as_path())
}

fn differs(file: &Path, digest: &str) -> bool {
    digest_of(file).is_ok_and(|found| found != digest)
}

fn first_changed(files: &[(PathBuf, Checksum)]) -> Result<Option<String>> {
    // Few enough for a command line, and for the output that is kept.
    for some in files.chunks(50) {
        let printed = run_tool(Command::new("cksum").arg("--").args(some.iter().map(|(path, _)| path)))?;
        for (line, (_, recorded)) in printed.lines().zip(some) {
            if Checksum::parse(line).context("cksum printed no checksum")?.sum != recorded.sum {
                return Ok(Some(recorded.file.clone()));
            }
        }
    }
    Ok(None)
}
