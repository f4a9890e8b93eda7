//! The exported C functions. A pointer to one value is an `Option` of a reference, so NULL is
//! always refused; what is left to the caller is that arrays are as long as their counts say.

mod events;
mod instances;
mod lifecycle;
mod profiling;
mod queries;
mod tasks;
#[cfg(test)]
mod tests;

use std::ffi::c_int;
use std::mem::MaybeUninit;

use crate::status::{Error, Result};

/// Where C wants an answer.
type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

const SUCCESS: c_int = 0;

fn export(body: impl FnOnce() -> Result) -> c_int {
    tickproof_ffi::contain(Err(Error::Internal), body).map_or_else(|error| error as c_int, |()| SUCCESS)
}

fn put_if_wanted<T>(out: Out<T>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}

/// Empty if `start` is NULL.
///
/// # Safety
/// Any other `start` must point at `count` elements that stay unchanged for `'a`.
unsafe fn array<'a, T>(start: *const T, count: usize) -> &'a [T] {
    // SAFETY: not NULL, and the caller vouches for the rest.
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start, count) } }
}
