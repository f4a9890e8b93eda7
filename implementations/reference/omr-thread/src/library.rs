//! The library's state, behind one lock. A thread takes the lock to end, so a clock read under it is never stale.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use crate::abi::{J9THREAD_INVALID_OS_ERRNO, J9THREAD_LIB_FLAG_ENABLE_CPU_MONITOR, J9ThreadsCpuUsage};
use crate::account::Account;
use crate::os::NativeThread;

pub type Handle = NonZeroUsize;
pub type Guard = MutexGuard<'static, Library>;

#[derive(Default)]
pub struct Library {
    pub flags: usize,
    pub shut_down: bool,
    pub threads: BTreeMap<Handle, Thread>,
    /// What threads have settled, by changing category or by ending.
    pub booked: J9ThreadsCpuUsage,
    handles_issued: usize,
}

#[derive(Default)]
pub struct Thread {
    /// Absent before a created thread starts and after it ends.
    pub native: Option<NativeThread>,
    pub account: Account,
    /// Attaches not yet undone.
    pub attaches: usize,
    /// A created thread keeps its handle whatever it detaches.
    pub created: bool,
    pub suspended: bool,
    /// Present while the thread can be joined.
    pub joiner: Option<JoinHandle<()>>,
    pub joinable: bool,
    pub os_errno: Option<i32>,
}

static LIBRARY: LazyLock<Mutex<Library>> = LazyLock::new(|| {
    #[cfg(unix)]
    crate::fork::watch();
    Mutex::default()
});

thread_local! {
    /// The calling thread's handle.
    pub static CURRENT: Cell<Option<Handle>> = const { Cell::new(None) };
    /// The lock of a query in progress, kept where a signal handler can reach it.
    static ABANDONABLE: Cell<Option<ManuallyDrop<Guard>>> = const { Cell::new(None) };
}

pub fn lock() -> Guard {
    LIBRARY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `query` under the lock, in such a way that [`release_abandoned`] can unlock if it never returns.
pub fn read_abandonably<T>(on_panic: T, query: impl FnOnce(&Library) -> T) -> T {
    let guard = lock();
    let library: *const Library = &*guard;
    ABANDONABLE.set(Some(ManuallyDrop::new(guard)));
    // SAFETY: the library is static, and stays locked until `release_abandoned`. That runs below,
    // or in a signal handler that must not return into `query`.
    let answer = tickproof_ffi::contain(on_panic, || query(unsafe { &*library }));
    release_abandoned();
    answer
}

pub fn release_abandoned() {
    drop(ABANDONABLE.take().map(ManuallyDrop::into_inner));
}

impl Library {
    pub fn is_monitoring(&self) -> bool {
        self.flags & J9THREAD_LIB_FLAG_ENABLE_CPU_MONITOR != 0
    }

    pub fn register(&mut self, thread: Thread) -> Handle {
        let handle = Handle::MIN.saturating_add(self.handles_issued);
        self.handles_issued += 1;
        self.threads.insert(handle, thread);
        handle
    }

    pub fn native(&self, handle: Option<Handle>) -> Option<&NativeThread> {
        self.threads.get(&handle?)?.native.as_ref()
    }

    pub fn caller(&mut self) -> Option<&mut Thread> {
        self.threads.get_mut(&CURRENT.get()?)
    }

    pub fn os_errno(&mut self) -> isize {
        self.caller().and_then(|caller| caller.os_errno).map_or(J9THREAD_INVALID_OS_ERRNO, |errno| errno as isize)
    }
}
