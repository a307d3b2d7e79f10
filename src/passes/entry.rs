//! A way into code that an element downloads only when it needs it. `engine::parts` lists them.

pub(crate) struct Entry<F>(pub F);

impl<F: Copy> Entry<F> {
    /// The optimiser must not turn a call of this into a direct one, which would keep the code from being moved.
    pub(crate) fn function(&self) -> F {
        std::hint::black_box(self).0
    }
}
