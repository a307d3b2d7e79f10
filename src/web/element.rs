//! The WebAssembly module of `<phi-scope>` and `trace()`, for `pkg/element.js`.
#![cfg(target_arch = "wasm32")]

use std::cell::Cell;
use std::hash::BuildHasher;

use phiscope::passes::RunLine;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Callback, Renderer};

use phiscope::engine::{Error, FullReport, Request};
use phiscope::player::Player;
use phiscope::ui::{Controller, Prepared, Rerun, Viewer, ViewerProps, element_toolbar};

#[wasm_bindgen]
extern "C" {
    /// What the viewer tells the element, and asks of it.
    #[derive(Clone)]
    pub type ScopeHost;

    #[wasm_bindgen(method)]
    fn moved(this: &ScopeHost, step: usize);

    #[wasm_bindgen(method)]
    fn prepend(this: &ScopeHost, pass: &str);

    #[wasm_bindgen(method, js_name = setOption)]
    fn set_option(this: &ScopeHost, name: &str, value: f64);

    #[wasm_bindgen(method, js_name = chooseDump)]
    fn choose_dump(this: &ScopeHost, dump: usize, passes: Option<&str>);

    #[wasm_bindgen(method, js_name = toggleFullScreen)]
    fn toggle_full_screen(this: &ScopeHost);

    #[wasm_bindgen(method, js_name = openInApp)]
    fn open_in_app(this: &ScopeHost);

    #[wasm_bindgen(method, js_name = fetchRunner)]
    fn fetch_runner(this: &ScopeHost);
}

/// The element's attributes.
#[derive(Deserialize)]
struct Attributes {
    passes: Option<String>,
    options: Option<String>,
    function: Option<String>,
    range: Option<String>,
    compare: Option<String>,
    detail: Option<String>,
    step: String,
}

impl Attributes {
    fn apply(&self, player: &mut Player) -> Result<(), String> {
        let contents = player.contents();
        let function = self.function.as_deref().map(|name| contents.function_named(name)).transpose()?;
        let range = self.range.as_deref().map(|range| contents.range_at(range)).transpose()?;
        let step = contents.step_at(&self.step)?;
        let compared = self.compare.as_deref().map(|text| contents.pair_at(text)).transpose()?;
        let by_phases = match self.detail.as_deref() {
            None | Some("steps") => false,
            Some("phases") => true,
            Some(other) => return Err(format!("the detail '{other}' is neither 'phases' nor 'steps'")),
        };
        let asks_for_overview = compared == Some([0, contents.steps.len()]) || by_phases;
        player.set_overviews(asks_for_overview && range.is_none());
        player.narrow_to(function, range);
        player.set_by_phases(by_phases);
        player.start_at(step);
        if let Some([first, second]) = compared {
            player.compare(first, second);
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct Place {
    function: Option<String>,
    step: String,
    compare: Option<String>,
    detail: Option<&'static str>,
}

#[wasm_bindgen]
pub struct Scope {
    controller: Controller,
    viewer: AppHandle<Viewer>,
    /// Tells a new input from a new run on the same.
    source_hash: Cell<u64>,
}

#[wasm_bindgen]
impl Scope {
    #[wasm_bindgen(constructor)]
    pub fn new(root: Element, host: ScopeHost, has_app: bool) -> Self {
        fn callback<T: 'static>(host: &ScopeHost, call: fn(&ScopeHost, T)) -> Callback<T> {
            let host = host.clone();
            Callback::from(move |argument| call(&host, argument))
        }
        let controller = Controller::new(callback(&host, ScopeHost::moved));
        controller.await_runner(Some(callback(&host, |host, _| host.fetch_runner())));
        let open = if has_app { Some(callback(&host, |host, _| host.open_in_app())) } else { None };
        let toolbar = element_toolbar(callback(&host, |host, _| host.toggle_full_screen()), open);
        let on_rerun = callback(&host, |host, rerun| match rerun {
            Rerun::After(pass) => host.prepend(pass),
            Rerun::Dump(dump, passes) => host.choose_dump(dump, passes),
            Rerun::With(name, value) => host.set_option(name, value),
        });
        let props =
            ViewerProps { controller: controller.clone(), toolbar, is_app: false, on_rerun, guide: None, beside: None };
        Self { controller, viewer: Renderer::with_root_and_props(root, props).render(), source_hash: Cell::default() }
    }

    /// Runs the passes and shows a step. Returns the number of steps.
    pub fn load(&self, source: String, attributes: JsValue) -> Result<usize, JsValue> {
        let attributes: Attributes = serde_wasm_bindgen::from_value(attributes)?;
        let source_hash = rustc_hash::FxBuildHasher.hash_one(&source);
        if self.source_hash.get() != source_hash {
            self.source_hash.set(source_hash);
            self.controller.forget_input();
        }
        let request = Request {
            source,
            passes: attributes.passes.clone(),
            options: attributes.options.clone().unwrap_or_default(),
            epilogue: false,
            is_forgiving: true,
        };
        let run = Prepared::of(&request).map_err(|error| thrown(&error))?;
        if let Some(fault) = run.refusal {
            self.controller.load(run.player, |player| player.start_at(1));
            let error = thrown(&Error::Input(fault));
            js_sys::Reflect::set(&error, &"isDrawn".into(), &true.into())?;
            return Err(error);
        }
        let mut applied = Ok(());
        self.controller.load(run.player, |player| applied = attributes.apply(player));
        applied.map_err(|message| thrown(&Error::Usage(message)))?;
        Ok(run.step_count)
    }

    #[wasm_bindgen(js_name = noteRunner)]
    pub fn note_runner(&self) {
        self.controller.await_runner(None);
    }

    #[wasm_bindgen(js_name = stopRunning)]
    pub fn stop_running(&self) {
        self.controller.act(|player| player.set_study(|study| study.is_running = false));
    }

    pub fn fail(&self, message: String) {
        self.controller.fail(message);
    }

    pub fn step(&self) -> usize {
        self.controller.player().step()
    }

    /// The step by its phase and its place in that.
    pub fn address(&self) -> String {
        self.controller.player().contents().address_of(self.step())
    }

    /// What a link says of where the reader is.
    pub fn place(&self) -> Result<JsValue, JsValue> {
        let player = self.controller.player();
        let place = Place {
            function: player.playlist().function.map(|function| player.contents().functions[function].name.clone()),
            step: self.address(),
            compare: player.compared_steps(),
            detail: if player.is_by_phases() { Some("phases") } else { None },
        };
        Ok(serde_wasm_bindgen::to_value(&place)?)
    }

    #[wasm_bindgen(js_name = goTo)]
    pub fn go_to(&self, address: &str) -> Result<(), JsValue> {
        let step = self
            .controller
            .player()
            .contents()
            .step_at(address)
            .map_err(|message| js_sys::RangeError::new(&message))?;
        self.controller.act(|player| player.navigate(|_, _| step));
        Ok(())
    }

    /// Takes one step, and says whether there was one to take.
    pub fn advance(&self, forward: bool) -> bool {
        let mut has_moved = false;
        self.controller.act(|player| has_moved = player.advance(forward));
        has_moved
    }

    /// Takes one step or asks about it, and says whether there was one.
    pub fn forward(&self) -> bool {
        let has_more = !self.controller.player().is_at_end();
        self.controller.act(Player::forward);
        has_more
    }

    #[wasm_bindgen(js_name = setSplit)]
    pub fn set_split(&self, split: bool) {
        self.controller.act(|player| player.configure(|settings| settings.split = split));
    }

    /// Takes the viewer off the page, and frees the trace.
    pub fn destroy(self) {
        self.controller.fail(String::new());
        self.controller.on_change(Callback::noop());
        self.viewer.destroy();
    }
}

/// A JavaScript `Error`. For faulty IR it also has `line` and `column`.
fn thrown(error: &Error) -> JsValue {
    let thrown = js_sys::Error::new(&error.to_string());
    if let Error::Input(fault) = error {
        for (name, number) in [("line", fault.line), ("column", fault.column)] {
            js_sys::Reflect::set(&thrown, &name.into(), &(number as f64).into()).ok();
        }
    }
    thrown.into()
}

#[wasm_bindgen]
pub fn trace(source: String, passes: Option<String>, options: String) -> Result<JsValue, JsValue> {
    let request = Request { source, passes, options, epilogue: false, is_forgiving: true };
    let mut run = request.run().map_err(|error| thrown(&error))?;
    if let Some(fault) = run.refusal {
        return Err(thrown(&Error::Input(fault)));
    }
    Ok(FullReport::of(&mut run.trace).serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// The passes and the options on a source's RUN line.
#[wasm_bindgen(js_name = runLine)]
pub fn run_line(source: &str) -> Vec<String> {
    let RunLine { passes, options } = RunLine::find(source).unwrap_or_default();
    vec![passes, options]
}

#[wasm_bindgen]
pub fn stylesheet() -> String {
    phiscope::web::stylesheet()
}

#[wasm_bindgen(js_name = isLong)]
pub fn is_long(source: &str) -> bool {
    phiscope::web::is_long(source)
}

#[wasm_bindgen(js_name = runAhead)]
pub fn run_ahead(source: String, passes: Option<String>, options: String, epilogue: bool) {
    phiscope::web::run_ahead(source, passes, options, epilogue);
}

#[wasm_bindgen(js_name = partsFor)]
pub fn parts_for(source: String, passes: Option<String>, options: String) -> Vec<String> {
    phiscope::web::parts_for(&Request { source, passes, options, epilogue: false, is_forgiving: true })
}

#[wasm_bindgen(js_name = partEntries)]
pub fn part_entries() -> String {
    phiscope::web::part_entries()
}
