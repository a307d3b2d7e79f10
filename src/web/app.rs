//! The WebAssembly module of the app, for `pkg/app.js`.
#![cfg(target_arch = "wasm32")]

use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Renderer};

use phiscope::engine::Request;
use phiscope::ui::{App, AppProps, Host, Message};

#[wasm_bindgen]
pub struct RunningApp(AppHandle<App>);

#[wasm_bindgen]
impl RunningApp {
    #[wasm_bindgen(constructor)]
    pub fn new(root: Element, examples: JsValue, manual: Option<String>, host: Host) -> Result<Self, JsValue> {
        let props =
            AppProps { examples: serde_wasm_bindgen::from_value(examples)?, manual: manual.map(Into::into), host };
        Ok(Self(Renderer::with_root_and_props(root, props).render()))
    }

    /// Shows the first example, or the editor if there is none.
    pub fn start(&self) {
        self.0.send_message(Message::Choose(0));
    }

    pub fn open(&self, visit: JsValue) -> Result<(), JsValue> {
        self.0.send_message(Message::Open(serde_wasm_bindgen::from_value(visit)?));
        Ok(())
    }

    pub fn restore(&self, draft: JsValue, reason: Option<String>) -> Result<(), JsValue> {
        self.0.send_message(Message::Restore(serde_wasm_bindgen::from_value(draft)?, reason));
        Ok(())
    }

    /// Shows what [`Host::run_aside`] was asked for.
    pub fn take(&self, handover: JsValue) -> Result<(), JsValue> {
        self.0.send_message(Message::Take(serde_wasm_bindgen::from_value(handover)?));
        Ok(())
    }

    pub fn destroy(self) {
        self.0.destroy();
    }

    pub fn fail(&self, message: String) {
        self.0.send_message(Message::Fail(message));
    }
}

/// Does the work of `phiscope opt` for the benchmark, and returns the number of edits.
#[wasm_bindgen]
pub fn opt(source: String, passes: String) -> Result<usize, JsError> {
    let trace = Request::new(source, passes).run()?.trace;
    std::hint::black_box(trace.module().to_string());
    Ok(trace.edits_made())
}
