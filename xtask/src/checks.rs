//! Everything that must pass before a change lands.

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::site;
use crate::toolchain::Toolchain;

pub fn run_all(sh: &Shell, toolchain: &Toolchain) -> Result<()> {
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo clippy --workspace --all-targets -- -D warnings").run()?;
    toolchain.cargo(sh, "clippy")?.args(["--all-targets", "--", "-D", "warnings"]).run()?;
    cmd!(sh, "cargo test --package phiscope").run()?;

    let npm = which::which("npm").context("the JavaScript checks need Node.js 20 and npm")?;
    cmd!(sh, "{npm} ci --ignore-scripts").run()?;
    site::build(sh, toolchain, site::Effort::Release)?;
    cmd!(sh, "{npm} run lint").run()?;
    match which::which("shellcheck") {
        Ok(shellcheck) => cmd!(sh, "{shellcheck} .ci/run fuzz/run").run()?,
        Err(_) => eprintln!("skipped: shellcheck is not on PATH"),
    }
    Ok(cmd!(sh, "{npm} test").run()?)
}
