//! The cases that every API has without writing them: checks of its headers.

use anyhow::Result;

use super::api::Api;
use super::case::{Case, Manner, Procedure};
use super::document::Origin;
use crate::model::{CaseId, Level, Requirement, RequirementId};

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum HeaderCheck {
    Alone(Language),
    Twice,
    Callers,
    Compare(Aspect),
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Language {
    C99,
    C11,
    Cxx,
}

/// What two headers can differ in.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Aspect {
    Declarations,
    Signatures,
    Layouts,
    Constants,
}

impl HeaderCheck {
    /// The check of a requirement that is about the headers, and not about a library.
    pub fn behind(requirement: &RequirementId) -> Option<HeaderCheck> {
        RULES.iter().find(|rule| rule.id == &**requirement).map(|rule| rule.cases[0].0)
    }

    /// Whether the case exists only for an implementation that brings headers of its own.
    pub fn needs_own_headers(self) -> bool {
        matches!(self, HeaderCheck::Callers | HeaderCheck::Compare(_))
    }
}

struct Rule {
    id: &'static str,
    level: Level,
    rule: &'static str,
    /// The check, the name and the summary of each.
    cases: &'static [(HeaderCheck, &'static str, &'static str)],
}

const RULES: [Rule; 8] = [
    Rule {
        id: "HEADER-1",
        level: Level::Should,
        rule: "each header stands alone as pedantic C99 and C11",
        cases: &[
            (HeaderCheck::Alone(Language::C99), "alone_as_c99", "Each header compiles by itself as pedantic C99."),
            (HeaderCheck::Alone(Language::C11), "alone_as_c11", "Each header compiles by itself as pedantic C11."),
        ],
    },
    Rule {
        id: "HEADER-2",
        level: Level::Should,
        rule: "each header stands alone as pedantic C++, and gives its functions C linkage",
        cases: &[(HeaderCheck::Alone(Language::Cxx), "alone_as_cxx", "A C++ caller can use each header as it is.")],
    },
    Rule {
        id: "HEADER-3",
        level: Level::Should,
        rule: "a header may be included twice",
        cases: &[(HeaderCheck::Twice, "included_twice", "Including each header a second time does no harm.")],
    },
    Rule {
        id: "HEADER-4",
        level: Level::Must,
        rule: "a caller that compiles with the shipped headers compiles with the implementation's",
        cases: &[(HeaderCheck::Callers, "callers_compile", "Every fixture compiles with these headers.")],
    },
    Rule {
        id: "HEADER-5",
        level: Level::Must,
        rule: "the headers declare every function and constant of the API",
        cases: &[(HeaderCheck::Compare(Aspect::Declarations), "declarations", "No function or constant is left out.")],
    },
    Rule {
        id: "HEADER-6",
        level: Level::Must,
        rule: "each function has the parameters and the result that the shipped header gives it",
        cases: &[(HeaderCheck::Compare(Aspect::Signatures), "signatures", "The prototypes agree, spelling aside.")],
    },
    Rule {
        id: "HEADER-7",
        level: Level::Must,
        rule: "each struct has the shipped fields and, unless the API is only source compatible, the shipped layout",
        cases: &[(HeaderCheck::Compare(Aspect::Layouts), "layouts", "Fields, offsets, sizes and alignments agree.")],
    },
    Rule {
        id: "HEADER-8",
        level: Level::Must,
        rule: "each enumerator and integer macro has the shipped value",
        cases: &[(HeaderCheck::Compare(Aspect::Constants), "constants", "Enumerators and macros agree in value.")],
    },
];

/// `origin` is where the API names its headers.
pub fn add(api: &mut Api, origin: &Origin) -> Result<()> {
    let fixes_numbers = api.compatibility.fixes_numbers();
    let applies = |rule: &&Rule| fixes_numbers || rule.cases[0].0 != HeaderCheck::Compare(Aspect::Constants);
    for Rule { id, level, rule, cases } in RULES.iter().filter(applies) {
        let id = RequirementId::from(*id);
        let requirement = Requirement {
            id: id.clone(),
            level: *level,
            rule: rule.to_string(),
            source: api.headers.join(", "),
            ..Requirement::default()
        };
        if api.requirements.insert(id.clone(), requirement).is_some() {
            return Err(origin.error(format!("the requirement id `{id}` is taken by the checks of the headers")));
        }
        for (check, name, summary) in *cases {
            api.cases.push(Case {
                id: CaseId::new(&api.id, "abi", name),
                origin: origin.clone(),
                summary: summary.to_string(),
                covers: vec![id.clone()],
                level: *level,
                // A library that turns out not to be this API must not pass on the strength of our headers.
                needs: if check.needs_own_headers() { Vec::new() } else { api.needs.clone() },
                procedure: Procedure::Inspect(*check),
                manner: Manner::default(),
                circumstance: None,
            });
        }
    }
    Ok(())
}

impl Api {
    /// Without those that compare headers, if there are none to compare.
    pub fn requirements_for(&self, has_own_headers: bool) -> Vec<Requirement> {
        let compares = |rule: &Requirement| HeaderCheck::behind(&rule.id).is_some_and(HeaderCheck::needs_own_headers);
        self.requirements.values().filter(|rule| has_own_headers || !compares(rule)).cloned().collect()
    }
}
