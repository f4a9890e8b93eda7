//! Misuse that is undefined for other libraries, so that no case may try it. The reference refuses it.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rstest::{fixture, rstest};

use super::SUCCESS;
use super::events::*;
use super::instances::*;
use super::lifecycle::*;
use super::profiling::CRequest;
use super::tasks::*;
use crate::runtime::{NO_EVENT, machine};
use crate::status::Error;

const CPU: u64 = machine::PROCESSORS[0].handle;
const TASK: u32 = 4;
const FIELD: c_int = 7;
const UNKNOWN_INSTANCE: u64 = 1 << 62 | 99;
const UNKNOWN_EVENT: u64 = 1 << 63 | 999;

/// The runtime is one for each process, so tests take turns with it.
struct Session {
    handle: Handle,
    _turn: MutexGuard<'static, ()>,
}

fn output<T: Default>(call: impl FnOnce(&mut MaybeUninit<T>) -> c_int) -> Result<T, c_int> {
    let mut value = MaybeUninit::new(T::default());
    match call(&mut value) {
        // SAFETY: it was initialised above.
        SUCCESS => Ok(unsafe { value.assume_init() }),
        status => Err(status),
    }
}

#[fixture]
fn created() -> Session {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    Session { handle: output(|handle| realm_runtime_create(Some(handle))).unwrap(), _turn: turn }
}

#[fixture]
fn session(created: Session) -> Session {
    assert_eq!(realm_runtime_init(created.handle, null_mut(), null_mut()), SUCCESS);
    created
}

impl Drop for Session {
    fn drop(&mut self) {
        realm_runtime_destroy(self.handle);
    }
}

fn space(bounds: &[i64; 2]) -> CSpace {
    let [lower_bound, upper_bound] = bounds.each_ref().map(|bound| std::ptr::from_ref(bound).cast());
    CSpace { lower_bound, upper_bound, num_dims: 1, coord_type: 0, sparsity_map: null() }
}

fn end(inst: u64) -> CEndpoint {
    CEndpoint { inst, field_id: FIELD, size: 4 }
}

impl Session {
    fn user_event(&self) -> u64 {
        output(|event| realm_user_event_create(self.handle, Some(event))).unwrap()
    }

    fn is_poisoned(&self, event: u64) -> bool {
        output(|poisoned| realm_event_wait(self.handle, event, WAIT_INFINITE, Some(poisoned))).unwrap() != 0
    }

    fn spawn(&self, arguments: &[u8], requests: *const CRequest, count: usize, wait_on: u64) -> Result<u64, c_int> {
        let (start, size) = (arguments.as_ptr(), arguments.len());
        // SAFETY: the tests pass NULL or `count` requests.
        output(|event| unsafe {
            realm_processor_spawn(self.handle, CPU, TASK, start, size, requests, count, wait_on, 0, Some(event))
        })
    }

    fn register(&self, body: TaskPointer) {
        // SAFETY: there is no user data.
        let status = unsafe {
            realm_processor_register_task_by_kind(self.handle, machine::CPU, 0, TASK, Some(body), null(), 0, None)
        };
        assert_eq!(status, SUCCESS);
    }

    /// An instance with one four-byte field, and its event.
    fn create(&self, bounds: [i64; 2], external: Option<&CExternal>) -> Result<(u64, u64), c_int> {
        let params = CCreate {
            memory: machine::MEMORIES[1].handle,
            space: space(&bounds),
            field_ids: &FIELD,
            field_sizes: &4,
            num_fields: 1,
            block_size: 0,
            external_resource: external,
        };
        let mut event = Err(SUCCESS);
        let instance = output(|instance| {
            // SAFETY: each array has its one element.
            event = output(|event| unsafe {
                realm_region_instance_create(self.handle, Some(&params), null(), 0, 0, Some(instance), Some(event))
            });
            event.err().unwrap_or(SUCCESS)
        });
        Ok((instance?, event?))
    }

    fn instance(&self) -> u64 {
        self.create([0, 9], None).unwrap().0
    }

    fn copy(&self, sources: &[CEndpoint], targets: &[CEndpoint], bounds: [i64; 2], after: u64) -> Result<u64, c_int> {
        let params =
            CCopy { srcs: sources.as_ptr(), dsts: targets.as_ptr(), num_fields: sources.len(), space: space(&bounds) };
        // SAFETY: the tests pass as many targets as sources.
        output(|event| unsafe {
            realm_region_instance_copy(self.handle, Some(&params), null(), 0, after, 0, Some(event))
        })
    }
}

#[rstest]
fn a_runtime_is_unusable_before_init_and_after_destruction(created: Session) {
    assert_eq!(created.spawn(&[], null(), 0, NO_EVENT), Err(Error::NotInitialized as c_int));
    assert_eq!(realm_runtime_destroy(created.handle), SUCCESS);
    assert_eq!(created.spawn(&[], null(), 0, NO_EVENT), Err(Error::Runtime as c_int));
    assert_eq!(realm_runtime_destroy(created.handle), Error::Runtime as c_int);
    assert_eq!(output(|handle| realm_runtime_get_runtime(Some(handle))), Err(Error::NotInitialized as c_int));
}

#[rstest]
fn a_second_init_is_refused(session: Session) {
    assert_eq!(realm_runtime_init(session.handle, null_mut(), null_mut()), Error::Internal as c_int);
}

#[rstest]
fn counts_without_arrays_are_refused(session: Session) {
    let request = CRequest {
        response_proc: CPU,
        response_task_id: TASK,
        priority: 0,
        report_if_empty: 0,
        measurement_ids: null(),
        num_measurements: 3,
        payload: null(),
        payload_size: 0,
    };
    assert!(session.spawn(&[], null(), 2, NO_EVENT).is_ok());
    assert_eq!(session.spawn(&[], &request, 1, NO_EVENT), Err(Error::Measurement as c_int));
}

#[rstest]
fn a_task_that_was_never_registered_poisons_its_event(session: Session) {
    assert!(session.is_poisoned(session.spawn(&[], null(), 0, NO_EVENT).unwrap()));
}

#[rstest]
fn only_an_untriggered_user_event_can_be_triggered(session: Session) {
    let trigger = |event| realm_user_event_trigger(session.handle, event, NO_EVENT, 0);
    let gate = session.user_event();
    let finish = session.spawn(&[], null(), 0, gate).unwrap();
    assert_eq!([finish, UNKNOWN_EVENT].map(trigger), [Error::Event as c_int; 2]);
    assert_eq!([gate, gate].map(trigger), [SUCCESS, Error::Event as c_int]);
}

#[rstest]
fn a_long_chain_of_events_does_not_overflow_the_stack(session: Session) {
    let first = session.user_event();
    let last = (0..50_000).fold(first, |previous, _| {
        let next = session.user_event();
        assert_eq!(realm_user_event_trigger(session.handle, next, previous, 0), SUCCESS);
        next
    });
    assert_eq!(realm_user_event_trigger(session.handle, first, NO_EVENT, 0), SUCCESS);
    assert!(!session.is_poisoned(last));
}

#[rstest]
fn a_task_cannot_join_its_own_worker(session: Session) {
    static STATUS: AtomicI32 = AtomicI32::new(SUCCESS);
    extern "system" fn destroy(_: *const u8, _: usize, _: *const u8, _: usize, _: u64) {
        let handle = output(|handle| realm_runtime_get_runtime(Some(handle))).unwrap();
        STATUS.store(realm_runtime_destroy(handle), Ordering::SeqCst);
    }
    session.register(destroy);
    assert!(!session.is_poisoned(session.spawn(&[], null(), 0, NO_EVENT).unwrap()));
    assert_eq!(STATUS.load(Ordering::SeqCst), Error::Internal as c_int);
}

#[rstest]
fn shutdown_releases_a_task_that_would_wait_for_ever(session: Session) {
    static POISONED: AtomicI32 = AtomicI32::new(0);
    extern "system" fn wait(_: *const u8, _: usize, _: *const u8, _: usize, _: u64) {
        let handle = output(|handle| realm_runtime_get_runtime(Some(handle))).unwrap();
        let never = output(|event| realm_user_event_create(handle, Some(event))).unwrap();
        let poisoned = output(|poisoned| realm_event_wait(handle, never, WAIT_INFINITE, Some(poisoned)));
        POISONED.store(poisoned.unwrap(), Ordering::SeqCst);
    }
    session.register(wait);
    session.spawn(&[], null(), 0, NO_EVENT).unwrap();
    assert_eq!(realm_runtime_destroy(session.handle), SUCCESS);
    assert_eq!(POISONED.load(Ordering::SeqCst), 1);
}

#[rstest]
#[case::unknown_instance(Some(UNKNOWN_INSTANCE), FIELD, 4, Error::Instance)]
#[case::unknown_field(None, FIELD + 1, 4, Error::Fields)]
#[case::another_size(None, FIELD, 8, Error::Fields)]
fn a_copy_checks_fields_after_the_first(
    session: Session,
    #[case] instance: Option<u64>,
    #[case] field_id: c_int,
    #[case] size: usize,
    #[case] refusal: Error,
) {
    let (from, to) = (session.instance(), session.instance());
    let spoilt = CEndpoint { inst: instance.unwrap_or(to), field_id, size };
    assert_eq!(session.copy(&[end(from), end(from)], &[end(to), spoilt], [0, 9], NO_EVENT), Err(refusal as c_int));
}

#[rstest]
fn a_copy_stays_inside_its_instances(session: Session, #[values([-1, 9], [0, 10])] bounds: [i64; 2]) {
    let (from, to) = (session.instance(), session.instance());
    assert_eq!(session.copy(&[end(from)], &[end(to)], bounds, NO_EVENT), Err(Error::Dimensions as c_int));
}

#[rstest]
fn a_copy_whose_instance_is_destroyed_first_is_poisoned(session: Session) {
    let (from, to, gate) = (session.instance(), session.instance(), session.user_event());
    let copied = session.copy(&[end(from)], &[end(to)], [0, 9], gate).unwrap();
    assert_eq!(realm_region_instance_destroy(session.handle, to, NO_EVENT), SUCCESS);
    assert_eq!(realm_user_event_trigger(session.handle, gate, NO_EVENT, 0), SUCCESS);
    assert!(session.is_poisoned(copied));
}

#[rstest]
fn destruction_checks_its_event_and_happens_once(session: Session) {
    let (instance, gate) = (session.instance(), session.user_event());
    let destroy = |wait_on| realm_region_instance_destroy(session.handle, instance, wait_on);
    assert_eq!([CPU, gate, NO_EVENT].map(destroy), [Error::Event as c_int, SUCCESS, Error::Instance as c_int]);
}

#[rstest]
fn an_allocation_fails_without_aborting_until_there_is_room(session: Session) {
    let whole_memory = [1, machine::MEMORIES[1].capacity as i64 / 4];
    let fails = |bounds| session.is_poisoned(session.create(bounds, None).unwrap().1);
    assert!(fails([i64::MIN, i64::MAX]));
    let (occupant, allocated) = session.create(whole_memory, None).unwrap();
    assert!(!session.is_poisoned(allocated) && fails([0, 0]));
    assert_eq!(realm_region_instance_destroy(session.handle, occupant, NO_EVENT), SUCCESS);
    assert!(!fails(whole_memory));
}

#[rstest]
fn external_memory_is_neither_overrun_nor_written_if_read_only(session: Session) {
    let mut bytes = [1_u8; 40];
    let resource = CExternal { kind: 1, base: bytes.as_mut_ptr(), size: bytes.len(), read_only: 1 };
    let refusal = |resource: CExternal| session.create([0, 9], Some(&resource)).unwrap_err();
    assert_eq!(refusal(CExternal { size: 39, ..resource }), Error::ExternalSize as c_int);
    assert_eq!(refusal(CExternal { base: null_mut(), ..resource }), Error::ExternalBase as c_int);
    assert_eq!(refusal(CExternal { kind: 0, ..resource }), Error::ExternalType as c_int);
    let (target, _) = session.create([0, 9], Some(&resource)).unwrap();
    assert!(session.is_poisoned(session.copy(&[end(session.instance())], &[end(target)], [0, 9], NO_EVENT).unwrap()));
    assert_eq!(bytes, [1; 40]);
}
