//! How an API reads the user's own files, for `--input`.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

/// The fixture that writes out all that a library reads from an input, as a list of `record`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dump {
    pub fixture: Spanned<String>,
    pub record: Spanned<String>,
    /// The observation that says why the library gave up, if it did. Its wording is not compared.
    pub refusal: Option<Spanned<String>>,
    #[serde(default)]
    suffixes: Vec<String>,
    #[serde(default)]
    signatures: Vec<String>,
    /// What an object file stands for.
    pub section: Option<String>,
    /// The suffix of the file beside such an object that is read by way of the section.
    pub section_refers_to: Option<String>,
}

impl Dump {
    /// By the file's name or its first bytes. A dump that names no kind of file takes every one.
    pub fn recognises(&self, path: &Path, start: &[u8]) -> bool {
        let name = path.as_os_str().as_encoded_bytes();
        let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start);
        self.suffixes.is_empty() && self.signatures.is_empty() && self.section.is_none()
            || self.suffixes.iter().any(|suffix| name.ends_with(suffix.as_bytes()))
            || self.signatures.iter().any(|signature| start.starts_with(signature.as_bytes()))
    }
}
