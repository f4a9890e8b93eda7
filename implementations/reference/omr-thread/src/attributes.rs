//! Settings for a thread that is about to be created or attached.

use crate::abi::{J9THREAD_ERR_INVALID_VALUE, J9THREAD_PRIORITY_MAX};
use crate::category::Category;

/// OMR's default of 32 KiB is too little for Rust's own start-up on some targets.
const SMALLEST_STACK: usize = 0x4_0000;

#[derive(Clone, Copy, Default)]
pub struct Attributes {
    pub joinable: bool,
    pub category: Category,
    pub requested_stack: usize,
}

impl Attributes {
    pub fn stack_size(&self) -> usize {
        self.requested_stack.max(SMALLEST_STACK)
    }
}

/// Priorities are checked and then ignored: they have no bearing on CPU time.
pub fn check_priority(priority: usize) -> Result<(), isize> {
    if priority <= J9THREAD_PRIORITY_MAX { Ok(()) } else { Err(J9THREAD_ERR_INVALID_VALUE) }
}
