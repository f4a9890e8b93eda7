//! Makes a baseline agree with a run, and leaves alone what it says of other cases, targets and libraries.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use itertools::Itertools;

use super::baseline::{AcceptedGap, Baseline, BaselineFile, Blessed, KnownFailure, Targets, is_same_target};
use super::baseline_text::{self, Edit};
use super::document::Document;
use crate::disk::output_file;
use crate::model::{CaseId, Results};

/// What a run showed.
pub struct Blessing {
    pub subject: Blessed,
    /// Each case that got a verdict, with its failure if it had one.
    pub judged: IndexMap<CaseId, Option<Failure>>,
    /// The cases that were not judged, by cause.
    pub gaps: IndexMap<String, Vec<CaseId>>,
}

pub struct Failure {
    /// The entry that would accept it.
    pub entry: KnownFailure,
    /// For each item of `how`, every way to say it.
    pub wordings: Vec<Vec<String>>,
}

impl Failure {
    pub fn is_as(&self, known: &KnownFailure) -> bool {
        let is_worded = |pin: &String| self.wordings.iter().flatten().contains(pin);
        (self.entry.verdict, &self.entry.checks) == (known.verdict, &known.checks) && known.how.iter().all(is_worded)
    }
}

impl Baseline {
    pub fn bless(path: &Path, blessing: &Blessing) -> Result<Baseline> {
        // Shards may bless one file at once. The folder is locked, because the file gets replaced.
        let folder = std::path::absolute(path)?.parent().map(File::open).context("a baseline is a file")??;
        folder.lock()?;
        let name = path.display().to_string();
        let document = if path.exists() { Document::read(path, "baseline")? } else { Document::new(&name, b"")? };
        Baseline::parse(&document)?;
        let file: BaselineFile = document.parse()?;
        let mut known = Edit::of(file.known);
        let (mut gaps, mut blessed) = (Edit::of(file.gap), Edit::of(file.blessed));
        known.kept_mut().for_each(|entry| entry.checks.sort());

        let target = &blessing.subject.target;
        let others = blessed.kept().map(|that| that.target.clone()).filter(|own| !is_same_target(own, target));
        let scope = Scope { target, others: others.collect() };
        let loses_something = blessing.renew_failures(&mut known, &scope);
        blessing.check_subject(&name, &blessed, loses_something)?;
        blessing.renew_gaps(&mut gaps, &scope);
        blessing.renew_record(&mut blessed);

        let text = baseline_text::rewrite(&document.text, &known, &gaps, &blessed)?;
        let after = Baseline::parse(&Document::new(&name, text.as_bytes())?)?;
        if text != document.text {
            output_file::write(path, if document.had_crlf { text.replace('\n', "\r\n") } else { text }.as_bytes())?;
        }
        Ok(after)
    }
}

/// The run's target, and the others that the file has been blessed for.
struct Scope<'a> {
    target: &'a str,
    others: Vec<String>,
}

impl Scope<'_> {
    /// What a new entry is for. While the file knows one target, it is for all.
    fn own(&self) -> Targets {
        Targets(if self.others.is_empty() { Vec::new() } else { vec![self.target.to_owned()] })
    }

    /// Those of `targets` that the run says nothing about.
    fn rest(&self, targets: &Targets) -> Vec<String> {
        let all = if targets.0.is_empty() { &self.others } else { &targets.0 };
        all.iter().filter(|own| !is_same_target(own, self.target)).cloned().collect()
    }
}

impl Blessing {
    /// Returns whether an entry was dropped or now means another failure.
    fn renew_failures(&self, known: &mut Edit<KnownFailure>, scope: &Scope) -> bool {
        let mut loses_something = false;
        let mut unlisted: IndexMap<_, _> =
            self.judged.iter().filter_map(|(id, that)| Some((id, that.as_ref()?))).collect();
        known.retain_mut(|entry| {
            let Some(seen) = self.judged.get(&entry.case).filter(|_| entry.targets.include(scope.target)) else {
                return true;
            };
            let rest = scope.rest(&entry.targets);
            match seen {
                None if entry.intermittent => return true,
                Some(failure) if failure.is_as(entry) => {
                    if entry.how.is_empty() && rest.is_empty() {
                        entry.how.clone_from(&failure.entry.how);
                    }
                }
                _ if !rest.is_empty() => {
                    entry.targets = Targets(rest);
                    return true;
                }
                None => {
                    loses_something = true;
                    return false;
                }
                Some(Failure { entry: now, .. }) => {
                    loses_something = true;
                    (entry.verdict, entry.checks, entry.how) = (now.verdict, now.checks.clone(), now.how.clone());
                }
            }
            unlisted.shift_remove(&entry.case);
            true
        });
        for failure in unlisted.into_values() {
            let siblings = known.kept_mut().filter(|entry| entry.case == failure.entry.case).collect_vec();
            let targets = if siblings.is_empty() { scope.own() } else { Targets(vec![scope.target.to_owned()]) };
            match siblings.into_iter().find(|entry| failure.is_as(entry)) {
                Some(same_elsewhere) => same_elsewhere.targets.0.push(scope.target.to_owned()),
                None => known.add(KnownFailure { targets, ..failure.entry.clone() }),
            }
        }
        loses_something
    }

    /// The reasons in a file are a person's work, and a run of something else is no ground to lose them.
    fn check_subject(&self, name: &str, blessed: &Edit<Blessed>, loses_something: bool) -> Result<()> {
        let ours = &self.subject;
        let kind = |that: &Blessed| (that.implementation == Results::REFERENCE, that.against.is_some());
        let recorded = blessed.kept().find(|that| is_same_target(&that.target, &ours.target)).or(blessed.kept().next());
        let Some(theirs) = recorded else {
            ensure!(
                !loses_something || kind(ours) == (false, false),
                "{name} does not say what it was made for, and a run of {} would drop or change its entries; \
                 name the library as you did then, or bless another file",
                ours.describe()
            );
            return Ok(());
        };
        let is_same = (&theirs.implementation, &theirs.against) == (&ours.implementation, &ours.against);
        ensure!(
            is_same || kind(theirs) == kind(ours) && !loses_something,
            "{name} was blessed for {}, and this run is of {}; name that library, bless another file, \
             or correct the file's [[blessed]] entry",
            theirs.describe(),
            ours.describe()
        );
        Ok(())
    }

    fn renew_gaps(&self, gaps: &mut Edit<AcceptedGap>, scope: &Scope) {
        let is_only_ours = |gap: &AcceptedGap| gap.targets.include(scope.target) && scope.rest(&gap.targets).is_empty();
        gaps.retain_mut(|gap| {
            let is_ours = is_only_ours(gap);
            let Some(cases) = gap.cases.as_mut().filter(|_| is_ours) else { return true };
            cases.retain(|case| !self.judged.contains_key(case));
            !cases.is_empty()
        });
        for (cause, cases) in &self.gaps {
            let is_open = |case: &&CaseId| !gaps.kept().any(|gap| gap.accepts(case, cause, scope.target));
            let open = cases.iter().filter(is_open).cloned().collect_vec();
            let listing = gaps.kept_mut().find(|gap| gap.cause == *cause && is_only_ours(gap));
            match listing.and_then(|gap| gap.cases.as_mut()) {
                Some(listed) => listed.extend(open),
                None if open.is_empty() => {}
                None => gaps.add(AcceptedGap {
                    cause: cause.clone(),
                    cases: Some(open),
                    targets: scope.own(),
                    reason: format!("Not judged: {cause}."),
                }),
            }
        }
    }

    fn renew_record(&self, blessed: &mut Edit<Blessed>) {
        let ours = &self.subject;
        let recorded = blessed.kept_mut().find(|that| is_same_target(&that.target, &ours.target));
        match recorded {
            Some(record) => {
                record.implementation.clone_from(&ours.implementation);
                record.against.clone_from(&ours.against);
                record.properties.extend(ours.properties.clone());
            }
            None => blessed.add(ours.clone()),
        }
    }
}

impl Blessed {
    fn describe(&self) -> String {
        let against = self.against.iter().map(|other| format!(" against {other}")).join("");
        let article = if self.implementation == Results::REFERENCE { "the " } else { "" };
        format!("{article}{}{against}", self.implementation)
    }
}
