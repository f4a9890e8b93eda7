use std::process::ExitCode;

#[cfg(unix)]
fn main() -> ExitCode {
    tickproof::Conformance::new().cdylib("acme_stats").baseline("tests/baseline.toml").run()
}

#[cfg(not(unix))]
fn main() {}
