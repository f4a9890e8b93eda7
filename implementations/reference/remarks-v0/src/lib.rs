//! The struct API of LLVM's remark parser (`llvm-c/Remarks.h`, version 0).
//!
//! A parser that C may pass as NULL is an `Option`. NULL gives no remark, and counts as a parser with an error.

#![allow(non_snake_case)]

mod structs;

pub use structs::{Arg, DebugLoc, Entry, StringRef};

use std::ffi::{c_char, c_int, c_void};
use tickproof_ffi::contain;
use tickproof_remarks_core::{Dialect, Format, Remark, Session};

pub struct Parser {
    session: Session,
    remark: Remark<'static>,
    /// What the caller sees, until the next read.
    entry: Option<Entry>,
    args: Vec<Arg>,
}

impl Parser {
    fn next(&mut self) -> Option<&mut Entry> {
        if !self.session.read(&mut self.remark) {
            return None;
        }
        self.args.clear();
        self.args.extend(self.remark.arguments.iter().map(Arg::from));
        Some(self.entry.insert(Entry::new(&self.remark, &mut self.args)))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkVersion() -> u32 {
    0
}

/// # Safety
/// As for [`Session::new`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LLVMRemarkParserCreate(buffer: *const c_void, size: u64) -> Option<Box<Parser>> {
    contain(None, || {
        // SAFETY: the caller's promise is the one that the session needs.
        let session = unsafe { Session::new(Format::Yaml(Dialect::V0), buffer, size) };
        // With room from the start, `Args` is a real address even for a remark that has none.
        Some(Box::new(Parser { session, remark: Remark::default(), entry: None, args: Vec::with_capacity(8) }))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkParserGetNext(parser: Option<&mut Parser>) -> Option<&mut Entry> {
    contain(None, || parser?.next())
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkParserHasError(parser: Option<&Parser>) -> c_int {
    parser.is_none_or(|parser| parser.session.has_error()).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkParserGetErrorMessage(parser: Option<&mut Parser>) -> *const c_char {
    Session::message_of(parser.map(|parser| &mut parser.session))
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkParserDispose(parser: Option<Box<Parser>>) {
    contain((), || drop(parser));
}
