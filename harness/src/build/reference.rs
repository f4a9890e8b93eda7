//! The reference libraries, as files.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;

use super::cache::{Cache, Key};
use crate::embedded::{HOST, REFERENCE_LIBRARIES, REFERENCE_SOURCES};

#[derive(Clone, Copy, Debug)]
pub enum LibraryKind {
    Shared,
    Static,
}

pub fn library_stem(api: &str) -> String {
    format!("tickproof_{}", api.replace('-', "_"))
}

pub fn reference_exists(api: &str) -> bool {
    REFERENCE_SOURCES.iter().any(|(path, _)| *path == format!("{api}/lib.rs"))
}

pub fn reference_file(cache: &Cache, target: &str, api: &str, kind: LibraryKind) -> Result<PathBuf> {
    ensure!(target == HOST, "the embedded reference is for {HOST}, not {target}");
    let suffix = match kind {
        LibraryKind::Static => "a",
        LibraryKind::Shared if target.contains("apple") => "dylib",
        LibraryKind::Shared => "so",
    };
    let name = format!("lib{}.{suffix}", library_stem(api));
    let (_, packed) = REFERENCE_LIBRARIES
        .iter()
        .find(|(embedded, _)| *embedded == name)
        .with_context(|| format!("there is no reference for `{api}`; name a library with --lib or --impl"))?;
    let folder = cache.entry("reference", &Key::default().bytes(packed).name(), |folder| {
        std::fs::create_dir(folder)?;
        std::io::copy(&mut GzDecoder::new(*packed), &mut File::create(folder.join(&name))?)?;
        Ok(())
    });
    Ok(folder.context("cannot unpack the reference")?.join(name))
}
