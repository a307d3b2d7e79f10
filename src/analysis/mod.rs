//! Facts about a module. Nothing here changes the IR.

mod alias;
mod back_edges;
mod call_graph;
mod cost;
mod definedness;
mod dominators;
mod duplication;
mod effects;
mod equivalence;
mod evolution;
mod execution;
mod facts;
mod frequency;
mod loop_shape;
mod loops;
mod memory;
mod post_dominators;
mod reaching;
pub mod similarity;
mod speculation;
mod values;
mod verify;

pub use alias::{Aliasing, Harmless};
pub(crate) use alias::{
    access_of, are_tagged_apart, constant_place, gep_terms, is_private_local, objects_behind, own_offset, own_offset_of,
};
pub use cost::{CostModel, Target};
pub use definedness::{Definedness, Taint};
pub use dominators::Dominators;
pub use effects::{
    Reach, ephemeral_among, ephemeral_values, has_side_effects, is_ordered, is_speculatable, may_read_memory, may_stop,
    may_write_memory,
};
pub use equivalence::{Equivalence, Mismatch};
pub use execution::must_execute;
pub use loops::{Loop, Loops};
pub use memory::{MemoryAccess, memory_graph};
pub(crate) use verify::ValidityWatch;
pub use verify::{Fault, Problem, lacks_body, verify_function, verify_input};

pub(crate) use back_edges::{cycle_edges, cycle_headers};
pub(crate) use call_graph::call_cycles;
pub(crate) use duplication::{Ban, ban_on_copying, size_of_blocks};
pub(crate) use evolution::{Atom, Counter, Evolution, ExitCount, Linear};
pub(crate) use facts::{Fact, Facts, Ground, Knowledge};
pub(crate) use frequency::block_frequencies;
pub(crate) use post_dominators::PostDominators;
pub(crate) use reaching::ReachingSources;
pub(crate) use speculation::{
    can_run_early, is_dereferenceable, is_plain_access, is_swift_error, must_be_constant, stated_alignment,
};
pub(crate) use values::{
    Certainty, KnownBits, Range, certain_outcome, declared_range, extreme_of, implied_outcome, is_never_negative,
    is_null_invalid, outcome_after_tests, outcome_unless_zero, range_attribute, range_of, range_on_entry, result_range,
    value_count, width_of,
};
