//! How an API reads the user's own files, for `--input`.

use serde::Deserialize;
use toml::Spanned;

/// The fixture that writes out all that a library reads from an input, as a list of `record`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dump {
    pub fixture: Spanned<String>,
    pub record: Spanned<String>,
}
