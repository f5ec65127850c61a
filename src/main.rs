/// Evaluation makes many small, short-lived allocations, which mimalloc serves faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: tfsh::Metered<mimalloc::MiMalloc> = tfsh::Metered(mimalloc::MiMalloc);

fn main() -> std::process::ExitCode {
    tfsh::main()
}
