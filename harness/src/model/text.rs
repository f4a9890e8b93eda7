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

/// One line that cannot steer whatever shows it.
pub fn printable(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        // These break or reorder a line, or have no place in XML.
        let steers = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
        if c.is_control() || steers { line.extend(c.escape_default()) } else { line.push(c) }
    }
    // GitHub Actions and Azure Pipelines obey these anywhere in a log.
    line.replace("##[", "##\\[").replace("##vso[", "##vso\\[")
}

/// Text that Markdown shows as it is, in a paragraph or a table cell.
pub fn markdown(text: &str) -> String {
    let line = printable(text).chars().collect_vec();
    let is_word = |index: usize| line.get(index).is_some_and(|c| c.is_alphanumeric());
    let escaped = line.iter().enumerate().map(|(index, c)| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        // Inside a word it is no emphasis, and C names are full of them.
        '_' if index > 0 && is_word(index - 1) && is_word(index + 1) => c.to_string(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    });
    escaped.collect()
}

/// A command line that a POSIX shell reads back as exactly these words.
pub fn shell_line<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    words.into_iter().map(|word| quoter.quote(word.as_ref()).unwrap_or_default().into_owned()).join(" ")
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
