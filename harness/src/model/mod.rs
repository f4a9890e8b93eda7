//! The words that every other module speaks: ids, values, executions, verdicts, results and options.

mod conclusion;
mod event;
mod execution;
mod given;
mod ids;
mod observations;
mod options;
mod requirement;
mod results;
pub mod text;
mod unwritten;
mod value;
mod verdict;

pub use conclusion::{Conclusion, Status};
pub use event::{Event, Observer};
pub use execution::{Ending, Execution, Finished, Invocation, Runner, SIMULATE_VARIABLE};
pub use given::Given;
pub use ids::{ApiId, CaseId, RequirementId};
pub use observations::{Line, Marker, Observations};
pub use options::{Selection, Setup, Shard, Subject, level_parser};
pub use requirement::{Level, Requirement};
pub use results::{
    ApiReport, CaseResult, FORMAT, FailedCheck, FunctionReport, PropertyReport, Repeats, Results, Toolchain,
};
pub use unwritten::{STUB_PREFIX, stub_helper};
pub use value::{Record, Value};
pub use verdict::{Unjudged, Verdict};
