//! What a panic does. The release build does not unwind, which makes it a fifth smaller and quicker to compile.

use std::cell::Cell;
use std::sync::{Once, mpsc};
use std::{panic, thread};

use super::groups::abandon;

const PANICKED_STATUS: i32 = 101;

thread_local! {
    /// Dropping it tells the thread that waits for this one that there is no result.
    static WAITER: Cell<Option<mpsc::Sender<()>>> = const { Cell::new(None) };
}

/// None if `work` panics. Where panics do not unwind, its thread sleeps for good, since going on would end the process.
pub fn unless_it_panics<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> std::io::Result<Option<T>> {
    take_over_panics();
    let (sender, receiver) = mpsc::channel();
    let (waiter, ended) = mpsc::channel::<()>();
    // libclang recurses deeply on nested declarations.
    thread::Builder::new().stack_size(8 << 20).spawn(move || {
        WAITER.set(Some(waiter));
        let _ = sender.send(work());
        WAITER.take();
    })?;
    let _ = ended.recv();
    Ok(receiver.try_recv().ok())
}

pub(super) fn take_over_panics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if WAITER.take().is_some() {
                while cfg!(panic = "abort") {
                    thread::park();
                }
                return;
            }
            usual(panic);
            if cfg!(panic = "abort") {
                abandon(PANICKED_STATUS);
            }
        }));
    });
}

#[cfg(test)]
mod tests {
    use super::unless_it_panics;

    #[test]
    fn a_panic_gives_no_result_and_later_work_still_does() {
        assert_eq!(unless_it_panics(|| "x".parse::<u8>().unwrap()).unwrap(), None);
        assert_eq!(unless_it_panics(|| "7".parse::<u8>().unwrap()).unwrap(), Some(7));
    }
}
