//! Reads a document in the one shape that compilers write. It reports no errors: it declines, and the general
//! reader starts the document again.

use super::validator::{Validator, coordinate, leading_number};
use super::{scalar, search, unescaped};
use crate::storage::Strings;
use crate::{Argument, Location};

/// YAML allows a key 1024 characters; none from a compiler comes near either figure.
const LONGEST_KEY: usize = 1000;

/// A wrapped location has to be indented further than the key of an argument.
const LEAST_WRAP_INDENT: usize = 5;

/// Reads the document at the front of `text` and answers its length.
pub(super) fn scan<'a>(text: &'a [u8], remark: Validator<'_, 'a>, strings: &mut Strings<'a>) -> Option<usize> {
    document(Scanner::<false> { rest: text, strings }, remark)
}

/// Also takes what `unescaped` does. It could misread valid YAML, which must therefore be ruled out first.
#[cold]
pub(super) fn scan_leniently<'a>(
    text: &'a [u8],
    remark: Validator<'_, 'a>,
    strings: &mut Strings<'a>,
) -> Option<usize> {
    document(Scanner::<true> { rest: text, strings }, remark)
}

#[inline(always)]
fn document<'a, const LENIENT: bool>(
    mut scanner: Scanner<'_, 'a, LENIENT>,
    mut remark: Validator<'_, 'a>,
) -> Option<usize> {
    let text = scanner.rest;
    remark.tag(scanner.tag_line()?).ok()?;
    scanner.key(b"Pass:            ")?;
    remark.pass(scanner.string_line()?);
    scanner.key(b"Name:            ")?;
    remark.name(scanner.string_line()?);
    if scanner.key(b"DebugLoc:        ").is_some() {
        remark.location(scanner.location_line()?);
    }
    scanner.key(b"Function:        ")?;
    remark.function(scanner.string_line()?);
    if scanner.key(b"Hotness:         ").is_some() {
        remark.hotness(scanner.number()?).ok()?;
        scanner.line_end()?;
    }
    if scanner.literal(b"Args:").is_some() {
        scanner.line_end()?;
        scanner.literal(b"  - ")?;
        loop {
            remark.argument(scanner.argument()?).ok()?;
            if scanner.literal(b"  - ").is_none() {
                break;
            }
        }
    }
    scanner.document_end()?;
    remark.finish().ok()?;
    Some(text.len() - scanner.rest.len())
}

/// Every method is inlined so that `rest` stays in registers.
struct Scanner<'s, 'a, const LENIENT: bool> {
    rest: &'a [u8],
    strings: &'s mut Strings<'a>,
}

impl<'a, const LENIENT: bool> Scanner<'_, 'a, LENIENT> {
    #[inline(always)]
    fn literal(&mut self, expected: &[u8]) -> Option<()> {
        self.rest = self.rest.strip_prefix(expected)?;
        Some(())
    }

    #[inline(always)]
    fn take<T>(&mut self, split: Option<(T, &'a [u8])>) -> Option<T> {
        let (value, rest) = split?;
        self.rest = rest;
        Some(value)
    }

    #[inline(always)]
    fn spaces(&mut self, at_least: usize) -> Option<()> {
        let count = search::spaces(self.rest);
        self.rest = self.rest.get(count..).filter(|_| count >= at_least)?;
        Some(())
    }

    /// Compilers on Windows end their lines with CR LF.
    #[inline(always)]
    fn line_end(&mut self) -> Option<()> {
        self.literal(b"\n").or_else(|| self.literal(b"\r\n"))
    }

    /// Takes a key with the padding that compilers give it, or with less. Takes nothing if it is not there.
    #[inline(always)]
    fn key<const N: usize>(&mut self, padded: &[u8; N]) -> Option<()> {
        if self.literal(padded).is_some() {
            return Some(());
        }
        let bare = padded.trim_ascii_end();
        self.rest = self.rest.strip_prefix(bare).filter(|rest| rest.starts_with(b" "))?;
        self.spaces(1)
    }

    #[inline(always)]
    fn tag_line(&mut self) -> Option<&'a [u8]> {
        self.literal(b"--- ")?;
        let tag = self.take(self.rest.split_at_checked(search::printable_until(self.rest, [])))?;
        self.line_end()?;
        let is_word = |name: &[u8]| !name.is_empty() && name.iter().all(u8::is_ascii_alphanumeric);
        (matches!(tag, b"!Passed" | b"!Missed" | b"!Analysis") || is_word(tag.strip_prefix(b"!")?)).then_some(tag)
    }

    #[inline(always)]
    fn string_line(&mut self) -> Option<&'a [u8]> {
        let split = scalar::in_block(self.rest, self.strings);
        let value = self.take(split)?;
        self.line_end()?;
        Some(value)
    }

    #[inline(always)]
    fn number(&mut self) -> Option<u64> {
        self.take(leading_number(self.rest))
    }

    #[inline(always)]
    fn location_line(&mut self) -> Option<Location<'a>> {
        self.literal(b"{ File: ")?;
        let split = scalar::file_name(self.rest, self.strings);
        let file = self.take(split)?;
        let line = self.coordinate(b"Line: ")?;
        let column = self.coordinate(b"Column: ")?;
        self.literal(b" }")?;
        self.line_end()?;
        Some(Location { file, line, column })
    }

    #[inline(always)]
    fn coordinate(&mut self, key: &[u8]) -> Option<u32> {
        self.literal(b", ")?;
        if self.literal(key).is_none() {
            self.line_end()?;
            self.spaces(LEAST_WRAP_INDENT)?;
            self.literal(key)?;
        }
        coordinate(self.number()?).ok()
    }

    #[inline(always)]
    fn argument(&mut self) -> Option<Argument<'a>> {
        let key = self.argument_key()?;
        let value = if LENIENT && matches!(self.rest, [b'|', ..] | [b' ', b'|', ..]) {
            self.spaces(0)?;
            let split = unescaped::block(self.rest, self.strings);
            self.take(split)?
        } else {
            self.string_line()?
        };
        let mut location = None;
        if self.literal(b"    ").is_some() {
            self.key(b"DebugLoc:        ")?;
            location = Some(self.location_line()?);
        }
        Some(Argument { key, value, location })
    }

    #[inline(always)]
    fn argument_key(&mut self) -> Option<&'a [u8]> {
        let line = self.rest;
        if self.literal(b"String:          ").is_some() {
            return line.get(.."String".len());
        }
        let split = match LENIENT.then(|| unescaped::key(line)) {
            Some(raw @ Some(_)) => raw,
            _ => scalar::in_block(line, self.strings),
        };
        let key = self.take(split)?;
        let written = line.len() - self.rest.len();
        self.literal(b":")?;
        self.spaces(1)?;
        (written <= LONGEST_KEY && key != b"DebugLoc").then_some(key)
    }

    #[inline(always)]
    fn document_end(&mut self) -> Option<()> {
        if self.literal(b"...").is_some() {
            return self.line_end();
        }
        (self.rest.is_empty() || self.rest.starts_with(b"--- ")).then_some(())
    }
}
