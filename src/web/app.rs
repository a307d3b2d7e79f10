//! The app, for `pkg/app.js`.

use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Renderer};

use crate::ui::{App, AppProps, Host, Message};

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

    pub fn fail(&self, message: String) {
        self.0.send_message(Message::Fail(message));
    }
}
