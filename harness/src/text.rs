//! Turning names and foreign text into safe, helpful messages.

use anyhow::anyhow;
use itertools::Itertools;

/// The error for a name that is not among `known`, with the nearest one or else the choices.
pub fn unknown<S: AsRef<str>>(what: &str, name: &str, known: impl IntoIterator<Item = S>) -> anyhow::Error {
    let known: Vec<String> = known.into_iter().map(|item| item.as_ref().to_owned()).sorted().dedup().collect();
    let likeness = |candidate: &String| strsim::jaro(&name.to_lowercase(), &candidate.to_lowercase());
    let nearest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let advice = match nearest {
        None => String::new(),
        Some(nearest) if likeness(nearest) > 0.7 => format!("; did you mean `{nearest}`?"),
        Some(_) if known.len() <= 20 => format!("; the choices are {}", known.join(", ")),
        Some(_) => String::new(),
    };
    anyhow!("unknown {what} `{name}`{advice}")
}

/// Escapes control characters, line ends included.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// A command line that a POSIX shell reads back as exactly these words.
pub fn shell_line<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    words.into_iter().map(|word| quoter.quote(word.as_ref()).unwrap_or_default().into_owned()).join(" ")
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
