//! A pass's table as it stands at one step.

use crate::trace::{Span, Table, Term, Trace};

#[derive(Clone, Debug, PartialEq)]
pub struct TableView {
    pub title: &'static str,
    pub about: &'static str,
    pub corner: &'static str,
    pub columns: Vec<Vec<Span>>,
    /// Each row's heading and cells.
    pub rows: Vec<(Vec<Span>, Vec<CellView>)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CellView {
    /// Empty until the cell is written.
    pub content: Vec<Span>,
    pub hue: Option<usize>,
    /// Whether this step writes it.
    pub is_new: bool,
}

impl TableView {
    pub(super) fn of(trace: &Trace, table: &Table, step: usize) -> Self {
        let columns: Vec<Vec<Span>> = table.columns.iter().map(|term| trace.term_spans(term)).collect();
        let empty_row = |heading: &Term| (trace.term_spans(heading), vec![CellView::default(); columns.len()]);
        let mut rows: Vec<_> = table.rows.iter().map(empty_row).collect();
        // In a table that is written all at once, no cell stands out.
        let fills_gradually = table.cells.first().map(|cell| cell.step) != table.cells.last().map(|cell| cell.step);
        for cell in table.cells.iter().take_while(|cell| cell.step <= step) {
            rows[cell.row].1[cell.column] = CellView {
                content: trace.term_spans(&cell.content),
                hue: columns[cell.column].first().and_then(|span| span.hue),
                is_new: fills_gradually && cell.step == step,
            };
        }
        Self { title: table.title, about: table.about, corner: table.corner, columns, rows }
    }
}
