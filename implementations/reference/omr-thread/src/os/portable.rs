//! What the standard library can do on any system.

use std::sync::LazyLock;
use std::time::Instant;

use super::Result;

/// Counts from the first call, and from 1, because zero is no valid timestamp.
pub fn monotonic_us() -> Result<i64> {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    Ok(ORIGIN.elapsed().as_micros() as i64 + 1)
}
