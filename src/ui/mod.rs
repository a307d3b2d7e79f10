//! Yew components. They draw what the [`Player`](crate::player::Player) holds, and pass the user's commands to it.

mod app;
mod caption;
mod controller;
mod footer;
mod icons;
mod keys;
mod listing;
mod minimap;
mod outline;
mod panes;
mod parts;
mod pointer;
mod prepared;
mod runner;
mod shapes;
mod table;
mod toolbar;
mod tools;
mod viewer;

pub use app::{App, AppProps, Host, Message};
pub use controller::Controller;
pub use prepared::{Prepared, is_long};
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
    include_str!("style/editor.css"),
);
