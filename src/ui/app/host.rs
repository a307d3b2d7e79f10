//! What the app asks of the page around it: `pkg/app.js`.

use js_sys::Promise;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use super::Draft;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone, PartialEq)]
    pub type Host;

    #[wasm_bindgen(method, js_name = fetchExample)]
    pub fn fetch_example(this: &Host, file: &str) -> Promise;

    /// Makes a [`Visit`] the newest entry of the browser's history.
    #[wasm_bindgen(method)]
    pub fn visit(this: &Host, visit: JsValue);

    /// Runs a [`Handover`]'s input in a worker, and gives it to this app or to a new one in its place.
    #[wasm_bindgen(method, js_name = runAside)]
    pub fn run_aside(this: &Host, handover: JsValue);

    #[wasm_bindgen(method, js_name = moveTo)]
    pub fn move_to(this: &Host, function: Option<&str>, step: &str);

    /// Keeps a [`Draft`] for after a reload or, with `undefined`, forgets it.
    #[wasm_bindgen(method, js_name = keepDraft)]
    pub fn keep_draft(this: &Host, draft: JsValue);

    #[wasm_bindgen(method, js_name = openEditor)]
    pub fn open_editor(this: &Host, holder: &web_sys::Element, language: &str, on_change: &Closure<dyn Fn(String)>);

    #[wasm_bindgen(method, js_name = showInEditor)]
    pub fn show_in_editor(this: &Host, text: &str, faults: JsValue);

    #[wasm_bindgen(method, js_name = closeEditor)]
    pub fn close_editor(this: &Host);

    /// Promises the IR for C, or rejects with messages.
    #[wasm_bindgen(method)]
    pub fn compile(this: &Host, source: &str, on_progress: &Closure<dyn Fn(f64)>) -> Promise;

    #[wasm_bindgen(method, js_name = cancelCompiling)]
    pub fn cancel_compiling(this: &Host);

    /// Does what `action` names with a text or with bytes, and promises a sentence on how it went.
    #[wasm_bindgen(method)]
    pub fn share(this: &Host, action: &str, name: &str, content: JsValue) -> Promise;
}

/// What a link holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Visit {
    pub source: String,
    #[serde(default)]
    pub c: String,
    pub passes: String,
    pub options: String,
    /// The file of the example that it is, if it is one.
    pub example: Option<String>,
    pub function: Option<String>,
    pub step: Option<String>,
}

impl Visit {
    pub fn of(Draft { source, passes, options, c }: Draft, example: Option<String>) -> Self {
        Self { source, c, passes, options, example, function: None, step: None }
    }
}

/// What a new app needs to go on where the old one was.
#[derive(Serialize, Deserialize)]
pub struct Handover {
    pub visit: Visit,
    /// Whether the visit has yet to enter the history.
    pub is_new: bool,
    pub split: bool,
    pub with_listing: bool,
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("it is plain data")
}
