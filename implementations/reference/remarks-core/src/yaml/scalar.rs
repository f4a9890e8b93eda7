//! Strings as compilers write them: on one line, plain or in quotes. Each function splits one off the front of
//! its text, or declines whatever would take more of YAML's grammar to be sure about.

use super::search::text_until;
use crate::storage::Strings;

/// A string's value and the text after it.
pub(super) type Split<'a> = Option<(&'a [u8], &'a [u8])>;

/// A value in a block mapping.
#[inline(always)]
pub(super) fn in_block<'a>(text: &'a [u8], strings: &mut Strings<'a>) -> Split<'a> {
    match text {
        [b'\'', body @ ..] => single_quoted(body, strings),
        [b'"', body @ ..] => double_quoted(body, strings),
        _ => plain(text, text_until(text, *b":#")),
    }
}

/// The first value between the braces of a location.
#[inline(always)]
pub(super) fn file_name<'a>(text: &'a [u8], strings: &mut Strings<'a>) -> Split<'a> {
    match text {
        [b'\'' | b'"', ..] => in_block(text, strings),
        _ => plain_file_name(text),
    }
}

/// LLVM does not quote a name for a comma in it. It does for a colon, so the next colon is that of `Line:`, or else
/// the location wraps. Either way the name ends at the last comma before it.
#[inline(always)]
fn plain_file_name(text: &[u8]) -> Split<'_> {
    let run = &text[..text_until(text, *b":#[]{}")];
    let before_comma = run.strip_suffix(b", Line").or_else(|| run.strip_suffix(b", "))?;
    plain(text, before_comma.len())
}

#[inline(always)]
fn plain(text: &[u8], length: usize) -> Split<'_> {
    static MAY_START: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'^' | b'/' | b'$');
            byte += 1;
        }
        table
    };
    let (value, rest) = text.split_at_checked(length)?;
    (MAY_START[usize::from(*value.first()?)] && *value.last()? > b' ').then_some((value, rest))
}

#[inline(always)]
fn single_quoted<'a>(body: &'a [u8], strings: &mut Strings<'a>) -> Split<'a> {
    let (value, rest) = body.split_at_checked(text_until(body, *b"'"))?;
    match rest {
        [b'\'', b'\'', ..] => with_doubled_quotes(body, strings),
        [b'\'', after @ ..] => Some((value, after)),
        _ => None,
    }
}

#[inline(never)]
fn with_doubled_quotes<'a>(body: &'a [u8], strings: &mut Strings<'a>) -> Split<'a> {
    let (mut end, mut pairs) = (0, 0);
    let (raw, rest) = loop {
        end += text_until(&body[end..], *b"'");
        match &body[end..] {
            [b'\'', b'\'', ..] => (end, pairs) = (end + 2, pairs + 1),
            [b'\'', rest @ ..] => break (&body[..end], rest),
            _ => return None,
        }
    };
    // The inliner's quotes are all at the ends of its strings, so dropping half of each pair needs no copy.
    let leading = usize::from(raw.starts_with(b"'"));
    let trailing = usize::from(raw.len() > 2 && raw.ends_with(b"'"));
    if leading + trailing == pairs {
        return Some((&raw[leading..raw.len() - trailing], rest));
    }
    Some((strings.share(str::from_utf8(raw).ok()?.replace("''", "'").as_bytes()), rest))
}

#[inline(always)]
fn double_quoted<'a>(body: &'a [u8], strings: &mut Strings<'a>) -> Split<'a> {
    // Instruction-mix remarks have one of these for every opcode.
    match body.strip_prefix(b"\\n\"") {
        Some(rest) => Some((b"\n", rest)),
        None => with_escapes(body, strings),
    }
}

#[inline(never)]
fn with_escapes<'a>(body: &'a [u8], strings: &mut Strings<'a>) -> Split<'a> {
    let mut decoded = String::new();
    let mut rest = body;
    loop {
        let (run, after) = rest.split_at(memchr::memchr2(b'"', b'\\', rest)?);
        let run = str::from_utf8(run).ok().filter(|run| !run.bytes().any(|byte| byte < b' '))?;
        rest = match after {
            [b'"', after @ ..] if decoded.is_empty() => return Some((run.as_bytes(), after)),
            [b'"', after @ ..] => return Some((strings.share((decoded + run).as_bytes()), after)),
            _ => {
                let (character, after) = escape(&after[1..])?;
                decoded.push_str(run);
                decoded.push(character);
                after
            }
        };
    }
}

fn escape(text: &[u8]) -> Option<(char, &[u8])> {
    let (letter, rest) = text.split_first()?;
    let code_point = |digits| {
        let (digits, rest) = rest.split_at_checked(digits)?;
        let value = digits.iter().try_fold(0, |value, &digit| Some(value << 4 | char::from(digit).to_digit(16)?))?;
        Some((char::from_u32(value)?, rest))
    };
    let character = match letter {
        b'x' => return code_point(2),
        b'u' => return code_point(4),
        b'U' => return code_point(8),
        b'"' => '"',
        b'\\' => '\\',
        b'0' => '\0',
        b'a' => '\x07',
        b'b' => '\x08',
        b'e' => '\x1b',
        b'f' => '\x0c',
        b'v' => '\x0b',
        b'N' => '\u{85}',
        b'_' => '\u{a0}',
        b'L' => '\u{2028}',
        b'P' => '\u{2029}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        _ => return None,
    };
    Some((character, rest))
}
