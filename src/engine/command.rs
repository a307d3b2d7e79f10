//! A request as a command for a POSIX shell. It carries its input, so that it runs as it is pasted.

use super::Request;
use crate::passes::Pipeline;

impl Request {
    /// Prints the result: with LLVM's `opt` if that has all the passes, and otherwise with phiscope.
    pub fn opt_command(&self) -> String {
        let passes = self.passes.as_deref().unwrap_or_default();
        match passes.parse::<Pipeline>().ok().and_then(|pipeline| pipeline.for_opt()) {
            Some(spelled) => self.command(&["opt", "-S"], &spelled),
            None => self.command(&["phiscope", "opt", "-S"], passes),
        }
    }

    fn command(&self, program: &[&str], passes: &str) -> String {
        let passes = format!("-passes={passes}");
        let options = shlex::split(&self.options).unwrap_or_default();
        let words = program.iter().copied().chain([passes.as_str()]).chain(options.iter().map(String::as_str));
        let line = shlex::Quoter::new().allow_nul(true).join(words).expect("only a NUL could be refused");
        // The input is taken to the letter up to this word, so it must not hold it.
        let mut end = String::from("END_OF_IR");
        while self.source.contains(&end) {
            end.push('_');
        }
        format!("{line} <<'{end}'\n{}\n{end}\n", self.source.trim_start_matches('\u{feff}').trim_end())
    }
}
