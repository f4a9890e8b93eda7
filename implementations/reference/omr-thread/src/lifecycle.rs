//! Attaching, creating, resuming and joining threads. Errors are positive status codes.

use std::sync::{Condvar, PoisonError, mpsc};

use crate::abi::{J9THREAD_ERR, J9THREAD_ERR_THREAD_CREATE_FAILED, J9THREAD_INVALID_ARGUMENT};
use crate::account::Account;
use crate::attributes::Attributes;
use crate::category::Category;
use crate::library::{self, CURRENT, Handle, Library, Thread};
use crate::os::NativeThread;

static RESUMED: Condvar = Condvar::new();

pub fn attach(category: Category) -> Result<Handle, isize> {
    let mut library = library::lock();
    if library.shut_down {
        return Err(J9THREAD_ERR);
    }
    if let (Some(handle), Some(thread)) = (CURRENT.get(), library.caller()) {
        thread.attaches += 1;
        return Ok(handle);
    }
    let native = NativeThread::current().map_err(|_| J9THREAD_ERR)?;
    let mut thread = Thread { native: Some(native), attaches: 1, ..new_thread(&library, category) };
    // Work before the attach is not the library's to count. A clock that fails is reported by the query.
    thread.account.baseline_us = thread.counted_us().ok().flatten().unwrap_or(0);
    let handle = library.register(thread);
    CURRENT.set(Some(handle));
    Ok(handle)
}

/// Only a thread itself may detach, so another's handle is ignored.
pub fn detach(named: Option<Handle>) {
    let Some(handle) = CURRENT.get().filter(|&own| named.is_none_or(|named| named == own)) else { return };
    let mut library = library::lock();
    let Some(thread) = library.caller() else { return };
    thread.attaches = thread.attaches.saturating_sub(1);
    if thread.attaches == 0 && !thread.created {
        library.retire(handle);
        CURRENT.set(None);
    }
}

/// Calls `publish` before `body` can run, and returns once the new thread's clock can be read.
pub fn create(
    attributes: Attributes,
    suspended: bool,
    publish: impl FnOnce(Handle),
    body: impl FnOnce() + Send + 'static,
) -> Result<(), isize> {
    let mut library = library::lock();
    let thread = new_thread(&library, attributes.category);
    let handle = library.register(Thread { created: true, suspended, joinable: attributes.joinable, ..thread });
    let (introduce, introduction) = mpsc::sync_channel(1);
    let spawned = std::thread::Builder::new().stack_size(attributes.stack_size()).spawn(move || {
        if NativeThread::current().is_ok_and(|native| introduce.send(native).is_ok()) {
            run(handle, body);
        }
    });
    let (Ok(joiner), Ok(native), Some(thread)) = (spawned, introduction.recv(), library.threads.get_mut(&handle))
    else {
        library.threads.remove(&handle);
        return Err(J9THREAD_ERR_THREAD_CREATE_FAILED);
    };
    thread.native = Some(native);
    thread.joiner = attributes.joinable.then_some(joiner);
    publish(handle);
    Ok(())
}

fn new_thread(library: &Library, category: Category) -> Thread {
    Thread {
        account: Account { category, counted: library.is_monitoring(), ..Account::default() },
        ..Thread::default()
    }
}

fn run(handle: Handle, body: impl FnOnce()) {
    CURRENT.set(Some(handle));
    let is_suspended = |library: &mut Library| library.caller().is_some_and(|thread| thread.suspended);
    drop(RESUMED.wait_while(library::lock(), is_suspended).unwrap_or_else(PoisonError::into_inner));
    body();
    library::lock().retire(handle);
    CURRENT.set(None);
}

/// Whether the thread was suspended.
pub fn resume(handle: Handle) -> bool {
    let was_suspended =
        library::lock().threads.get_mut(&handle).is_some_and(|thread| std::mem::take(&mut thread.suspended));
    RESUMED.notify_all();
    was_suspended
}

pub fn join(handle: Option<Handle>) -> Result<(), isize> {
    let handle = handle.filter(|&other| Some(other) != CURRENT.get()).ok_or(J9THREAD_INVALID_ARGUMENT)?;
    let joiner = library::lock().threads.get_mut(&handle).and_then(|thread| thread.joiner.take());
    let outcome = joiner.ok_or(J9THREAD_INVALID_ARGUMENT)?.join();
    library::lock().threads.remove(&handle);
    outcome.map_err(|_| J9THREAD_ERR)
}
