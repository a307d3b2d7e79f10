//! Facts about a module. Nothing here changes the IR.

mod cost;
mod dominators;
mod effects;
mod loops;
mod verify;

pub use cost::{CostModel, Target};
pub use dominators::Dominators;
pub use effects::{ephemeral_values, has_side_effects};
pub use loops::{Loop, Loops};
pub use verify::{Fault, Problem, verify_function, verify_input};
