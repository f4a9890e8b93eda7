//! The suite as one tree of files, whether they are embedded or the user's.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::document::Document;
use super::fixture::SourceFile;
use crate::embedded;
use crate::memo::Memo;

const FOLDERS: [&str; 5] = ["cases", "c-fixtures", "include", "platforms", "implementations"];

#[derive(Default)]
pub struct SuiteFiles {
    contents: BTreeMap<String, Cow<'static, [u8]>>,
    /// Where the user's files really are, for messages.
    outside: HashMap<String, String>,
    source_files: Memo<String, Arc<SourceFile>>,
}

impl SuiteFiles {
    pub fn open(overlay: Option<&Path>) -> Result<SuiteFiles> {
        let contents = embedded::SUITE.iter().map(|(path, bytes)| (path.to_string(), Cow::Borrowed(*bytes))).collect();
        let mut files = SuiteFiles { contents, ..SuiteFiles::default() };
        if let Some(root) = overlay {
            files.lay_over(root).with_context(|| format!("cannot read the suite {}", root.display()))?;
        }
        Ok(files)
    }

    /// Only the files below `root`, which are a whole suite.
    pub fn open_alone(root: &Path) -> Result<SuiteFiles> {
        let mut files = SuiteFiles::default();
        files.lay_over(root).with_context(|| format!("cannot read the suite {}", root.display()))?;
        Ok(files)
    }

    fn lay_over(&mut self, root: &Path) -> Result<()> {
        fs::read_dir(root)?;
        let mut added = BTreeMap::new();
        for folder in FOLDERS.iter().map(|folder| root.join(folder)).filter(|folder| folder.is_dir()) {
            let is_data = |path: &Path| {
                let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
                !hidden && !path.ends_with("implementations/reference")
            };
            for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(|e| is_data(e.path())) {
                let entry = entry?;
                if entry.file_type().is_file() {
                    let path = entry.path().strip_prefix(root)?.to_string_lossy().into_owned();
                    let shown = entry.path().strip_prefix(".").unwrap_or(entry.path()).display().to_string();
                    added.insert(path.clone(), Cow::Owned(fs::read(entry.path()).context(shown.clone())?));
                    self.outside.insert(path, shown);
                }
            }
        }
        ensure!(!added.is_empty(), "it has no files under any of {}", FOLDERS.join(", "));
        for api in added.keys().filter_map(|path| api_of_definition(path)) {
            let folder = format!("cases/{api}/");
            self.contents.retain(|path, _| !path.starts_with(&folder));
        }
        self.contents.append(&mut added);
        Ok(())
    }

    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.contents.get(path).map(AsRef::as_ref)
    }

    /// Every file below `folder`, in order.
    pub fn under(&self, folder: &str) -> impl Iterator<Item = (&str, &[u8])> + use<'_> {
        // '0' is the character after '/'.
        self.contents.range(format!("{folder}/")..format!("{folder}0")).map(|(path, bytes)| (&**path, &**bytes))
    }

    /// The files directly in `folder` whose names end in `suffix`.
    pub fn listed(&self, folder: &str, suffix: &str) -> Vec<&str> {
        let paths = self.under(folder).map(|(path, _)| path);
        paths.filter(|path| path.ends_with(suffix) && folder_of(path) == folder).collect()
    }

    /// The path to show to the user.
    pub fn shown<'a>(&'a self, path: &'a str) -> &'a str {
        self.outside.get(path).map_or(path, String::as_str)
    }

    /// Where the files that the user laid over the suite are.
    pub fn own_paths(&self) -> impl Iterator<Item = &Path> {
        self.outside.values().map(Path::new)
    }

    /// The shipped file that one of the user's takes the place of.
    pub(super) fn shipped_beneath(&self, path: &str) -> Option<Result<Document>> {
        let shipped = embedded::SUITE.iter().find(|(shipped, _)| *shipped == path);
        shipped.filter(|(_, bytes)| self.get(path) != Some(bytes)).map(|(_, bytes)| Document::new(path, bytes))
    }

    /// A TOML file of the suite.
    pub fn parse<T: serde::de::DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.document(path)?.parse()
    }

    pub(super) fn document(&self, path: &str) -> Result<Document> {
        Document::new(self.shown(path), self.demand(path)?)
    }

    pub(super) fn source_file(&self, path: &str) -> Result<Arc<SourceFile>> {
        let read = || Ok(SourceFile::read(&String::from_utf8_lossy(self.demand(path)?)).into());
        self.source_files.get(path.to_owned(), read)
    }

    fn demand(&self, path: &str) -> Result<&[u8]> {
        self.get(path).with_context(|| format!("the suite has no {path}"))
    }
}

pub(super) fn api_of_definition(path: &str) -> Option<&str> {
    path.strip_prefix("cases/")?.strip_suffix("/api.toml").filter(|id| !id.contains('/'))
}

pub(super) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(super) fn stem_of(path: &str) -> String {
    Path::new(path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// `relative` as seen from `folder`, without `.` and `..`.
pub(super) fn resolve(folder: &str, relative: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    parts.join("/")
}
