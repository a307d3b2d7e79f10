//! The app: the viewer, with examples to pick and an editor for the user's own IR.

mod draft;
mod editor;
mod intake;

use std::rc::Rc;

use serde::Deserialize;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::icons::{self, icon};
use super::parts::media_matches;
use super::toolbar::Picker;
use super::{Controller, Viewer};
use crate::engine::Error;
use draft::Draft;
use editor::Editor;

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Example {
    pub title: String,
    pub file: String,
}

#[derive(PartialEq, Properties)]
pub struct AppProps {
    pub examples: Vec<Example>,
    /// Takes an example's file, and promises its text.
    pub fetch_example: js_sys::Function,
}

pub enum Message {
    /// An index into the examples, or one past them for the user's own IR.
    Choose(usize),
    Fetched(usize, Result<String, String>),
    /// Text that was pasted or dropped on the page.
    Receive(String),
    Edit(Draft),
    Run,
    /// Runs again, with this pass in front.
    Prepend(&'static str),
    SetEditing(bool),
    ToggleTheme,
}

pub struct App {
    controller: Controller,
    /// What the editor holds.
    draft: Rc<Draft>,
    /// The user's own text, kept while an example is shown.
    own: Option<Rc<Draft>>,
    chosen: usize,
    error: Option<Error>,
    is_editing: bool,
    _listeners: Vec<gloo::events::EventListener>,
}

impl App {
    /// Shows the draft. If it is faulty, the editor opens on the fault and the last picture stays.
    fn run(&mut self) {
        self.error = match self.draft.request().run() {
            Ok(run) => {
                self.controller.load(run.trace, |player| {
                    let function = player.outline().main_function();
                    player.choose_function(Some(function).filter(|_| !player.outline().spans_functions()));
                    player.start_at(player.outline().end_of_preparation(function));
                });
                None
            }
            Err(error) => Some(error),
        };
        self.is_editing = self.error.is_some();
    }

    fn adopt(&mut self, draft: Draft, props: &AppProps) {
        self.draft = Rc::new(draft);
        self.own = Some(self.draft.clone());
        self.chosen = props.examples.len();
    }
}

async fn fetch(loader: js_sys::Function, file: String) -> Result<String, String> {
    let failed = |_: JsValue| format!("The example {file} could not be loaded.");
    let promise = loader.call1(&JsValue::NULL, &file.as_str().into()).map_err(failed)?;
    Ok(JsFuture::from(js_sys::Promise::from(promise)).await.map_err(failed)?.as_string().unwrap_or_default())
}

impl Component for App {
    type Message = Message;
    type Properties = AppProps;

    fn create(context: &Context<Self>) -> Self {
        let controller = Controller::default();
        context.link().send_message(Message::Choose(0));
        let _listeners = intake::listen(&controller, context.link().callback(Message::Receive));
        Self { controller, draft: Rc::default(), own: None, chosen: 0, error: None, is_editing: false, _listeners }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let props = context.props();
        match message {
            Message::Choose(index) => {
                self.chosen = index;
                if let Some(example) = props.examples.get(index) {
                    let (text, link) =
                        (fetch(props.fetch_example.clone(), example.file.clone()), context.link().clone());
                    spawn_local(async move { link.send_message(Message::Fetched(index, text.await)) });
                } else if let Some(own) = self.own.clone() {
                    self.draft = own;
                    self.run();
                }
            }
            Message::Fetched(index, _) if index != self.chosen => return false,
            Message::Fetched(_, Err(message)) => self.controller.fail(message),
            Message::Fetched(_, Ok(source)) => {
                self.draft = Rc::new(Draft::default().with_source(source));
                self.run();
            }
            Message::Receive(source) => {
                self.adopt(self.draft.with_source(source), props);
                self.run();
            }
            Message::Edit(draft) => self.adopt(draft, props),
            Message::Run => self.run(),
            Message::Prepend(pass) => {
                self.adopt(
                    Draft { passes: format!("{pass},{}", self.draft.passes), ..Draft::clone(&self.draft) },
                    props,
                );
                self.run();
            }
            Message::SetEditing(is_editing) => self.is_editing = is_editing,
            Message::ToggleTheme => toggle_theme(),
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let link = context.link();
        let titles = context.props().examples.iter().map(|example| example.title.clone());
        let choices: Vec<String> = titles.chain(self.own.is_some().then(|| "Your IR".into())).collect();
        let toolbar = [
            html! { <h1>{ icon(icons::LOGO) }{ "phiscope" }</h1> },
            html! { <Picker label="Example" {choices} chosen={self.chosen} on_choice={link.callback(Message::Choose)} /> },
            html! {
                <button aria-label="Edit IR" aria-haspopup="dialog" title="Paste, drop or edit IR, and change the passes"
                    onclick={link.callback(|_| Message::SetEditing(true))}>
                    { icon(icons::CODE) }<span>{ "Edit IR" }</span>
                </button>
            },
            html! { <button aria-label="Light or dark" title="Light or dark" onclick={link.callback(|_| Message::ToggleTheme)}>{ icon(icons::THEME) }</button> },
        ];
        html! {
            <>
                <Viewer controller={self.controller.clone()} toolbar={Some(toolbar)} on_advice={link.callback(Message::Prepend)} />
                if self.is_editing {
                    <Editor draft={self.draft.clone()} error={self.error.clone()} send={link.callback(|message| message)} />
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
