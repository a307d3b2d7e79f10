//! Everything a viewer remembers: the step, the camera, what is open, and the motion under way.
//! It has no clock and no DOM, so it is tested natively.
//!
//! A command takes effect at once. Only the picture catches up, and a new command cuts that short.

mod motion;
mod playlist;
mod study;

use std::rc::Rc;

pub use motion::{Picture, Still};
pub use playlist::Playlist;
pub use study::Study;

use crate::ir::Module;
use crate::layout::{Point, Size};
use crate::scene::{Camera, Director, Outline, Shot};
use crate::trace::{Recorder, Trace, plain};
use motion::{Motion, Transition};

/// While playing, a step is held this long, and longer for each word of its sentence.
const HOLD_MS: f64 = 1200.0;
const HOLD_PER_WORD_MS: f64 = 200.0;
/// The width of the Before pane when a step changes nothing and the graph needs the room.
const THUMBNAIL_WIDTH: f32 = 128.0;
const PRESENTING_ZOOM: f32 = 1.4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CameraMode {
    /// Frames what each step is about.
    #[default]
    Follow,
    /// Frames the whole graph.
    Fit,
    /// Keeps the user's zoom, and pans only to bring an edit into view.
    Zoomed,
}

/// How the viewer is set up, whatever it shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// The room for all panes together.
    pub area: Size,
    pub split: bool,
    pub with_listing: bool,
    pub reduced_motion: bool,
    pub camera: CameraMode,
}

#[derive(Debug)]
pub struct Player {
    director: Director,
    playlist: Rc<Playlist>,
    settings: Settings,
    step: usize,
    toggled: Vec<(u32, bool)>,
    attended: Option<u32>,
    still: Still,
    motion: Option<Motion>,
    playing: bool,
    study: Study,
}

impl Default for Player {
    fn default() -> Self {
        let area = Size { width: 1000.0, height: 500.0 };
        let settings =
            Settings { area, split: true, with_listing: false, reduced_motion: false, camera: CameraMode::Follow };
        Self::new(Recorder::new(Module::default()).finish(), settings)
    }
}

impl Player {
    /// A player at the input, with no function chosen.
    pub fn new(trace: Trace, settings: Settings) -> Self {
        let director = Director::new(trace);
        let playlist = Rc::new(Playlist::new(Rc::new(director.outline()), None, None));
        let (settings, still) = (Settings { camera: CameraMode::Follow, ..settings }, Still::default());
        let mut player = Self {
            director,
            playlist,
            settings,
            step: 0,
            toggled: Vec::new(),
            attended: None,
            still,
            motion: None,
            playing: false,
            study: Study::default(),
        };
        player.show(None);
        player
    }

    pub fn outline(&self) -> &Outline {
        &self.playlist.outline
    }

    pub fn playlist(&self) -> &Rc<Playlist> {
        &self.playlist
    }

    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// The tools take the room of the Before pane.
    pub fn is_split(&self) -> bool {
        self.settings.split && !self.study.is_open && self.study.question.is_none()
    }

    pub fn step(&self) -> usize {
        self.step
    }

    /// Where the picture will come to rest.
    pub fn still(&self) -> &Still {
        &self.still
    }

    pub fn picture(&self) -> Picture {
        self.motion.as_ref().map_or_else(|| self.still.at_rest(), |motion| motion.picture(&self.still))
    }

    pub fn configure(&mut self, change: impl FnOnce(&mut Settings)) {
        let old = self.settings;
        change(&mut self.settings);
        if self.settings != old {
            self.show((self.settings.area == old.area).then_some(Transition::Reframe));
        }
    }

    /// Keeps to one function or to a range of steps. With neither, the view follows the steps through the module.
    pub fn narrow_to(&mut self, function: Option<usize>, range: Option<(usize, usize)>) {
        self.playlist = Rc::new(Playlist::new(self.playlist.outline.clone(), function, range));
        self.start_at(self.step);
    }

    /// Shows a step without any motion.
    pub fn start_at(&mut self, step: usize) {
        self.step = self.playlist.within_range(step);
        self.show(None);
    }

    /// With None, the view follows the steps through the module.
    pub fn choose_function(&mut self, function: Option<usize>) {
        self.step = 0;
        self.playing = false;
        self.narrow_to(function, self.playlist.range);
    }

    pub fn go_to(&mut self, step: usize) {
        let (from, to) = (self.step, self.playlist.within_range(step));
        if from == to {
            self.motion = None;
            return;
        }
        self.step = to;
        self.attended = None;
        (self.study.question, self.study.verdict, self.study.highlight, self.study.has_overlay) = Default::default();
        self.toggled.retain(|&(_, is_open)| is_open);
        self.show(Some(match to {
            _ if !self.playlist.shows_together(from, to) => Transition::Jump,
            _ if to == self.playlist.after(from) => Transition::Forward,
            _ if to == self.playlist.before(from) => Transition::Backward,
            _ => Transition::Jump,
        }));
    }

    /// Goes where `choose` says, and stops playing: the user has taken over.
    pub fn navigate(&mut self, choose: impl FnOnce(&Playlist, usize) -> usize) {
        self.playing = false;
        self.go_to(choose(&self.playlist, self.step));
    }

    pub fn toggle_playing(&mut self) {
        self.playing = !self.playing;
        if self.playing {
            self.go_to(if self.is_at_end() { self.playlist.first() } else { self.playlist.after(self.step) });
            self.playing = !self.is_at_end();
        }
    }

    /// While playing: how long to wait before [`Self::play_on`].
    pub fn hold_ms(&self) -> Option<f64> {
        let words = plain(&self.still.scene.caption.what).split_whitespace().count();
        self.playing.then_some(HOLD_MS + HOLD_PER_WORD_MS * words as f64)
    }

    pub fn play_on(&mut self) {
        self.go_to(self.playlist.after(self.step));
        self.playing = !self.is_at_end();
    }

    fn is_at_end(&self) -> bool {
        self.playlist.after(self.step) == self.step
    }

    pub fn toggle_block(&mut self, id: u32) {
        let Some(block) = self.still.scene.graph.blocks.iter().find(|block| block.id == id) else { return };
        // A block that the step has opened to its changed lines first opens in full.
        let opens = block.lines.is_empty() || !self.toggled.contains(&(id, true));
        self.toggled.retain(|toggle| toggle.0 != id);
        self.toggled.push((id, opens));
        self.attended = opens.then_some(id);
        self.show(Some(Transition::Reframe));
    }

    pub fn drag(&mut self, by: Point) {
        self.motion = None;
        self.still.camera = self.still.camera.dragged(by);
    }

    pub fn look_at(&mut self, center: Point) {
        self.motion = None;
        self.still.camera.center = center;
    }

    pub fn zoom(&mut self, factor: f32, pivot: Point) {
        self.motion = None;
        self.settings.camera = CameraMode::Zoomed;
        self.still.camera = self.still.camera.zoomed(factor, pivot);
    }

    /// Sets the camera's mode, and undoes any panning.
    pub fn frame(&mut self, mode: CameraMode) {
        self.settings.camera = mode;
        self.show(Some(Transition::Reframe));
    }

    pub fn is_moving(&self) -> bool {
        self.motion.is_some()
    }

    /// Lets the motion catch up with a clock that counts milliseconds. Says whether the picture has changed:
    /// the first tick only starts the motion's clock.
    pub fn tick(&mut self, now: f64) -> bool {
        let was_running = self.motion.as_ref().is_some_and(Motion::has_started);
        self.motion.take_if(|motion| motion.advance(now)).is_some() || was_running
    }

    fn show(&mut self, transition: Option<Transition>) {
        let still = self.compose();
        let from = std::mem::replace(&mut self.still, still);
        self.motion = transition
            .filter(|_| !self.settings.reduced_motion)
            .map(|transition| Motion::new(transition, from, &self.still));
        self.refresh_study();
    }

    fn compose(&mut self) -> Still {
        let (Settings { area, with_listing, camera: mode, .. }, split) = (self.settings, self.is_split());
        let after_pane = |before_width: f32| Size { width: area.width - before_width, ..area };
        let half = if split { (area.width / 2.0).floor() } else { 0.0 };
        let may_widen = split && !self.step.checked_sub(1).is_some_and(|index| self.outline().steps[index].has_edits);
        let least = if may_widen { THUMBNAIL_WIDTH.min(half) } else { half };
        let scene = Rc::new(self.director.scene(&Shot {
            step: self.step,
            function: self.playlist.function_at(self.step),
            toggled: self.toggled.clone(),
            attended: self.attended,
            // Each block that could be an answer must be there to click.
            fold_to: (mode == CameraMode::Follow && self.study.question.is_none()).then(|| after_pane(least)),
            with_listing,
        }));
        let is_widened = may_widen && scene.graph.needs_width(after_pane(half), after_pane(least));
        let before_width = if is_widened { least } else { half };
        let (graph, pane) = (&scene.graph, after_pane(before_width));
        let camera = match mode {
            CameraMode::Follow if self.study.question.is_some() => Camera::overview(graph, pane, self.still.camera),
            CameraMode::Follow if self.study.is_presenting => {
                Camera::following(graph, pane, self.still.camera).enlarged(graph, pane, PRESENTING_ZOOM)
            }
            CameraMode::Follow => Camera::following(graph, pane, self.still.camera),
            CameraMode::Fit => Camera::fitting(graph.bounds, pane),
            CameraMode::Zoomed => self.still.camera.panned_to(graph, pane),
        };
        Still { scene, camera, before_width, is_widened }
    }
}
