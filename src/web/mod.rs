//! What the WebAssembly module offers to the scripts in `pkg`.

mod app;
mod scope;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::engine::{Error, Report, Request};
use crate::passes::RunLine;
use crate::ui;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
pub fn stylesheet() -> String {
    ui::STYLESHEET.into()
}

/// A JavaScript `Error`. For faulty IR it also has `line` and `column`.
fn thrown(error: &Error) -> JsValue {
    let thrown = js_sys::Error::new(&error.to_string());
    if let Error::Input(fault) = error {
        for (name, number) in [("line", fault.line), ("column", fault.column)] {
            _ = js_sys::Reflect::set(&thrown, &name.into(), &(number as f64).into());
        }
    }
    thrown.into()
}

#[wasm_bindgen]
pub fn trace(source: String, passes: Option<String>, options: String) -> Result<JsValue, JsValue> {
    let mut run = Request { source, passes, options, epilogue: false, is_forgiving: true }
        .run()
        .map_err(|error| thrown(&error))?;
    if let Some(fault) = run.refusal {
        return Err(thrown(&Error::Input(fault)));
    }
    Ok(Report::of(&mut run.trace).serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// The passes and the options on a source's RUN line.
#[wasm_bindgen(js_name = runLine)]
pub fn run_line(source: &str) -> Vec<String> {
    let RunLine { passes, options } = RunLine::find(source).unwrap_or_default();
    vec![passes, options]
}
