//! The dialog from which a step leaves the app: as a link, a picture, text or a page.

use std::io::Write;
use std::rc::Rc;

use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::{Draft, Host};
use crate::engine::Request;
use crate::export::{Exporter, Format};
use crate::trace::Trace;

#[derive(Clone, Copy)]
enum Export {
    Link,
    Frame,
    Svg,
    Png,
    AllSteps,
    Ir,
    Command,
    Page,
}

const CHOICES: [(&str, &[(&str, Export)]); 4] = [
    ("Send or embed this step", &[("Copy link", Export::Link), ("Copy iframe", Export::Frame)]),
    ("For slides", &[("SVG", Export::Svg), ("PNG", Export::Png), ("All steps as SVG", Export::AllSteps)]),
    ("For the command line", &[("IR at this step", Export::Ir), ("Copy opt command", Export::Command)]),
    ("Without a network", &[("One HTML file", Export::Page)]),
];

#[derive(Clone, PartialEq, Properties)]
pub struct ShareProps {
    pub host: Host,
    pub shown: Rc<Draft>,
    pub function: Option<String>,
    pub step: usize,
    pub on_close: Callback<()>,
}

impl ShareProps {
    /// The epilogue shapes the layout, so it is run only if the step is in it. Then a picture is what `phiscope render` gives.
    fn trace(&self, step: usize) -> Trace {
        let run =
            |epilogue| Request { epilogue, ..self.shown.request() }.run().expect("what is shown has run before").trace;
        Some(run(false)).filter(|trace| step <= trace.steps.len()).unwrap_or_else(|| run(true))
    }

    /// `opt` takes only a whole module.
    fn command(&self) -> String {
        let (mut draft, mut trace) = (Draft::clone(&self.shown).with_option("dump", None), self.trace(0));
        if !trace.input.notes.is_empty() {
            draft.source = trace.seek(0).to_string();
        }
        draft.request().opt_command()
    }

    fn exporter(&self, step: usize) -> Exporter {
        Exporter::new(self.trace(step), self.function.as_deref()).expect("the function is shown")
    }

    fn all_steps(&self) -> Result<Vec<u8>, rawzip::Error> {
        let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
        self.exporter(0).each_picture(Format::Svg, |name, picture| {
            let (mut entry, config) = archive.new_file(&name).start()?;
            let mut writer = config.wrap(&mut entry);
            writer.write_all(picture.as_bytes())?;
            let (_, descriptor) = writer.finish()?;
            entry.finish(descriptor).map(drop)
        })?;
        archive.finish()
    }

    /// The host's action, the name of the file, and the content.
    fn prepare(&self, export: Export) -> (&'static str, String, JsValue) {
        let name = |extension: &str| format!("step-{:03}.{extension}", self.step);
        let picture = || self.exporter(self.step).picture(self.step, Format::Svg).into();
        match export {
            Export::Link => ("link", String::new(), JsValue::NULL),
            Export::Frame => ("frame", String::new(), JsValue::NULL),
            Export::Svg => ("save", name("svg"), picture()),
            Export::Png => ("png", name("png"), picture()),
            Export::AllSteps => (
                "save",
                "steps.zip".into(),
                js_sys::Uint8Array::from(&self.all_steps().expect("memory takes any write")[..]).into(),
            ),
            Export::Ir => ("save", name("ll"), self.trace(self.step).seek(self.step).to_string().into()),
            Export::Command => ("copy", String::new(), self.command().into()),
            Export::Page => ("page", "phiscope.html".into(), JsValue::NULL),
        }
    }
}

#[component]
pub fn Share(props: &ShareProps) -> Html {
    let (dialog, status) = (use_node_ref(), use_state(String::new));
    use_effect_with(dialog.clone(), |dialog| _ = dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal()));
    let button = |&(label, export): &(&'static str, Export)| {
        let (props, status) = (props.clone(), status.setter());
        let onclick = move |_| {
            let (action, name, content) = props.prepare(export);
            let (outcome, status) = (JsFuture::from(props.host.share(action, &name, content)), status.clone());
            spawn_local(async move {
                status.set(outcome.await.ok().and_then(|sentence| sentence.as_string()).unwrap_or_default())
            });
        };
        html! { <button {onclick}>{ label }</button> }
    };
    html! {
        <dialog ref={dialog} class="editor share" aria-label="Share" onclose={props.on_close.reform(drop)}>
            <h2>{ "Share" }<span>{ "A link holds the IR itself. No server sees it." }</span></h2>
            for (purpose, exports) in CHOICES { <p><span>{ purpose }</span>{ for exports.iter().map(button) }</p> }
            <p><span role="status">{ (*status).clone() }</span><button class="primary" onclick={props.on_close.reform(drop)}>{ "Close" }</button></p>
        </dialog>
    }
}
