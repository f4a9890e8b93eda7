//! Everything that a run needs apart from the implementation. The costly parts wait until they are used.

use std::sync::{Arc, RwLock};

use anyhow::Result;

use crate::build::{Builder, Cache, Toolchain};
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
        let launcher = Launcher::new(setup.runner.as_deref(), setup.timeout())?;
        let (processors, cache, builder) = Default::default();
        Ok(Session { setup: setup.clone(), suite, target, platform, launcher, processors, cache, builder })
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
}
