//! Steps as files that stand on their own. The app and `phiscope render` both write them with this.

mod caption;
mod dot;
mod paint;
mod svg;

use std::rc::Rc;

use crate::layout::Rect;
use crate::player::Playlist;
use crate::scene::{Director, Outline, Scene, Shot};
use crate::trace::Trace;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Svg,
    Dot,
}

pub struct Exporter {
    director: Director,
    playlist: Playlist,
}

impl Exporter {
    /// Without a function, the pictures follow the steps through the module.
    pub fn new(trace: Trace, function: Option<&str>) -> Result<Self, String> {
        let director = Director::new(trace);
        let outline = Rc::new(director.outline());
        let function = function.map(|name| outline.function_named(name)).transpose()?;
        Ok(Self { director, playlist: Playlist::new(outline, function, None) })
    }

    pub fn outline(&self) -> &Outline {
        &self.playlist.outline
    }

    fn scene(&mut self, step: usize, toggled: Vec<(u32, bool)>) -> Scene {
        self.director.scene(&Shot { step, function: self.playlist.function_at(step), toggled, ..Shot::default() })
    }

    pub fn picture(&mut self, step: usize, format: Format) -> String {
        let scene = self.scene(step, Vec::new());
        match format {
            Format::Svg => svg::document(&scene, &svg::Page::around(scene.graph.bounds, &[&scene.caption])),
            Format::Dot => {
                dot::document(&self.scene(step, scene.graph.blocks.iter().map(|block| (block.id, true)).collect()))
            }
        }
    }

    /// Hands `write` a file name and a picture for each step. The SVGs have one size and one origin, so that what does
    /// not change stays put from slide to slide.
    pub fn each_picture<E>(
        &mut self,
        format: Format,
        mut write: impl FnMut(String, String) -> Result<(), E>,
    ) -> Result<(), E> {
        let steps = self.playlist.stops.clone();
        let outlines = Vec::from_iter(
            steps.iter().map(|&step| self.scene(step, Vec::new())).map(|scene| (scene.graph.bounds, scene.caption)),
        );
        let bounds = Rect::around(outlines.iter().map(|outline| outline.0)).unwrap_or_default();
        let page = svg::Page::around(bounds, &Vec::from_iter(outlines.iter().map(|outline| &outline.1)));
        let digits = self.playlist.last().to_string().len().max(3);
        steps.into_iter().try_for_each(|step| match format {
            Format::Svg => {
                write(format!("step-{step:0digits$}.svg"), svg::document(&self.scene(step, Vec::new()), &page))
            }
            Format::Dot => write(format!("step-{step:0digits$}.dot"), self.picture(step, format)),
        })
    }
}
