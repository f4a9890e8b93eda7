//! How far a run has come: a bar on a terminal, and a plain line now and then in a log.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{print, terminal};
use crate::results::{CaseResult, Results};

/// A run of fewer cases is over too soon to need lines in a log.
const FEWEST_CASES_TO_LOG: usize = 100;
const LINES_IN_A_LOG: usize = 10;

pub struct Progress {
    bar: ProgressBar,
    verbose: bool,
    total: usize,
    done: AtomicUsize,
    failed: AtomicUsize,
}

impl Progress {
    /// Shows that fixtures are being built. The display is cleared when this is dropped.
    pub fn start(total: usize, verbose: bool) -> Progress {
        let bar = ProgressBar::new(total as u64).with_finish(ProgressFinish::AndClear);
        bar.set_style(style("{spinner} building fixtures"));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Progress { bar, verbose, total, done: AtomicUsize::new(0), failed: AtomicUsize::new(0) }
    }

    /// Says what is under test, once it is built.
    pub fn open(&self, results: &Results) {
        self.bar.set_style(style("{bar:30.cyan/dim} {pos}/{len} {elapsed}  {wide_msg}"));
        self.bar.suspend(|| print(&terminal::opening(results, self.total)));
    }

    pub fn advance(&self, results: &Results, case: &CaseResult) {
        let text = terminal::case(results, case, self.verbose);
        if !text.is_empty() {
            self.bar.suspend(|| print(&text));
        }
        self.failed.fetch_add(case.verdict.fails_the_run().into(), Ordering::Relaxed);
        let (done, failed) = (self.done.fetch_add(1, Ordering::Relaxed) + 1, self.failed.load(Ordering::Relaxed));
        if !self.bar.is_hidden() {
            self.bar.set_message(format!("{failed} failed"));
            self.bar.inc(1);
        } else if self.total >= FEWEST_CASES_TO_LOG && done.is_multiple_of(self.total.div_ceil(LINES_IN_A_LOG)) {
            print(&format!("ran {done} of {}, {failed} failed\n", self.total));
        }
    }
}

fn style(template: &'static str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are constants").progress_chars("━╸─")
}
