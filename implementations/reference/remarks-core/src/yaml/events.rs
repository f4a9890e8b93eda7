//! The YAML crate's events for one document, placed at byte offsets and held to our limits.

use super::diagnostic::Fault;
use super::document::first_line;
use crate::limits;
use saphyr_parser::{BufferedInput, Event, Marker, Parser, ScalarStyle};
use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

pub(super) enum Shape<'d> {
    Scalar(Cow<'d, str>),
    /// With its tag, which is empty if it has none.
    Mapping(String),
    Sequence,
    /// An alias, or nothing where a node could be.
    Other,
    /// The end of the innermost collection or, outside them all, of the document.
    End,
}

pub(super) struct Node<'d> {
    pub(super) shape: Shape<'d>,
    /// Where its tag or anchor starts, or its content if it has neither.
    pub(super) start: usize,
    /// The bytes of a scalar. For any other node, the place that LLVM's messages point at.
    pub(super) content: Range<usize>,
}

/// The document as text. The YAML crate would let control characters through, and stop silently at a NUL.
pub(super) fn checked_text(document: &[u8]) -> Result<&str, Fault> {
    if document.len() > limits::DOCUMENT_BYTES {
        return Err(Fault::syntax(format!("a document is longer than {} bytes", limits::DOCUMENT_BYTES), 0));
    }
    let text = str::from_utf8(document).map_err(|error| Fault::syntax("invalid UTF-8", error.valid_up_to()))?;
    match document.iter().position(|&byte| byte < b' ' && !b"\t\n\r".contains(&byte)) {
        Some(offset) => Err(control_character(document, offset)),
        None => Ok(text),
    }
}

fn control_character(document: &[u8], offset: usize) -> Fault {
    Fault::syntax(format!("control character {:#04x} is not allowed in YAML", document[offset]), offset)
}

/// Feeds the YAML crate, and runs dry when the crate has read too far without finishing a node.
struct Metered<'d> {
    characters: std::str::Chars<'d>,
    lookahead: &'d Cell<usize>,
}

impl Iterator for Metered<'_> {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        let character = self.characters.next()?;
        if matches!(character, ',' | '[' | ']' | '{' | '}' | ':' | '?' | '-' | '&' | '*' | '!' | '\'' | '"' | '#') {
            self.lookahead.update(|count| count + 1);
        }
        (self.lookahead.get() <= limits::LOOKAHEAD).then_some(character)
    }
}

pub(super) struct Events<'d> {
    parser: Parser<'d, BufferedInput<Metered<'d>>>,
    lookahead: &'d Cell<usize>,
    locator: Locator<'d>,
    depth: usize,
    ended: bool,
}

impl<'d> Events<'d> {
    pub(super) fn new(text: &'d str, lookahead: &'d Cell<usize>) -> Self {
        let parser = Parser::new_from_iter(Metered { characters: text.chars(), lookahead });
        Self { parser, lookahead, locator: Locator::new(text), depth: 0, ended: false }
    }

    pub(super) fn next(&mut self) -> Result<Node<'d>, Fault> {
        let text = self.locator.text;
        while let Some(outcome) = self.parser.next_event() {
            if self.lookahead.take() > limits::LOOKAHEAD {
                let reason = format!("a scalar or flow collection has more than {} indicators", limits::LOOKAHEAD);
                return Err(Fault::syntax(reason, self.locator.offset));
            }
            let (event, span) =
                outcome.map_err(|error| Fault::syntax(error.info(), Locator::new(text).advance(*error.marker())))?;
            if matches!(event, Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd | Event::Nothing) {
                continue;
            }
            let start = self.locator.advance(span.start);
            let mut content = start..start;
            let shape = match event {
                Event::Scalar(value, ScalarStyle::Plain, ..) if value.is_empty() => Shape::Other,
                Event::Scalar(value, style, ..) => {
                    content = token_start(text, start)..self.locator.advance(span.end);
                    if style == ScalarStyle::Plain && value.contains('\x7f') {
                        return Err(control_character(
                            text.as_bytes(),
                            start + text[start..].find('\x7f').unwrap_or(0),
                        ));
                    }
                    Shape::Scalar(value)
                }
                Event::MappingStart(_, tag) => {
                    self.descend(start)?;
                    Shape::Mapping(tag.map(|tag| format!("{}{}", tag.handle, tag.suffix)).unwrap_or_default())
                }
                Event::SequenceStart(..) => {
                    self.descend(start)?;
                    Shape::Sequence
                }
                Event::MappingEnd | Event::SequenceEnd => {
                    self.depth -= 1;
                    Shape::End
                }
                Event::StreamEnd => break,
                _ => Shape::Other,
            };
            if matches!(shape, Shape::Other | Shape::Sequence) {
                let token = token_start(text, start);
                let inside = if text[token..].starts_with('[') { token_start(text, token + 1) } else { token };
                content = inside..inside;
            }
            return Ok(Node { shape, start, content });
        }
        self.ended = true;
        Ok(Node { shape: Shape::End, start: text.len(), content: text.len()..text.len() })
    }

    /// Reads the rest of the document for its syntax alone.
    pub(super) fn finish(&mut self) -> Result<(), Fault> {
        while !self.ended {
            self.next()?;
        }
        Ok(())
    }

    fn descend(&mut self, offset: usize) -> Result<(), Fault> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(Fault::syntax(format!("collections are nested more than {} deep", limits::NESTING), offset));
        }
        Ok(())
    }
}

/// The first place from `offset` on that is not blank, a comment, a tag or an anchor.
fn token_start(text: &str, offset: usize) -> usize {
    let mut rest = &text[offset..];
    loop {
        rest = rest.trim_ascii_start();
        let skipped = match rest.as_bytes() {
            [b'#', ..] => first_line(rest.as_bytes()).len(),
            [b'!' | b'&', ..] => rest.find([' ', '\t', '\r', '\n', ',', ']', '}']).unwrap_or(rest.len()),
            _ => return text.len() - rest.len(),
        };
        rest = &rest[skipped..];
    }
}

/// Turns lines and columns into offsets, since the crate's own index counts a mix of bytes and characters.
/// It only moves forward, which keeps a whole document linear.
struct Locator<'d> {
    text: &'d str,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'d> Locator<'d> {
    fn new(text: &'d str) -> Self {
        Self { text, offset: 0, line: 1, column: 0 }
    }

    fn advance(&mut self, target: Marker) -> usize {
        while self.line < target.line() {
            self.offset += first_line(&self.text.as_bytes()[self.offset..]).len();
            (self.line, self.column) = (self.line + 1, 0);
        }
        if self.line == target.line() {
            let rest_of_line = self.text[self.offset..].chars().take_while(|c| !matches!(c, '\n' | '\r'));
            for character in rest_of_line.take(target.col().saturating_sub(self.column)) {
                self.offset += character.len_utf8();
                self.column += 1;
            }
        }
        self.offset
    }
}
