//! A fixed number of workers that take items in order.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::Result;

/// The results are in the items' order. After an error no further item is started.
pub fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let results: Vec<Mutex<Option<Result<R>>>> = items.iter().map(|_| Mutex::default()).collect();
    each_index(items.len(), jobs, &|index| {
        let result = work(&items[index]);
        results[index].lock().unwrap_or_else(PoisonError::into_inner).insert(result).is_ok()
    });
    results.into_iter().filter_map(|slot| slot.into_inner().unwrap_or_else(PoisonError::into_inner)).collect()
}

/// Not generic, so that the threads' machinery is compiled once. `work` returns whether to go on.
fn each_index(count: usize, jobs: usize, work: &(dyn Fn(usize) -> bool + Sync)) {
    let next = AtomicUsize::new(0);
    let worker = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        if !indices.take_while(|index| *index < count).all(work) {
            next.store(count, Ordering::Relaxed);
        }
    };
    thread::scope(|scope| {
        // The calling thread works too, so the work gets done although the system refuses more threads.
        for _ in 1..jobs.min(count) {
            let _ = thread::Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
}
