//! Follows a run's events: a bar on a terminal, or a plain line now and then in a log, and then the summary.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{print, terminal};
use crate::model::text::{count, printable};
use crate::model::{CaseResult, Event, Results};

/// A run of fewer cases is over too soon to need lines in a log.
const FEWEST_CASES_TO_LOG: usize = 100;
const LINES_IN_A_LOG: usize = 10;

/// The display is cleared when this is dropped.
pub struct Progress {
    bar: ProgressBar,
    verbose: bool,
    total: AtomicUsize,
    done: AtomicUsize,
    failed: AtomicUsize,
}

impl Progress {
    pub fn new(verbose: bool) -> Progress {
        let (total, done, failed) = Default::default();
        Progress { bar: ProgressBar::no_length().with_finish(ProgressFinish::AndClear), verbose, total, done, failed }
    }

    pub fn show(&self, event: Event) {
        match event {
            Event::Planned { cases } => {
                self.total.store(cases, Ordering::Relaxed);
                self.bar.set_style(style("{spinner} building fixtures"));
                self.bar.set_length(cases as u64);
                if !self.bar.is_hidden() {
                    self.bar.enable_steady_tick(Duration::from_millis(100));
                }
            }
            Event::Prepared(results) => {
                self.bar.set_style(style("{bar:30.cyan/dim} {pos}/{len} {elapsed}  {wide_msg}"));
                self.bar.suspend(|| print(&terminal::opening(results, self.total.load(Ordering::Relaxed))));
            }
            Event::Judged { run, case } => self.advance(run, case),
            Event::Blessed { file, failures, gaps } => {
                self.bar.finish_and_clear();
                let accepted = if gaps == 0 { String::new() } else { format!(", {} accepted", count(gaps, "gap")) };
                let file = printable(&file.to_string_lossy());
                print(&format!("blessed {file}: {} known{accepted}\n", count(failures, "failure")));
            }
            Event::Finished(results) => {
                self.bar.finish_and_clear();
                let has_logged = self.bar.is_hidden() && results.cases.len() >= FEWEST_CASES_TO_LOG;
                print(&format!("{}{}", if has_logged { "\n" } else { "" }, terminal::summary(results, self.verbose)));
            }
        }
    }

    fn advance(&self, results: &Results, case: &CaseResult) {
        let text = terminal::case(results, case, self.verbose);
        if !text.is_empty() {
            self.bar.suspend(|| print(&text));
        }
        self.failed.fetch_add(case.verdict.fails_the_run().into(), Ordering::Relaxed);
        let (done, failed) = (self.done.fetch_add(1, Ordering::Relaxed) + 1, self.failed.load(Ordering::Relaxed));
        let total = self.total.load(Ordering::Relaxed);
        if !self.bar.is_hidden() {
            self.bar.set_message(format!("{failed} failed"));
            self.bar.inc(1);
        } else if total >= FEWEST_CASES_TO_LOG && done.is_multiple_of(total.div_ceil(LINES_IN_A_LOG)) {
            print(&format!("ran {done} of {total}, {failed} failed\n"));
        }
    }
}

fn style(template: &'static str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are constants").progress_chars("━╸─")
}
