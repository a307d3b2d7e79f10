//! `cargo xtask`: builds, serves, tests and measures phiscope, and sets up what that needs inside the checkout.

mod checks;
mod manual;
mod released;
mod server;
mod site;
mod split;
mod toolchain;

use std::path::Path;

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use xshell::{Shell, cmd};

fn command_line() -> Command {
    let global_flag = |name: &'static str| Arg::new(name).long(name).global(true).action(ArgAction::SetTrue);
    let port = Arg::new("port").long("port").value_parser(value_parser!(u16)).default_value("8080");
    let filter = Arg::new("filter").help("Part of the inputs' names");
    Command::new("cargo xtask")
        .subcommand_required(true)
        .arg(global_flag("quick").help("Build the WebAssembly unoptimised"))
        .arg(global_flag("names").help("Keep the names of functions in the WebAssembly, for a profiler"))
        .subcommand(Command::new("wasm").about("Build the WebAssembly modules into pkg/"))
        .subcommand(Command::new("dist").about("Write the app and the manual to dist/, for any static host"))
        .subcommand(Command::new("serve").about("Build the app and serve it on this machine").arg(port))
        .subcommand(Command::new("test").about("Run the formatter check, the linters and all tests"))
        .subcommand(Command::new("bench").about("Measure speed and size beside opt-22 and Graphviz").arg(filter))
}

fn effort_of(matches: &ArgMatches) -> site::Effort {
    if matches.get_flag("quick") {
        site::Effort::Quick
    } else if matches.get_flag("names") {
        site::Effort::Named
    } else {
        site::Effort::Release
    }
}

fn main() -> Result<()> {
    let matches = command_line().get_matches();
    let sh = Shell::new()?;
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the checkout");
    sh.change_dir(checkout);
    let toolchain = toolchain::Toolchain::find(&sh)?;
    let effort = effort_of(&matches);
    match matches.subcommand() {
        Some(("wasm", _)) => site::build_wasm(&sh, &toolchain, effort)?,
        Some(("dist", _)) => {
            let folder = site::build(&sh, &toolchain, effort)?;
            println!("The app is in {}", folder.display());
        }
        Some(("serve", options)) => {
            let port = *options.get_one("port").expect("it has a default");
            let folder = site::build(&sh, &toolchain, effort)?;
            server::serve(&folder, port)?;
        }
        Some(("test", _)) => checks::run_all(&sh, &toolchain)?,
        Some(("bench", options)) => {
            site::build(&sh, &toolchain, effort)?;
            cmd!(sh, "cargo build --release").run()?;
            let filter = options.get_one::<String>("filter");
            cmd!(sh, "node bench/run.js {filter...}").run()?;
        }
        _ => unreachable!("clap requires one of these subcommands"),
    }
    Ok(())
}
