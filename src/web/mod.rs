//! What the WebAssembly module offers to `pkg/phiscope.js` and `www/app.js`.

use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Callback, Renderer};

use crate::engine::{Error, Report, Request};
use crate::passes::RunLine;
use crate::player::Player;
use crate::ui::{self, App, AppProps, Controller, Viewer, ViewerProps};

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
    let mut run = Request { source, passes, options, epilogue: false }.run().map_err(|error| thrown(&error))?;
    Ok(Report::of(&mut run.trace).serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

#[wasm_bindgen(js_name = startApp)]
pub fn start_app(root: Element, examples: JsValue, fetch_example: js_sys::Function) -> Result<(), JsValue> {
    Renderer::<App>::with_root_and_props(
        root,
        AppProps { examples: serde_wasm_bindgen::from_value(examples)?, fetch_example },
    )
    .render();
    Ok(())
}

/// The passes and the options on a source's RUN line.
#[wasm_bindgen(js_name = runLine)]
pub fn run_line(source: &str) -> Vec<String> {
    let RunLine { passes, options } = RunLine::find(source).unwrap_or_default();
    vec![passes, options]
}

/// The inside of one `<phi-scope>`.
#[wasm_bindgen]
pub struct Scope {
    controller: Controller,
    _viewer: AppHandle<Viewer>,
}

/// Applies the `function` and `range` attributes.
fn narrow(player: &mut Player, function: Option<&str>, range: Option<&str>) -> Result<(), Error> {
    let functions = &player.outline().functions;
    let find = |name: &str| {
        let index =
            functions.iter().position(|entry| entry.name == name || name.strip_prefix('@') == Some(&entry.name));
        index.ok_or_else(|| Error::Usage(format!("the input defines no function '{name}'")))
    };
    let read_range = |text: &str| {
        let ends = text
            .split_once(['-', '–'])
            .and_then(|(first, last)| first.trim().parse().ok().zip(last.trim().parse().ok()));
        ends.filter(|(first, last)| first <= last)
            .ok_or_else(|| Error::Usage(format!("the range '{text}' is not of the form 3-9")))
    };
    let (function, range) = (function.map(find).transpose()?, range.map(read_range).transpose()?);
    player.narrow_to(function, range);
    Ok(())
}

#[wasm_bindgen]
impl Scope {
    #[wasm_bindgen(constructor)]
    pub fn new(root: Element, on_step: js_sys::Function, on_advice: js_sys::Function) -> Self {
        let controller = Controller::new(Callback::from(move |step: usize| {
            _ = on_step.call1(&JsValue::NULL, &(step as f64).into())
        }));
        let on_advice = Callback::from(move |pass: &str| _ = on_advice.call1(&JsValue::NULL, &pass.into()));
        let props = ViewerProps { controller: controller.clone(), toolbar: None, on_advice };
        Self { controller, _viewer: Renderer::with_root_and_props(root, props).render() }
    }

    /// Runs the passes and shows `step`. Returns the number of steps.
    pub fn load(
        &self,
        source: String,
        passes: Option<String>,
        options: String,
        function: Option<String>,
        range: Option<String>,
        step: usize,
    ) -> Result<usize, JsValue> {
        let run = Request { source, passes, options, epilogue: false }.run().map_err(|error| thrown(&error))?;
        let mut narrowed = Ok(());
        self.controller.load(run.trace, |player| {
            narrowed = narrow(player, function.as_deref(), range.as_deref());
            player.start_at(step);
        });
        narrowed.map(|()| run.step_count).map_err(|error| thrown(&error))
    }

    pub fn fail(&self, message: String) {
        self.controller.fail(message);
    }

    pub fn step(&self) -> usize {
        self.controller.player().step()
    }

    #[wasm_bindgen(js_name = goTo)]
    pub fn go_to(&self, step: usize) {
        self.controller.act(|player| player.navigate(|_, _| step));
    }

    #[wasm_bindgen(js_name = setSplit)]
    pub fn set_split(&self, split: bool) {
        self.controller.act(|player| player.configure(|settings| settings.split = split));
    }
}
