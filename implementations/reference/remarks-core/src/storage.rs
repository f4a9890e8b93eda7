//! Homes for the strings that are not in the caller's buffer.

use bumpalo::Bump;
use std::cell::OnceCell;

/// Holds what one parser decodes or loads, for as long as its remarks are in use.
#[derive(Default)]
pub struct Storage {
    decoded: Bump,
    pub(crate) external_file: OnceCell<Vec<u8>>,
    pub(crate) refuses_files: bool,
}

impl Storage {
    /// Storage for input that is not trusted to name a file: a container that does so is an error.
    pub fn without_files() -> Self {
        Self { refuses_files: true, ..Self::default() }
    }
}

/// Keeps one copy of each decoded string.
pub(crate) struct Strings<'a> {
    arena: &'a Bump,
    known: foldhash::HashSet<&'a [u8]>,
}

impl<'a> Strings<'a> {
    pub(crate) fn new(storage: &'a Storage) -> Self {
        Self { arena: &storage.decoded, known: Default::default() }
    }

    pub(crate) fn share(&mut self, text: &[u8]) -> &'a [u8] {
        if let Some(&known) = self.known.get(text) {
            return known;
        }
        let copy = self.arena.alloc_slice_copy(text);
        self.known.insert(copy);
        copy
    }
}
