//! Bytes and prose as C.

use itertools::Itertools;

use crate::model::text::printable;

const WIDTH: usize = 104;
/// Up to here, each line of a text has a line of source.
const MOST_LOOSE_LINES: usize = 30;
/// What it costs to write binary data in hexadecimal.
const LINES_TO_DECODE: usize = 8;
const LONGEST_PERIOD: usize = 512;
/// A shorter repetition reads better written out.
const SHORTEST_RUN: usize = 600;

/// One string literal, with no trigraph in it.
pub fn literal(bytes: impl AsRef<[u8]>) -> String {
    format!("\"{}\"", escapes(bytes.as_ref()).concat())
}

fn escapes(bytes: &[u8]) -> Vec<String> {
    let escape = |(at, &byte): (usize, &u8)| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b'?' if bytes[..at].ends_with(b"?") => "\\?".to_owned(),
        b'\n' => "\\n".to_owned(),
        b'\r' => "\\r".to_owned(),
        b'\t' => "\\t".to_owned(),
        b' '..=b'~' => char::from(byte).to_string(),
        _ if bytes.get(at + 1).is_some_and(u8::is_ascii_digit) => format!("\\{byte:03o}"),
        _ => format!("\\{byte:o}"),
    };
    bytes.iter().enumerate().map(escape).collect()
}

/// Adjacent literals. If there are several, each starts a line of its own.
pub fn wrapped(bytes: &[u8]) -> String {
    let is_loose = !bytes.contains(&0) && bytes.split(|byte| *byte == b'\n').count() <= MOST_LOOSE_LINES;
    let mut lines = vec![String::new()];
    let mut has_ended = false;
    for escape in escapes(bytes) {
        let last = lines.len() - 1;
        if has_ended || lines[last].len() + escape.len() > WIDTH {
            lines.push(escape.clone());
        } else {
            lines[last] += &escape;
        }
        has_ended = is_loose && escape == "\\n";
    }
    match &lines[..] {
        [only] => format!("\"{only}\""),
        _ => lines.iter().map(|line| format!("\n    \"{line}\"")).join(""),
    }
}

/// Statements that define the array `name`: the bytes, and then a NUL. Long repetitions become loops.
pub fn array(name: &str, bytes: &[u8]) -> String {
    let pieces = pieces(bytes);
    let code = if pieces.iter().all(|(_, times)| *times == 1) {
        let (plain, digits) = (wrapped(bytes), wrapped(hex::encode(bytes).as_bytes()));
        match digits.lines().count() + LINES_TO_DECODE < plain.lines().count() && bytes.contains(&0) {
            true => format!("static char {name}[{} + 1];\nfrom_hex({name}, {digits});", bytes.len()),
            false => format!("static const char {name}[] = {plain};"),
        }
    } else {
        let mut at = 0;
        let fills = pieces.iter().map(|(piece, times)| {
            let fill = format!("repeat({name} + {at}, {times}, {}, {});", piece.len(), wrapped(piece));
            at += piece.len() * times;
            fill
        });
        format!("static char {name}[{} + 1];\n{}", bytes.len(), fills.format("\n"))
    };
    code.replace(" \n    \"", "\n    \"")
}

/// Each with the number of times that it comes in a row.
fn pieces(bytes: &[u8]) -> Vec<(&[u8], usize)> {
    let (mut pieces, mut written, mut at) = (Vec::new(), 0, 0);
    while at + SHORTEST_RUN <= bytes.len() {
        let rest = &bytes[at..];
        let run = (1..=LONGEST_PERIOD).find_map(|period| {
            let times = 1 + rest.iter().zip(&rest[period..]).take_while(|(a, b)| a == b).count() / period;
            (times > 2 && times * period >= SHORTEST_RUN).then_some((period, times))
        });
        let Some((period, times)) = run else {
            // A run that is long enough to matter is still found from further in.
            at += if at - written < SHORTEST_RUN { 1 } else { SHORTEST_RUN / 10 };
            continue;
        };
        pieces.extend([(&bytes[written..at], 1), (&rest[..period], times)]);
        at += period * times;
        written = at;
    }
    pieces.push((&bytes[written..], 1));
    pieces.retain(|(piece, _)| !piece.is_empty());
    pieces
}

/// A block comment in which each paragraph starts a line. No text can end it early.
pub fn comment(paragraphs: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in paragraphs {
        let safe = printable(paragraph).replace("*/", "*\\/").replace("/*", "/\\*").replace("??", "?\\?");
        for (position, word) in safe.split_whitespace().enumerate() {
            match lines.last_mut() {
                Some(line) if position > 0 && line.len() + word.len() < WIDTH + 8 => *line += &format!(" {word}"),
                _ => lines.push(word.to_owned()),
            }
        }
    }
    format!("/* {} */\n", lines.join("\n * "))
}

/// An expression that any operator can be applied to.
pub fn operand(code: &str) -> String {
    let mut depth = 0;
    let is_compound = super::items::tokens(code).into_iter().any(|token| {
        depth += i32::from(matches!(token, "(" | "[")) - i32::from(matches!(token, ")" | "]"));
        depth == 0 && token.trim().is_empty()
    });
    if is_compound || code.starts_with('-') { format!("({code})") } else { code.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_escape_never_takes_in_the_next_byte() {
        assert_eq!(literal(b"\x011\x01a??/\xff\"\n"), r#""\0011\1a?\?/\377\"\n""#);
    }

    #[test]
    fn pieces_add_up_to_the_bytes() {
        let bytes = [b"head ".to_vec(), b"abc".repeat(4000), (0..=255).collect(), vec![0; 900], b"!".to_vec()].concat();
        let pieces = pieces(&bytes);
        assert_eq!(pieces.iter().map(|(piece, times)| piece.repeat(*times)).concat(), bytes);
        assert!(pieces.iter().map(|(piece, _)| piece.len()).sum::<usize>() < 300);
    }
}
