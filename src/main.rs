fn main() -> std::process::ExitCode {
    tfsh::main()
}
