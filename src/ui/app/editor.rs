//! The dialog in which the user edits IR or C, the passes and their options.

use std::rc::Rc;

use serde::Serialize;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use super::host::to_js;
use super::intake::read_file;
use super::{Draft, Host, Message};
use crate::engine::Error;
use crate::ir::Diagnostic;
use crate::passes::PASS_NAMES;
use crate::ui::parts::when;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Ir,
    C,
}

impl Language {
    fn name(self) -> &'static str {
        if self == Self::C { "C" } else { "LLVM IR" }
    }
}

/// Why the draft is not shown.
#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    Engine(Error),
    /// Clang's messages, or a sentence.
    Other(String),
}

#[derive(Clone, PartialEq, Serialize)]
struct Fault {
    line: usize,
    column: usize,
    message: String,
}

impl Trouble {
    fn faults(&self) -> Vec<Fault> {
        let of_clang = |text: &str| {
            let mut fields = text.strip_prefix("input.c:")?.splitn(3, ':');
            Some(Fault {
                line: fields.next()?.parse().ok()?,
                column: fields.next()?.parse().ok()?,
                message: fields.next()?.into(),
            })
        };
        match self {
            &Self::Engine(Error::Input(Diagnostic { line, column, ref message, .. })) => {
                vec![Fault { line, column, message: message.clone() }]
            }
            Self::Engine(Error::Usage(_)) => Vec::new(),
            Self::Other(messages) => messages.lines().filter_map(of_clang).collect(),
        }
    }

    fn view(&self) -> Html {
        let (message, excerpt) = match self {
            Self::Engine(Error::Input(Diagnostic { line, column, message, excerpt })) => {
                (format!("Line {line}, column {column}: {message}"), excerpt.clone())
            }
            Self::Engine(Error::Usage(message)) => (format!("Passes and options: {message}"), String::new()),
            Self::Other(messages) => {
                let messages = messages.replace("input.c:", "Line ");
                messages
                    .split_once('\n')
                    .map_or((messages.clone(), String::new()), |(first, rest)| (first.into(), rest.into()))
            }
        };
        html! { <div class="error" role="alert" tabindex="0"><b>{ message }</b><pre>{ excerpt }</pre></div> }
    }
}

#[derive(PartialEq, Properties)]
struct SheetProps {
    host: Host,
    language: Language,
    text: String,
    faults: Vec<Fault>,
    on_change: Callback<String>,
}

/// The page's code editor takes over this element.
#[component]
fn Sheet(SheetProps { host, language, text, faults, on_change }: &SheetProps) -> Html {
    let holder = use_node_ref();
    let (mounted, on_change) = (holder.clone(), on_change.clone());
    use_effect_with((host.clone(), *language), move |(host, language)| {
        let (host, listener) = (host.clone(), Closure::<dyn Fn(String)>::new(move |text| on_change.emit(text)));
        host.open_editor(&mounted.cast::<Element>().expect("the sheet is mounted"), language.name(), &listener);
        move || {
            host.close_editor();
            drop(listener);
        }
    });
    use_effect_with((host.clone(), *language, text.clone(), faults.clone()), |(host, _, text, faults)| {
        host.show_in_editor(text, to_js(faults))
    });
    html! { <div class="sheet" ref={holder} /> }
}

#[derive(PartialEq, Properties)]
pub struct EditorProps {
    pub host: Host,
    pub draft: Rc<Draft>,
    pub language: Language,
    pub trouble: Option<Trouble>,
    /// While C is compiled: how much of clang has been loaded.
    pub progress: Option<f64>,
    pub send: Callback<Message>,
}

#[component]
pub fn Editor(EditorProps { host, draft, language, trouble, progress, send }: &EditorProps) -> Html {
    let (dialog, is_c) = (use_node_ref(), *language == Language::C);
    use_effect_with(dialog.clone(), |dialog| _ = dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal()));
    let edit = |change: fn(&Draft, String) -> Draft| {
        let draft = draft.clone();
        send.reform(move |event: InputEvent| {
            Message::Edit(change(&draft, event.target_unchecked_into::<HtmlInputElement>().value()))
        })
    };
    let onsubmit = send.reform(|event: SubmitEvent| {
        event.prevent_default();
        Message::Run
    });
    let onkeydown = when(send, |event: KeyboardEvent| {
        (event.key() == "Enter" && (event.ctrl_key() || event.meta_key())).then_some(Message::Run)
    });
    let receive = send.reform(Message::Receive);
    let open_file = move |event: Event| {
        let chosen = event.target_unchecked_into::<HtmlInputElement>().files().and_then(|files| files.get(0));
        chosen.into_iter().for_each(|file| read_file(file, receive.clone()));
    };
    let tab = |own: Language| html! { <button type="button" aria-pressed={(own == *language).to_string()} onclick={send.reform(move |_| Message::Write(own))}>{ own.name() }</button> };
    html! {
        <dialog ref={dialog} class="editor" aria-label="Edit IR" onclose={send.reform(|_| Message::Show(None))}>
            <form {onsubmit} {onkeydown}>
                <div class="heading">
                    <h2>{ "Edit" }<span>{ "Type, paste or drop IR, a compiler's log, or C. It never leaves your browser." }</span></h2>
                    <div class="segmented">{ tab(Language::Ir) }{ tab(Language::C) }</div>
                </div>
                <p class="recipe">
                    { if is_c { "The first compilation loads clang, 27 MB. With your own: " } else { "From C: " } }
                    <code>{ "clang -S -emit-llvm -fno-discard-value-names x.c -o -" }</code>
                </p>
                <Sheet host={host.clone()} language={*language} text={if is_c { &draft.c } else { &draft.source }.clone()}
                    faults={trouble.as_ref().map(Trouble::faults).unwrap_or_default()} on_change={send.reform(Message::Type)} />
                { trouble.as_ref().map(Trouble::view) }
                if let Some(loaded) = progress { <progress aria-label="Loading clang and compiling" value={loaded.to_string()} /> }
                <div class="fields">
                    <label>
                        { "Passes" }
                        <input value={draft.passes.clone()} title={PASS_NAMES.join(", ")} spellcheck="false"
                            oninput={edit(|draft, passes| Draft { passes, ..draft.clone() })} />
                    </label>
                    <label>
                        { "Options" }
                        <input value={draft.options.clone()} placeholder="-dfa-cost-threshold=50" spellcheck="false"
                            oninput={edit(|draft, options| Draft { options, ..draft.clone() })} />
                    </label>
                    <label class="button">{ "Open a file" }<input type="file" onchange={open_file} /></label>
                    <button type="button" onclick={send.reform(|_| Message::Show(None))}>{ if progress.is_some() { "Cancel" } else { "Close" } }</button>
                    <button type="submit" class="primary" title="Ctrl+Enter" disabled={progress.is_some()}>{ if is_c { "Compile and run" } else { "Run" } }</button>
                </div>
            </form>
        </dialog>
    }
}
