//! Events, their poison, and the work that waits for them.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use super::State;
use crate::status::{Error, Result, require};

pub const NO_EVENT: u64 = 0;
const EVENT_TAG: u64 = 1 << 63;

/// Is told whether the event was poisoned.
type Continuation = Box<dyn FnOnce(&mut State, bool) + Send>;

/// An event that triggered cleanly takes no memory.
#[derive(Default)]
pub struct Events {
    issued: u64,
    pending: HashMap<u64, Vec<Continuation>>,
    poisoned: HashSet<u64>,
    untriggered_user_events: HashSet<u64>,
    /// Queued rather than called, so that a long chain of events cannot overflow the stack.
    due: VecDeque<(Continuation, bool)>,
    is_draining: bool,
}

impl State {
    pub(super) fn new_event(&mut self) -> u64 {
        self.events.issued += 1;
        let event = EVENT_TAG | self.events.issued;
        self.events.pending.insert(event, Vec::new());
        event
    }

    pub fn check_event(&self, event: u64) -> Result {
        require(event == NO_EVENT || (EVENT_TAG + 1..=EVENT_TAG + self.events.issued).contains(&event), Error::Event)
    }

    /// Whether the event is poisoned, once it has triggered.
    pub fn poll(&self, event: u64) -> Option<bool> {
        (!self.events.pending.contains_key(&event)).then(|| self.events.poisoned.contains(&event))
    }

    pub(super) fn after(&mut self, event: u64, continuation: impl FnOnce(&mut State, bool) + Send + 'static) {
        match self.events.pending.get_mut(&event) {
            Some(waiting) => waiting.push(Box::new(continuation)),
            None => continuation(self, self.events.poisoned.contains(&event)),
        }
    }

    pub(super) fn trigger(&mut self, event: u64, is_poisoned: bool) {
        let Some(waiting) = self.events.pending.remove(&event) else { return };
        if is_poisoned {
            self.events.poisoned.insert(event);
        }
        self.events.due.extend(waiting.into_iter().map(|continuation| (continuation, is_poisoned)));
        // Each waiter holds a reference, and a notification is a system call even if nobody waits.
        if Arc::strong_count(&self.triggered) > 1 {
            self.triggered.notify_all();
        }
        if !std::mem::replace(&mut self.events.is_draining, true) {
            while let Some((continuation, is_poisoned)) = self.events.due.pop_front() {
                continuation(self, is_poisoned);
            }
            self.events.is_draining = false;
        }
    }

    /// Releases the tasks that would otherwise block for ever.
    pub(super) fn poison_waits(&mut self) {
        let awaited: Vec<u64> = self.processors.iter().flat_map(|processor| processor.awaited.clone()).collect();
        awaited.into_iter().for_each(|event| self.trigger(event, true));
    }

    pub fn create_user_event(&mut self) -> u64 {
        let event = self.new_event();
        self.events.untriggered_user_events.insert(event);
        event
    }

    pub fn trigger_user_event(&mut self, event: u64, wait_on: u64, ignore_faults: bool) -> Result {
        self.check_event(wait_on)?;
        require(self.events.untriggered_user_events.remove(&event), Error::Event)?;
        self.after(wait_on, move |state, is_poisoned| state.trigger(event, is_poisoned && !ignore_faults));
        Ok(())
    }
}
