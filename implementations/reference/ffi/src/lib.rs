//! The C boundary shared by tickproof's reference libraries.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs the body of an exported function, and answers `on_panic` rather than unwinding into C.
#[inline]
pub fn contain<T>(on_panic: T, body: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(on_panic)
}

#[cfg(test)]
mod tests {
    use super::contain;

    #[test]
    fn only_a_panic_gives_the_fallback() {
        assert_eq!(contain(-1, || 7), 7);
        assert_eq!(contain(-1, || panic!("contained")), -1);
    }
}
