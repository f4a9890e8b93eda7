//! Writes remarks as compilers do, and in flow style as a tool might.

use crate::model::{Location, Remark};

const WRAP_COLUMN: usize = 70;

pub fn like_a_compiler(remarks: &[Remark]) -> String {
    let mut text = String::new();
    for remark in remarks {
        text += &format!("--- {}\n", remark.tag);
        text += &(entry("", "Pass", &scalar(&remark.pass)) + &entry("", "Name", &scalar(&remark.name)));
        text.extend(remark.location.iter().map(|location| location_entry("", location)));
        text += &entry("", "Function", &scalar(&remark.function));
        if remark.hotness != 0 {
            text += &entry("", "Hotness", &remark.hotness.to_string());
        }
        if !remark.arguments.is_empty() {
            text += "Args:\n";
        }
        for (key, value, location) in &remark.arguments {
            text += &entry("  - ", &scalar(key), &scalar(value));
            text.extend(location.iter().map(|location| location_entry("    ", location)));
        }
        text += "...\n";
    }
    text
}

/// Every string is quoted, keys too, and the keys are in another order.
pub fn in_flow_style(remarks: &[Remark]) -> String {
    let place = |location: &Option<Location>| match location {
        Some((file, line, column)) => {
            format!(r#""DebugLoc": {{Column: {column}, Line: {line}, File: {}}}, "#, double_quoted(file))
        }
        None => String::new(),
    };
    let document = |remark: &Remark| {
        let arguments = remark.arguments.iter().map(|(key, value, location)| {
            format!("{{{}{}: {}}}, ", place(location), double_quoted(key), double_quoted(value))
        });
        let [pass, name, function] = [&remark.pass, &remark.name, &remark.function].map(|text| double_quoted(text));
        format!(
            "--- {} {{Args: [{}], # arguments\n  {}Hotness: {}, Function: {function}, 'Name': {name}, Pass: {pass}}}\n",
            remark.tag,
            arguments.collect::<String>(),
            place(&remark.location),
            remark.hotness,
        )
    };
    remarks.iter().map(document).collect()
}

fn entry(indent: &str, key: &str, value: &str) -> String {
    format!("{indent}{:<16} {value}\n", format!("{key}:"))
}

fn location_entry(indent: &str, (file, line, column): &Location) -> String {
    let file = scalar(file);
    let wrap = if file.len() + 25 > WRAP_COLUMN { format!("\n{indent}{:19}", "") } else { String::new() };
    entry(indent, "DebugLoc", &format!("{{ File: {file}, {wrap}Line: {line}, Column: {column} }}"))
}

fn scalar(text: &str) -> String {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if text.starts_with(is_word) && text.ends_with(is_word) && text.chars().all(|c| is_word(c) || "-^. ".contains(c)) {
        text.into()
    } else if text.chars().all(|c| c.is_ascii() && !c.is_control()) {
        format!("'{}'", text.replace('\'', "''"))
    } else {
        double_quoted(text)
    }
}

fn double_quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' | '\n' | '\r' | '\t' => character.escape_default().to_string(),
        _ if character.is_control() => format!("\\x{:02X}", u32::from(character)),
        '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => format!("\\u{:04X}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
