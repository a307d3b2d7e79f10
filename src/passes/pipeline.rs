//! Pipelines, spelled as for `opt -passes=`.

use std::str::FromStr;

use super::{Options, cleanup, dfa};
use crate::trace::Recorder;

type Pass = fn(&mut Recorder, &Options);

/// Input is always verified, so `verify` has nothing left to do.
const PASSES: [(&str, Pass); 3] = [(dfa::NAME, dfa::run), ("cleanup", cleanup::run), ("verify", |_, _| {})];
pub const PASS_NAMES: [&str; 3] = [PASSES[0].0, PASSES[1].0, PASSES[2].0];

/// Adaptors only say at which level LLVM runs what is inside them.
const ADAPTORS: [&str; 2] = ["module", "function"];

#[derive(Clone, Debug, Default)]
pub struct Pipeline(Vec<(&'static str, Pass)>);

impl FromStr for Pipeline {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut passes, mut depth) = (Vec::new(), 0usize);
        let unbalanced = || format!("the parentheses in the pipeline '{text}' do not match");
        for piece in text.split_inclusive([',', '(', ')']) {
            let name = piece.trim_end_matches([',', '(', ')']).trim();
            if piece.ends_with('(') && ADAPTORS.contains(&name) {
                depth += 1;
            } else if !name.is_empty() || piece.ends_with('(') {
                let pass = PASSES.iter().find(|pass| pass.0 == name && !piece.ends_with('('));
                passes.push(
                    *pass.ok_or_else(|| {
                        format!("there is no pass '{name}'; the passes are {}", PASS_NAMES.join(", "))
                    })?,
                );
            }
            if piece.ends_with(')') {
                depth = depth.checked_sub(1).ok_or_else(unbalanced)?;
            }
        }
        if depth == 0 { Ok(Self(passes)) } else { Err(unbalanced()) }
    }
}

impl Pipeline {
    pub fn names(&self) -> impl DoubleEndedIterator<Item = &'static str> {
        self.0.iter().map(|pass| pass.0)
    }

    pub fn run(&self, rec: &mut Recorder, options: &Options) {
        self.0.iter().for_each(|(_, pass)| pass(rec, options));
    }
}
