//! The app: the viewer, with examples to pick, an editor for the user's own IR, and ways to share a step.

mod catalogue;
mod draft;
mod editor;
mod host;
mod intake;
mod lesson;
mod share;
mod source;
mod view;

use std::rc::Rc;

use wasm_bindgen::JsValue;
use wasm_bindgen::closure::Closure;
use wasm_bindgen_futures::JsFuture;
use yew::prelude::*;

pub use draft::Draft;
pub use host::{Handover, Host, Visit};

use super::{Controller, Prepared, Rerun, is_long};
use crate::intake::is_c;
use crate::player::{Player, Settings};
use catalogue::{Example, Fetched, fetch};
use editor::{Language, Trouble};
use host::to_js;
use lesson::Lesson;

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
    /// A long input has been run, or could not be run aside.
    Take(Handover),
    Fail(String),
    /// An edit that was never run comes back after a reload, perhaps with the reason for that.
    Restore(Draft, Option<String>),
    /// Text that was pasted or dropped on the page.
    Receive(String),
    Edit(Draft),
    /// Opens the editor on one language.
    Write(Language),
    /// The new text in that language.
    Type(String),
    Run,
    Loading(f64),
    Compiled(Result<String, String>),
    Rerun(Rerun),
    Moved,
    Show(Option<Dialog>),
    ToggleC,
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
    language: Language,
    trouble: Option<Trouble>,
    progress: Option<f64>,
    shows_c: bool,
    dialog: Option<Dialog>,
    _listeners: Vec<gloo::events::EventListener>,
}

/// Goes where a link says or, failing that, to the first step worth seeing.
fn find_start(player: &mut Player, function: Option<&str>, step: Option<&str>) {
    let outline = player.outline();
    let main = outline.main_function();
    let step = step.and_then(|step| outline.step_at(step).ok());
    let named = function.and_then(|name| outline.function_named(name).ok());
    let of_step = step.and_then(|step| player.playlist().entry(step)?.function);
    let function = named.or(Some(of_step.unwrap_or(main)).filter(|_| !outline.spans_functions()));
    let start = match &outline.input {
        input if input.is_played_log() => outline.steps.len(),
        input if input.is_invalid => 1,
        _ => outline.after_preparation(function.unwrap_or(main)),
    };
    let step = step.unwrap_or(start);
    player.choose_function(function);
    player.start_at(step);
}

impl App {
    /// Shows the draft. If it is faulty, the editor opens on the fault and the last picture stays.
    fn show(&mut self, function: Option<&str>, step: Option<&str>) -> bool {
        let run = Prepared::of(&self.draft.request());
        self.trouble = run
            .map(|run| self.controller.load(run.player, |player| find_start(player, function, step)))
            .err()
            .map(Trouble::Engine);
        self.dialog = self.trouble.is_some().then_some(Dialog::Editor);
        self.language = if self.trouble.is_none() && self.draft.is_compiled() { Language::C } else { Language::Ir };
        if self.trouble.is_none() {
            self.shown = Some(self.draft.clone());
        }
        self.trouble.is_none()
    }

    /// Shows the draft as a new entry of the history.
    fn run(&mut self, props: &AppProps, step: Option<&str>) {
        if is_long(&self.draft.source) {
            self.hand_over(Visit { step: step.map(String::from), ..self.visit(props) }, true, &props.host);
        } else if self.show(None, step) {
            self.enter_history(props);
        }
    }

    fn visit(&self, props: &AppProps) -> Visit {
        Visit::of(Draft::clone(&self.draft), props.examples.get(self.chosen).map(|example| example.file.clone()))
    }

    fn enter_history(&self, props: &AppProps) {
        let visit = self.visit(props);
        if visit.example.is_none() {
            props.host.keep_draft(JsValue::UNDEFINED);
        }
        props.host.visit(to_js(&visit));
        self.report_place(&props.host);
    }

    fn hand_over(&self, visit: Visit, is_new: bool, host: &Host) {
        let Settings { split, with_listing, .. } = self.controller.player().settings();
        host.run_aside(to_js(&Handover { visit, is_new, split, with_listing }));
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
        if let Some(example) = context.props().examples.get(index) {
            let fetched = fetch(context.props().host.clone(), example.clone());
            context.link().send_future(async move { Message::Fetched(index, fetched.await) });
        } else if let Some(own) = self.own.clone() {
            (self.draft, self.lesson) = (own, None);
            self.run(context.props(), None);
        } else {
            self.dialog = Some(Dialog::Editor);
        }
    }

    fn open(
        &mut self,
        Visit { source, c, passes, options, example, function, step }: Visit,
        context: &Context<Self>,
    ) -> bool {
        let (draft, props) = (Draft { source, passes, options, c }, context.props());
        match props.examples.iter().position(|known| Some(&known.file) == example.as_ref()) {
            Some(index) => (self.draft, self.chosen, self.lesson) = (Rc::new(draft), index, None),
            None => self.adopt(draft, props),
        }
        if let Some(example) = props.examples.get(self.chosen).filter(|example| example.is_lesson()) {
            let fetched = fetch(props.host.clone(), example.clone());
            context.link().send_future(async { Message::Resume(fetched.await) });
        }
        self.show(function.as_deref(), step.as_deref())
    }

    /// A changed option keeps the step, and the example or lesson.
    fn rerun(&mut self, rerun: Rerun, props: &AppProps) {
        let shown = Draft::clone(self.shown.as_ref().unwrap_or(&self.draft));
        match rerun {
            Rerun::After(pass) => {
                self.adopt(Draft { passes: format!("{pass},{}", shown.passes), ..shown }, props);
                self.run(props, None);
            }
            Rerun::Dump(dump, passes) => {
                let passes = passes.map_or(shown.passes.clone(), String::from);
                self.adopt(Draft { passes, ..shown }.with_option("dump", Some(dump as f64)), props);
                self.run(props, None);
            }
            Rerun::With(name, value) => {
                let place = self.controller.player().outline().address_of(self.controller.player().step());
                self.draft = Rc::new(shown.with_option(name, Some(value)));
                self.own = if self.chosen == props.examples.len() { Some(self.draft.clone()) } else { self.own.take() };
                self.run(props, Some(&place));
            }
        }
    }

    fn compile(&mut self, context: &Context<Self>) {
        let (link, host, source) = (context.link().clone(), context.props().host.clone(), self.draft.c.clone());
        (self.progress, self.trouble) = (Some(0.0), None);
        context.link().send_future(async move {
            let on_progress = Closure::<dyn Fn(f64)>::new(move |loaded| link.send_message(Message::Loading(loaded)));
            let text = |value: JsValue| value.as_string().unwrap_or_default();
            Message::Compiled(JsFuture::from(host.compile(&source, &on_progress)).await.map(text).map_err(text))
        });
    }

    fn write(&mut self, language: Language) {
        (self.language, self.dialog, self.trouble) = (language, Some(Dialog::Editor), None);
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
            language: Language::Ir,
            trouble: None,
            progress: None,
            shows_c: true,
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
            Message::Open(visit) if is_long(&visit.source) => self.hand_over(visit, false, &props.host),
            Message::Open(visit) => _ = self.open(visit, context),
            Message::Take(Handover { visit, is_new, split, with_listing }) => {
                self.controller.act(|player| {
                    player.configure(|settings| *settings = Settings { split, with_listing, ..*settings })
                });
                if self.open(visit, context) && is_new {
                    self.enter_history(props);
                }
            }
            Message::Restore(draft, reason) => {
                let was_writing_c = !draft.c.is_empty()
                    && (draft.is_compiled()
                        || !draft.source.contains("define")
                        || self.shown.as_ref().is_some_and(|shown| shown.source == draft.source));
                self.adopt(draft, props);
                self.write(if was_writing_c { Language::C } else { Language::Ir });
                self.trouble = reason.map(Trouble::Other);
            }
            Message::Receive(c) if is_c(&c) => {
                self.edit(Draft { c, ..Draft::clone(&self.draft) }, props);
                self.write(Language::C);
            }
            Message::Receive(source) => {
                self.edit(Draft { c: String::new(), ..self.draft.with_source(source) }, props);
                self.run(props, None);
            }
            Message::Edit(draft) => self.edit(draft, props),
            Message::Write(language) => self.write(language),
            Message::Type(c) if self.language == Language::C => {
                self.edit(Draft { c, ..Draft::clone(&self.draft) }, props)
            }
            Message::Type(source) => self.edit(self.draft.with_source(source), props),
            Message::Run if self.progress.is_some() => return false,
            Message::Run if self.language == Language::C => self.compile(context),
            Message::Run if is_c(&self.draft.source) => {
                context.link().send_message(Message::Receive(self.draft.source.clone()))
            }
            Message::Run => self.run(props, None),
            Message::Loading(loaded) => self.progress = self.progress.and(Some(loaded)),
            Message::Compiled(outcome) => {
                self.progress = None;
                match outcome {
                    Ok(source) => {
                        self.edit(self.draft.with_compiled(source), props);
                        self.run(props, None);
                    }
                    Err(messages) => self.trouble = Some(Trouble::Other(messages)),
                }
            }
            Message::Rerun(rerun) => self.rerun(rerun, props),
            Message::Moved => {
                self.report_place(&props.host);
                return false;
            }
            Message::Show(dialog) => {
                self.progress.take().into_iter().for_each(|_| props.host.cancel_compiling());
                self.dialog = dialog;
            }
            Message::ToggleC => self.shows_c ^= true,
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        self.page(context)
    }
}
