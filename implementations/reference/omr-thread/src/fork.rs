//! Keeps the library usable in a forked child, which has one thread, with a new number and a clock back at zero.

use std::cell::Cell;
use std::ffi::c_int;
use std::mem::ManuallyDrop;

use tickproof_ffi::contain;

use crate::abi::J9ThreadsCpuUsage;
use crate::library::{self, CURRENT, Guard};
use crate::os::NativeThread;

unsafe extern "C" {
    fn pthread_atfork(prepare: extern "C" fn(), parent: extern "C" fn(), child: extern "C" fn()) -> c_int;
}

thread_local! {
    /// The lock, so that no other thread has it at the fork, and the totals at that moment.
    static HELD: Cell<Option<ManuallyDrop<(Guard, J9ThreadsCpuUsage)>>> = const { Cell::new(None) };
}

pub fn watch() {
    // SAFETY: the handlers take no arguments and do not unwind. The C library forgets them if this one is unloaded.
    unsafe { pthread_atfork(prepare, resume_parent, restart_child) };
}

extern "C" fn prepare() {
    contain((), || {
        let library = library::lock();
        let totals = library.usage().unwrap_or(library.booked);
        HELD.set(Some(ManuallyDrop::new((library, totals))));
    });
}

extern "C" fn resume_parent() {
    drop(HELD.take().map(ManuallyDrop::into_inner));
}

/// The child's totals go on from the parent's, so that none drops.
extern "C" fn restart_child() {
    contain((), || {
        let Some((mut library, totals)) = HELD.take().map(ManuallyDrop::into_inner) else { return };
        library.booked = totals;
        for (&handle, thread) in &mut library.threads {
            thread.native = if CURRENT.get() == Some(handle) { NativeThread::current().ok() } else { None };
            thread.account.baseline_us = 0;
            // Dropping it would detach a thread that this process does not have.
            std::mem::forget(thread.joiner.take());
        }
    });
}
