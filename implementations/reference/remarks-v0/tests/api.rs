//! What the conformance cases may not ask of other libraries: invalid arguments, and lifetimes past the header's.

use rstest::rstest;
use std::ffi::{CStr, c_char};
use tickproof_remarks_v0::*;

fn text(message: *const c_char) -> String {
    assert!(!message.is_null());
    // SAFETY: a message is terminated, and every test keeps its parser alive.
    unsafe { CStr::from_ptr(message) }.to_str().unwrap().into()
}

#[rstest]
#[case::null_parser(None, "the parser is NULL.")]
// SAFETY: a null buffer is never read.
#[case::null_buffer(unsafe { LLVMRemarkParserCreate(std::ptr::null(), 1) }, "the buffer is NULL.")]
fn an_invalid_argument_is_an_error(#[case] mut parser: Option<Box<Parser>>, #[case] message: &str) {
    assert!(LLVMRemarkParserGetNext(parser.as_deref_mut()).is_none());
    assert_eq!(LLVMRemarkParserHasError(parser.as_deref()), 1);
    assert_eq!(text(LLVMRemarkParserGetErrorMessage(parser.as_deref_mut())), message);
    LLVMRemarkParserDispose(parser);
}

#[test]
fn an_earlier_message_outlives_later_errors() {
    let input = "--- !A\nBad: 1\n--- !B\nPass: []\n--- !C\nPass: p\nName: n\nFunction: f\n...\n\0";
    // SAFETY: the input is static.
    let mut parser = unsafe { LLVMRemarkParserCreate(input.as_ptr().cast(), input.len() as u64) }.unwrap();
    let steps = [(); 4].map(|()| {
        let found = LLVMRemarkParserGetNext(Some(&mut parser)).is_some();
        assert_eq!(LLVMRemarkParserHasError(Some(&parser)), 1);
        (found, LLVMRemarkParserGetErrorMessage(Some(&mut parser)))
    });
    assert_eq!(steps.map(|step| step.0), [false, false, true, false]);
    assert_eq!(text(steps[0].1), "YAML:2:1: error: unknown key.\n\nBad: 1\n^\n");
    assert!(text(steps[1].1).starts_with("YAML:4:1: error: expected a value of scalar type."));
    assert_eq!(steps[2].1, steps[1].1);
    assert_eq!(text(steps[3].1), "YAML:10:1: error: control character 0x00 is not allowed in YAML\n\\0\n^\n");
}
