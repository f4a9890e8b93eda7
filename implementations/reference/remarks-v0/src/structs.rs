//! The header's structs. The core's limits and its rules for this API keep every number within 32 bits.

use std::ffi::c_char;
use std::ptr;
use tickproof_remarks_core::{Argument, Location, Remark};

#[repr(C)]
pub struct StringRef {
    pub data: *const c_char,
    pub length: u32,
}

#[repr(C)]
pub struct DebugLoc {
    pub file: StringRef,
    pub line: u32,
    pub column: u32,
}

#[repr(C)]
pub struct Arg {
    pub key: StringRef,
    pub value: StringRef,
    pub location: DebugLoc,
}

#[repr(C)]
pub struct Entry {
    pub tag: StringRef,
    pub pass: StringRef,
    pub name: StringRef,
    pub function: StringRef,
    pub location: DebugLoc,
    pub hotness: u32,
    pub arg_count: u32,
    pub args: *mut Arg,
}

impl From<&[u8]> for StringRef {
    fn from(text: &[u8]) -> Self {
        Self { data: text.as_ptr().cast(), length: text.len() as u32 }
    }
}

impl From<Option<Location<'_>>> for DebugLoc {
    fn from(location: Option<Location>) -> Self {
        match location {
            Some(Location { file, line, column }) => Self { file: file.into(), line, column },
            None => Self { file: StringRef { data: ptr::null(), length: 0 }, line: 0, column: 0 },
        }
    }
}

impl From<&Argument<'_>> for Arg {
    fn from(argument: &Argument) -> Self {
        Self { key: argument.key.into(), value: argument.value.into(), location: argument.location.into() }
    }
}

impl Entry {
    pub(crate) fn new(remark: &Remark, args: &mut [Arg]) -> Self {
        Self {
            tag: remark.tag.into(),
            pass: remark.pass.into(),
            name: remark.name.into(),
            function: remark.function.into(),
            location: remark.location.into(),
            hotness: remark.hotness as u32,
            arg_count: args.len() as u32,
            args: args.as_mut_ptr(),
        }
    }
}
