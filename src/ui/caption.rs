//! What happens in the step, why, and where LLVM does it.

use yew::prelude::*;

use super::parts::{Same, sentence};
use crate::scene::Scene;
use crate::trace::Span;

#[derive(PartialEq, Properties)]
pub struct SceneProps {
    pub scene: Same<Scene>,
}

#[component]
pub fn Caption(SceneProps { scene }: &SceneProps) -> Html {
    let caption = &scene.caption;
    html! {
        <div class="caption" aria-live="polite">
            <p class="what">{ sentence(&caption.what) }</p>
            <p class="why">{ sentence(&caption.why) }</p>
            if !caption.llvm.is_empty() {
                <p class="llvm">{ "In LLVM 22" }<code>{ caption.llvm }</code></p>
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub struct AdviceProps {
    pub why: Vec<Span>,
    pub pass: &'static str,
    pub on_advice: Callback<&'static str>,
}

/// Why the run changed nothing, with the remedy.
#[component]
pub fn Advice(AdviceProps { why, pass, on_advice }: &AdviceProps) -> Html {
    let pass = *pass;
    html! {
        <div class="advice" role="note">
            <p>{ sentence(why) }</p>
            <button class="primary" onclick={on_advice.reform(move |_| pass)}>{ format!("Run {pass} first") }</button>
        </div>
    }
}
