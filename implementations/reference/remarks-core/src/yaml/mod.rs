//! YAML remarks. `scanner` takes each document that has the shape compilers write, `general` takes any other,
//! and both hand what they read to `validator`. Compilers also write some documents that are not YAML, so the
//! scanner gets a second look, with the help of `unescaped`, at those that `general` refuses.

mod diagnostic;
mod document;
mod events;
mod general;
mod scalar;
mod scanner;
mod search;
mod unescaped;
mod validator;

pub use validator::Dialect;

use crate::storage::Strings;
use crate::{Error, Remark, Storage, limits};
use diagnostic::Reporter;
use validator::Validator;

pub(crate) struct Reader<'a> {
    input: &'a [u8],
    offset: usize,
    dialect: Dialect,
    use_scanner: bool,
    strings: Strings<'a>,
    reporter: Reporter<'a>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(input: &'a [u8], dialect: Dialect, storage: &'a Storage) -> Self {
        let (strings, reporter) = (Strings::new(storage), Reporter::new(input, dialect));
        Self { input, offset: 0, dialect, use_scanner: true, strings, reporter }
    }

    pub(crate) fn without_scanner(self) -> Self {
        Self { use_scanner: false, ..self }
    }

    #[inline(never)]
    pub(crate) fn read(&mut self, remark: &mut Remark<'a>) -> Result<bool, Error> {
        while self.offset < self.input.len() {
            let rest = &self.input[self.offset..];
            // One byte more than a document may have, so that the general reader sees an excess.
            let window = &rest[..rest.len().min(limits::DOCUMENT_BYTES + 1)];
            if self.use_scanner
                && let Some(length) = scanner::scan(window, Validator::new(self.dialect, remark), &mut self.strings)
                && length <= limits::DOCUMENT_BYTES
            {
                self.offset += length;
                return Ok(true);
            }
            if self.read_general(document::first(window), remark)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Answers false for a stretch of comments and markers.
    #[cold]
    fn read_general(&mut self, document: &'a [u8], remark: &mut Remark<'a>) -> Result<bool, Error> {
        let end = self.offset + document.len();
        let body = document::without_byte_order_mark(document);
        self.offset = end;
        general::read(body, Validator::new(self.dialect, remark), &mut self.strings).or_else(|fault| {
            let is_a_compilers = body.len() <= limits::DOCUMENT_BYTES
                && scanner::scan_leniently(body, Validator::new(self.dialect, remark), &mut self.strings).is_some();
            if is_a_compilers { Ok(true) } else { Err(self.reporter.report(&fault, end - body.len())) }
        })
    }
}
