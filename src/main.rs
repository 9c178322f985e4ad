fn main() -> std::process::ExitCode {
    stagewatch::main()
}
