//! Yew components. They draw what the [`Player`](crate::player::Player) holds, and pass the user's commands to it.

mod app;
mod caption;
mod comparison;
mod contents;
mod controller;
#[doc(hidden)]
pub mod exercises;
mod footer;
mod glossary;
mod icons;
mod inside;
mod keys;
mod listing;
mod minimap;
mod modal;
mod option_control;
mod panes;
mod parts;
mod pointer;
mod prediction;
mod prepared;
mod runner;
mod shapes;
#[doc(hidden)]
pub mod stage;
mod table;
mod terms;
mod timeline;
mod toolbar;
mod tools;
mod viewer;

#[allow(deprecated)]
pub use app::Message;
pub use app::{App, AppProps, Host, Signal};
pub use controller::Controller;
pub use prepared::{Prepared, is_long};
pub(crate) use runner::RUNNER;
pub use toolbar::element_toolbar;
pub use viewer::{Rerun, Viewer, ViewerProps};

/// For `adoptedStyleSheets`: a strict Content-Security-Policy blocks `<style>` and `style=`.
pub const STYLESHEET: &str = concat!(
    include_str!("style/tokens.css"),
    include_str!("style/sidebar.css"),
    include_str!("style/viewer.css"),
    include_str!("style/compact.css"),
    include_str!("style/graph.css"),
    include_str!("style/study.css"),
    include_str!("style/glossary.css"),
);

/// What the app adds to [`STYLESHEET`].
#[doc(hidden)]
pub const APP_STYLESHEET: &str = concat!(
    include_str!("style/editor.css"),
    include_str!("style/stage.css"),
    include_str!("style/terms.css"),
    include_str!("style/map.css"),
    include_str!("style/why-not.css")
);
