//! Runs the code before and after the passes, with a token that walks both graphs together.

use gloo::timers::callback::Timeout;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Controller;
use super::outline::PlaceProps;
use super::parts::media_matches;
use super::shapes::node;
use crate::scene::Walk;
use crate::scene::draw::{FULL_DETAIL, Moment, draw, draw_walk};

const HOP_MS: u32 = 550;

fn pane(title: &'static str, walk: &Walk, hop: usize) -> Html {
    let view = walk.graph.bounds.grown(14.0);
    let shapes = draw(&walk.graph, Moment::After(1.0), view, FULL_DETAIL).into_iter().chain([draw_walk(walk, hop)]);
    let state = match walk.hops.get(hop) {
        Some((_, values)) if hop + 1 < walk.hops.len() => values,
        _ => &walk.result,
    };
    html! {
        <section>
            <h2>{ title }<code>{ state.clone() }</code></h2>
            <svg class="graph" role="img" width={view.width().to_string()} aria-label={format!("{title}: each edge with how often it is taken")} viewBox={format!("{} {} {} {}", view.left, view.top, view.width(), view.height())}>
                { for shapes.map(|shape| node(shape, None)) }
            </svg>
        </section>
    }
}

fn comparison([before, after]: &[Walk; 2]) -> String {
    if let Some(stopped) = [before, after].into_iter().find(|walk| !walk.is_complete) {
        return format!("{}.", stopped.result);
    }
    let change = |old: u64, new: u64| match old.abs_diff(new) {
        0 => format!("{old}, as before"),
        by => format!("{old} → {new}, {by} {}", if new < old { "fewer" } else { "more" }),
    };
    let result = if before.result == after.result {
        format!("Same result: {}", after.result)
    } else {
        format!("The results differ: {}, then {}", before.result, after.result)
    };
    format!(
        "{result}. Conditional branches taken: {}. Instructions in the code: {}.",
        change(before.branches, after.branches),
        change(before.size as u64, after.size as u64)
    )
}

#[component]
pub fn Runner(PlaceProps { controller, playlist, step }: &PlaceProps) -> Html {
    let (arguments, hop, is_walking) =
        (use_state(String::new), use_state(|| 0), use_state(|| !media_matches("(prefers-reduced-motion: reduce)")));
    let inputs = (controller.clone(), playlist.clone(), playlist.function_at(*step), (*arguments).clone());
    let walks =
        use_memo(inputs, |(controller, .., arguments): &(Controller, _, _, String)| controller.walks(arguments));
    let last = walks.iter().flatten().map(|walk| walk.hops.len().saturating_sub(1)).max().unwrap_or(0);
    let setter = hop.setter();
    use_effect_with((*hop, *is_walking && *hop < last), move |&(hop, goes_on)| {
        let timer = goes_on.then(|| Timeout::new(HOP_MS, move || setter.set(hop + 1)));
        move || drop(timer)
    });
    let Some(walks) = &*walks else { return Html::default() };
    let value = |event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value();
    let (set_arguments, [restart, seek, rewind], [pause, toggle]) =
        (arguments.setter(), [(); 3].map(|()| hop.setter()), [(); 2].map(|()| is_walking.setter()));
    let (walks_on, at) = (*is_walking && *hop < last, if *hop < last { *hop } else { 0 });
    html! {
        <div class="runner">
            <p>
                <label>
                    { "Arguments" }
                    <input value={(*arguments).clone()} placeholder="as main calls it, or: 3, \"text\", [1, 2]" spellcheck="false"
                        oninput={move |event| { set_arguments.set(value(event)); restart.set(0) }} />
                </label>
                <button onclick={move |_| { toggle.set(!walks_on); rewind.set(at) }}>{ if walks_on { "Hold" } else { "Walk" } }</button>
                <input type="range" aria-label="Place in the run" max={last.to_string()} value={hop.to_string()}
                    oninput={move |event| { pause.set(false); seek.set(value(event).parse().unwrap_or(0)) }} />
            </p>
            <p class="comparison" aria-live="polite">{ comparison(walks) }</p>
            <div>{ pane("Before", &walks[0], *hop) }{ pane("After", &walks[1], *hop) }</div>
        </div>
    }
}
