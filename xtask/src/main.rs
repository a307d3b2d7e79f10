//! `cargo xtask`: builds, serves, tests and measures phiscope, and sets up what that needs inside the checkout.

mod checks;
mod manual;
mod server;
mod site;
mod toolchain;

use std::path::Path;

use anyhow::Result;
use clap::{Arg, ArgAction, Command, value_parser};
use xshell::{Shell, cmd};

fn main() -> Result<()> {
    let port = Arg::new("port").long("port").value_parser(value_parser!(u16)).default_value("8080");
    let matches = Command::new("cargo xtask")
        .subcommand_required(true)
        .arg(
            Arg::new("quick")
                .long("quick")
                .global(true)
                .action(ArgAction::SetTrue)
                .help("Build the WebAssembly unoptimised"),
        )
        .arg(
            Arg::new("names")
                .long("names")
                .global(true)
                .action(ArgAction::SetTrue)
                .help("Keep the names of functions in the WebAssembly, for a profiler"),
        )
        .subcommand(Command::new("wasm").about("Build the WebAssembly modules into pkg/"))
        .subcommand(Command::new("dist").about("Write the app and the manual to dist/, for any static host"))
        .subcommand(Command::new("serve").about("Build the app and serve it on this machine").arg(port))
        .subcommand(Command::new("test").about("Run the formatter check, the linters and all tests"))
        .subcommand(
            Command::new("bench")
                .about("Measure speed and size beside opt-22 and Graphviz")
                .arg(Arg::new("filter").help("Part of the inputs' names")),
        )
        .get_matches();
    let sh = Shell::new()?;
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the checkout"));
    let toolchain = toolchain::Toolchain::find(&sh)?;
    let effort = if matches.get_flag("quick") {
        site::Effort::Quick
    } else if matches.get_flag("names") {
        site::Effort::Named
    } else {
        site::Effort::Release
    };
    match matches.subcommand() {
        Some(("wasm", _)) => site::build_wasm(&sh, &toolchain, effort),
        Some(("dist", _)) => {
            site::build(&sh, &toolchain, effort).map(|folder| println!("The app is in {}", folder.display()))
        }
        Some(("serve", options)) => {
            server::serve(&site::build(&sh, &toolchain, effort)?, *options.get_one("port").expect("it has a default"))
        }
        Some(("bench", options)) => {
            site::build(&sh, &toolchain, effort)?;
            cmd!(sh, "cargo build --release").run()?;
            let filter = options.get_one::<String>("filter");
            Ok(cmd!(sh, "node bench/run.js {filter...}").run()?)
        }
        _ => checks::run_all(&sh, &toolchain),
    }
}
