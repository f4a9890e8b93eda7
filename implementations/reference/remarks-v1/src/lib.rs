//! The handle API of LLVM's remark parser (`llvm-c/Remarks.h`, version 1).
//!
//! A handle is a pointer to the core's own value, so a parameter that C may pass as NULL is an `Option` of a
//! reference or a box. NULL gives NULL or zero, and counts as a parser with an error.

#![allow(non_snake_case)]

mod accessors;
mod spare;

pub use accessors::*;

use std::ffi::{c_char, c_int, c_void};
use tickproof_ffi::contain;
use tickproof_remarks_core::{Dialect, Format, Remark, Session};

pub type Entry = Remark<'static>;

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkVersion() -> u32 {
    1
}

/// # Safety
/// As for [`Session::new`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LLVMRemarkParserCreateYAML(buffer: *const c_void, size: u64) -> Option<Box<Session>> {
    // SAFETY: the caller's promise is the one that the session needs.
    contain(None, || Some(Box::new(unsafe { Session::new(Format::Yaml(Dialect::V1), buffer, size) })))
}

/// # Safety
/// As for [`Session::new`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LLVMRemarkParserCreateBitstream(buffer: *const c_void, size: u64) -> Option<Box<Session>> {
    // SAFETY: the caller's promise is the one that the session needs.
    contain(None, || Some(Box::new(unsafe { Session::new(Format::Bitstream, buffer, size) })))
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkParserGetNext(parser: Option<&mut Session>) -> Option<Box<Entry>> {
    contain(None, || {
        let mut entry = spare::take().unwrap_or_default();
        parser?.read(&mut entry).then_some(entry)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkParserHasError(parser: Option<&Session>) -> c_int {
    parser.is_none_or(Session::has_error).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkParserGetErrorMessage(parser: Option<&mut Session>) -> *const c_char {
    Session::message_of(parser)
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkParserDispose(parser: Option<Box<Session>>) {
    contain((), || drop((parser, spare::take())));
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkEntryDispose(entry: Option<Box<Entry>>) {
    if let Some(entry) = entry {
        contain((), || spare::put(entry));
    }
}
