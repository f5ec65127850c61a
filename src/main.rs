#[global_allocator]
static ALLOCATOR: tfsh::Metered<std::alloc::System> = tfsh::Metered(std::alloc::System);

fn main() -> std::process::ExitCode {
    tfsh::main()
}
