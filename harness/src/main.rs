fn main() -> std::process::ExitCode {
    tickproof::main()
}
