//! What the conformance cases may not ask of other libraries: invalid arguments, and lifetimes past the header's.

use rstest::rstest;
use std::ffi::CStr;
use std::ptr::null;
use tickproof_remarks_core::{Kind, Session};
use tickproof_remarks_v1::*;

const INPUT: &[u8] = b"--- !Missed\nPass: p\nName: n\nFunction: f\nHotness: 7\nArgs:\n  - A: a\n  - B: b\n\
                       --- !Passed\nPass: p\nName: n\nFunction: g\n";

fn parser() -> Box<Session> {
    // SAFETY: the input is static.
    unsafe { LLVMRemarkParserCreateYAML(INPUT.as_ptr().cast(), INPUT.len() as u64) }.unwrap()
}

fn message(parser: Option<&mut Session>) -> Option<String> {
    let message = LLVMRemarkParserGetErrorMessage(parser);
    // SAFETY: a message is terminated, and its parser is alive.
    (!message.is_null()).then(|| unsafe { CStr::from_ptr(message) }.to_str().unwrap().into())
}

#[test]
fn null_handles_give_nothing() {
    assert!(LLVMRemarkParserGetNext(None).is_none());
    assert_eq!((LLVMRemarkParserHasError(None), message(None).unwrap()), (1, "the parser is NULL.".into()));
    LLVMRemarkParserDispose(None);
    LLVMRemarkEntryDispose(None);

    let strings = [
        LLVMRemarkDebugLocGetSourceFilePath(None),
        LLVMRemarkArgGetKey(None),
        LLVMRemarkArgGetValue(None),
        LLVMRemarkEntryGetPassName(None),
        LLVMRemarkEntryGetRemarkName(None),
        LLVMRemarkEntryGetFunctionName(None),
    ];
    assert_eq!(strings, [None; 6]);
    assert_eq!((LLVMRemarkStringGetData(None), LLVMRemarkStringGetLen(None)), (null(), 0));
    assert_eq!((LLVMRemarkDebugLocGetSourceLine(None), LLVMRemarkDebugLocGetSourceColumn(None)), (0, 0));
    assert_eq!((LLVMRemarkArgGetDebugLoc(None), LLVMRemarkEntryGetDebugLoc(None)), (None, None));
    assert_eq!((LLVMRemarkEntryGetHotness(None), LLVMRemarkEntryGetNumArgs(None)), (0, 0));
    assert_eq!((LLVMRemarkEntryGetFirstArg(None), LLVMRemarkEntryGetNextArg(null(), None)), (None, null()));
    assert_eq!(LLVMRemarkEntryGetType(None), Kind::Unknown);
}

#[rstest]
#[case::null_and_empty(null(), 0, None)]
#[case::null(null(), 1, Some("the buffer is NULL."))]
#[case::negative_size(INPUT.as_ptr(), u64::MAX, Some("the buffer's size is larger than memory can be."))]
fn an_impossible_buffer_is_never_read(#[case] buffer: *const u8, #[case] size: u64, #[case] error: Option<&str>) {
    for create in [LLVMRemarkParserCreateYAML, LLVMRemarkParserCreateBitstream] {
        // SAFETY: none of these buffers is read, which is what the test shows.
        let mut parser = unsafe { create(buffer.cast(), size) }.unwrap();
        assert!(LLVMRemarkParserGetNext(Some(&mut parser)).is_none());
        assert_eq!(LLVMRemarkParserHasError(Some(&parser)), error.is_some().into());
        assert_eq!(message(Some(&mut parser)).as_deref(), error);
    }
}

#[test]
fn an_argument_has_a_successor_only_in_its_own_entry() {
    let [entry, other] = [(); 2].map(|()| LLVMRemarkParserGetNext(Some(&mut parser())).unwrap());
    let first = LLVMRemarkEntryGetFirstArg(Some(&entry)).unwrap();
    let second = LLVMRemarkEntryGetNextArg(first, Some(&entry));
    assert_eq!(second, &raw const entry.arguments[1]);
    assert_eq!(LLVMRemarkEntryGetNextArg(second, Some(&entry)), null());
    assert_eq!(LLVMRemarkEntryGetNextArg(null(), Some(&entry)), null());
    assert_eq!(LLVMRemarkEntryGetNextArg(first, Some(&other)), null());
}

#[test]
fn a_reused_entry_keeps_nothing_of_its_past() {
    let mut parser = parser();
    LLVMRemarkEntryDispose(LLVMRemarkParserGetNext(Some(&mut parser)));
    let entry = LLVMRemarkParserGetNext(Some(&mut parser)).unwrap();
    assert!(entry.arguments.capacity() >= 2, "the entry was not reused");
    assert_eq!((entry.function, entry.hotness, entry.arguments.len()), (&b"g"[..], 0, 0));
}

#[test]
fn an_entry_may_be_disposed_of_after_its_parser_and_on_another_thread() {
    let mut parser = parser();
    let entry = LLVMRemarkParserGetNext(Some(&mut parser));
    LLVMRemarkParserDispose(Some(parser));
    assert_eq!(LLVMRemarkEntryGetHotness(entry.as_deref()), 7);
    std::thread::spawn(|| LLVMRemarkEntryDispose(entry)).join().unwrap();
}
