//! The app: the viewer, with examples to pick, an editor for the user's own IR, and ways to share a step.

mod draft;
mod editor;
mod host;
mod intake;
mod lesson;
mod share;

use std::rc::Rc;

use serde::Deserialize;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use yew::prelude::*;

pub use draft::Draft;
pub use host::{Host, Visit};

use super::icons::{self, icon};
use super::parts::media_matches;
use super::toolbar::Picker;
use super::{Controller, Rerun, Viewer};
use crate::engine::Error;
use crate::player::Player;
use editor::Editor;
use host::to_js;
use lesson::{Lesson, LessonPanel};
use share::Share;

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Example {
    pub title: String,
    pub file: String,
}

#[derive(PartialEq, Properties)]
pub struct AppProps {
    pub examples: Vec<Example>,
    pub manual: Option<AttrValue>,
    pub host: Host,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialog {
    Editor,
    Share,
}

pub enum Message {
    /// An index into the examples, or one past them for the user's own IR.
    Choose(usize),
    Fetched(usize, Result<Fetched, String>),
    /// The lesson that a link was made in.
    Resume(Result<Fetched, String>),
    /// The address has changed.
    Open(Visit),
    Fail(String),
    /// An edit that was never run comes back after a reload.
    Restore(Draft),
    /// Text that was pasted or dropped on the page.
    Receive(String),
    Edit(Draft),
    Run,
    Rerun(Rerun),
    Moved,
    Show(Option<Dialog>),
    ToggleTheme,
}

pub struct App {
    controller: Controller,
    /// What the editor holds.
    draft: Rc<Draft>,
    /// What the picture is of.
    shown: Option<Rc<Draft>>,
    /// The user's own text, kept while an example is shown.
    own: Option<Rc<Draft>>,
    chosen: usize,
    lesson: Option<Rc<Lesson>>,
    error: Option<Error>,
    dialog: Option<Dialog>,
    _listeners: Vec<gloo::events::EventListener>,
}

/// An example's IR, or a lesson's.
pub struct Fetched {
    draft: Draft,
    lesson: Option<Lesson>,
}

async fn fetch(host: Host, file: String) -> Result<Fetched, String> {
    let text = async |file: &str| {
        JsFuture::from(host.fetch_example(file))
            .await
            .ok()
            .and_then(|text| text.as_string())
            .ok_or(format!("{file} could not be loaded."))
    };
    if !file.ends_with(".md") {
        return Ok(Fetched { draft: Draft::default().with_source(text(&file).await?), lesson: None });
    }
    let mut lesson = Lesson::parse(&text(&file).await?);
    let [ir, c] = ["ir", "c"]
        .map(|name| Some(format!("{}{}", file.trim_end_matches(|character| character != '/'), lesson.field(name)?)));
    let mut draft =
        Draft::default().with_source(text(&ir.ok_or(format!("{file} has no 'ir:' line in its header."))?).await?);
    draft.passes = lesson.field("passes").map_or(draft.passes, String::from);
    if let Some(file) = c {
        lesson.c_source = Some(text(&file).await?);
    }
    Ok(Fetched { draft, lesson: Some(lesson) })
}

/// Goes where a link says or, failing that, to the first step worth seeing.
fn find_start(player: &mut Player, function: Option<&str>, step: Option<&str>) {
    let outline = player.outline();
    let main = outline.main_function();
    let step = step.and_then(|step| outline.step_at(step).ok());
    let named = function.and_then(|name| outline.function_named(name).ok());
    let of_step = step.and_then(|step| player.playlist().entry(step)?.function);
    let function = named.or(Some(of_step.unwrap_or(main)).filter(|_| !outline.spans_functions()));
    let step = step.unwrap_or(outline.end_of_preparation(function.unwrap_or(main)));
    player.choose_function(function);
    player.start_at(step);
}

impl App {
    /// Shows the draft. If it is faulty, the editor opens on the fault and the last picture stays.
    fn show(&mut self, function: Option<&str>, step: Option<&str>) -> bool {
        let run = self.draft.request().run();
        self.error = run.map(|run| self.controller.load(run.trace, |player| find_start(player, function, step))).err();
        self.dialog = self.error.is_some().then_some(Dialog::Editor);
        if self.error.is_none() {
            self.shown = Some(self.draft.clone());
        }
        self.error.is_none()
    }

    /// Shows the draft as a new entry of the history.
    fn run(&mut self, props: &AppProps, step: Option<&str>) {
        if self.show(None, step) {
            let example = props.examples.get(self.chosen).map(|example| example.file.clone());
            if example.is_none() {
                props.host.keep_draft(JsValue::UNDEFINED);
            }
            props.host.visit(to_js(&Visit::of(Draft::clone(&self.draft), example)));
            self.report_place(&props.host);
        }
    }

    fn function(&self) -> Option<String> {
        let player = self.controller.player();
        player.playlist().function.and_then(|function| Some(player.outline().functions.get(function)?.name.clone()))
    }

    fn report_place(&self, host: &Host) {
        let player = self.controller.player();
        host.move_to(self.function().as_deref(), &player.outline().address_of(player.step()));
    }

    fn adopt(&mut self, draft: Draft, props: &AppProps) {
        self.draft = Rc::new(draft);
        self.own = Some(self.draft.clone());
        self.lesson = None;
        self.chosen = props.examples.len();
    }

    fn edit(&mut self, draft: Draft, props: &AppProps) {
        props.host.keep_draft(to_js(&draft));
        self.adopt(draft, props);
    }

    fn choose(&mut self, context: &Context<Self>, index: usize) {
        self.chosen = index;
        if let Some(Example { file, .. }) = context.props().examples.get(index) {
            let fetched = fetch(context.props().host.clone(), file.clone());
            context.link().send_future(async move { Message::Fetched(index, fetched.await) });
        } else if let Some(own) = self.own.clone() {
            (self.draft, self.lesson) = (own, None);
            self.run(context.props(), None);
        } else {
            self.dialog = Some(Dialog::Editor);
        }
    }

    fn open(&mut self, Visit { source, passes, options, example, function, step }: Visit, props: &AppProps) {
        let draft = Draft { source, passes, options };
        match props.examples.iter().position(|known| Some(&known.file) == example.as_ref()) {
            Some(index) => (self.draft, self.chosen) = (Rc::new(draft), index),
            None => self.adopt(draft, props),
        }
        self.show(function.as_deref(), step.as_deref());
    }

    /// A changed option keeps the step, and the example or lesson.
    fn rerun(&mut self, rerun: Rerun, props: &AppProps) {
        let shown = Draft::clone(self.shown.as_ref().unwrap_or(&self.draft));
        match rerun {
            Rerun::After(pass) => {
                self.adopt(Draft { passes: format!("{pass},{}", shown.passes), ..shown }, props);
                self.run(props, None);
            }
            Rerun::With(name, value) => {
                let (setting, place) = (
                    format!("-{name}="),
                    self.controller.player().outline().address_of(self.controller.player().step()),
                );
                let others = shown.options.split_whitespace().filter(|word| !word.starts_with(&setting));
                let options = others.map(|word| format!("{word} ")).chain([format!("{setting}{value}")]).collect();
                self.draft = Rc::new(Draft { options, ..shown });
                self.own = if self.chosen == props.examples.len() { Some(self.draft.clone()) } else { self.own.take() };
                self.run(props, Some(&place));
            }
        }
    }

    fn guide(&self, context: &Context<Self>) -> Option<Callback<usize, Html>> {
        let (lesson, controller, next) = (self.lesson.clone()?, self.controller.clone(), self.chosen + 1);
        let has_next = context.props().examples.get(next).is_some_and(|example| example.file.ends_with(".md"));
        let on_next_lesson = has_next.then(|| context.link().callback(move |_| Message::Choose(next)));
        Some(Callback::from(
            move |step| html! { <LessonPanel key={next} controller={controller.clone()} lesson={lesson.clone()} {step} on_next_lesson={on_next_lesson.clone()} /> },
        ))
    }

    fn fail(&mut self, message: String) {
        self.shown = None;
        self.controller.fail(message);
    }
}

impl Component for App {
    type Message = Message;
    type Properties = AppProps;

    fn create(context: &Context<Self>) -> Self {
        let controller = Controller::new(context.link().callback(|_| Message::Moved));
        let _listeners = intake::listen(&controller, context.link().callback(Message::Receive));
        Self {
            controller,
            draft: Rc::default(),
            shown: None,
            own: None,
            chosen: 0,
            lesson: None,
            error: None,
            dialog: None,
            _listeners,
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let props = context.props();
        match message {
            Message::Choose(index) => self.choose(context, index),
            Message::Fetched(index, _) if index != self.chosen => return false,
            Message::Fetched(_, Err(message)) | Message::Fail(message) => self.fail(message),
            Message::Fetched(_, Ok(Fetched { draft, lesson })) => {
                (self.draft, self.lesson) = (Rc::new(draft), lesson.map(Rc::new));
                self.run(props, self.lesson.as_ref().map(|_| "0"));
            }
            Message::Resume(fetched) => self.lesson = fetched.ok().and_then(|fetched| fetched.lesson).map(Rc::new),
            Message::Open(visit) => {
                self.lesson = None;
                self.open(visit, props);
                if let Some(Example { file, .. }) =
                    props.examples.get(self.chosen).filter(|example| example.file.ends_with(".md"))
                {
                    let fetched = fetch(props.host.clone(), file.clone());
                    context.link().send_future(async { Message::Resume(fetched.await) });
                }
            }
            Message::Restore(draft) => {
                self.adopt(draft, props);
                self.dialog = Some(Dialog::Editor);
            }
            Message::Receive(source) => {
                self.edit(self.draft.with_source(source), props);
                self.run(props, None);
            }
            Message::Edit(draft) => self.edit(draft, props),
            Message::Run => self.run(props, None),
            Message::Rerun(rerun) => self.rerun(rerun, props),
            Message::Moved => {
                self.report_place(&props.host);
                return false;
            }
            Message::Show(dialog) => self.dialog = dialog,
            Message::ToggleTheme => toggle_theme(),
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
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
        let toolbar = [
            html! { <h1>{ icon(icons::LOGO) }{ "phiscope" }</h1> },
            html! { if !props.examples.is_empty() { <Picker label="Example" {choices} chosen={self.chosen} on_choice={link.callback(Message::Choose)} /> } },
            opener("Edit IR", "Paste, drop or edit IR, and change the passes", icons::CODE, Dialog::Editor),
            html! {
                <>
                    { opener("Share", "A link, pictures, the IR or an offline page", icons::SHARE, Dialog::Share) }
                    if let Some(href) = &props.manual { <a class="button" {href} aria-label="Manual" title="Manual">{ icon(icons::BOOK) }</a> }
                    <button aria-label="Light or dark" title="Light or dark" onclick={link.callback(|_| Message::ToggleTheme)}>{ icon(icons::THEME) }</button>
                </>
            },
        ];
        html! {
            <>
                <Viewer controller={self.controller.clone()} {toolbar} is_app=true on_rerun={link.callback(Message::Rerun)} guide={self.guide(context)} />
                if self.dialog == Some(Dialog::Editor) {
                    <Editor draft={self.draft.clone()} error={self.error.clone()} send={link.callback(|message| message)} />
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
