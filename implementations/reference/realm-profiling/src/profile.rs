//! The requests on one operation or instance, and what has been measured for them so far.

use std::collections::{BTreeMap, BTreeSet};

use crate::wire;

pub struct Request {
    pub processor: usize,
    pub task: u32,
    pub priority: i32,
    pub report_if_empty: bool,
    pub ids: BTreeSet<u32>,
    pub payload: Vec<u8>,
}

pub struct Response {
    pub processor: usize,
    pub task: u32,
    pub priority: i32,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct Profile {
    unanswered: Vec<Request>,
    measured: BTreeMap<u32, Vec<u8>>,
}

impl Profile {
    pub fn new(requests: Vec<Request>) -> Self {
        Self { unanswered: requests, measured: BTreeMap::new() }
    }

    pub fn is_answered(&self) -> bool {
        self.unanswered.is_empty()
    }

    pub fn record(&mut self, id: u32, body: Vec<u8>) {
        self.measured.insert(id, body);
    }

    /// Answers the requests that have everything they asked for.
    pub fn answer_complete(&mut self) -> Vec<Response> {
        let measured = &self.measured;
        self.unanswered
            .extract_if(.., |request| request.ids.iter().all(|id| measured.contains_key(id)))
            .filter_map(|request| respond(&request, measured))
            .collect()
    }

    /// Answers the rest, now that nothing more will be measured.
    pub fn answer_all(self) -> Vec<Response> {
        self.unanswered.iter().filter_map(|request| respond(request, &self.measured)).collect()
    }
}

fn respond(request: &Request, measured: &BTreeMap<u32, Vec<u8>>) -> Option<Response> {
    let bodies: Vec<_> = request.ids.iter().filter_map(|id| Some((*id, measured.get(id)?.as_slice()))).collect();
    (request.report_if_empty || !bodies.is_empty()).then(|| Response {
        processor: request.processor,
        task: request.task,
        priority: request.priority,
        bytes: wire::encode(&bodies, &request.payload),
    })
}
