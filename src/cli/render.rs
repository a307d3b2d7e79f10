//! `phiscope render`.

use std::path::PathBuf;

use clap::ArgMatches;

use super::Failure;
use crate::export::{Exporter, Format};
use crate::trace::Trace;

/// Returns what is to be printed.
pub(super) fn run(trace: Trace, matches: &ArgMatches) -> Result<String, Failure> {
    let text_of = |name: &str| matches.get_one::<String>(name).map(String::as_str);
    let format = if text_of("format") == Some("dot") { Format::Dot } else { Format::Svg };
    let mut exporter = Exporter::new(trace, text_of("function")).map_err(Failure::usage)?;
    let Some(folder) = matches.get_one::<PathBuf>("all") else {
        let step = super::step_at(exporter.outline(), text_of("step").unwrap_or("last"))?;
        return Ok(exporter.picture(step, format));
    };
    let write = |name: String, picture: String| std::fs::write(folder.join(name), picture);
    std::fs::create_dir_all(folder)
        .and_then(|()| exporter.each_picture(format, write))
        .map_err(|error| Failure::io(folder, &error))?;
    Ok(String::new())
}
