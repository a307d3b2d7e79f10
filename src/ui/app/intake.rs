//! What reaches the page as a whole: pasted text, dropped files, and keys while nothing has the focus.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{ClipboardEvent, DataTransfer};
use yew::prelude::*;

use crate::ui::parts::closest;
use crate::ui::{Controller, keys};

fn on(name: &'static str, handler: impl FnMut(&Event) + 'static) -> EventListener {
    EventListener::new_with_options(
        &gloo::utils::document(),
        name,
        EventListenerOptions::enable_prevent_default(),
        handler,
    )
}

pub fn listen(controller: &Controller, receive: Callback<String>) -> Vec<EventListener> {
    let (controller, receive_pasted) = (controller.clone(), receive.clone());
    vec![
        on("paste", move |event| {
            take(event, event.unchecked_ref::<ClipboardEvent>().clipboard_data(), &receive_pasted)
        }),
        on("drop", move |event| take(event, event.unchecked_ref::<DragEvent>().data_transfer(), &receive)),
        on("dragover", Event::prevent_default),
        on("keydown", move |event| {
            if closest(event, ".viewer").is_none() {
                keys::handle(&controller, event.unchecked_ref());
            }
        }),
    ]
}

/// A file always replaces the input. Text does too, unless it is meant for a field of the editor.
fn take(event: &Event, data: Option<DataTransfer>, receive: &Callback<String>) {
    let Some(data) = data else { return };
    if let Some(file) = data.files().and_then(|files| files.get(0)) {
        event.prevent_default();
        read_file(file, receive.clone());
    } else if let Some(text) =
        data.get_data("text/plain").ok().filter(|text| !text.trim().is_empty() && closest(event, "dialog").is_none())
    {
        event.prevent_default();
        receive.emit(text);
    }
}

pub fn read_file(file: web_sys::File, receive: Callback<String>) {
    spawn_local(async move {
        let file = gloo::file::File::from(file);
        match gloo::file::futures::read_as_text(&file).await {
            Ok(text) => receive.emit(text),
            Err(error) => {
                _ = gloo::utils::window().alert_with_message(&format!("{} could not be read: {error}", file.name()))
            }
        }
    });
}
