//! What the app puts around the viewer.

use yew::prelude::*;

use super::editor::{Editor, Language};
use super::lesson::LessonPanel;
use super::share::Share;
use super::source::source_panel;
use super::{App, Dialog, Message};
use crate::ui::Viewer;
use crate::ui::icons::{self, icon};
use crate::ui::parts::media_matches;
use crate::ui::toolbar::Picker;

impl App {
    fn guide(&self, context: &Context<Self>) -> Option<Callback<usize, Html>> {
        let (lesson, controller, next) = (self.lesson.clone()?, self.controller.clone(), self.chosen + 1);
        let has_next = context.props().examples.get(next).is_some_and(super::Example::is_lesson);
        let on_next_lesson = has_next.then(|| context.link().callback(move |_| Message::Choose(next)));
        let on_edit = context.link().callback(|_| Message::Write(Language::C));
        Some(Callback::from(
            move |step| html! { <LessonPanel key={next} controller={controller.clone()} lesson={lesson.clone()} {step} on_next_lesson={on_next_lesson.clone()} on_edit={on_edit.clone()} /> },
        ))
    }

    pub(super) fn page(&self, context: &Context<Self>) -> Html {
        let (link, props) = (context.link(), context.props());
        let titles = props.examples.iter().map(|example| example.title.clone());
        let choices: Vec<String> = titles.chain(self.own.is_some().then(|| "Your IR".into())).collect();
        let opener = |label: &'static str, title: &'static str, path, dialog| {
            html! {
                <button aria-label={label} aria-haspopup="dialog" {title} disabled={dialog == Dialog::Share && self.shown.is_none()}
                    onclick={link.callback(move |_| Message::Show(Some(dialog)))}>
                    { icon(path) }<span>{ label }</span>
                </button>
            }
        };
        let (compiled, controller) = (self.shown.clone().filter(|shown| shown.is_compiled()), self.controller.clone());
        let toolbar = [
            html! { <h1>{ icon(icons::LOGO) }{ "phiscope" }</h1> },
            html! { if !props.examples.is_empty() { <Picker label="Example" {choices} chosen={self.chosen} on_choice={link.callback(Message::Choose)} /> } },
            opener("Edit IR", "Paste, drop or edit IR or C, and change the passes", icons::CODE, Dialog::Editor),
            html! {
                <>
                    if compiled.is_some() { <button title="Show the C beside the graph" aria-pressed={self.shows_c.to_string()} onclick={link.callback(|_| Message::ToggleC)}>{ "C" }</button> }
                    { opener("Share", "A link, pictures, the IR or an offline page", icons::SHARE, Dialog::Share) }
                    if let Some(href) = &props.manual { <a class="button" {href} aria-label="Manual" title="Manual">{ icon(icons::BOOK) }</a> }
                    <button aria-label="Light or dark" title="Light or dark" onclick={|_| toggle_theme()}>{ icon(icons::THEME) }</button>
                </>
            },
        ];
        let beside = compiled
            .filter(|_| self.shows_c)
            .map(|shown| Callback::from(move |()| source_panel(&controller, &shown.c)));
        html! {
            <>
                <Viewer controller={self.controller.clone()} {toolbar} is_app=true on_rerun={link.callback(Message::Rerun)} guide={self.guide(context)} {beside} />
                if self.dialog == Some(Dialog::Editor) {
                    <Editor host={props.host.clone()} draft={self.draft.clone()} language={self.language} trouble={self.trouble.clone()} progress={self.progress} send={link.callback(|message| message)} />
                } else if let Some(shown) = self.shown.clone().filter(|_| self.dialog == Some(Dialog::Share)) {
                    <Share host={props.host.clone()} {shown} function={self.function()} step={self.controller.player().step()}
                        on_close={link.callback(|()| Message::Show(None))} />
                }
            </>
        }
    }
}

/// Until the user chooses, the page follows the system.
fn toggle_theme() {
    let root = gloo::utils::document_element();
    let is_dark = root
        .get_attribute("data-theme")
        .map_or_else(|| media_matches("(prefers-color-scheme: dark)"), |theme| theme == "dark");
    _ = root.set_attribute("data-theme", if is_dark { "light" } else { "dark" });
}
