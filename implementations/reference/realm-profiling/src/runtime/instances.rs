//! Instances: allocation, failure and destruction.

use super::{State, machine};
use crate::layout::Layout;
use crate::measurement::{InstanceOutcome, id, words};
use crate::profile::{Profile, Request};
use crate::status::{Error, Result, require};

const INSTANCE_TAG: u64 = 1 << 62;

pub trait Storage: Send {
    fn bytes(&self) -> &[u8];
    /// None if the bytes are read-only.
    fn bytes_mut(&mut self) -> Option<&mut [u8]>;
}

impl Storage for Vec<u8> {
    fn bytes(&self) -> &[u8] {
        self
    }

    fn bytes_mut(&mut self) -> Option<&mut [u8]> {
        Some(self)
    }
}

pub struct Placement {
    pub memory: usize,
    pub layout: Layout,
    /// The caller's own bytes, which take nothing from the memory.
    pub external: Option<Box<dyn Storage>>,
}

pub struct Instance {
    pub memory: usize,
    pub layout: Layout,
    /// None until it is allocated, and for good if that fails.
    pub storage: Option<Box<dyn Storage>>,
    bytes_charged: u64,
    profile: Profile,
    create: u64,
    ready: u64,
    ready_event: u64,
    is_doomed: bool,
}

impl State {
    /// Returns the handle and the event of the allocation.
    pub fn create_instance(&mut self, placement: Placement, requests: Vec<Request>, wait_on: u64) -> (u64, u64) {
        let Placement { memory, layout, external } = placement;
        let (handle, ready_event) = (self.lowest_free_handle(), self.new_event());
        let instance = Instance {
            memory,
            layout,
            storage: None,
            bytes_charged: 0,
            profile: Profile::new(requests),
            create: self.now(),
            ready: 0,
            ready_event,
            is_doomed: false,
        };
        self.instances.insert(handle, instance);
        self.after(wait_on, move |state, is_poisoned| {
            let Some(mut instance) = state.instances.remove(&handle) else { return };
            let outcome =
                if is_poisoned { Err(InstanceOutcome::Cancelled) } else { state.allocate(&mut instance, external) };
            state.report_allocation(handle, &mut instance, outcome);
            state.instances.insert(handle, instance);
            state.trigger(ready_event, outcome.is_err());
        });
        (handle, ready_event)
    }

    /// Handles are reused, as Realm's are.
    fn lowest_free_handle(&self) -> u64 {
        let taken_in_a_row = self.instances.keys().zip(INSTANCE_TAG..).take_while(|(taken, next)| *taken == next);
        INSTANCE_TAG + taken_in_a_row.count() as u64
    }

    fn allocate(&mut self, instance: &mut Instance, external: Option<Box<dyn Storage>>) -> Allocation {
        instance.storage = external;
        if instance.storage.is_none() {
            let (bytes, in_use) = (instance.layout.bytes(), &mut self.bytes_in_use[instance.memory]);
            if bytes > machine::MEMORIES[instance.memory].capacity - *in_use {
                return Err(InstanceOutcome::DidNotFit);
            }
            *in_use += bytes;
            instance.bytes_charged = bytes;
            instance.storage = Some(Box::new(vec![0; bytes as usize]));
        }
        instance.ready = self.now();
        Ok(())
    }

    fn report_allocation(&mut self, handle: u64, instance: &mut Instance, outcome: Allocation) {
        let profile = &mut instance.profile;
        profile.record(id::ALLOCATION_RESULT, vec![u8::from(outcome.is_ok())]);
        match outcome {
            Ok(()) => {
                let memory = machine::MEMORIES[instance.memory].handle;
                profile.record(id::INSTANCE_MEMORY_USAGE, words(&[handle, memory, instance.layout.bytes()]));
                self.deliver(profile.answer_complete());
            }
            Err(failure) => {
                profile.record(id::INSTANCE_STATUS, failure.body());
                profile.record(id::INSTANCE_ABNORMAL_STATUS, failure.body());
                self.deliver(std::mem::take(profile).answer_all());
            }
        }
    }

    /// A poisoned `wait_on` cancels the destruction.
    pub fn destroy_instance(&mut self, handle: u64, wait_on: u64) -> Result {
        let precondition = self.check_event(wait_on);
        let instance = self.instances.get_mut(&handle).ok_or(Error::Instance)?;
        precondition?;
        require(!std::mem::replace(&mut instance.is_doomed, true), Error::Instance)?;
        let ready_event = instance.ready_event;
        self.after(wait_on, move |state, is_poisoned| {
            if is_poisoned {
                state.instances.entry(handle).and_modify(|instance| instance.is_doomed = false);
            } else {
                state.after(ready_event, move |state, _| state.release(handle));
            }
        });
        Ok(())
    }

    fn release(&mut self, handle: u64) {
        let Some(mut instance) = self.instances.remove(&handle) else { return };
        self.bytes_in_use[instance.memory] -= instance.bytes_charged;
        instance.profile.record(id::INSTANCE_STATUS, InstanceOutcome::Destroyed.body());
        instance.profile.record(id::INSTANCE_TIMELINE, words(&[handle, instance.create, instance.ready, self.now()]));
        self.deliver(instance.profile.answer_all());
    }
}

type Allocation = std::result::Result<(), InstanceOutcome>;
