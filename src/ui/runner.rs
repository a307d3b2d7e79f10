//! Runs the code before and after the passes, with a token that walks two graphs together.

use gloo::timers::callback::Timeout;
use yew::prelude::*;

use super::Controller;
use super::contents::PlaceProps;
use super::parts::{media_matches, typed_value, view_box};
use super::shapes::node;
use crate::passes::Entry;
use crate::scene::draw::{FULL_DETAIL, Moment, draw, draw_walk};
use crate::scene::{Trials, Walk};

const HOP_MS: u32 = 550;
const GRAPH_MARGIN: f32 = 14.0;

/// With the interpreter, this is a [part](crate::engine::parts) of its own.
pub(crate) static RUNNER: Entry<fn(PlaceProps) -> Html> = Entry(|props| html! { <Runner ..props /> });

#[component]
fn Runner(PlaceProps { controller, playlist, step }: &PlaceProps) -> Html {
    let arguments = use_state(String::new);
    let hop = use_state(|| 0);
    let is_walking = use_state(|| !media_matches("(prefers-reduced-motion: reduce)"));
    // The run beside the input's. Until the reader chooses one, it is the last.
    let chosen = use_state(|| None::<usize>);
    let inputs = (controller.clone(), playlist.clone(), playlist.function_at(*step), (*arguments).clone());
    let trials =
        use_memo(inputs, |(controller, .., arguments): &(Controller, _, _, String)| controller.trials(arguments));

    let runs: &[_] = match &*trials {
        Some(trials) => &trials.runs,
        None => &[],
    };
    let last_hop = runs.iter().map(|run| run.walk.hops.len().saturating_sub(1)).max().unwrap_or(0);
    let walks_on = *is_walking && *hop < last_hop;
    let set_hop = hop.setter();
    use_effect_with((*hop, walks_on), move |&(hop, walks_on)| {
        let mut timer = None;
        if walks_on {
            timer = Some(Timeout::new(HOP_MS, move || set_hop.set(hop + 1)));
        }
        move || drop(timer)
    });
    let Some(trials) = &*trials else { return Html::default() };

    let type_arguments = {
        let arguments = arguments.setter();
        let hop = hop.setter();
        move |event: InputEvent| {
            arguments.set(typed_value(&event));
            hop.set(0);
        }
    };
    let toggle_walking = {
        let is_walking = is_walking.setter();
        let hop = hop.clone();
        move |_| {
            is_walking.set(!walks_on);
            hop.set(if *hop < last_hop { *hop } else { 0 });
        }
    };
    let seek = {
        let is_walking = is_walking.setter();
        let hop = hop.setter();
        move |event: InputEvent| {
            is_walking.set(false);
            hop.set(typed_value(&event).parse().unwrap_or(0));
        }
    };
    let last_run = runs.len() - 1;
    let second = chosen.unwrap_or(last_run).min(last_run);
    let shown = if second == 0 { vec![0] } else { vec![0, second] };
    html! {
        <div class="runner">
            <p>
                <label>
                    { "Arguments" }
                    <input
                        aria-label="Arguments"
                        value={(*arguments).clone()}
                        placeholder="as main calls it, or: 3, \"text\", [1, 2]"
                        spellcheck="false"
                        oninput={type_arguments}
                    />
                </label>
                <button onclick={toggle_walking}>{ if walks_on { "Hold" } else { "Walk" } }</button>
                <input
                    type="range"
                    aria-label="Place in the run"
                    max={last_hop.to_string()}
                    value={hop.to_string()}
                    oninput={seek}
                />
            </p>
            <p class="comparison" aria-live="polite" tabindex="0">{ trials.verdict.clone() }</p>
            { counts(trials, second, &chosen.setter()) }
            <div>
                for index in shown {
                    { pane(runs[index].title, &runs[index].walk, *hop) }
                }
            </div>
        </div>
    }
}

/// A click on a state's title shows its graph beside the input's.
fn counts(trials: &Trials, second: usize, choose: &UseStateSetter<Option<usize>>) -> Html {
    let runs = &trials.runs;
    if runs.iter().any(|run| !run.walk.is_complete) {
        return Html::default();
    }
    let heading = |index: usize| {
        let choose = choose.clone();
        let title = runs[index].title;
        let pressed = (index == second).to_string();
        html! {
            <th scope="col">
                if index == 0 {
                    { title }
                } else {
                    <button aria-pressed={pressed} onclick={move |_| choose.set(Some(index))}>{ title }</button>
                }
            </th>
        }
    };
    html! {
        <table class="counts">
            <tr><td />{ for (0..runs.len()).map(heading) }</tr>
            <tr class="branches">
                <th scope="row">{ "Tests made" }<span>{ ": conditional branches and switches in this run" }</span></th>
                for run in runs { <td>{ run.walk.branches }</td> }
            </tr>
            <tr class="sizes">
                <th scope="row">{ "Instructions" }<span>{ ": the size of the code, in all functions" }</span></th>
                for run in runs { <td>{ run.walk.size }</td> }
            </tr>
        </table>
    }
}

fn pane(title: &'static str, walk: &Walk, hop: usize) -> Html {
    let view = walk.graph.bounds.grown(GRAPH_MARGIN);
    let mut shapes = draw(&walk.graph, Moment::After(1.0), view, FULL_DETAIL);
    shapes.push(draw_walk(walk, hop));
    let state = match walk.hops.get(hop) {
        Some((_, values)) if hop + 1 < walk.hops.len() => values,
        _ => &walk.result,
    };
    let label = format!("{title}: each edge with how often it is taken");
    html! {
        <section>
            <h2>{ title }<code>{ state.clone() }</code></h2>
            <svg class="graph" role="img" width={view.width().to_string()} aria-label={label} viewBox={view_box(view)}>
                { for shapes.into_iter().map(|shape| node(shape, None)) }
            </svg>
        </section>
    }
}
