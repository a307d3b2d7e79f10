//! What happens in the step, why, and where LLVM does it.

use yew::prelude::*;

use super::parts::{Same, sentence};
use crate::scene::Scene;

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
