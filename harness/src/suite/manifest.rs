//! The description of an implementation under test.

use std::env::{self, VarError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use indexmap::IndexMap;
use serde::Deserialize;

use super::document::{Document, Format};
use super::files::{SuiteFiles, folder_of, stem_of};
use crate::model::text::unknown;
use crate::model::{ApiId, Record};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    pub format: Format,
    pub name: String,
    pub summary: String,
    pub apis: Vec<ApiId>,
    pub libraries: Vec<PathBuf>,
    pub sources: Vec<PathBuf>,
    pub include: Vec<PathBuf>,
    pub cflags: Vec<String>,
    pub source_flags: Vec<String>,
    pub ldflags: Vec<String>,
    pub install: Option<String>,
    pub baseline: Option<PathBuf>,
    pub supports: Vec<String>,
    pub rename: IndexMap<String, String>,
    pub env: IndexMap<String, String>,
    pub properties: Record,
    /// Its files are copies in the cache, so its baseline cannot be blessed.
    #[serde(skip)]
    pub is_shipped: bool,
    /// Its sources are a fault or a variant, which may leave nothing for the reference to supply directly.
    #[serde(skip)]
    pub is_wrapper: bool,
}

impl Manifest {
    /// `choice` is a shipped manifest's name or a path. `unpack` gives the suite as files on disk.
    pub fn load(files: &SuiteFiles, choice: &str, unpack: impl FnOnce() -> Result<PathBuf>) -> Result<Manifest> {
        let shipped = || files.under("implementations").map(|(path, _)| path).filter(|path| is_manifest(path));
        let (document, folder, is_shipped) = if let Some(path) = shipped().find(|path| stem_of(path) == choice) {
            (files.document(path)?, unpack()?.join(folder_of(path)), true)
        } else if choice.ends_with(".toml") || choice.contains('/') || Path::new(choice).is_file() {
            let path = Path::new(choice);
            (Document::read(path, "manifest")?, path.parent().unwrap_or(path).to_owned(), false)
        } else {
            return Err(unknown("implementation", choice, shipped().map(stem_of).chain(["reference".to_owned()])));
        };
        let mut manifest = Manifest { is_shipped, ..document.parse()? };
        if manifest.name.is_empty() {
            manifest.name = if is_shipped { choice.to_owned() } else { stem_of(choice) };
        }
        manifest.anchor(&folder).map_err(|error| anyhow!("{choice}: {error}{}", manifest.install_advice()))?;
        Ok(manifest)
    }

    /// To append to a message that something of the implementation is absent.
    pub fn install_advice(&self) -> String {
        self.install.as_ref().map(|install| format!("; to get {}: {install}", self.name)).unwrap_or_default()
    }

    /// The name that the library has for a function of ours.
    pub fn symbol<'a>(&'a self, function: &'a str) -> &'a str {
        self.rename.get(function).map_or(function, String::as_str)
    }

    /// What makes a caller of our names call the library's.
    pub fn rename_flags(&self) -> impl Iterator<Item = String> {
        self.rename.iter().map(|(ours, theirs)| format!("-D{ours}={theirs}"))
    }

    fn anchor(&mut self, folder: &Path) -> Result<()> {
        let absolute = std::path::absolute(folder.join("."))?;
        let lookup = |name: &str| match (name, env::var(name)) {
            ("MANIFEST_DIR", _) => Ok(Some(absolute.display().to_string())),
            ("TICKPROOF_PREFIX", Err(VarError::NotPresent)) => {
                Ok(dirs::home_dir().map(|home| home.join(".local/share/tickproof").display().to_string()))
            }
            // These belong to the dynamic loader, in an rpath.
            ("ORIGIN" | "LIB" | "PLATFORM", _) => Ok(None),
            (_, value) => value.map(Some),
        };
        let expand = |text: &str| {
            let home = || dirs::home_dir().map(|home| home.display().to_string());
            let expanded = shellexpand::full_with_context(text, home, lookup);
            expanded
                .map(|text| text.into_owned())
                .map_err(|error| anyhow!("the variable {} is not set", error.var_name))
        };
        for path in
            self.libraries.iter_mut().chain(&mut self.sources).chain(&mut self.include).chain(&mut self.baseline)
        {
            *path = folder.join(expand(path.to_str().context("TOML holds only text")?)?);
        }
        let flags = self.cflags.iter_mut().chain(&mut self.source_flags).chain(&mut self.ldflags);
        for text in flags.chain(self.env.values_mut()) {
            *text = expand(text)?;
        }
        for flags in [&mut self.cflags, &mut self.source_flags, &mut self.ldflags] {
            anchor_flags(flags, &absolute);
        }
        Ok(())
    }
}

fn is_manifest(path: &str) -> bool {
    path.ends_with(".toml") && !path.ends_with(".baseline.toml") && !path.starts_with("implementations/faulty/")
}

/// Makes the relative paths among `flags` start at `folder`.
fn anchor_flags(flags: &mut [String], folder: &Path) {
    const OF_FOLDERS: [&str; 5] = ["-I", "-L", "-isystem", "-iquote", "-idirafter"];
    let mut previous = String::new();
    for flag in flags {
        let follows = std::mem::replace(&mut previous, flag.clone());
        let joined = OF_FOLDERS.iter().chain(&["@"]).find_map(|option| Some((*option, flag.strip_prefix(option)?)));
        let (option, path) = joined.unwrap_or(("", flag));
        // A file that is not there may be meant to be searched for, as with `-include stdio.h`.
        let is_file = !["-D", "-U", "-x", "-l", "-u"].contains(&follows.as_str()) && folder.join(path).is_file();
        let is_path = joined.is_some() || OF_FOLDERS.contains(&follows.as_str()) || is_file;
        if is_path && !path.is_empty() && !path.starts_with(['=', '$']) && follows != "-Xlinker" {
            *flag = format!("{option}{}", folder.join(path).display());
        }
    }
}
