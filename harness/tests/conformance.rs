//! Every case, against the reference or the library that the `TICKPROOF_*` variables name.

fn main() -> std::process::ExitCode {
    let conformance = tickproof::Conformance::new();
    match std::env::var_os("TICKPROOF_REQUIRE_ALL").is_some_and(|value| value == "1") {
        true => conformance.run(),
        false => conformance.baseline("harness/tests/small-machine.toml").run(),
    }
}
