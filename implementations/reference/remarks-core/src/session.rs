//! A parser as both C APIs see it: it owns its storage and remembers its errors.

use crate::{Error, Format, Parser, Remark, Storage};
use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::{self, NonNull};
use tickproof_ffi::contain;

/// The `'static` in its remarks stands for "until the session is dropped".
pub struct Session {
    /// Absent after a final error. It borrows from `_storage`, so it is declared, and dropped, first.
    parser: Option<Parser<'static>>,
    _storage: PinnedStorage,
    message: Option<CString>,
    message_was_seen: bool,
    /// Earlier messages to which the caller may still hold pointers.
    retired_messages: Vec<CString>,
}

/// A `Box` would claim unique access each time it moved, while the parser holds a reference.
struct PinnedStorage(NonNull<Storage>);

impl Drop for PinnedStorage {
    fn drop(&mut self) {
        // SAFETY: the pointer came from a leaked box, and the parser that borrowed it is gone.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

impl Session {
    /// A buffer that cannot exist gives a session that has already failed.
    ///
    /// # Safety
    /// Unless it is null, `buffer` holds `size` bytes that outlive the session and do not change.
    /// The strings of its remarks are not read once the session is dropped.
    pub unsafe fn new(format: Format, buffer: *const c_void, size: u64) -> Self {
        let input = match isize::try_from(size) {
            Ok(0) => Ok(&[][..]),
            _ if buffer.is_null() => Err("the buffer is NULL."),
            // SAFETY: the caller vouches for the bytes; the pointer is not null and the size fits.
            Ok(length) => Ok(unsafe { std::slice::from_raw_parts(buffer.cast::<u8>(), length.unsigned_abs()) }),
            Err(_) => Err("the buffer's size is larger than memory can be."),
        };
        let storage = PinnedStorage(NonNull::from(Box::leak(Box::default())));
        // SAFETY: the storage stays where it is until after the parser is dropped.
        let borrowed = unsafe { storage.0.as_ref() };
        let mut session = Self {
            parser: input.ok().map(|input| Parser::new(format, input, borrowed)),
            _storage: storage,
            message: None,
            message_was_seen: false,
            retired_messages: Vec::new(),
        };
        if let Err(reason) = input {
            session.record(Error::fatal(reason));
        }
        session
    }

    /// Whether `remark` now holds the next remark. A panic counts as an error, so it is never taken for the end.
    #[inline]
    pub fn read(&mut self, remark: &mut Remark<'static>) -> bool {
        let Some(parser) = &mut self.parser else { return false };
        let outcome = contain(None, || Some(parser.read(remark)));
        outcome.unwrap_or_else(|| Err(Error::fatal("internal error in the remark parser."))).unwrap_or_else(|error| {
            self.record(error);
            false
        })
    }

    /// Whether any read so far has failed.
    pub fn has_error(&self) -> bool {
        self.message.is_some()
    }

    /// The latest error, or null if there was none. Its bytes stay in place until the session is dropped.
    pub fn message_of(session: Option<&mut Self>) -> *const c_char {
        let Some(session) = session else { return c"the parser is NULL.".as_ptr() };
        session.message_was_seen = session.message.is_some();
        session.message.as_deref().map_or(ptr::null(), CStr::as_ptr)
    }

    #[cold]
    fn record(&mut self, error: Error) {
        if error.is_final() {
            self.parser = None;
        }
        let message = CString::new(error.to_string().replace('\0', "\\0")).unwrap_or_default();
        let earlier = self.message.replace(message);
        if std::mem::take(&mut self.message_was_seen) {
            self.retired_messages.extend(earlier);
        }
    }
}
