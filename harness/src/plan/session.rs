//! Everything that a run needs apart from the implementation. The costly parts wait until they are used.

use std::path::PathBuf;
use std::sync::{Arc, RwLock};

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::build::{
    Builder, Cache, Emulator, LibraryKind, Target, Toolchain, cross_reference, embedded_reference, rust_library_folder,
};
use crate::embedded::HOST;
use crate::memo::Memo;
use crate::options::Setup;
use crate::run::{Launcher, adopt_orphans};
use crate::suite::{Platform, Suite};

pub struct Session {
    pub setup: Setup,
    pub suite: Suite,
    pub target: String,
    pub platform: Platform,
    pub launcher: Launcher,
    /// Cases share it, and an exclusive case holds it alone.
    pub processors: RwLock<()>,
    cache: Memo<(), Cache>,
    builder: Memo<(), Arc<Builder>>,
    readiness: Memo<(), ()>,
}

impl Session {
    pub fn open(setup: &Setup) -> Result<Session> {
        let suite = Suite::open(setup.suite.as_deref())?;
        let target = setup.target.clone().unwrap_or_else(|| HOST.to_owned());
        let platform = match &setup.platform {
            Some(choice) => Platform::load(&suite.files, choice)?,
            None => Platform::for_target(&suite.files, &target)?,
        };
        platform.check_api_ids(&suite.api_ids())?;
        let launcher = Launcher::new(setup.timeout());
        let (processors, cache, builder, readiness) = Default::default();
        Ok(Session { setup: setup.clone(), suite, target, platform, launcher, processors, cache, builder, readiness })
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

    /// Comes before the first fixture is run. An error names every absent tool, not only the first.
    pub fn get_ready(&self, needs_reference: bool) -> Result<()> {
        self.readiness.get((), || {
            let target = Target(&self.target);
            let (builder, emulator) = (self.builder(), Emulator::find(target, self.setup.runner.as_deref()));
            if !target.is_host() {
                let rust = needs_reference.then(|| rust_library_folder(target).err()).flatten();
                let errors = [builder.as_ref().err(), emulator.as_ref().err(), rust.as_ref()];
                let list = errors.into_iter().flatten().map(|error| format!("\n  - {error:#}")).join("");
                ensure!(list.is_empty(), "cannot run for {}:{list}", self.target);
            }
            let runner = emulator?.runner(&*builder?)?;
            self.launcher.runner.get_or_init(|| runner);
            Ok(())
        })
    }

    pub fn reference_file(&self, api: &str, kind: LibraryKind) -> Result<PathBuf> {
        if self.target == HOST {
            embedded_reference(&self.cache()?, api, kind)
        } else {
            cross_reference(&*self.builder()?, api, kind)
        }
    }
}
