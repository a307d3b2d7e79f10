//! Lessons: Markdown whose parts are tied to steps. `docs/lessons.md` describes the format.

use std::rc::Rc;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use yew::prelude::*;

use crate::trace::{Span, SpanKind};
use crate::ui::Controller;
use crate::ui::parts::sentence;

#[derive(Debug, Default, PartialEq)]
struct Part {
    heading: Vec<Span>,
    /// As `Outline::step_titled` reads it. A part without one stays at the step of the part before.
    step: Option<String>,
    paragraphs: Vec<Vec<Span>>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Lesson {
    header: String,
    /// The first has the title.
    parts: Vec<Part>,
    pub c_source: Option<String>,
}

fn span_of(event: Event) -> Option<Span> {
    match event {
        Event::Text(text) | Event::InlineHtml(text) => Some(Span::new(SpanKind::Text, &*text)),
        Event::Code(text) => Some(Span::new(SpanKind::Code, &*text)),
        Event::SoftBreak | Event::HardBreak => Some(Span::new(SpanKind::Text, " ")),
        _ => None,
    }
}

impl Lesson {
    pub fn parse(markdown: &str) -> Self {
        let (mut lesson, mut in_header, mut in_heading) = (Self::default(), false, false);
        for event in Parser::new_ext(markdown, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS) {
            match (event, lesson.parts.last_mut()) {
                (Event::Start(Tag::MetadataBlock(_)), _) => in_header = true,
                (Event::End(TagEnd::MetadataBlock(_)), _) => in_header = false,
                (Event::Text(text), _) if in_header => lesson.header += &text,
                (Event::Start(Tag::Heading { .. }), _) => {
                    lesson.parts.push(Part::default());
                    in_heading = true;
                }
                (Event::End(TagEnd::Heading(_)), _) => in_heading = false,
                (Event::Start(Tag::Link { dest_url, .. }), Some(part)) if in_heading => {
                    part.step = Some(dest_url.into_string())
                }
                (Event::Start(Tag::Paragraph | Tag::Item | Tag::CodeBlock(_)), Some(part)) => {
                    part.paragraphs.push(Vec::new())
                }
                (event, Some(part)) => {
                    let target = if in_heading { Some(&mut part.heading) } else { part.paragraphs.last_mut() };
                    target.into_iter().zip(span_of(event)).for_each(|(spans, span)| spans.push(span));
                }
                _ => {}
            }
        }
        lesson
    }

    /// A `name: value` line of the header.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.header.lines().find_map(|line| Some(line.strip_prefix(name)?.strip_prefix(':')?.trim()))
    }
}

#[derive(PartialEq, Properties)]
pub struct LessonProps {
    pub controller: Controller,
    pub lesson: Rc<Lesson>,
    pub step: usize,
    pub on_next_lesson: Option<Callback<MouseEvent>>,
    pub on_edit: Callback<MouseEvent>,
}

#[component]
pub fn LessonPanel(LessonProps { controller, lesson, step, on_next_lesson, on_edit }: &LessonProps) -> Html {
    let (chosen, player) = (use_state(|| 0), controller.player());
    let found = Vec::from_iter(
        lesson.parts.iter().map(|part| part.step.as_deref().map(|title| player.outline().step_titled(title))),
    );
    let steps = Vec::from_iter(found.iter().scan(0, |at, found| {
        *at = found.flatten().unwrap_or(*at);
        Some(*at)
    }));
    // Of the parts at the latest step that has been reached, the one that the reader chose, or else the first.
    let reached = steps.iter().copied().filter(|at| at <= step).max();
    let Some(index) = Some(*chosen)
        .filter(|&chosen| steps.get(chosen).copied() == reached)
        .or(steps.iter().position(|&at| Some(at) == reached))
    else {
        return Html::default();
    };
    let turn_to = |label: &'static str, target: Option<usize>| {
        let (at, chosen, controller) =
            (target.and_then(|target| Some((target, *steps.get(target)?))), chosen.setter(), controller.clone());
        let turn = move |_| {
            if let Some((target, step)) = at {
                chosen.set(target);
                controller.act(|player| player.navigate(|_, _| step));
            }
        };
        html! { <button class={(label == "Next part").then_some("primary")} disabled={at.is_none()} onclick={turn}>{ label }</button> }
    };
    let part = &lesson.parts[index];
    html! {
        <div class="lesson" role="group" aria-label="Lesson">
            <div aria-live="polite" tabindex="0">
                <h2>{ sentence(&part.heading) }</h2>
                if found[index] == Some(None) { <p role="alert">{ format!("This run has no step “{}”.", part.step.as_deref().unwrap_or_default()) }</p> }
                for paragraph in &part.paragraphs { <p>{ sentence(paragraph) }</p> }
                if let Some(source) = &lesson.c_source { <details open={index == 0}><summary>{ "C source" }</summary><pre tabindex="0">{ source.clone() }</pre>
                        <button aria-haspopup="dialog" onclick={on_edit}>{ "Edit the C" }</button></details> }
            </div>
            <p>
                { turn_to("Back", index.checked_sub(1)) }
                <span>{ format!("{} / {}", index + 1, steps.len()) }</span>
                if let Some(onclick) = on_next_lesson.clone().filter(|_| index + 1 == steps.len()) {
                    <button class="primary" {onclick}>{ "Next lesson" }</button>
                } else {
                    { turn_to("Next part", Some(index + 1)) }
                }
            </p>
        </div>
    }
}
