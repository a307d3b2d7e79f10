//! The dialog in which the user edits the IR, the passes and their options.

use std::fmt::Write;
use std::rc::Rc;

use web_sys::{HtmlDialogElement, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::intake::read_file;
use super::{Draft, Message};
use crate::engine::Error;
use crate::ir::Diagnostic;
use crate::passes::PASS_NAMES;
use crate::ui::parts::{scroll_to, when};

#[derive(PartialEq, Properties)]
pub struct EditorProps {
    pub draft: Rc<Draft>,
    pub error: Option<Error>,
    pub send: Callback<Message>,
}

fn line_numbers(lines: std::ops::Range<usize>) -> String {
    lines.fold(String::new(), |mut text, number| {
        _ = writeln!(text, "{number}");
        text
    })
}

/// Where the fault is, in the UTF-16 units that a text area counts.
fn caret(text: &str, fault: &Diagnostic) -> u32 {
    let mut lines = text.split_inclusive('\n');
    let above: usize = lines.by_ref().take(fault.line - 1).map(|line| line.encode_utf16().count()).sum();
    (above + lines.next().unwrap_or("").chars().take(fault.column - 1).map(char::len_utf16).sum::<usize>()) as u32
}

#[component]
pub fn Editor(EditorProps { draft, error, send }: &EditorProps) -> Html {
    let (dialog, sheet, area) = (use_node_ref(), use_node_ref(), use_node_ref());
    let fault = if let Some(Error::Input(fault)) = error { Some(fault.clone()) } else { None };
    use_effect_with(dialog.clone(), |dialog| _ = dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal()));
    use_effect_with((sheet.clone(), area.clone(), fault.clone()), |(sheet, area, fault)| {
        let Some(area) = area.cast::<HtmlTextAreaElement>() else { return };
        let caret = fault.as_ref().map_or(0, |fault| caret(&area.value(), fault));
        _ = area.set_selection_range(caret, caret).and_then(|()| area.focus());
        scroll_to(sheet, "mark");
    });

    let edit = |change: fn(&Draft, String) -> Draft| {
        let draft = draft.clone();
        // A text area has the same `value` as an input.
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

    let end = draft.source.split('\n').count() + 1;
    let marked = fault.as_ref().map_or(end, |fault| fault.line.min(end));
    let columns = draft.source.lines().map(str::len).max().unwrap_or(0) + 2;
    html! {
        <dialog ref={dialog} class="editor" aria-label="Edit IR" onclose={send.reform(|_| Message::Show(None))}>
            <form {onsubmit} {onkeydown}>
                <h2>{ "Edit IR" }<span>{ "Paste or drop LLVM IR. It never leaves your browser." }</span></h2>
                <p class="recipe">
                    { "From C: " }
                    <code>{ "clang -S -emit-llvm -fno-discard-value-names x.c -o -" }</code>
                </p>
                <div class="sheet" ref={sheet}>
                    <pre aria-hidden="true">
                        { line_numbers(1..marked) }
                        if marked < end { <mark>{ marked }</mark> }
                        { line_numbers(marked + 1..end) }
                    </pre>
                    <textarea ref={area} aria-label="LLVM IR" value={draft.source.clone()} rows={end.to_string()} cols={columns.to_string()}
                        wrap="off" spellcheck="false" autocapitalize="off" oninput={edit(Draft::with_source)} />
                </div>
                { error.as_ref().map(failure) }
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
                    <button type="button" onclick={send.reform(|_| Message::Show(None))}>{ "Close" }</button>
                    <button type="submit" class="primary" title="Ctrl+Enter">{ "Run" }</button>
                </div>
            </form>
        </dialog>
    }
}

fn failure(error: &Error) -> Html {
    let (message, excerpt) = match error {
        Error::Input(Diagnostic { line, column, message, excerpt }) => {
            (format!("Line {line}, column {column}: {message}"), excerpt.clone())
        }
        Error::Usage(message) => (format!("Passes and options: {message}"), String::new()),
    };
    html! { <div class="error" role="alert"><b>{ message }</b><pre>{ excerpt }</pre></div> }
}
