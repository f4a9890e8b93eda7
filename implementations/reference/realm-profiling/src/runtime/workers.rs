//! The threads that run tasks. A task that blocks keeps its thread and gives up its processor.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use super::operation::Operation;
use super::tasks::{Launch, NO_OP_TASK, Processor};
use super::{Guard, Phase, Runtime, State, machine, wait_until};
use crate::measurement::{Outcome, Wait, id, words};
use crate::status::{Error, Result};

thread_local! {
    /// The processor that this thread works for.
    static PROCESSOR: Cell<Option<usize>> = const { Cell::new(None) };
    /// The waits of the task that this thread is in.
    static WAITS: RefCell<Vec<Wait>> = const { RefCell::new(Vec::new()) };
}

pub fn is_in_task() -> bool {
    PROCESSOR.get().is_some()
}

impl State {
    fn has_stopped(&self) -> bool {
        self.phase == Phase::Stopping && self.processors.iter().all(Processor::is_idle)
    }
}

impl Runtime {
    pub(super) fn add_worker(self: &Arc<Self>, state: &mut State, processor: usize) -> Result {
        let runtime = Arc::clone(self);
        let worker = std::thread::Builder::new().spawn(move || runtime.work(processor)).map_err(|_| Error::Internal)?;
        state.workers.push(worker);
        state.processors[processor].spare_workers += 1;
        Ok(())
    }

    fn work(&self, index: usize) {
        PROCESSOR.set(Some(index));
        let mut state = self.lock();
        let changed = Arc::clone(&state.processors[index].changed);
        loop {
            state = wait_until(state, &changed, |state| state.processors[index].can_start() || state.has_stopped());
            let processor = &mut state.processors[index];
            let Some((_, (launch, operation))) = processor.ready.pop_first() else { break };
            processor.is_held = true;
            processor.spare_workers -= 1;
            state = self.run(state, &launch, operation);
            let processor = &mut state.processors[index];
            processor.is_held = false;
            processor.spare_workers += 1;
            if !processor.resumable.is_empty() {
                changed.notify_all();
            }
        }
        state.processors.iter().for_each(|processor| processor.changed.notify_all());
    }

    fn run<'a>(&'a self, mut state: Guard<'a>, launch: &Launch, mut operation: Operation) -> Guard<'a> {
        let handle = machine::PROCESSORS[launch.processor].handle;
        operation.profile.record(id::PROCESSOR_USAGE, words(&[handle]));
        state.deliver(operation.profile.answer_complete());
        operation.start = state.now();
        let outcome = match state.bodies.get(&launch.task).cloned() {
            _ if launch.task == NO_OP_TASK => Outcome::Completed,
            None => Outcome::TerminatedEarly,
            Some(body) => {
                drop(state);
                body(&launch.arguments, handle);
                state = self.lock();
                Outcome::Completed
            }
        };
        operation.waits = WAITS.take();
        let end = state.now();
        state.complete(operation, end, outcome);
        state
    }

    /// Returns whether the event is poisoned. As in Realm, only an untimed wait frees the processor
    /// and is measured.
    pub fn wait(self: &Arc<Self>, event: u64, limit: Option<Duration>) -> Result<bool> {
        let state = self.lock();
        state.check_event(event)?;
        if let Some(is_poisoned) = state.poll(event) {
            return Ok(is_poisoned);
        }
        if is_in_task() && state.phase == Phase::Stopping {
            return Ok(true);
        }
        let triggered = Arc::clone(&state.triggered);
        let state = match (limit, PROCESSOR.get()) {
            (Some(limit), _) => {
                let waited = triggered.wait_timeout_while(state, limit, |state| state.poll(event).is_none());
                waited.unwrap_or_else(PoisonError::into_inner).0
            }
            (None, Some(processor)) => self.block(state, processor, event)?,
            (None, None) => wait_until(state, &triggered, |state| state.poll(event).is_some()),
        };
        Ok(state.poll(event) == Some(true))
    }

    fn block<'a>(self: &'a Arc<Self>, mut state: Guard<'a>, index: usize, event: u64) -> Result<Guard<'a>> {
        let start = state.now();
        if state.processors[index].spare_workers == 0 {
            self.add_worker(&mut state, index)?;
        }
        let processor = &mut state.processors[index];
        let (ticket, changed) = (processor.next_ticket(), Arc::clone(&processor.changed));
        processor.awaited.push(event);
        processor.is_held = false;
        changed.notify_all();
        state.after(event, move |state, _| {
            let ready = state.now();
            let processor = &mut state.processors[index];
            processor.awaited.retain(|awaited| *awaited != event);
            processor.resumable.push_back((ticket, ready));
            processor.changed.notify_all();
        });
        state = wait_until(state, &changed, |state| {
            let processor = &state.processors[index];
            !processor.is_held && processor.resumable.front().is_some_and(|(first, _)| *first == ticket)
        });
        let processor = &mut state.processors[index];
        processor.is_held = true;
        let (_, ready) = processor.resumable.pop_front().ok_or(Error::Internal)?;
        WAITS.with_borrow_mut(|waits| waits.push(Wait { start, ready, end: state.now(), event }));
        Ok(state)
    }
}
