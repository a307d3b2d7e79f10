//! The Before and After panes.

use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use super::Controller;
use super::caption::input_notes;
use super::icons::{self, icon};
use super::minimap::minimap;
use super::parts::{Same, badge, number_under};
use super::pointer::{use_pointer, zoom_by_wheel};
use super::shapes::node;
use super::tools::prediction;
use crate::layout::Size;
use crate::player::Picture;
use crate::scene::draw::{Moment, draw, draw_highlight};
use crate::scene::{Camera, Highlight, Inquiry};

/// The height of a pane's title, as in the style sheet.
const TITLE_HEIGHT: f32 = 34.0;

#[derive(PartialEq, Properties)]
pub struct PanesProps {
    pub controller: Controller,
    pub picture: Same<Picture>,
    /// In a page that scrolls, the wheel zooms only with Ctrl.
    pub wheel_zooms: bool,
}

fn canvas(
    picture: &Picture,
    moment: Moment,
    camera: Camera,
    size: Size,
    pointed: Option<&str>,
    highlight: &Highlight,
) -> Html {
    let view = camera.view(size);
    let label = if moment == Moment::Before {
        "The control-flow graph before the step"
    } else {
        "The control-flow graph after the step"
    };
    html! {
        <svg class="graph" role="img" aria-label={label} width={size.width.to_string()} height={size.height.to_string()}
            viewBox={format!("{} {} {} {}", view.left, view.top, view.width(), view.height())} opacity={picture.opacity.to_string()}>
            { for draw(picture.graph(), moment, view, camera.scale).into_iter().chain([draw_highlight(picture.graph(), highlight)]).map(|shape| node(shape, pointed)) }
        </svg>
    }
}

#[component]
pub fn Panes(PanesProps { controller, picture, wheel_zooms }: &PanesProps) -> Html {
    let frame = use_measured_area(controller);
    let [onpointerdown, onpointermove, onpointerup] = use_pointer(controller);
    let onwheel = use_callback((controller.clone(), *wheel_zooms), |event, (controller, always)| {
        zoom_by_wheel(controller, &event, *always)
    });

    let pointed = use_state_eq(|| None::<String>);
    let asked = use_mut_ref(|| None);
    let onpointerover =
        use_callback((pointed.setter(), controller.clone()), move |event: PointerEvent, (pointed, controller)| {
            pointed.set(number_under(&event, "data-pair"));
            let inquiry = number_under(&event, "data-id").map(|block| match number_under(&event, "data-word") {
                Some(text) => Inquiry::Word { block, text, entry: number_under(&event, "data-entry") },
                None => Inquiry::Source(block),
            });
            if asked.replace(inquiry.clone()) != inquiry {
                controller.act(|player| player.point_at(inquiry));
            }
        });

    let (settings, still) = (controller.player().settings(), &picture.still);
    let [before, after] =
        [still.before_width, settings.area.width - still.before_width].map(|width| Size { width, ..settings.area });
    let before_camera = if still.is_widened { Camera::fitting(picture.graph().bounds, before) } else { still.camera };
    let (faults, is_split) = (&still.scene.faults, controller.player().is_split());
    html! {
        <div class="graphs">
            { input_notes(&controller.player().outline().input.notes) }
            { prediction(controller) }
            <div class="panes" ref={frame} {onpointerdown} {onpointermove} {onpointerover} onpointercancel={onpointerup.clone()} {onpointerup} {onwheel}>
                if is_split {
                    <section key="before" data-pane="before">
                        <h2>{ "Before" }</h2>
                        { canvas(picture, Moment::Before, before_camera, before, pointed.as_deref(), &Highlight::default()) }
                    </section>
                }
                <section key="after" data-pane="after">
                    <h2>
                        <span class={(!is_split).then_some("unseen")}>{ "After" }</span>
                        if still.is_widened && controller.player().step() > 0 { <span class="aside">{ "This step changes nothing" }</span> }
                        if !faults.is_empty() {
                            <button class="invalid" title="List what is owed" onclick={controller.command(|player| player.set_study(|study| study.is_open = true))}>
                                { icon(icons::WARNING) }<b>{ if controller.player().outline().input.is_invalid { "IR not valid" } else { "IR invalid for now" } }</b><span>{ faults.join(" · ") }</span>
                            </button>
                        }
                    </h2>
                    { canvas(picture, Moment::After(picture.progress), still.camera, after, pointed.as_deref(), &controller.player().study().highlight) }
                    { minimap(controller, &still.scene, still.camera.view(after)) }
                </section>
            </div>
            <ul class="legend">
                <li><span class="sample added" />{ "added" }</li>
                <li><span class="sample removed" />{ "removed" }</li>
                if picture.graph().regions.iter().any(|region| region.is_loop) { <li><span class="swatch" />{ "loop" }</li> }
                if let Some((sample, meaning)) = &still.scene.legend { <li>{ badge(sample) }{ meaning.clone() }</li> }
                <li><span class="sample wavy">{ "\u{2003}\u{2003}\u{2003}" }</span>{ "awaits repair" }</li>
            </ul>
        </div>
    }
}

/// Tells the player how much room the panes have, whenever that changes.
#[hook]
fn use_measured_area(controller: &Controller) -> NodeRef {
    let frame = use_node_ref();
    use_effect_with((frame.clone(), controller.clone()), |(frame, controller)| {
        let (element, controller) = (frame.cast::<Element>().expect("the panes are mounted"), controller.clone());
        let measured = element.clone();
        let measure = move || {
            let area =
                Size { width: measured.client_width() as f32, height: measured.client_height() as f32 - TITLE_HEIGHT };
            // A hidden element has no size, and keeps its last picture.
            if area.width > 0.0 && area.height > 0.0 {
                controller.act(|player| player.configure(|settings| settings.area = area));
            }
        };
        let on_resize = Closure::<dyn Fn()>::new(measure);
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).expect("browsers have ResizeObserver");
        observer.observe(&element);
        move || {
            observer.disconnect();
            drop(on_resize);
        }
    });
    frame
}
