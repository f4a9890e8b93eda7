//! The `cfa-stats` API, as someone else's crate might implement it.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::io::{self, Cursor, Write};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const READY_QUEUE: c_int = 1;

/// `struct cfa_stats`, in the order of its members.
#[repr(C, align(8))]
pub struct Stats([AtomicU64; 8]);

#[unsafe(no_mangle)]
pub extern "C" fn cfa_stats_init(stats: &Stats) {
    stats.0.iter().for_each(|counter| counter.store(0, Relaxed));
}

#[unsafe(no_mangle)]
pub extern "C" fn cfa_stats_tally(cluster: &Stats, processor: &Stats) {
    for (total, part) in cluster.0.iter().zip(&processor.0) {
        total.fetch_add(part.load(Relaxed), Relaxed);
    }
}

/// # Safety
///
/// `name` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cfa_stats_print(
    stats: &Stats,
    flags: c_int,
    _kind: *const c_char,
    name: *const c_char,
    _id: *mut c_void,
) {
    if flags & READY_QUEUE == 0 {
        return;
    }
    // SAFETY: the caller promises a C string.
    let name = unsafe { CStr::from_ptr(name) };
    // One write keeps the reports of two threads apart. A report that does not fit is cut short: see the baseline.
    let mut buffer = Cursor::new([0; 1024]);
    let _ = write_report(&mut buffer, stats, name);
    let _ = io::stdout().write_all(&buffer.get_ref()[..buffer.position() as usize]);
}

fn write_report(out: &mut impl Write, stats: &Stats, name: &CStr) -> io::Result<()> {
    let [pushes, pushed, pops, popped, halts, cancels, wakes, exits] = stats.0.each_ref().map(|c| c.load(Relaxed));
    writeln!(out, "----- {} -----", name.to_string_lossy())?;
    for (pick, attempts, successes) in [("push", pushes, pushed), ("pop", pops, popped)] {
        let (length, share) = (attempts as f64 / successes as f64, 100.0 * successes as f64 / attempts as f64);
        writeln!(out, "- {pick:<4} average probe len : {length:18.2}, {share:18.2}% ({attempts:15} attempts)")?;
    }
    writeln!(out, "- Idle Sleep -")?;
    let labels = ["halts", "cancelled halts", "schedule wake", "wake on exit"];
    for (label, count) in labels.into_iter().zip([halts, cancels, wakes, exits]) {
        writeln!(out, "-- {label:<22}: {count:15}")?;
    }
    Ok(())
}
