//! What happens in the step, why, and where LLVM does it.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Rerun;
use super::parts::{Same, sentence};
use crate::scene::Scene;
use crate::trace::{Lever, Span};

#[derive(PartialEq, Properties)]
pub struct SceneProps {
    pub scene: Same<Scene>,
}

#[derive(PartialEq, Properties)]
pub struct CaptionProps {
    pub scene: Same<Scene>,
    pub on_rerun: Callback<Rerun>,
}

fn control(lever: Lever, on_rerun: &Callback<Rerun>) -> Html {
    match lever {
        Lever::Inside { class, passes, dump } => {
            html! { <button class="link" onclick={on_rerun.reform(move |_| Rerun::Dump(dump, Some(passes)))}>{ format!("Step inside {class}") }</button> }
        }
        Lever::Switch(name) => {
            html! { <button class="link" onclick={on_rerun.reform(move |_| Rerun::With(name, 1.0))}>{ "Run with " }<code>{ format!("-{name}") }</code></button> }
        }
        Lever::Number(name, value) => {
            let on_rerun = on_rerun.clone();
            let oninput = move |event: InputEvent| {
                let typed = event.target_unchecked_into::<HtmlInputElement>().value().parse::<u32>();
                typed.into_iter().for_each(|value| on_rerun.emit(Rerun::With(name, value.into())));
            };
            html! { <label><code>{ format!("-{name}") }</code><input type="number" min="0" value={value.to_string()} {oninput} /></label> }
        }
    }
}

#[component]
pub fn Caption(CaptionProps { scene, on_rerun }: &CaptionProps) -> Html {
    let caption = &scene.caption;
    html! {
        <div class="caption" aria-live="polite">
            <p class="what">{ sentence(&caption.what) }</p>
            <p class="why">{ sentence(&caption.why) }</p>
            if !caption.llvm.is_empty() {
                <p class="llvm">{ "In LLVM 22" }<code>{ caption.llvm }</code></p>
            }
            if !caption.remedy.is_empty() || caption.lever.is_some() {
                <p class="remedy"><span>{ sentence(&caption.remedy) }</span>{ caption.lever.map(|lever| control(lever, on_rerun)) }</p>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct AdviceProps {
    pub why: Vec<Span>,
    pub pass: &'static str,
    pub on_rerun: Callback<Rerun>,
}

/// Why the run changed nothing, with the remedy.
#[component]
pub fn Advice(AdviceProps { why, pass, on_rerun }: &AdviceProps) -> Html {
    let pass = *pass;
    html! {
        <div class="advice" role="note">
            <p>{ sentence(why) }</p>
            <button class="primary" onclick={on_rerun.reform(move |_| Rerun::After(pass))}>{ format!("Run {pass} first") }</button>
        </div>
    }
}

/// What was assumed or skipped in reading the input.
pub fn input_notes(notes: &[String]) -> Html {
    let more = if notes.len() > 1 { format!("{} notes on the input. ", notes.len()) } else { "Note. ".into() };
    html! {
        if let Some(first) = notes.first() {
            <details class="notes"><summary><b>{ more }</b>{ first.clone() }</summary><ul>for note in notes { <li>{ note.clone() }</li> }</ul></details>
        }
    }
}
