//! A small suite that works as it is written, to grow an API from.

use std::path::Path;

use anyhow::{Result, ensure};

use super::as_argument;
use crate::disk::OutputFolder;
use crate::model::ApiId;
use crate::model::text::{printable, shell_line};
use crate::suite::Suite;

const LONGEST_ID: usize = 48;

/// In both, `@id@` is the API's id, `@c@` the same as a C name, and `@C@` that in capitals.
const FILES: [(&str, &str); 7] = [
    ("cases/@id@/api.toml", include_str!("new_api/api.toml.in")),
    ("cases/@id@/readings.toml", include_str!("new_api/readings.toml.in")),
    ("include/@id@/@c@_api.h", include_str!("new_api/api.h.in")),
    ("c-fixtures/@id@/sleep.c", include_str!("new_api/sleep.c.in")),
    ("implementations/@id@-reference/@c@.c", include_str!("new_api/reference.c.in")),
    ("implementations/faulty/@id@/readings.c", include_str!("new_api/fault.c.in")),
    ("implementations/faulty/@id@/readings.toml", include_str!("new_api/fault.toml.in")),
];

/// Returns what to tell the user.
pub fn write_suite(shipped: &Suite, id: &ApiId, folder: &Path) -> Result<String> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
    ensure!(
        id.starts_with(|c: char| c.is_ascii_lowercase()) && id.chars().all(is_allowed) && id.len() <= LONGEST_ID,
        "`{}` cannot name an API: use up to {LONGEST_ID} small letters, digits, `-` and `_`, starting with a letter",
        printable(id)
    );
    ensure!(!shipped.api_ids().contains(id), "`{id}` is a shipped API; `--api {id}` writes a skeleton of it");
    let is_taken = |parent: &&str| shipped.files.under(&format!("{parent}/{id}")).next().is_some();
    ensure!(!["cases", "c-fixtures"].iter().any(is_taken), "the shipped suite uses the name `{id}`; choose another");

    let c_name = id.replace('-', "_");
    let fill = |text: &str| text.replace("@id@", id).replace("@c@", &c_name).replace("@C@", &c_name.to_uppercase());
    let mut output = OutputFolder::new(folder);
    let mut said = String::new();
    for (path, text) in FILES {
        output.add(fill(path), fill(text));
        said += &format!("wrote {}\n", printable(&folder.join(fill(path)).to_string_lossy()));
    }
    output.write("init")?;
    let options = printable(&shell_line(["--suite", &as_argument(folder), "--api", id]));
    Ok(format!("{said}next: tickproof run {options}\nthen: tickproof faults {options}\n"))
}
