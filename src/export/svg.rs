//! A scene as an SVG file: the caption, and under it the graph as the After pane shows it.

use std::fmt::Write;

use super::caption::wrapped;
use super::paint::{self, INK, MONO, SANS, TEXT, WHITE};
use crate::layout::Rect;
use crate::scene::draw::{FULL_DETAIL, Moment, Shape, draw, hue_class};
use crate::scene::{Caption, Scene};
use crate::trace::{Span, SpanKind, plain};

const MARGIN: f32 = 20.0;
/// A narrow graph still leaves its caption this much.
const MIN_WIDTH: f32 = 600.0;
/// The font size and the line height of the sentence on what happens, and of the one on why.
const TYPE: [(f32, f32); 2] = [(18.0, 25.0), (14.0, 20.0)];

pub(super) struct Page {
    /// In the graph's coordinates. The caption is above the graph.
    area: Rect,
}

fn lines(caption: &Caption, width: f32) -> [Vec<Vec<Span>>; 2] {
    [(&caption.what, TYPE[0]), (&caption.why, TYPE[1])]
        .map(|(spans, (size, _))| wrapped(spans, (width - 2.0 * MARGIN) / size))
}

impl Page {
    /// Has room for any of `captions`.
    pub fn around(graph: Rect, captions: &[&Caption]) -> Self {
        let (graph, middle) = (graph.grown(MARGIN), graph.center().x.round());
        let half = (graph.width().max(MIN_WIDTH) / 2.0).ceil();
        let height = |caption| {
            lines(caption, 2.0 * half).iter().zip(TYPE).map(|(lines, (_, pitch))| lines.len() as f32 * pitch).sum()
        };
        let tallest = captions.iter().copied().map(height).fold(0.0, f32::max);
        Self {
            area: Rect {
                left: middle - half,
                top: (graph.top - tallest - MARGIN).floor(),
                right: middle + half,
                bottom: graph.bottom.ceil(),
            },
        }
    }
}

/// Text for an element or an attribute. XML has no way to write most control characters.
fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    text.replace(|character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

pub(super) fn document(scene: &Scene, Page { area }: &Page) -> String {
    let (left, top, width, height) = (area.left, area.top, area.width(), area.height());
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"{left} {top} {width} {height}\" xml:space=\"preserve\">\n\
         <title>{}</title>\n<rect x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" fill=\"{WHITE}\"/>\n",
        escaped(&plain(&scene.caption.what))
    );
    let mut baseline = top + MARGIN / 2.0;
    for ((lines, (size, pitch)), colour) in lines(&scene.caption, width).into_iter().zip(TYPE).zip([INK, TEXT]) {
        for line in lines {
            baseline += pitch;
            let spans: String = line.iter().map(span).collect();
            _ = writeln!(
                out,
                "<text x=\"{}\" y=\"{baseline}\" font-family=\"{SANS}\" font-size=\"{size}\" fill=\"{colour}\">{spans}</text>",
                left + MARGIN
            );
        }
    }
    draw(&scene.graph, Moment::After(1.0), *area, FULL_DETAIL)
        .iter()
        .for_each(|shape| write_shape(shape, &[], &mut out));
    out + "</svg>\n"
}

fn span(Span { text, kind, hue }: &Span) -> String {
    let fill = paint::hue(hue_class(*hue)).map(|hue| format!(" fill=\"{}\"", hue.text)).unwrap_or_default();
    match kind {
        SpanKind::Text => escaped(text),
        _ => format!("<tspan font-family=\"{MONO}\"{fill}>{}</tspan>", escaped(text)),
    }
}

fn write_shape(shape: &Shape, around: &[&str], out: &mut String) {
    let own =
        shape.attributes.iter().filter(|attribute| attribute.0 == "class").flat_map(|attribute| attribute.1.split(' '));
    let classes = Vec::from_iter(around.iter().copied().chain(own));
    let Some(paint) = paint::paint(shape.tag, &classes).filter(|_| shape.tag != "g" || !shape.children.is_empty())
    else {
        return;
    };
    let geometry = shape.attributes.iter().filter(|attribute| !matches!(attribute.0, "class" | "data-id"));
    _ = write!(out, "<{}", shape.tag);
    for (name, value) in geometry.map(|(name, value)| (*name, value.as_str())).chain(paint) {
        _ = write!(out, " {name}=\"{}\"", escaped(value));
    }
    _ = write!(out, ">{}", escaped(&shape.text));
    shape.children.iter().for_each(|child| write_shape(child, &classes, out));
    _ = writeln!(out, "</{}>", shape.tag);
}
