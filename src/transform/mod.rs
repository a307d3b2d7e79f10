//! Edits that several passes need.

mod clone;
mod phis;
mod ssa;

pub use clone::{ValueMap, clone_block, remap_inst};
pub use phis::{phis_of, remove_edge_entries, remove_entry_for, remove_surplus_entries};
pub use ssa::SsaRepair;
