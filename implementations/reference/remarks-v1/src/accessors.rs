//! The functions that read an entry. None can panic. The core's limits keep every length within 32 bits.

use crate::Entry;
use std::ffi::c_char;
use std::ptr;
use tickproof_remarks_core::{Argument, Kind, Location};

type Text = &'static [u8];
type Place = Location<'static>;
type Arg = Argument<'static>;

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkStringGetData(string: Option<&Text>) -> *const c_char {
    string.map_or(ptr::null(), |string| string.as_ptr().cast())
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkStringGetLen(string: Option<&Text>) -> u32 {
    string.map_or(0, |string| string.len() as u32)
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkDebugLocGetSourceFilePath(location: Option<&Place>) -> Option<&Text> {
    Some(&location?.file)
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkDebugLocGetSourceLine(location: Option<&Place>) -> u32 {
    location.map_or(0, |location| location.line)
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkDebugLocGetSourceColumn(location: Option<&Place>) -> u32 {
    location.map_or(0, |location| location.column)
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkArgGetKey(argument: Option<&Arg>) -> Option<&Text> {
    Some(&argument?.key)
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkArgGetValue(argument: Option<&Arg>) -> Option<&Text> {
    Some(&argument?.value)
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkArgGetDebugLoc(argument: Option<&Arg>) -> Option<&Place> {
    argument?.location.as_ref()
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkEntryGetType(entry: Option<&Entry>) -> Kind {
    entry.map_or(Kind::Unknown, |entry| entry.kind)
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkEntryGetPassName(entry: Option<&Entry>) -> Option<&Text> {
    Some(&entry?.pass)
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkEntryGetRemarkName(entry: Option<&Entry>) -> Option<&Text> {
    Some(&entry?.name)
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkEntryGetFunctionName(entry: Option<&Entry>) -> Option<&Text> {
    Some(&entry?.function)
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkEntryGetDebugLoc(entry: Option<&Entry>) -> Option<&Place> {
    entry?.location.as_ref()
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkEntryGetHotness(entry: Option<&Entry>) -> u64 {
    entry.map_or(0, |entry| entry.hotness)
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkEntryGetNumArgs(entry: Option<&Entry>) -> u32 {
    entry.map_or(0, |entry| entry.arguments.len() as u32)
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkEntryGetFirstArg(entry: Option<&Entry>) -> Option<&Arg> {
    entry?.arguments.first()
}

#[unsafe(no_mangle)]
pub extern "C" fn LLVMRemarkEntryGetNextArg(argument: *const Arg, entry: Option<&Entry>) -> *const Arg {
    let next = argument.wrapping_add(1);
    if entry.is_some_and(|entry| entry.arguments.as_ptr_range().contains(&next)) { next } else { ptr::null() }
}
