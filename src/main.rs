/// A trace is many small allocations. This makes them several times as fast as the system does.
#[cfg(not(target_arch = "wasm32"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    phiscope::cli::main()
}

#[cfg(target_arch = "wasm32")]
fn main() {}
