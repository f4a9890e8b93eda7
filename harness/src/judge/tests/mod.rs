//! Cases are written as TOML and runs as the fixture's channel, so each test reads as its files would.

mod checks;
mod outcomes;
mod verdicts;

use std::fs;
use std::time::Duration;

use super::judge;
use crate::model::{CaseResult, Ending, Execution, Finished, Observations, Verdict};
use crate::suite::{Case, Expectation, Grade, Suite};

const FIXTURE: &str = r#"int main(void) { FX_INT("x", 0); FX_INT("y", 0); FX_INT("z", 0); probe(); }"#;

/// Loads a case that may name the observations `x`, `y` and `z`, and the parameter `slack`.
fn case_at(level: &str, keys: &str) -> Case {
    let api = format!(
        "format = 1\nsummary = 's'\norigin = 'o'\ncompatibility = 'modelled'\nheaders = ['unit.h']\n[functions]\nprobe = {{}}\n\
         [[requirement]]\nid = 'U-1'\nlevel = '{level}'\nrule = 'r'\nsource = 's'\nfunctions = ['probe']\n"
    );
    let cases = format!(
        "format = 1\ndefaults.params.slack = 2\n[[case]]\nname = 'one'\nsummary = 'Its summary.'\ncovers = ['U-1']\n\
         fixture = 'unit/main.c'\n{keys}\n"
    );
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("cases/unit/api.toml", api.as_str()),
        ("cases/unit/group.toml", &cases),
        ("c-fixtures/unit/main.c", FIXTURE),
        ("include/unit/unit.h", "void probe(void);"),
    ];
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    Suite::open(Some(folder.path())).unwrap().api(&"unit".into()).unwrap().cases[0].clone()
}

/// `lines` are "KIND NAME VALUE" with `;` between, and `-` for no name. Line N is at `main.c:N`.
fn run_of(lines: &str, ending: Ending) -> Execution {
    let mut channel = String::new();
    for (index, line) in lines.split(';').enumerate() {
        let mut words = line.trim().splitn(3, ' ');
        let [kind, name, value] = [(); 3].map(|()| words.next().unwrap_or_default());
        let bits = || format!("{:x}", value.parse::<f64>().unwrap().to_bits());
        let value = if kind == "real" { bits() } else { value.to_owned() };
        let site = if name.is_empty() { String::new() } else { format!("main.c:{}", index + 1) };
        channel += &format!("{kind}\t{name}\t{site}\t{value}\n");
    }
    let process = Finished { ending, stdout: String::new(), stderr: String::new(), duration: Duration::from_secs(2) };
    Execution { process, observations: Observations::parse(channel.as_bytes()) }
}

fn finished(lines: &str) -> Execution {
    run_of(&format!("{lines}; end"), Ending::Exited(0))
}

fn judged_as(case: &Case, on_success: Verdict, execution: &Execution) -> CaseResult {
    let (script, grade) = (case.script().unwrap(), Grade { on_success, is_judged: on_success != Verdict::Info });
    judge(
        case,
        &Expectation { script, checks: &script.checks, settings: script.params.clone(), refused: None, grade },
        execution,
    )
}

fn judged(keys: &str, execution: &Execution) -> CaseResult {
    judged_as(&case_at("must", keys), Verdict::Pass, execution)
}
