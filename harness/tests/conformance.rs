//! Every case, against the reference or the library that the `TICKPROOF_*` variables name.

fn main() -> std::process::ExitCode {
    tickproof::Conformance::new().run()
}
