//! Finds what `--input` stands for: files, the recognised files of a folder, and sections of object files.

use std::fs::{self, File};
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use object::read::macho::{FatArch, MachOFatFile32};
use object::{Object, ObjectSection, ReadCache, ReadRef};
use walkdir::{DirEntry, WalkDir};

use crate::model::text::{count, printable};
use crate::suite::Dump;

/// Of a file's start, enough for a byte order mark and any signature.
const SNIFFED_BYTES: u64 = 256;

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Found {
    /// Which of the dumps reads it.
    pub dump: usize,
    pub path: PathBuf,
    pub section: Option<Section>,
}

#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Section {
    pub bytes: Range<u64>,
    /// Tells the objects of a universal file apart.
    pub architecture: Option<String>,
}

pub fn find(path: &Path, dumps: &[&Dump]) -> Result<Vec<Found>> {
    let find = || match fs::metadata(path)? {
        status if status.is_dir() => in_folder(path, dumps),
        status if status.is_file() => named(path, dumps),
        _ => bail!("it is neither a regular file nor a folder"),
    };
    find().with_context(|| format!("cannot read the input {}", path.display()))
}

/// A file that the user names is read even if nothing recognises it.
fn named(path: &Path, dumps: &[&Dump]) -> Result<Vec<Found>> {
    let found = recognised(path, dumps)?;
    if !found.is_empty() {
        return Ok(found);
    }
    let wanted = dumps.iter().filter_map(|dump| dump.section.as_ref()).unique().join(" or ");
    let is_object = object::File::parse(&ReadCache::new(File::open(path)?)).is_ok();
    ensure!(wanted.is_empty() || !is_object, "it is an object file with no {wanted} section");
    Ok((0..dumps.len()).map(|dump| Found { dump, path: path.to_owned(), section: None }).collect())
}

fn in_folder(folder: &Path, dumps: &[&Dump]) -> Result<Vec<Found>> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let (mut found, mut others) = (Vec::new(), 0);
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let entry = match entry {
            // Build trees have links that lead nowhere, and links back to their sources.
            Err(error) if error.loop_ancestor().is_some() || error.path().is_some_and(is_dangling) => continue,
            entry => entry?,
        };
        if entry.file_type().is_file() {
            let its_own = recognised(entry.path(), dumps).with_context(|| entry.path().display().to_string())?;
            others += usize::from(its_own.is_empty());
            found.extend(its_own);
        }
    }
    let read_through_an_object = |object: &Found| {
        let suffix = dumps[object.dump].section_refers_to.as_ref().filter(|_| object.section.is_some())?;
        Some(Found { path: object.path.with_extension(suffix.trim_start_matches('.')), section: None, ..*object })
    };
    let companions: std::collections::HashSet<Found> = found.iter().filter_map(read_through_an_object).collect();
    found.retain(|input| !companions.contains(input));

    let others_in_words = count(others, "other file");
    ensure!(!found.is_empty(), "it holds no file that the API recognises, and {others_in_words}; name one to force it");
    if others > 0 {
        let taken = count(found.iter().map(|input| &input.path).dedup().count(), "file");
        eprintln!(
            "note: {}: comparing {taken}, and leaving out {others_in_words}",
            printable(&folder.to_string_lossy())
        );
    }
    Ok(found)
}

fn is_dangling(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

fn recognised(path: &Path, dumps: &[&Dump]) -> Result<Vec<Found>> {
    let (file, mut start) = (File::open(path)?, Vec::new());
    (&file).take(SNIFFED_BYTES).read_to_end(&mut start)?;
    let (data, mut found) = (ReadCache::new(file), Vec::new());
    for (index, dump) in dumps.iter().enumerate() {
        let sections = dump.section.as_ref().map(|name| sections(&data, name)).unwrap_or_default();
        let is_whole = sections.is_empty() && dump.recognises(path, &start);
        let parts = sections.into_iter().map(Some).chain(is_whole.then_some(None));
        found.extend(parts.map(|section| Found { dump: index, path: path.to_owned(), section }));
    }
    Ok(found)
}

fn sections(data: &ReadCache<File>, name: &str) -> Vec<Section> {
    let Ok(universal) = MachOFatFile32::parse(data) else {
        return section(data, name).map(|bytes| Section { bytes, architecture: None }).into_iter().collect();
    };
    let of_one = |object: &object::macho::FatArch32| {
        let (offset, size) = object.file_range();
        let within = section(data.range(offset, size), name)?;
        let architecture = Some(format!("{:?}", object.architecture()).to_lowercase());
        Some(Section { bytes: offset + within.start..offset + within.end, architecture })
    };
    universal.arches().iter().filter_map(of_one).collect()
}

fn section<'a>(data: impl ReadRef<'a>, name: &str) -> Option<Range<u64>> {
    let (offset, size) = object::File::parse(data).ok()?.section_by_name(name)?.file_range()?;
    Some(offset..offset.checked_add(size).filter(|end| data.len().is_ok_and(|length| *end <= length))?)
}
