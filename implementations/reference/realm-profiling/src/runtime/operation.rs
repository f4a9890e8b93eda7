//! What tasks and copies share: a timeline, a finish event and a profile.

use super::State;
use crate::measurement::{self, NEVER, Outcome, Wait, id, words};
use crate::profile::{Profile, Request};

pub struct Operation {
    pub profile: Profile,
    pub waits: Vec<Wait>,
    pub start: u64,
    create: u64,
    ready: u64,
    finish_event: u64,
}

impl State {
    /// Calls `on_ready` when `wait_on` triggers, or cancels the operation if that is poisoned.
    /// Returns the finish event.
    pub(super) fn submit(
        &mut self,
        requests: Vec<Request>,
        wait_on: u64,
        on_ready: impl FnOnce(&mut State, Operation) + Send + 'static,
    ) -> u64 {
        let finish_event = self.new_event();
        let (profile, create) = (Profile::new(requests), self.now());
        let operation = Operation { profile, waits: Vec::new(), create, ready: NEVER, start: NEVER, finish_event };
        self.after(wait_on, move |state, is_poisoned| {
            if is_poisoned {
                state.complete(operation, state.now(), Outcome::Cancelled { precondition: wait_on });
            } else {
                on_ready(state, Operation { ready: state.now(), ..operation });
            }
        });
        finish_event
    }

    /// Responses are spawned before the finish event triggers.
    pub(super) fn complete(&mut self, operation: Operation, end: u64, outcome: Outcome) {
        let Operation { mut profile, waits, create, ready, start, finish_event } = operation;
        let has_failed = outcome != Outcome::Completed;
        if profile.is_answered() {
            return self.trigger(finish_event, has_failed);
        }
        profile.record(id::STATUS, outcome.body());
        if has_failed {
            profile.record(id::ABNORMAL_STATUS, outcome.body());
        }
        profile.record(id::TIMELINE, words(&[create, ready, start, end, self.now()]));
        profile.record(id::GPU_TIMELINE, words(&[NEVER, NEVER]));
        profile.record(id::EVENT_WAITS, measurement::event_waits(&waits));
        profile.record(id::FINISH_EVENT, words(&[finish_event]));
        self.deliver(profile.answer_all());
        self.trigger(finish_event, has_failed);
    }
}
