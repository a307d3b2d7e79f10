//! How far a run may go. Passes look at this between pieces of work, and the run is then refused.

use super::Recorder;

const MAX_STEPS: usize = 1_000_000;
/// The instructions that a run may create, per instruction of the input and on top of that.
const MAX_GROWTH: (usize, usize) = (20, 20_000);

impl Recorder {
    /// For a limit that is a pass's own.
    pub fn give_up(&mut self, reason: String) {
        self.given_up = Some(reason);
    }

    pub fn passed_limit(&self) -> Option<String> {
        let (factor, extra) = MAX_GROWTH;
        if self.given_up.is_some() {
            self.given_up.clone()
        } else if self.step_count() > MAX_STEPS {
            Some(format!("the passes take more than {MAX_STEPS} steps"))
        } else {
            (self.inst_count() - self.input_size > factor * self.input_size + extra)
                .then(|| format!("the passes add more than {factor} times the input's instructions, plus {extra}"))
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.passed_limit().is_some()
    }
}
