//! Error messages in LLVM's layout: position, text, the line, and a caret under the place.

use super::validator::{Dialect, Problem};
use crate::Error;
use std::ops::Range;

const TAB_STOP: usize = 8;

/// A longer line is not echoed. It is most likely a binary file.
const LONGEST_ECHO: usize = 1 << 16;

pub(super) enum Cause {
    Remark(Problem),
    Syntax(String),
}

/// What is wrong with a document, and at which of its bytes.
pub(super) struct Fault {
    pub(super) cause: Cause,
    pub(super) place: Range<usize>,
    /// Whether the document is valid YAML all the same, so that what follows it can be trusted.
    pub(super) well_formed: bool,
}

impl Fault {
    pub(super) fn syntax(text: impl Into<String>, offset: usize) -> Self {
        Self { cause: Cause::Syntax(text.into()), place: offset..offset, well_formed: false }
    }
}

impl Problem {
    pub(super) fn at(self, offset: usize) -> Fault {
        self.over(offset..offset)
    }

    pub(super) fn over(self, place: Range<usize>) -> Fault {
        Fault { cause: Cause::Remark(self), place, well_formed: true }
    }
}

pub(super) struct Reporter<'a> {
    input: &'a [u8],
    dialect: Dialect,
    /// Lines are counted on from the last error, or a file of many errors would take quadratic time.
    counted_to: usize,
    line_number: usize,
}

impl<'a> Reporter<'a> {
    pub(super) fn new(input: &'a [u8], dialect: Dialect) -> Self {
        Self { input, dialect, counted_to: 0, line_number: 1 }
    }

    pub(super) fn report(&mut self, fault: &Fault, document_start: usize) -> Error {
        let offset = document_start + fault.place.start;
        self.line_number += memchr::memchr_iter(b'\n', &self.input[self.counted_to..offset]).count();
        self.counted_to = offset;

        let (before, after) = self.input.split_at(offset);
        let start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |line_break| line_break + 1);
        let end = offset + memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len());
        let column = offset - start;
        let excerpt = excerpt(&self.input[start..end], column..column + fault.place.len());

        let position = format!("YAML:{}:{}", self.line_number, column + 1);
        let message = match (&fault.cause, self.dialect) {
            (Cause::Remark(problem), Dialect::V0) => format!("{position}: error: {problem}\n\n{excerpt}"),
            (Cause::Remark(problem), Dialect::V1) => format!("{position}: error: {problem}\n\n{excerpt}\n"),
            (Cause::Syntax(text), _) => format!("{position}: error: {text}\n{excerpt}"),
        };
        Error::new(message, self.dialect == Dialect::V1 || !fault.well_formed)
    }
}

fn excerpt(line: &[u8], marked: Range<usize>) -> String {
    if line.len() > LONGEST_ECHO {
        return String::new();
    }
    let (mut echo, mut carets) = (Vec::new(), String::new());
    for (index, &byte) in line.iter().enumerate() {
        let (shown, width) = if byte == b'\t' { (b' ', TAB_STOP - echo.len() % TAB_STOP) } else { (byte, 1) };
        let mark = match index {
            _ if index == marked.start => "^",
            _ if marked.contains(&index) => "~",
            _ => " ",
        };
        echo.resize(echo.len() + width, shown);
        carets.push_str(&mark.repeat(width));
    }
    if marked.start == line.len() {
        carets.push('^');
    }
    let echo = String::from_utf8_lossy(&echo);
    // Columns are bytes, which no longer line up once a character takes several.
    if line.is_ascii() { format!("{echo}\n{}\n", carets.trim_end()) } else { format!("{echo}\n") }
}
