//! Copies between instances. They run on the thread that makes them ready.

use super::operation::Operation;
use super::{State, machine};
use crate::layout::{Field, Space};
use crate::measurement::{self, CopyEntry, Outcome, id, words};
use crate::profile::Request;
use crate::status::{Error, Result, require};

#[derive(Clone, Copy)]
pub struct Endpoint {
    pub instance: u64,
    pub field: Field,
}

/// One field of a copy.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub source: Endpoint,
    pub destination: Endpoint,
}

impl State {
    pub fn check_transfers(&self, transfers: &[Transfer]) -> Result {
        transfers.iter().try_for_each(|Transfer { source, destination }| {
            require(
                [source, destination].iter().all(|end| self.instances.contains_key(&end.instance)),
                Error::Instance,
            )?;
            require(source.field.size != 0 && source.field.size == destination.field.size, Error::Fields)
        })
    }

    pub fn copy(
        &mut self,
        transfers: Vec<Transfer>,
        space: Space,
        requests: Vec<Request>,
        wait_on: u64,
    ) -> Result<u64> {
        for end in transfers.iter().flat_map(|transfer| [transfer.source, transfer.destination]) {
            self.instances.get(&end.instance).ok_or(Error::Instance)?.layout.offsets(end.field, &space).map(drop)?;
        }
        Ok(self.submit(requests, wait_on, move |state, mut operation| {
            operation.start = state.now();
            let moved = state.move_all(&transfers, &space, &mut operation);
            state.complete(operation, state.now(), moved.map_or(Outcome::TerminatedEarly, |()| Outcome::Completed));
        }))
    }

    /// None if an instance has lost its storage, or never got any.
    fn move_all(&mut self, transfers: &[Transfer], space: &Space, operation: &mut Operation) -> Option<()> {
        let (mut entries, mut total) = (Vec::new(), 0);
        for transfer in transfers {
            let bytes = self.gather(transfer.source, space)?;
            self.scatter(transfer.destination, space, &bytes)?;
            total += bytes.len() as u64;
            if !bytes.is_empty() {
                note(&mut entries, transfer);
            }
        }
        let last = transfers.last()?;
        let memory = |end: Endpoint| Some(machine::MEMORIES[self.instances.get(&end.instance)?.memory].handle);
        operation.profile.record(id::MEMORY_USAGE, words(&[memory(last.source)?, memory(last.destination)?, total]));
        operation.profile.record(id::COPY_INFO, measurement::copy_info(&entries));
        Some(())
    }

    fn gather(&self, source: Endpoint, space: &Space) -> Option<Vec<u8>> {
        let instance = self.instances.get(&source.instance)?;
        let stored = instance.storage.as_ref()?.bytes();
        let offsets = instance.layout.offsets(source.field, space).ok()?;
        Some(offsets.flat_map(|offset| &stored[offset..][..source.field.size]).copied().collect())
    }

    fn scatter(&mut self, destination: Endpoint, space: &Space, bytes: &[u8]) -> Option<()> {
        let instance = self.instances.get_mut(&destination.instance)?;
        let stored = instance.storage.as_mut()?.bytes_mut()?;
        let offsets = instance.layout.offsets(destination.field, space).ok()?;
        for (offset, value) in offsets.zip(bytes.chunks_exact(destination.field.size)) {
            stored[offset..][..value.len()].copy_from_slice(value);
        }
        Some(())
    }
}

fn note(entries: &mut Vec<CopyEntry>, transfer: &Transfer) {
    let (source, destination) = (transfer.source.instance, transfer.destination.instance);
    let fields = (transfer.source.field.id, transfer.destination.field.id);
    match entries.iter_mut().find(|entry| (entry.source, entry.destination) == (source, destination)) {
        Some(entry) => entry.fields.push(fields),
        None => entries.push(CopyEntry { source, destination, fields: vec![fields] }),
    }
}
