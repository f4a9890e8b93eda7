//! What to run and how: the options that the command line and `cargo test` share.

use std::fmt;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{ApiId, Level};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
const DEFAULT_MEMORY_MIB: u64 = 2048;

/// Which cases.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Choosing cases")]
pub struct Selection {
    /// Only cases whose id contains one of these, or that cover the requirement of that id
    #[arg(value_name = "FILTER")]
    pub filters: Vec<String>,
    /// Leave out the cases that this filter matches
    #[arg(long = "skip", value_name = "FILTER")]
    pub skips: Vec<String>,
    /// Filters are whole ids
    #[arg(long)]
    pub exact: bool,
    /// Only this API [default: those that the library has]
    #[arg(long = "api", value_name = "ID")]
    pub apis: Vec<ApiId>,
    /// Only cases that read a real clock, race threads or otherwise vary between runs
    #[arg(long)]
    pub volatile: bool,
    /// Only part K of N, counted from 1
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
}

/// Which library, and what it is held to.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "The library under test [default: the reference]")]
pub struct Subject {
    /// A shared library or static archive. Repeat it in link order; the first definition wins
    #[arg(long = "lib", value_name = "PATH")]
    pub libraries: Vec<PathBuf>,
    /// The library's own headers, in place of the shipped ones
    #[arg(long, value_name = "DIR")]
    pub include: Vec<PathBuf>,
    /// A shipped manifest, or your own
    #[arg(long = "impl", value_name = "NAME|FILE")]
    pub implementation: Option<String>,
    /// Declare a property, or FUNCTION=supported where the platform file refuses it
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub settings: Vec<String>,
    /// The lowest level that is judged [default: should]
    #[arg(long, value_parser = level_parser())]
    pub level: Option<Level>,
    /// Also judge the checks of info cases, which the reference is held to
    #[arg(long)]
    pub strict: bool,
    /// Known failures, in place of the manifest's
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Ignore the manifest's known failures
    #[arg(long, conflicts_with = "baseline")]
    pub no_baseline: bool,
}

/// Where and with what.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Building and running")]
pub struct Setup {
    /// A folder of cases, fixtures and headers to lay over the shipped suite
    #[arg(long, value_name = "DIR")]
    pub suite: Option<PathBuf>,
    /// Whose support table applies [default: the target's]
    #[arg(long, value_name = "NAME|FILE")]
    pub platform: Option<String>,
    /// The system to build for [default: this one]
    #[arg(long, value_name = "TRIPLE")]
    pub target: Option<String>,
    /// The C compiler [default: $CC, or the usual one for the target]
    #[arg(long, value_name = "CMD", allow_hyphen_values = true)]
    pub cc: Option<String>,
    /// A command that runs each fixture, such as an emulator or valgrind
    #[arg(long, value_name = "CMD")]
    pub runner: Option<String>,
    /// Cases to run at once, besides those that only sleep [default: the number of processors]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// How long one case may take [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// How much memory one case may use [default: 2048]
    #[arg(long, value_name = "MIB")]
    pub memory: Option<NonZeroU64>,
}

impl Selection {
    /// The options that leave cases of an API out, apart from the shard.
    pub fn to_arguments(&self) -> Vec<String> {
        let switches = switches([("--exact", self.exact), ("--volatile", self.volatile)]);
        [switches, self.filters.clone(), option("--skip", &self.skips)].concat()
    }
}

impl Setup {
    pub fn jobs(&self) -> usize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }

    pub fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    pub fn memory_mib(&self) -> u64 {
        self.memory.map_or(DEFAULT_MEMORY_MIB, NonZeroU64::get)
    }

    /// The options that would give another run the same set-up.
    pub fn to_arguments(&self) -> Vec<String> {
        [
            option("--suite", self.suite.iter().map(|path| path.display())),
            option("--platform", &self.platform),
            option("--target", &self.target),
            option("--cc", &self.cc),
            option("--runner", &self.runner),
            option("--timeout", self.timeout.map(|timeout| timeout.as_secs_f64())),
            option("--memory", self.memory),
        ]
        .concat()
    }
}

impl Subject {
    /// The options that would give another run the same library.
    pub fn to_arguments(&self) -> Vec<String> {
        [
            option("--impl", &self.implementation),
            option("--lib", self.libraries.iter().map(|path| path.display())),
            option("--include", self.include.iter().map(|path| path.display())),
            option("--set", &self.settings),
            option("--level", self.level),
            option("--baseline", self.baseline.iter().filter(|path| path.exists()).map(|path| path.display())),
            switches([("--strict", self.strict), ("--no-baseline", self.no_baseline)]),
        ]
        .concat()
    }
}

fn switches(all: [(&str, bool); 2]) -> Vec<String> {
    all.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.to_string()).collect()
}

fn option(name: &str, values: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let words =
        |value: String| if value.starts_with('-') { vec![format!("{name}={value}")] } else { vec![name.into(), value] };
    values.into_iter().flat_map(|value| words(value.to_string())).collect()
}

pub fn level_parser() -> impl TypedValueParser<Value = Level> {
    PossibleValuesParser::new(["must", "should"]).map(|name| if name == "must" { Level::Must } else { Level::Should })
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number of seconds")
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    /// Deals items out in turn, so that slow neighbours land in different shards.
    pub fn takes(self, position: usize) -> bool {
        position % self.count + 1 == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let shard =
            text.split_once('/').and_then(|(k, n)| Some(Shard { index: k.parse().ok()?, count: n.parse().ok()? }));
        shard.filter(|shard| (1..=shard.count).contains(&shard.index)).ok_or("expected K/N, with K from 1 to N")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}
