//! The C functions. NULL and stale handles, which OMR leaves undefined, are refused.
//!
//! Every `unsafe` function has the same contract: a pointer is NULL or valid as the header describes.
#![allow(clippy::missing_safety_doc, non_snake_case)]

mod accounting;
mod attributes;
mod library;
mod threads;
mod times;

pub use accounting::*;
pub use attributes::*;
pub use library::*;
pub use threads::*;
pub use times::*;

use std::mem::MaybeUninit;

use crate::abi::{J9THREAD_ERR, J9THREAD_SUCCESS, omrthread_t};
use crate::library::Handle;

fn handle_of(thread: omrthread_t) -> Option<Handle> {
    Handle::new(thread.addr())
}

fn pointer_to(handle: Handle) -> omrthread_t {
    std::ptr::without_provenance_mut(handle.get())
}

/// The caller's output, which it need not have initialised.
#[inline]
unsafe fn output<'a, T>(pointer: *mut T) -> Option<&'a mut MaybeUninit<T>> {
    // SAFETY: the pointer is NULL or writable, and `MaybeUninit` asks nothing of the contents.
    unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() }
}

/// Runs a body whose error is a positive status code.
fn status(body: impl FnOnce() -> Result<(), isize>) -> isize {
    tickproof_ffi::contain(J9THREAD_ERR, || body().err().unwrap_or(J9THREAD_SUCCESS))
}
