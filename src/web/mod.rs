//! What the WebAssembly modules offer to the scripts in `pkg`.
//! The other files here are their roots. Each exports only what it needs, since an export is in every module that has it.

use wasm_bindgen::prelude::*;

use crate::engine::Request;
use crate::ui::{self, Prepared};

/// Smaller and faster than the default.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(steps: usize);
}

/// Tells the page how far a worker has come.
#[doc(hidden)]
pub fn post_progress(steps: usize) {
    post_message(steps);
}

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

pub fn stylesheet() -> String {
    ui::STYLESHEET.into()
}

/// Whether a source belongs in a worker.
pub fn is_long(source: &str) -> bool {
    ui::is_long(source)
}

/// For `pkg/worker.js`.
pub fn run_ahead(source: String, passes: Option<String>, options: String, epilogue: bool) {
    Prepared::ahead(Request { source, passes, options, epilogue, is_forgiving: true }, post_progress);
}

/// The parts that a request may call.
#[doc(hidden)]
pub fn parts_for(request: &Request) -> Vec<String> {
    request.parts().into_iter().map(String::from).collect()
}

/// For the build: a line for each entry, with the name of its part and its address.
#[doc(hidden)]
pub fn part_entries() -> String {
    let mut entries = crate::engine::parts::entries();
    entries.push(("runner", ui::RUNNER.function() as usize));
    entries.iter().map(|(name, address)| format!("{name} {address}\n")).collect()
}
