//! Finds or installs a Rust toolchain that can build for WebAssembly.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
const LOCAL_FOLDER: &str = ".toolchain";
const CONDA_PACKAGES: [&str; 3] = ["rust=1.96", "rust-std-wasm32-unknown-unknown=1.96", "binaryen"];

pub struct Toolchain {
    /// The programs of the toolchain inside the checkout. None if the active one will do.
    local_bin: Option<PathBuf>,
}

impl Toolchain {
    pub fn find(sh: &Shell) -> Result<Self> {
        let wasm_libraries = cmd!(sh, "rustc --print target-libdir --target {WASM_TARGET}").read()?;
        if Path::new(&wasm_libraries).exists() {
            return Ok(Self { local_bin: None });
        }
        let folder = sh.current_dir().join(LOCAL_FOLDER);
        if !folder.join("lib/rustlib").join(WASM_TARGET).exists() {
            if which::which("micromamba").is_err() {
                cmd!(sh, "rustup target add {WASM_TARGET}")
                    .run()
                    .context("Rust's WebAssembly target could not be installed")?;
                return Ok(Self { local_bin: None });
            }
            cmd!(sh, "micromamba create --yes --quiet --prefix {folder} --channel conda-forge {CONDA_PACKAGES...}")
                .run()?;
        }
        Ok(Self { local_bin: Some(folder.join("bin")) })
    }

    /// `cargo SUBCOMMAND` for WebAssembly. It has a target folder of its own, since it may use another compiler.
    pub fn cargo<'a>(&self, sh: &'a Shell, subcommand: &str) -> Result<Cmd<'a>> {
        let cargo = self.program("cargo").context("cargo is not on PATH")?;
        let target_folder = Self::target_folder(sh);
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(self.local_bin.clone().into_iter().chain(std::env::split_paths(&inherited)))?;
        let command =
            cmd!(sh, "{cargo} {subcommand} --package phiscope --target {WASM_TARGET} --target-dir {target_folder}");
        // `split` reads from the relocations which code and constants each pass needs.
        let flags = format!("{} -Clink-arg=--emit-relocs", std::env::var("RUSTFLAGS").unwrap_or_default());
        Ok(command.env("PATH", path).env("RUSTFLAGS", flags).env_remove("CARGO"))
    }

    pub fn target_folder(sh: &Shell) -> PathBuf {
        sh.current_dir().join("target/web")
    }

    /// The checkout's own comes before one on `PATH`.
    pub fn program(&self, name: &str) -> Option<PathBuf> {
        if let Some(bin) = &self.local_bin
            && let Ok(local) = which::which(bin.join(name))
        {
            return Some(local);
        }
        which::which(name).ok()
    }
}
