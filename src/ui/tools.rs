//! The panel of tools for study, and the question that is asked before a step.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Controller;
use super::outline::go_to_item;
use super::parts::sentence;
use super::toolbar::Picker;
use crate::player::Study;
use crate::scene::{Debt, Inquiry, Origin};

/// A block that many steps touch lists only the first.
const MAX_STEP_LINKS: usize = 16;

fn step_link(step: usize, text: String) -> Html {
    html! { <button class="link" data-go={step.to_string()} title={format!("Go to step {step}")}>{ text }</button> }
}

pub fn tools(controller: &Controller) -> Html {
    let player = controller.player();
    let (study, blocks) = (player.study(), &player.still().scene.graph.blocks);
    let switch = |label: &'static str, title: &'static str, is_on: bool, flip: fn(&mut Study)| {
        html! { <button {title} aria-pressed={is_on.to_string()} onclick={controller.command(move |player| player.set_study(flip))}>{ label }</button> }
    };
    let ask = |label: &'static str, inquiry: Inquiry| html! { <button onclick={controller.command(move |player| player.inquire(Some(inquiry.clone())))}>{ label }</button> };
    let find = {
        let controller = controller.clone();
        move |event: InputEvent| {
            controller.act(|player| {
                player.inquire(Some(Inquiry::Find(event.target_unchecked_into::<HtmlInputElement>().value())))
            })
        }
    };
    let (ids, chooser) = (Vec::from_iter(blocks.iter().map(|block| block.id)), controller.clone());
    let chosen = ids.iter().position(|&id| Some(id) == study.inspected).map_or(0, |index| index + 1);
    let choices = Vec::from_iter(
        ["Choose a block".into()]
            .into_iter()
            .chain(blocks.iter().map(|block| format!("{}{}", block.title, block.suffix))),
    );
    let on_choice = move |choice: usize| {
        choice.checked_sub(1).into_iter().for_each(|index| chooser.act(|player| player.inspect(ids[index])))
    };
    let origin = |Origin { sentence: text, steps }: &Origin| {
        let links = steps.iter().take(MAX_STEP_LINKS).map(|&step| step_link(step, step.to_string()));
        html! { <li>{ sentence(text) } if !steps.is_empty() { { " Steps:" }{ for links } }</li> }
    };
    let debt = |Debt { sentence: text, block, mended_at }: &Debt| {
        let block = *block;
        html! {
            <li>
                { sentence(text) }
                <button class="link" onclick={controller.command(move |player| player.inspect(block))}>{ "Show" }</button>
                { mended_at.map(|step| step_link(step, format!("Mended in step {step}"))) }
            </li>
        }
    };
    html! {
        <div class="tools" role="group" aria-label="Tools for study" onclick={go_to_item::<MouseEvent>(controller)}>
            <p>
                { switch("Run it", "Run the code before and after the passes", study.is_running, |study| study.is_running ^= true) }
                { switch("Predict", "Be asked before each step", study.is_predicting, |study| study.is_predicting ^= true) }
                { switch("Present", "Large type, for a lecture room (P)", study.is_presenting, |study| (study.is_presenting, study.is_open) = (!study.is_presenting, false)) }
            </p>
            <input type="search" aria-label="Find by name" placeholder="Find a block or value" oninput={find} />
            <Picker label="Block" {choices} {chosen} {on_choice} />
            if let Some(block) = study.inspected {
                <p>{ ask("Dominators", Inquiry::Dominators(block)) }{ ask("Its loop", Inquiry::Loop(block)) }</p>
                <ul class="origins">{ for study.origins.iter().map(origin) }</ul>
            }
            if !study.debts.is_empty() {
                <h2>{ "Still owed" }</h2>
                <ul class="debts">{ for study.debts.iter().map(debt) }</ul>
            }
        </div>
    }
}

/// The question, or how the last one went.
pub fn prediction(controller: &Controller) -> Html {
    let player = controller.player();
    let choice = |(index, (text, _)): (usize, &(Vec<_>, _))| html! { <button onclick={controller.command(move |player| player.answer(Some(index)))}>{ sentence(text) }</button> };
    let content = match (&player.study().question, &player.study().verdict) {
        (Some(question), _) => {
            html! { <><p>{ sentence(&question.prompt) }{ " Click its block, or choose:" }</p>{ for question.choices.iter().enumerate().map(choice) }</> }
        }
        (_, Some((true, answer))) => html! { <p><b>{ "✓ Right: " }</b>{ sentence(answer) }</p> },
        (_, Some((false, answer))) => {
            html! { <p><b>{ "✗ Not this time: " }</b>{ "it is " }{ sentence(answer) }{ ". The sentences above say why." }</p> }
        }
        _ => html! { <p>{ "Press → to go on. You are asked before each step that can be predicted." }</p> },
    };
    html! { if player.study().is_predicting { <div class="prediction" aria-live="polite">{ content }</div> } }
}
