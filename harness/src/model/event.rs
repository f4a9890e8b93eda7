//! What the engine tells reports while a run goes on.

use std::path::Path;

use super::{CaseResult, Results};

pub enum Event<'a> {
    /// This many cases were chosen, and their fixtures are being built.
    Planned {
        cases: usize,
    },
    /// Everything is built. The results say what is under test, and have no cases yet.
    Prepared(&'a Results),
    /// The baseline has been applied.
    Judged {
        run: &'a Results,
        case: &'a CaseResult,
    },
    Blessed {
        file: &'a Path,
        failures: usize,
        gaps: usize,
    },
    Finished(&'a Results),
}

pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);
