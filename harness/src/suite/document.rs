//! A TOML file whose every error names the file and the line.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use indexmap::IndexMap;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::disk::text_file;

const MOST_MIB: u64 = 16;

pub type Table<T> = IndexMap<String, Spanned<T>>;

/// The `format` key. Loading it refuses a version that this release does not know.
#[derive(Clone, Copy, Debug, Default)]
pub struct Format;

impl Format {
    pub const CURRENT: i64 = 1;
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match i64::deserialize(deserializer)? {
            Format::CURRENT => Ok(Format),
            newer if newer > Format::CURRENT => Err(D::Error::custom(format!(
                "format {newer} is newer than this tickproof reads (format {}); upgrade tickproof",
                Format::CURRENT
            ))),
            other => Err(D::Error::custom(format!("there is no format {other}"))),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Origin {
    file: Arc<str>,
    line: usize,
}

impl Origin {
    pub fn error(&self, message: impl Display) -> anyhow::Error {
        anyhow!("{self}: {message:#}")
    }
}

impl Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}

pub struct Document {
    name: Arc<str>,
    pub text: String,
    pub had_crlf: bool,
    line_ends: Vec<usize>,
}

impl Document {
    pub fn read(path: &Path, what: &str) -> Result<Document> {
        let text =
            text_file::read(path, MOST_MIB).with_context(|| format!("cannot read the {what} {}", path.display()));
        Ok(Document::of_text(&path.display().to_string(), &text?))
    }

    pub fn new(name: &str, bytes: &[u8]) -> Result<Document> {
        ensure!(bytes.len() as u64 <= MOST_MIB << 20, "{name} is over the limit of {MOST_MIB} MiB for a TOML file");
        Ok(Document::of_text(name, &text_file::decode(bytes).with_context(|| format!("cannot read {name}"))?))
    }

    fn of_text(name: &str, as_saved: &str) -> Document {
        let text = as_saved.replace("\r\n", "\n");
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        Document { name: name.into(), had_crlf: text.len() != as_saved.len(), text, line_ends }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        #[derive(Deserialize)]
        struct Versioned {
            #[serde(default, rename = "format")]
            _format: Format,
        }
        toml::from_str(&self.text).map_err(|error| {
            // A newer format explains whatever else looks wrong.
            let error = toml::from_str::<Versioned>(&self.text).err().unwrap_or(error);
            self.origin_at(error.span().map_or(0, |span| span.start)).error(error.message().trim_end())
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    fn origin_at(&self, offset: usize) -> Origin {
        Origin { file: self.name.clone(), line: self.line_ends.partition_point(|end| *end < offset) + 1 }
    }

    pub fn origin<T>(&self, item: &Spanned<T>) -> Origin {
        self.origin_at(item.span().start)
    }

    pub fn error<T>(&self, item: &Spanned<T>, message: impl Display) -> anyhow::Error {
        self.origin(item).error(message)
    }
}
