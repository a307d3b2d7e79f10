//! The whole viewer. The element and the app each add their own controls to the toolbar.

use web_sys::Element;
use yew::prelude::*;

use super::caption::{Advice, Caption};
use super::contents::{ContentsList, PlaceProps};
use super::footer::{Depth, Transport, Zoom, counter};
use super::inside::way_back;
use super::listing::Listing;
use super::panes::Panes;
use super::parts::{Same, closest, focus_in_place, only_if};
use super::runner::RUNNER;
use super::table::PassTable;
use super::timeline::{Progress, Timeline};
use super::toolbar::{FunctionPicker, ViewTools, dump_picker};
use super::tools::tools;
use super::{Controller, keys};
use crate::player::Player;

#[derive(PartialEq, Properties)]
pub struct ViewerProps {
    pub controller: Controller,
    /// The owner's parts of the toolbar: its name, what comes before the function picker, after it, and last.
    pub toolbar: [Html; 4],
    /// Whether the viewer is the whole page, which then has nothing to scroll.
    pub is_app: bool,
    pub on_rerun: Callback<Rerun>,
    /// Stands in the contents' place, given the step.
    #[prop_or_default]
    pub guide: Option<Callback<usize, Html>>,
    /// Stands to the right of the graph.
    #[prop_or_default]
    pub beside: Option<Callback<(), Html>>,
}

/// How the user wants the passes run again.
#[derive(Clone, Copy)]
pub enum Rerun {
    /// With this pass in front.
    After(&'static str),
    /// With an option set, and at the same step. `inside` leads into a pass of a log instead, and with 0 back out.
    With(&'static str, f64),
    /// On this dump of a log, perhaps with other passes. 0 plays the log.
    Dump(usize, Option<&'static str>),
}

/// What only the app adds.
#[derive(Default)]
pub(super) struct Extras {
    pub class: Classes,
    /// In place of the plain list.
    pub function_picker: Option<Html>,
    pub above_contents: Html,
    pub in_tools: Html,
    pub above_graphs: Html,
    pub over_graphs: Html,
}

#[component]
pub fn Viewer(props: &ViewerProps) -> Html {
    use_viewer(props, Extras::default())
}

/// The component that calls this is drawn again whenever the player changes.
#[hook]
pub(super) fn use_viewer(props: &ViewerProps, extras: Extras) -> Html {
    let ViewerProps { controller, is_app, on_rerun, guide, .. } = props;
    let root = use_node_ref();
    let redraw = use_force_update();
    controller.on_change(Callback::from(move |()| redraw.force_update()));
    let onkeydown = use_callback(controller.clone(), |event, controller| keys::handle(controller, &event));
    // After a click or a choice, the keys should go on stepping instead of pressing that control again.
    let take_focus = use_callback(root.clone(), |(), root| {
        focus_in_place(&root.cast::<Element>().expect("the viewer is mounted"));
    });
    let onclick = only_if(is_click_on_button, take_focus.reform(drop));
    let onchange = only_if(|event| closest(event, "header select").is_some(), take_focus.reform(drop));

    let player = controller.player();
    let scene = Same(player.still().scene.clone());
    let study = player.study();
    let progress = Progress::of(&player);
    let shows_only_names =
        scene.graph.edges.is_empty() && scene.graph.blocks.iter().all(|block| block.lines.is_empty());
    let is_told_by_table = scene.table.is_some() && !scene.has_edits && shows_only_names;
    let class = classes!(
        "viewer",
        is_told_by_table.then_some("told-by-table"),
        is_app.then_some("in-app"),
        guide.is_some().then_some("guided"),
        study.is_presenting.then_some("presenting"),
        study.is_running.then_some("running"),
        study.is_predicting.then_some("predicting"),
        extras.class,
    );
    html! {
        <div
            ref={root}
            {class}
            tabindex="0"
            role="group"
            aria-label="phiscope"
            data-step={player.step().to_string()}
            data-moving={player.is_moving().then_some("")}
            {onkeydown}
            {onclick}
            {onchange}
        >
            { header(props, &player, extras.function_picker) }
            <div class="side">
                { extras.above_contents }
                if let Some(guide) = guide {
                    { guide.emit(player.step()) }
                } else {
                    <ContentsList controller={controller.clone()} progress={progress.clone()} />
                }
                <PassTable scene={scene.clone()} />
            </div>
            if let Some((why, pass)) = &player.contents().advice {
                <Advice why={why.clone()} pass={*pass} {on_rerun} />
            }
            { extras.above_graphs }
            <Caption controller={controller.clone()} tuning={controller.tuning()} {scene} {on_rerun} />
            { stage(props, &player, extras.in_tools) }
            { extras.over_graphs }
            <Transport controller={controller.clone()} playing={player.hold_ms().is_some()} />
            { footer(controller, &player, &progress) }
            if let Some(message) = controller.error() {
                <pre class="failure" role="alert">{ message }</pre>
            }
        </div>
    }
}

/// By a pointer, and on a button that does not itself send the focus elsewhere.
fn is_click_on_button(event: &MouseEvent) -> bool {
    let is_by_pointer = event.detail() > 0;
    is_by_pointer && closest(event, "button:not([aria-haspopup], [data-moves-focus])").is_some()
}

fn header(props: &ViewerProps, player: &Player, function_picker: Option<Html>) -> Html {
    let [brand, before_picker, after_picker, last] = props.toolbar.clone();
    let playlist = player.playlist();
    let settings = player.settings();
    html! {
        <header>
            <div class="brand">{ brand }</div>
            { before_picker }
            if let Some(function_picker) = function_picker {
                { function_picker }
            } else {
                <FunctionPicker
                    controller={props.controller.clone()}
                    playlist={Same(playlist.clone())}
                    shown={playlist.function_at(player.step())}
                />
            }
            { dump_picker(&playlist.contents().input, &props.on_rerun) }
            { way_back(&props.controller, player, &props.on_rerun) }
            { after_picker }
            <ViewTools
                controller={props.controller.clone()}
                split={settings.split}
                with_listing={settings.with_listing}
                with_tools={player.study().is_open}
            />
            { last }
        </header>
    }
}

/// The graphs, and what stands beside them.
fn stage(props: &ViewerProps, player: &Player, in_tools: Html) -> Html {
    let controller = &props.controller;
    html! {
        <div class="stage">
            if player.study().is_running && controller.has_runner() {
                { runner(controller, player) }
            } else {
                <Panes
                    controller={controller.clone()}
                    picture={Same(player.picture().into())}
                    wheel_zooms={props.is_app}
                />
            }
            if let Some(beside) = &props.beside {
                { beside.emit(()) }
            }
            if player.study().is_open {
                { tools(controller, in_tools) }
            }
            if player.settings().with_listing {
                <Listing scene={Same(player.still().scene.clone())} />
            }
        </div>
    }
}

fn runner(controller: &Controller, player: &Player) -> Html {
    let playlist = Same(player.playlist().clone());
    RUNNER.function()(PlaceProps { controller: controller.clone(), playlist, step: player.step() })
}

fn footer(controller: &Controller, player: &Player, progress: &Progress) -> Html {
    let percent = (player.still().camera.scale * 100.0).round() as u32;
    html! {
        <footer>
            <Depth controller={controller.clone()} by_phases={progress.phases.is_some()} />
            <Timeline controller={controller.clone()} progress={progress.clone()} />
            { counter(progress) }
            <Zoom controller={controller.clone()} {percent} mode={player.settings().camera} />
        </footer>
    }
}
