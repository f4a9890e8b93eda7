//! The runtime. One lock guards all of its state; only task bodies run outside that lock.

mod copies;
mod events;
mod instances;
pub mod machine;
mod operation;
mod tasks;
mod workers;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Instant;

pub use copies::{Endpoint, Transfer};
pub use events::NO_EVENT;
pub use instances::{Placement, Storage};
pub use tasks::{Launch, TaskBody};

use crate::status::{Error, Result, require};

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Phase {
    #[default]
    Created,
    Running,
    ShutdownSignalled,
    /// Workers finish what is ready and leave. Waits no longer block.
    Stopping,
}

#[derive(Default)]
pub struct Runtime(Mutex<State>);

#[derive(Default)]
pub struct State {
    phase: Phase,
    started: Option<Instant>,
    events: events::Events,
    /// Wakes threads that wait for an event or for shutdown without holding a processor.
    triggered: Arc<Condvar>,
    bodies: HashMap<u32, TaskBody>,
    processors: [tasks::Processor; machine::PROCESSORS.len()],
    workers: Vec<JoinHandle<()>>,
    instances: BTreeMap<u64, instances::Instance>,
    bytes_in_use: [u64; machine::MEMORIES.len()],
}

type Guard<'a> = MutexGuard<'a, State>;

fn wait_until<'a>(state: Guard<'a>, signal: &Condvar, holds: impl Fn(&State) -> bool) -> Guard<'a> {
    signal.wait_while(state, |state| !holds(state)).unwrap_or_else(PoisonError::into_inner)
}

impl Runtime {
    pub fn lock(&self) -> Guard<'_> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn start(self: &Arc<Self>) -> Result {
        let mut state = self.lock();
        require(state.phase == Phase::Created, Error::Internal)?;
        state.started = Some(Instant::now());
        state.phase = Phase::Running;
        (0..machine::PROCESSORS.len()).try_for_each(|processor| self.add_worker(&mut state, processor))
    }

    pub fn require_running(&self) -> Result {
        require(self.lock().phase != Phase::Created, Error::NotInitialized)
    }

    pub fn wait_for_shutdown(&self) -> Result {
        require(!workers::is_in_task(), Error::Internal)?;
        let state = self.lock();
        let triggered = Arc::clone(&state.triggered);
        drop(wait_until(state, &triggered, |state| state.phase >= Phase::ShutdownSignalled));
        self.stop()
    }

    /// Runs what is ready, then joins every worker.
    pub fn stop(&self) -> Result {
        require(!workers::is_in_task(), Error::Internal)?;
        let mut state = self.lock();
        state.phase = Phase::Stopping;
        state.poison_waits();
        state.processors.iter().for_each(|processor| processor.changed.notify_all());
        while let Some(worker) = state.workers.pop() {
            drop(state);
            worker.join().map_err(|_| Error::Internal)?;
            state = self.lock();
        }
        Ok(())
    }
}

impl State {
    /// Nanoseconds since the start. Never 0, which an instance's timeline uses for "never".
    fn now(&self) -> u64 {
        1 + self.started.map_or(0, |started| started.elapsed().as_nanos() as u64)
    }

    pub fn signal_shutdown(&mut self, wait_on: u64) -> Result {
        self.check_event(wait_on)?;
        self.after(wait_on, |state, _| {
            if state.phase == Phase::Running {
                state.phase = Phase::ShutdownSignalled;
            }
            state.triggered.notify_all();
        });
        Ok(())
    }
}
