//! The controls along the bottom: transport, timeline, step counter and zoom.

use yew::prelude::*;

use super::Controller;
use super::icons::{self, icon};
use super::keys::ZOOM_STEP;
use super::outline::{PlaceProps, go_to_item};
use super::parts::{Same, sentence, when};
use crate::layout::Point;
use crate::player::{CameraMode, Player, Playlist};
use crate::scene::draw::hue_class;

/// In a longer trace, one tick of the timeline stands for several steps.
const MAX_TICKS: usize = 150;
/// With more phases than this, the timeline is one piece and names only the current one.
const MAX_PHASES: usize = 16;

#[derive(PartialEq, Properties)]
pub struct TransportProps {
    pub controller: Controller,
    pub playing: bool,
}

#[component]
pub fn Transport(TransportProps { controller, playing }: &TransportProps) -> Html {
    html! {
        <div class="transport">
            <button aria-label="Previous step" onclick={controller.command(|player| player.navigate(Playlist::before))}>
                { icon(icons::BACK) }<kbd>{ "←" }</kbd>
            </button>
            <button class="primary" aria-label={if *playing { "Pause with Space" } else { "Play with Space" }} onclick={controller.command(Player::toggle_playing)}>
                { icon(if *playing { icons::PAUSE } else { icons::PLAY }) }<kbd>{ "Space" }</kbd>
            </button>
            <button aria-label="Next step" onclick={controller.command(Player::forward)}>
                { icon(icons::FORWARD) }<kbd>{ "→" }</kbd>
            </button>
        </div>
    }
}

#[component]
pub fn Timeline(PlaceProps { controller, playlist, step }: &PlaceProps) -> Html {
    let (current, stride) = (playlist.stops[playlist.position(*step)], playlist.stops.len().div_ceil(MAX_TICKS));
    let tick = |steps: &[usize]| {
        let hue = hue_class(playlist.entry(steps[0]).and_then(|entry| entry.hue));
        let class = classes!(hue, (steps[0] <= current).then_some("past"), steps.contains(&current).then_some("now"));
        html! { <span {class} data-go={steps[0].to_string()} /> }
    };
    let phase = |(section, steps): (usize, &[usize])| {
        html! {
            <div class={classes!("phase", steps.contains(&current).then_some("now"))}>
                <div class="title" data-go={steps[0].to_string()}>{ sentence(&playlist.outline.sections[section].title) }</div>
                <div class="ticks">{ for steps.chunks(stride).map(tick) }</div>
            </div>
        }
    };
    let go = go_to_item::<PointerEvent>(controller);
    let scrub = when(&go, |event: PointerEvent| (event.buttons() == 1).then_some(event));
    let mut phases = Vec::from_iter(playlist.phases());
    if phases.len() > MAX_PHASES {
        let (section, _) = phases[phases.partition_point(|phase| phase.1[0] <= current).saturating_sub(1)];
        phases = vec![(section, &playlist.stops)];
    }
    html! { <div class="timeline" onpointerdown={go} onpointerover={scrub}>{ for phases.into_iter().map(phase) }</div> }
}

#[derive(PartialEq, Properties)]
pub struct CounterProps {
    pub playlist: Same<Playlist>,
    pub step: usize,
}

#[component]
pub fn Counter(CounterProps { playlist, step }: &CounterProps) -> Html {
    html! { <p class="counter">{ "Step " }<b>{ playlist.position(*step) }</b>{ format!(" of {}", playlist.stops.len() - 1) }</p> }
}

#[derive(PartialEq, Properties)]
pub struct ZoomProps {
    pub controller: Controller,
    pub percent: u32,
    pub mode: CameraMode,
}

#[component]
pub fn Zoom(ZoomProps { controller, percent, mode }: &ZoomProps) -> Html {
    let zoom = |factor: f32| controller.command(move |player| player.zoom(factor, Point::default()));
    let choice = |label: &'static str, title: &'static str, own: CameraMode| {
        html! {
            <button {title} aria-pressed={(*mode == own).to_string()} onclick={controller.command(move |player| player.frame(own))}>{ label }</button>
        }
    };
    html! {
        <div class="zoom segmented">
            <button aria-label="Zoom out" onclick={zoom(1.0 / ZOOM_STEP)}>{ icon(icons::MINUS) }</button>
            <span>{ format!("{percent}%") }</span>
            <button aria-label="Zoom in" onclick={zoom(ZOOM_STEP)}>{ icon(icons::PLUS) }</button>
            { choice("Follow", "Frame what each step is about", CameraMode::Follow) }
            { choice("Fit", "Show the whole graph (F)", CameraMode::Fit) }
        </div>
    }
}
