//! A pass's own bookkeeping, such as `DuplicateMap`, as a grid that fills step by step.

use super::Term;

#[derive(Debug, Default)]
pub struct Table {
    pub title: &'static str,
    pub about: &'static str,
    /// The heading above the row headings.
    pub corner: &'static str,
    pub columns: Vec<Term>,
    pub rows: Vec<Term>,
    /// In the order they were written.
    pub cells: Vec<Cell>,
}

#[derive(Debug)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
    pub content: Term,
    /// The step that wrote the cell.
    pub step: usize,
}
