//! Breaks a sentence into lines, which SVG does not do itself.

use unicode_width::UnicodeWidthStr;

use crate::trace::{Span, SpanKind};

/// The width of a character in ems: exact for code, and generous for the usual sans-serif fonts.
const CODE_WIDTH: f32 = 0.61;
const TEXT_WIDTH: f32 = 0.54;

/// A line may be `ems` wide, unless one word is wider.
pub(super) fn wrapped(spans: &[Span], ems: f32) -> Vec<Vec<Span>> {
    let (mut lines, mut used, mut may_break) = (vec![Vec::<Span>::new()], 0.0, false);
    for span in spans {
        for word in span.text.split_inclusive(' ') {
            let width = word.width() as f32 * if span.kind == SpanKind::Text { TEXT_WIDTH } else { CODE_WIDTH };
            if may_break && used + width > ems {
                lines.push(Vec::new());
                used = 0.0;
            }
            let line = lines.last_mut().expect("there is a line");
            match line.last_mut().filter(|last| (last.kind, last.hue) == (span.kind, span.hue)) {
                Some(last) => last.text += word,
                None => line.push(Span { text: word.into(), ..*span }),
            }
            (used, may_break) = (used + width, word.ends_with(' '));
        }
    }
    lines
}
