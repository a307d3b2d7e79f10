//! The light theme as presentation attributes. Slide and drawing programs know none of the CSS that the page uses,
//! so this says in their terms what `ui/style/graph.css` says.

pub(super) const MONO: &str = "'JetBrains Mono', 'DejaVu Sans Mono', Menlo, Consolas, monospace";
pub(super) const SANS: &str = "Inter, 'Segoe UI', Helvetica, Arial, sans-serif";

pub(super) const WHITE: &str = "#ffffff";
pub(super) const INK: &str = "#161a22";
pub(super) const TEXT: &str = "#3b4250";
const MUTED: &str = "#5f6776";
const EDGE: &str = "#838b99";
const BORDER: &str = "#b4bac5";
const HAIRLINE: &str = "#e3e5ea";
const BAND: &str = "#e9ebf0";

#[derive(Clone, Copy)]
pub(super) struct Hue {
    pub text: &'static str,
    pub stroke: &'static str,
    pub tint: &'static str,
}

const HUES: [(&str, Hue); 3] = [
    ("hue-0", Hue { text: "#9a5b00", stroke: "#bd7d0b", tint: "#fdf1d8" }),
    ("hue-1", Hue { text: "#1f5bd8", stroke: "#3f76e8", tint: "#e4edff" }),
    ("hue-2", Hue { text: "#6e1f4f", stroke: "#7a2858", tint: "#f1d9e3" }),
];

pub(super) fn hue(class: &str) -> Option<Hue> {
    HUES.iter().find(|hue| hue.0 == class).map(|hue| hue.1)
}

pub(super) type Paint = Vec<(&'static str, &'static str)>;

/// For a shape, from its tag and the classes on it and around it, innermost last. None if it is not to be drawn.
pub(super) fn paint(tag: &str, classes: &[&str]) -> Option<Paint> {
    let is = |class: &str| classes.contains(&class);
    let hue = classes.iter().rev().find_map(|class| hue(class));
    let (tint, stroke) = (|plain| hue.map_or(plain, |hue| hue.tint), |plain| hue.map_or(plain, |hue| hue.stroke));
    let line = |colour, width| vec![("fill", "none"), ("stroke", colour), ("stroke-width", width)];
    let with = |mut paint: Paint, applies: bool, more| {
        paint.extend(applies.then_some(more));
        paint
    };
    let is_bold_edge = (is("lit") || is("changed")) && !is("gone");
    let edge = if is("gone") {
        MUTED
    } else if is_bold_edge {
        INK
    } else {
        stroke(EDGE)
    };
    Some(match tag {
        "g" | "title" => Vec::new(),
        "text" => text(&is, hue),
        _ if is("pair") || is("word") => return None,
        "circle" => vec![("fill", if is("plus") { INK } else { WHITE }), ("stroke", INK), ("stroke-width", "1.2")],
        _ if is("sign") => {
            if is("plus") {
                line(WHITE, "1.8")
            } else {
                line(INK, "1.2")
            }
        }
        _ if is("casing") => with(line(WHITE, "5"), true, ("stroke-opacity", "0.6")),
        _ if is("arrow") => with(vec![("fill", edge)], is("faded"), ("opacity", "0.65")),
        _ if is("wire") => {
            let wire = with(line(edge, if is_bold_edge { "3" } else { "1.4" }), is("faded"), ("opacity", "0.65"));
            with(wire, is("gone"), ("stroke-dasharray", "5 4"))
        }
        _ if is("clearing") => vec![("fill", WHITE)],
        _ if is("loop") => {
            vec![("fill", stroke(EDGE)), ("fill-opacity", "0.13"), ("stroke", stroke(EDGE)), ("stroke-opacity", "0.35")]
        }
        _ if is("region") => vec![("fill", stroke(EDGE)), ("fill-opacity", "0.07")],
        "path" if is("plate") => line(BORDER, "2"),
        _ if is("plate") => return None,
        _ if is("badge") => vec![("fill", hue.map_or(INK, |hue| hue.text))],
        _ if is("band") => vec![(
            "fill",
            classes
                .iter()
                .skip_while(|&&class| class != "line")
                .find_map(|class| self::hue(class))
                .map_or(BAND, |hue| hue.tint),
        )],
        _ if is("border") => with(
            if is("lit") { line(stroke(INK), "2.2") } else { line(stroke(BORDER), "1.2") },
            is("unreachable"),
            ("stroke-dasharray", "5 3"),
        ),
        _ if is("header") => vec![("fill", if is("unreachable") { WHITE } else { tint(WHITE) }), ("stroke", HAIRLINE)],
        _ if is("fill") => vec![("fill", if is("open") || is("unreachable") { WHITE } else { tint(WHITE) })],
        _ => line(MUTED, "1"),
    })
}

fn text(is: &dyn Fn(&str) -> bool, hue: Option<Hue>) -> Paint {
    let (colour, is_bold, size, anchor) = match () {
        () if is("badge") => (WHITE, true, "13", "middle"),
        () if is("plate") => (INK, true, "14", "middle"),
        () if is("role") => (INK, true, "13", "end"),
        () if is("aside") => (MUTED, false, "13", "middle"),
        () if is("label") => (TEXT, false, "13", if is("left") { "end" } else { "start" }),
        () if is("note") => (TEXT, false, "12", "end"),
        () if is("suffix") => (hue.map_or(INK, |hue| hue.text), true, "14", "start"),
        () if is("name") => (if is("unreachable") { MUTED } else { INK }, is("open") || is("lit"), "14", "start"),
        () if is("struck") => (MUTED, false, "14", "start"),
        () => (if is("added") { INK } else { TEXT }, is("added"), "14", "start"),
    };
    let family = if is("aside") || is("note") { SANS } else { MONO };
    vec![
        ("fill", colour),
        ("font-family", family),
        ("font-size", size),
        ("font-weight", if is_bold { "bold" } else { "normal" }),
        ("text-anchor", anchor),
    ]
}
