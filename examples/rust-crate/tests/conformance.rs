use std::process::ExitCode;

fn main() -> ExitCode {
    tickproof::Conformance::new().cdylib("acme_stats").baseline("tests/baseline.toml").run()
}
