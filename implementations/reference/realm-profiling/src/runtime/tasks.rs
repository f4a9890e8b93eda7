//! Registering tasks and queueing them on processors.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Condvar};

use super::operation::Operation;
use super::{NO_EVENT, State, machine};
use crate::profile::{Request, Response};
use crate::status::{Error, Result, require};

/// Takes the arguments and the processor's handle.
pub type TaskBody = Arc<dyn Fn(&[u8], u64) + Send + Sync>;

/// Does nothing, which is how a request suppresses its response.
pub const NO_OP_TASK: u32 = 0;

pub struct Launch {
    pub processor: usize,
    pub task: u32,
    pub arguments: Vec<u8>,
    pub priority: i32,
}

/// Runs one task at a time, on whichever of its workers holds it.
#[derive(Default)]
pub struct Processor {
    pub changed: Arc<Condvar>,
    pub is_held: bool,
    /// Workers that are not inside a task.
    pub spare_workers: usize,
    /// By priority, then by arrival.
    pub ready: BTreeMap<(Reverse<i32>, u64), (Launch, Operation)>,
    /// The event that each blocked task waits for.
    pub awaited: Vec<u64>,
    /// The ticket of each task that may go on, and when its event triggered. These go first.
    pub resumable: VecDeque<(u64, u64)>,
    tickets: u64,
}

impl Processor {
    pub fn next_ticket(&mut self) -> u64 {
        self.tickets += 1;
        self.tickets
    }

    pub fn can_start(&self) -> bool {
        !self.is_held && self.resumable.is_empty() && !self.ready.is_empty()
    }

    pub fn is_idle(&self) -> bool {
        !self.is_held && self.resumable.is_empty() && self.ready.is_empty()
    }
}

impl State {
    pub fn register(&mut self, kind: u32, task: u32, body: Option<TaskBody>) -> Result {
        require(machine::PROCESSOR_KINDS.contains(&kind), Error::ProcessorKind)?;
        let body = body.ok_or(Error::TaskFunction)?;
        if kind == machine::CPU {
            self.bodies.insert(task, body);
        }
        Ok(())
    }

    pub fn spawn(&mut self, launch: Launch, requests: Vec<Request>, wait_on: u64) -> u64 {
        self.submit(requests, wait_on, move |state, operation| {
            let processor = &mut state.processors[launch.processor];
            let place = (Reverse(launch.priority), processor.next_ticket());
            processor.ready.insert(place, (launch, operation));
            // A holder looks for more work when it lets go.
            if !processor.is_held {
                processor.changed.notify_all();
            }
        })
    }

    pub(super) fn deliver(&mut self, responses: Vec<Response>) {
        for Response { processor, task, priority, bytes } in responses {
            self.spawn(Launch { processor, task, arguments: bytes, priority }, Vec::new(), NO_EVENT);
        }
    }
}
