//! Runs one wrapper against the cases that should tell it from the reference.

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::Serialize;

use super::Request;
use crate::engine::{Candidate, Contract, Session, Standard};
use crate::memo::Memo;
use crate::model::text::shell_line;
use crate::model::{ApiId, CaseId, CaseResult, Level, RequirementId, Verdict};
use crate::report::{self, failure};
use crate::suite::{Api, Case, Manifest, Wrapper};

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Trial {
    id: String,
    api: ApiId,
    summary: String,
    breaks: Vec<RequirementId>,
    /// The cases that failed, and that the reference passes. For a variant there must be none.
    caught_by: Vec<CaseId>,
    #[serde(skip)]
    mistakes: Vec<String>,
}

impl Trial {
    pub fn is_of_a_variant(&self) -> bool {
        self.breaks.is_empty()
    }

    pub fn went_well(&self) -> bool {
        self.is_of_a_variant() == self.caught_by.is_empty()
    }

    /// What is wrong with each broken case that it met.
    pub fn mistakes(&self) -> &[String] {
        &self.mistakes
    }
}

pub struct Bench<'a> {
    request: &'a Request<'a>,
    unwrapped: Candidate<'a>,
    /// What the unwrapped reference gives.
    verdicts: Memo<CaseId, Verdict>,
}

impl<'a> Bench<'a> {
    pub fn new(session: &'a Session, request: &'a Request) -> Bench<'a> {
        let libraries = request.reference.iter().map(|path| path.to_path_buf()).collect();
        let manifest = Manifest { name: "the reference".to_owned(), libraries, ..Manifest::default() };
        let unwrapped = Candidate::from_manifest(session, manifest, request.reference.is_none());
        Bench { request, unwrapped, verdicts: Memo::default() }
    }

    pub fn try_one(&self, api: &Api, wrapper: &Wrapper) -> Result<Trial> {
        let candidate = self.wrapped(api, wrapper)?;
        let is_variant = wrapper.breaks.is_empty();
        let covering =
            api.cases.iter().filter(|case| is_variant || case.covers.iter().any(|id| wrapper.breaks.contains(id)));
        let covering = covering.filter(|case| case.level != Level::Info && case.script().is_some());
        let (mut failed, mut mistakes, mut has_judged) = (Vec::new(), Vec::new(), false);
        for case in covering.sorted_by_key(|case| case.manner.cost_ms) {
            let result = Contract.judge(&candidate, case)?;
            let was_slow = result.verdict == Verdict::Timeout;
            has_judged |= result.verdict.is_judged();
            if result.verdict == Verdict::Broken {
                mistakes.push(result.mistake());
            } else if result.verdict.is_defect() && (is_variant || self.reference_passes(case)?) {
                failed.push(result);
            }
            if !self.request.all_cases && (was_slow || failed.len() == self.request.catches) {
                break;
            }
        }
        ensure!(has_judged || !is_variant || !mistakes.is_empty(), "no case judged the variant {}", wrapper.id);
        report::print(&self.describe(api, wrapper, &mut failed));
        let Wrapper { id, summary, breaks, .. } = wrapper.clone();
        let caught_by = failed.into_iter().map(|result| result.id).collect();
        Ok(Trial { id, api: api.id.clone(), summary, breaks, caught_by, mistakes })
    }

    /// A case that fails anyway would catch even a wrapper that changes nothing.
    fn reference_passes(&self, case: &Case) -> Result<bool> {
        let verdict = self.verdicts.get(case.id.clone(), || Ok(Contract.judge(&self.unwrapped, case)?.verdict))?;
        Ok(matches!(verdict, Verdict::Pass | Verdict::Unsupported))
    }

    fn wrapped(&self, api: &Api, wrapper: &Wrapper) -> Result<Candidate<'a>> {
        let session = self.unwrapped.session();
        let tree = &session.builder()?.tree;
        let manifest = Manifest {
            name: wrapper.id.clone(),
            sources: vec![tree.join(&wrapper.source)],
            source_flags: vec![format!("-I{}", tree.join("implementations/faulty").display()), api.flag()],
            env: wrapper.settings.iter().map(|(name, value)| (format!("FAULT_{name}"), value.to_argument())).collect(),
            properties: wrapper.properties.clone(),
            supports: wrapper.supports.clone(),
            is_wrapper: true,
            ..self.unwrapped.manifest().clone()
        };
        let candidate = Candidate::from_manifest(session, manifest, self.unwrapped.links_reference());
        candidate.check_declarations(std::slice::from_ref(&api.id))?;
        Ok(candidate)
    }

    fn describe(&self, api: &Api, wrapper: &Wrapper, failed: &mut [CaseResult]) -> String {
        let Wrapper { id, breaks, summary, .. } = wrapper;
        match (breaks.is_empty(), failed.is_empty()) {
            (false, false) => format!("caught    {id}  by {}\n", failed.iter().map(|result| &result.id).format(", ")),
            (false, true) => format!("SURVIVED  {id}  breaks {}: {summary}\n", breaks.iter().format(", ")),
            (true, true) => format!("passed    {id}\n"),
            (true, false) => {
                let setup = self.unwrapped.session().setup().to_arguments();
                let rerun = shell_line(["tickproof", "faults", id].map(String::from).into_iter().chain(setup));
                failed.iter_mut().for_each(|result| result.rerun = rerun.clone());
                let accounts = failed.iter().map(|result| failure::describe(result, id, api.requirements.values()));
                format!("BLAMED    {id}  conforms, but:\n{}", accounts.format(""))
            }
        }
    }
}
