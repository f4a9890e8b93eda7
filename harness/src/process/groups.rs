//! Tracks every process group and scratch folder, so that none outlives the harness.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, Once, PoisonError, RwLock};

use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{Signal, killpg};
use nix::sys::wait::waitpid;
use nix::unistd::Pid;

use super::panics::take_over_panics;
use super::signals::on_interrupt;

const INTERRUPTED_STATUS: i32 = 130;

/// Held for writing on an interrupt, which stops workers from starting or judging anything more.
static GATE: RwLock<()> = RwLock::new(());
static LIVE: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
static SCRATCH: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A child that leads its own process group. Dropping it kills what is left of the group.
pub struct Group {
    pub leader: Child,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<Group> {
        prepare();
        let _open = GATE.read();
        let group = Group { leader: command.process_group(0).spawn()? };
        lock(&LIVE).push(group.id());
        Ok(group)
    }

    fn id(&self) -> Pid {
        Pid::from_raw(self.leader.id().cast_signed())
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _open = GATE.read();
        // These fail only when there is nothing left to kill. The leader may have left its group.
        let _ = killpg(self.id(), Signal::SIGKILL);
        let _ = self.leader.kill();
        let _ = self.leader.wait();
        lock(&LIVE).retain(|id| *id != self.id());
    }
}

/// A new folder, which [`clean_up`] removes.
pub fn scratch_folder() -> io::Result<PathBuf> {
    prepare();
    let folder = std::path::absolute(tempfile::Builder::new().prefix("tickproof-").tempdir()?.keep())?;
    lock(&SCRATCH).push(folder.clone());
    Ok(folder)
}

fn prepare() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // Crashes are routine here, and children inherit the limit.
        let _ = getrlimit(Resource::RLIMIT_CORE).and_then(|(_, hard)| setrlimit(Resource::RLIMIT_CORE, 0, hard));
        // Children in their own groups miss the terminal's Ctrl-C.
        on_interrupt(|| abandon(INTERRUPTED_STATUS));
        take_over_panics();
    });
}

/// Ends the process at once, with nothing left behind.
pub(super) fn abandon(status: i32) -> ! {
    let _closed = GATE.write();
    for id in lock(&LIVE).iter() {
        let _ = killpg(*id, Signal::SIGKILL);
        let _ = nix::sys::signal::kill(*id, Signal::SIGKILL);
        let _ = waitpid(*id, None);
    }
    clean_up();
    std::process::exit(status)
}

/// Makes processes that escape their group become our children, for [`clean_up`] to find.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = nix::sys::prctl::set_child_subreaper(true);
}

/// Call it last: it kills every remaining child.
pub fn clean_up() {
    #[cfg(target_os = "linux")]
    while nix::sys::prctl::get_child_subreaper() == Ok(true) && kill_children() > 0 {}
    for folder in lock(&SCRATCH).drain(..) {
        remove_folder(&folder);
    }
}

/// Removes one of our own folders, whatever permissions a library left in it.
pub fn remove_folder(folder: &Path) {
    if fs::remove_dir_all(folder).is_ok() {
        return;
    }
    let mut closed = vec![folder.to_owned()];
    while let Some(folder) = closed.pop() {
        let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        closed.extend(entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).map(|e| e.path()));
    }
    let _ = fs::remove_dir_all(folder);
}

#[cfg(target_os = "linux")]
fn kill_children() -> usize {
    // This fails only if there is no child at all, which spares the usual run the search.
    if waitpid(None, Some(nix::sys::wait::WaitPidFlag::WNOHANG)).is_err() {
        return 0;
    }
    let children = super::usage::processes().into_iter().filter(|process| process.parent == std::process::id());
    let children = children.map(|child| Pid::from_raw(child.id.cast_signed()));
    children.filter(|id| nix::sys::signal::kill(*id, Signal::SIGKILL).is_ok() && waitpid(*id, None).is_ok()).count()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
