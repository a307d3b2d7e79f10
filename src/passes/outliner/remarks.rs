//! LLVM's two remarks, in its words.

use super::NAME;
use super::plan::Plan;
use crate::passes::Options;
use crate::trace::{Recorder, RemarkKind, source_location};

fn locations(rec: &Recorder, plan: &Plan) -> String {
    let of_region = plan
        .regions
        .iter()
        .map(|region| source_location(rec, region.candidate.insts[0]).unwrap_or("<UNKNOWN LOCATION>".into()));
    Vec::from_iter(of_region).join(" ")
}

pub(super) fn not_worth_it(rec: &mut Recorder, plan: &Plan) {
    let (count, increase) = (plan.regions.len(), -plan.account.gain());
    let message = format!(
        "did not outline {count} regions due to estimated increase of {increase} instructions at locations {}",
        locations(rec, plan)
    );
    rec.remark(RemarkKind::Missed, NAME, plan.regions[0].candidate.insts[0], message);
}

pub(super) fn outlined(rec: &mut Recorder, plan: &Plan, options: &Options) {
    let (count, decrease) = (plan.regions.len(), if options.outliner_no_cost { 0 } else { plan.account.gain() });
    let message = format!(
        "outlined {count} regions with decrease of {decrease} instructions at locations {}",
        locations(rec, plan)
    );
    rec.remark(RemarkKind::Passed, NAME, plan.regions[0].candidate.insts[0], message);
}
