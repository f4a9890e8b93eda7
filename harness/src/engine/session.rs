//! Everything that a run needs apart from the implementation. The costly parts wait until they are used.

use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use crate::build::{
    Builder, Cache, Emulator, LibraryKind, Target, Toolchain, cross_reference, embedded_reference, rust_library_folder,
    source_reference,
};
use crate::embedded::HOST;
use crate::memo::Memo;
use crate::model::{ApiId, Execution, Invocation, Setup};
use crate::process::adopt_orphans;
use crate::run::Launcher;
use crate::suite::{Platform, Reference, Suite};

pub struct Session {
    setup: Setup,
    suite: Suite,
    target: String,
    platform: Arc<Platform>,
    /// Cases share it, and an exclusive case holds it alone.
    processors: RwLock<()>,
    cache: Memo<(), Cache>,
    builder: Memo<(), Arc<Builder>>,
    launcher: Memo<(), Arc<Launcher>>,
}

impl Session {
    pub fn open(setup: &Setup) -> Result<Session> {
        Session::with_suite(setup, Suite::open(setup.suite.as_deref())?)
    }

    pub fn with_suite(setup: &Setup, suite: Suite) -> Result<Session> {
        let target = setup.target.clone().unwrap_or_else(|| Toolchain::own_target(setup.cc.as_deref()));
        let platform = match &setup.platform {
            Some(choice) => Platform::load(&suite.files, choice)?,
            None => Platform::for_target(&suite.files, &target)?,
        };
        platform.check_api_ids(&suite.api_ids())?;
        let (processors, cache, builder, launcher) = Default::default();
        Ok(Session {
            setup: setup.clone(),
            suite,
            target,
            platform: platform.into(),
            processors,
            cache,
            builder,
            launcher,
        })
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn suite(&self) -> &Suite {
        &self.suite
    }

    pub fn target(&self) -> &str {
        &self.target
    }

    pub fn platform(&self) -> &Arc<Platform> {
        &self.platform
    }

    /// Whether the platform is the target's own, and not a table that is applied somewhere else.
    pub fn is_on_its_platform(&self) -> Result<bool> {
        let (platform, native) = (&self.platform, Platform::for_target(&self.suite.files, &self.target)?.name);
        Ok(platform.name == native || platform.simulated_as.is_none() && platform.lineage.contains(&native))
    }

    pub fn cache(&self) -> Result<Cache> {
        self.cache.get((), Cache::open)
    }

    pub fn builder(&self) -> Result<Arc<Builder>> {
        self.builder.get((), || {
            let toolchain = Toolchain::detect(&self.target, self.setup.cc.as_deref())?;
            // Wine's server outlives its clients on purpose, and other runs may be using it.
            if !toolchain.is_windows() {
                adopt_orphans();
            }
            Builder::new(self.cache()?, toolchain, &self.suite.files).map(Arc::new)
        })
    }

    /// Does `work` while a spare processor asks the compiler and checks the cache. An error waits for whoever needs them.
    pub fn while_warming_up<T>(&self, work: impl FnOnce() -> T) -> T {
        std::thread::scope(|scope| {
            if self.setup.jobs() > 1 {
                let warm_up = || drop(self.builder().and_then(|builder| builder.support_objects(1)));
                let _ = std::thread::Builder::new().spawn_scoped(scope, warm_up);
            }
            work()
        })
    }

    pub fn launcher(&self) -> Result<Arc<Launcher>> {
        self.launcher_for(false)
    }

    /// An error names every absent tool, not only the first.
    pub(super) fn launcher_for(&self, needs_rust: bool) -> Result<Arc<Launcher>> {
        self.launcher.get((), || {
            let target = Target(&self.target);
            let (builder, emulator) = (self.builder(), Emulator::find(target, self.setup.runner.as_deref()));
            if !target.is_host() {
                let rust = needs_rust.then(|| rust_library_folder(target).err()).flatten();
                let errors = [builder.as_ref().err(), emulator.as_ref().err(), rust.as_ref()];
                let list = errors.into_iter().flatten().map(|error| format!("\n  - {error:#}")).join("");
                ensure!(list.is_empty(), "cannot run for {}:{list}", self.target);
            }
            Ok(Launcher::new(emulator?.runner(&*builder?)?, &self.setup).into())
        })
    }

    pub(super) fn execute(&self, invocation: &Invocation, is_exclusive: bool) -> Result<Execution> {
        let launcher = self.launcher()?;
        let _alone = is_exclusive.then(|| self.processors.write().unwrap_or_else(PoisonError::into_inner));
        let _shared = (!is_exclusive).then(|| self.processors.read().unwrap_or_else(PoisonError::into_inner));
        launcher.execute(invocation)
    }

    /// None if the API's reference does not come in that kind, as the system's own comes in none.
    pub fn reference_file(&self, id: &ApiId, kind: LibraryKind) -> Result<Option<PathBuf>> {
        let outline = self.suite.outline(id)?;
        let advice = "name a library with --lib or --impl, or set `reference` in its api.toml";
        match outline.reference().with_context(|| format!("there is no reference for `{id}`; {advice}"))? {
            Reference::Crate(name) if self.target == HOST => embedded_reference(&self.cache()?, name, kind).map(Some),
            Reference::Crate(name) => cross_reference(&*self.builder()?, name, kind).map(Some),
            Reference::Sources(paths) => source_reference(&*self.builder()?, id, paths, kind),
            Reference::Library(path) if kind == LibraryKind::Shared => {
                Ok(Some(self.cache()?.unpack(&self.suite.files)?.join(path)))
            }
            Reference::Library(_) | Reference::System(_) => Ok(None),
        }
    }
}
