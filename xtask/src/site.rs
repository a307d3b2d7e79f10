//! Builds the WebAssembly modules and the static site.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

use crate::split;
use crate::toolchain::{Toolchain, WASM_TARGET};

/// What rustc uses by default, and `wasm-opt` must be told about.
const WASM_FEATURES: [&str; 6] = [
    "--enable-bulk-memory",
    "--enable-multivalue",
    "--enable-mutable-globals",
    "--enable-nontrapping-float-to-int",
    "--enable-reference-types",
    "--enable-sign-ext",
];

/// What the linker adds for [`split`]. It is true only of the module as it was linked.
const RELOCATION_SECTIONS: [&str; 3] = ["linking", "reloc.CODE", "reloc.DATA"];

/// The npm packages that `xtask/bundle.js` runs or bundles. If one is missing, all are installed.
const BUILD_PACKAGES: [&str; 5] = ["esbuild", "esbuild-plugin-license", "gifenc", "pptxgenjs", "spdx-license-list"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Builds in seconds, and is large and slow.
    Quick,
    /// Optimised, with the names of functions for a profiler.
    Named,
    Release,
}

pub fn build_wasm(sh: &Shell, toolchain: &Toolchain, effort: Effort) -> Result<()> {
    install_build_packages(sh)?;
    sh.remove_path("pkg/generated")?;
    cmd!(sh, "node xtask/bundle.js libraries").run()?;
    let profile = if effort == Effort::Quick { "quick" } else { "wasm" };
    toolchain.cargo(sh, "build")?.args(["--examples", "--profile", profile]).run()?;
    let compiled = Toolchain::target_folder(sh).join(WASM_TARGET).join(profile).join("examples");
    let generated = sh.current_dir().join("pkg/generated");
    let wasm_opt = if effort == Effort::Release { toolchain.program("wasm-opt") } else { None };
    // wasm-opt needs the names to sort by, and strips them itself.
    let keeps_names = wasm_opt.is_some() || effort != Effort::Release;
    if !keeps_names {
        eprintln!("wasm-opt is not on PATH, so the modules stay a little larger.");
    }
    for name in ["element", "app", "exercises"] {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(compiled.join(name).with_extension("wasm")).web(true)?.typescript(true);
        let mut output = bindgen.omit_default_module_path(true).remove_name_section(!keeps_names).generate_output()?;
        for section in RELOCATION_SECTIONS {
            output.wasm_mut().customs.remove_raw(section);
        }
        output.emit(&generated)?;
        cmd!(sh, "node xtask/bundle.js glue {generated}/{name}").run()?;
        if let Some(wasm_opt) = &wasm_opt {
            shrink(sh, wasm_opt, &generated.join(format!("{name}_bg.wasm")));
        }
    }
    // The parts would lose the names of their functions.
    if effort == Effort::Release {
        split::split_element(sh, &compiled.join("element.wasm"), &generated)?;
    } else {
        split::write_list(sh, &generated, &[])?;
    }
    let rustc = toolchain.program("rustc").context("rustc is not on PATH")?;
    let sysroot = cmd!(sh, "{rustc} --print sysroot").read()?;
    Ok(cmd!(sh, "node xtask/bundle.js licences {sysroot}").run()?)
}

fn install_build_packages(sh: &Shell) -> Result<()> {
    if BUILD_PACKAGES.iter().all(|name| sh.path_exists(Path::new("node_modules").join(name))) {
        return Ok(());
    }
    let npm = which::which("npm").context("the editor is built with Node.js 20 and npm")?;
    Ok(cmd!(sh, "{npm} ci --ignore-scripts").run()?)
}

fn shrink(sh: &Shell, wasm_opt: &Path, module: &Path) {
    // Functions with like names have like code, and side by side they compress better.
    let outcome = cmd!(sh, "{wasm_opt} -Oz --reorder-functions-by-name {WASM_FEATURES...} {module} -o {module}").run();
    if outcome.is_err() {
        eprintln!("This wasm-opt may be too old, so the module stays larger.");
    }
}

/// Returns the folder that holds the site.
pub fn build(sh: &Shell, toolchain: &Toolchain, effort: Effort) -> Result<PathBuf> {
    build_wasm(sh, toolchain, effort)?;
    let site = sh.current_dir().join("dist");
    sh.remove_path(&site)?;
    copy_folder(sh, Path::new("www"), &site)?;
    copy_folder(sh, Path::new("pkg"), &site.join("pkg"))?;
    cmd!(sh, "node xtask/bundle.js clang {site}/clang").run()?;
    cmd!(sh, "node xtask/home.js {site}").run()?;
    crate::manual::build(sh, &site)?;
    Ok(site)
}

fn copy_folder(sh: &Shell, from: &Path, to: &Path) -> Result<()> {
    sh.create_dir(to)?;
    for entry in sh.read_dir(from)? {
        let target = to.join(entry.file_name().expect("an entry has a name"));
        if entry.is_dir() {
            copy_folder(sh, &entry, &target)?;
        } else {
            sh.copy_file(&entry, &target)?;
        }
    }
    Ok(())
}
