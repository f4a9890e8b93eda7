//! The entry that a thread disposed of last, kept for its next read to save two allocations a remark.
//! It is not kept in the parser, because an entry may outlive its parser or go to another thread.

use crate::Entry;
use std::cell::Cell;

/// The room of a larger entry would be wasted on the next one, which the caller may keep for long.
const MOST_ARGUMENTS: usize = 64;

thread_local! {
    static SPARE: Cell<Option<Box<Entry>>> = const { Cell::new(None) };
}

pub(crate) fn take() -> Option<Box<Entry>> {
    SPARE.try_with(Cell::take).ok()?
}

pub(crate) fn put(entry: Box<Entry>) {
    if entry.arguments.capacity() <= MOST_ARGUMENTS {
        // This fails only while the thread exits, and then the entry is simply freed.
        let _ = SPARE.try_with(|spare| spare.set(Some(entry)));
    }
}
