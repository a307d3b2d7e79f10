//! Connects a player to the browser's clocks and to the components that show it.

use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};

use gloo::render::{AnimationFrame, request_animation_frame};
use gloo::timers::callback::Timeout;
use yew::prelude::*;

use super::parts::media_matches;
use crate::ir::Global;
use crate::player::{CameraMode, Player, Settings, Study};
use crate::scene::pipeline_map::PipelineMap;
use crate::scene::{Trials, Walk};
use crate::trace::Trace;
use crate::workbench::Tuning;

#[derive(Default)]
struct Shared {
    player: RefCell<Player>,
    /// Shown in place of the picture.
    error: RefCell<Option<AttrValue>>,
    redraw: RefCell<Callback<()>>,
    on_step: Callback<usize>,
    /// Outlasts the run that it leads to.
    tuning: Cell<Option<Tuning>>,
    /// Asks for the code of Run it, while that has not been downloaded.
    fetch_runner: RefCell<Option<Callback<()>>>,
    /// Dropping either cancels it.
    next_frame: Cell<Option<AnimationFrame>>,
    next_step: Cell<Option<Timeout>>,
}

/// When any of this changes, the wait for the next step starts anew.
#[derive(PartialEq)]
struct Playback {
    step: usize,
    is_comparing: bool,
    hold_ms: Option<f64>,
}

impl Playback {
    fn of(player: &Player) -> Self {
        Self { step: player.step(), is_comparing: player.compared().is_some(), hold_ms: player.hold_ms() }
    }
}

#[derive(Clone, Default)]
pub struct Controller(Rc<Shared>);

impl PartialEq for Controller {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Controller {
    pub fn new(on_step: Callback<usize>) -> Self {
        Self(Rc::new(Shared { on_step, ..Shared::default() }))
    }

    pub fn player(&self) -> Ref<'_, Player> {
        self.0.player.borrow()
    }

    pub fn walks(&self, arguments: &str) -> Option<[Walk; 2]> {
        self.0.player.borrow_mut().walks(arguments)
    }

    pub(super) fn trials(&self, arguments: &str) -> Option<Trials> {
        self.0.player.borrow_mut().trials(arguments)
    }

    /// None says that the code has arrived.
    #[doc(hidden)]
    pub fn await_runner(&self, fetch: Option<Callback<()>>) {
        self.0.fetch_runner.replace(fetch);
        self.redraw();
    }

    /// If not, it is asked for.
    pub(super) fn has_runner(&self) -> bool {
        let Some(fetch) = &*self.0.fetch_runner.borrow() else { return true };
        fetch.emit(());
        false
    }

    pub(super) fn pipeline_map(&self) -> Rc<PipelineMap> {
        self.0.player.borrow_mut().pipeline_map()
    }

    /// None if no function is in view.
    pub(super) fn read_trace<T>(&self, read: impl FnOnce(&mut Trace, Global) -> T) -> Option<T> {
        let mut player = self.0.player.borrow_mut();
        let (trace, function) = player.lend_trace()?;
        Some(read(trace, function))
    }

    pub(super) fn tuning(&self) -> Option<Tuning> {
        self.0.tuning.get()
    }

    pub(super) fn set_tuning(&self, tuning: Option<Tuning>) {
        self.0.tuning.set(tuning);
    }

    /// Forgets what belongs to one input: the run of its code, and the option that was changed for it.
    pub fn forget_input(&self) {
        self.0.tuning.take();
        self.0.player.borrow_mut().set_study(|study| study.is_running = false);
    }

    pub fn error(&self) -> Option<AttrValue> {
        self.0.error.borrow().clone()
    }

    pub fn on_change(&self, redraw: Callback<()>) {
        self.0.redraw.replace(redraw);
    }

    /// Starts over with another player. `set_up` runs before anything is drawn or announced.
    pub fn load(&self, mut player: Player, set_up: impl FnOnce(&mut Player)) {
        let settings = Settings { camera: CameraMode::Follow, ..self.player().settings() };
        player.configure(|own| *own = settings);
        let Study { is_open, is_running, is_presenting, is_predicting, .. } = *self.player().study();
        let is_predicting = is_predicting && player.phases().is_none();
        player.set_study(|study| {
            *study = Study { is_open, is_running, is_presenting, is_predicting, ..Study::default() }
        });
        set_up(&mut player);
        self.reset(player, None);
    }

    pub fn fail(&self, message: String) {
        let mut empty = Player::default();
        empty.configure(|settings| *settings = self.player().settings());
        self.reset(empty, Some(message.into()));
    }

    fn reset(&self, player: Player, error: Option<AttrValue>) {
        self.0.player.replace(player);
        self.0.error.replace(error);
        self.0.next_step.take();
        self.redraw();
    }

    pub fn act(&self, command: impl FnOnce(&mut Player)) {
        let before = Playback::of(&self.player());
        let function = self.player().playlist().function;
        let reduced_motion = media_matches("(prefers-reduced-motion: reduce)");
        self.0.player.borrow_mut().configure(|settings| settings.reduced_motion = reduced_motion);
        command(&mut self.0.player.borrow_mut());
        let after = Playback::of(&self.player());
        if after != before {
            self.schedule_next_step(after.hold_ms);
        }
        self.redraw();
        // Last, because a listener may give the next command.
        if after.step != before.step || function != self.player().playlist().function {
            self.0.on_step.emit(after.step);
        }
    }

    /// Replaces the step that was scheduled before.
    fn schedule_next_step(&self, hold_ms: Option<f64>) {
        self.0.next_step.take();
        if let Some(hold_ms) = hold_ms {
            let play_on = self.later(|controller, ()| controller.act(Player::play_on));
            self.0.next_step.set(Some(Timeout::new(hold_ms as u32, move || play_on(()))));
        }
    }

    /// An event handler that gives one command.
    pub fn command<E>(&self, command: impl Fn(&mut Player) + 'static) -> Callback<E> {
        let controller = self.clone();
        Callback::from(move |_| controller.act(&command))
    }

    /// A callback for a timer, which must not keep the viewer alive.
    fn later<T>(&self, callback: fn(Self, T)) -> impl FnOnce(T) + use<T> {
        let shared: Weak<Shared> = Rc::downgrade(&self.0);
        move |argument| {
            if let Some(shared) = shared.upgrade() {
                callback(Self(shared), argument);
            }
        }
    }

    fn redraw(&self) {
        self.request_frame();
        self.0.redraw.borrow().emit(());
    }

    fn request_frame(&self) {
        let mut frame = self.0.next_frame.take();
        if frame.is_none() && self.player().is_moving() {
            frame = Some(request_animation_frame(self.later(Self::on_frame)));
        }
        self.0.next_frame.set(frame);
    }

    fn on_frame(self, now: f64) {
        self.0.next_frame.take();
        let has_changed = self.0.player.borrow_mut().tick(now);
        if has_changed {
            self.redraw();
        } else {
            self.request_frame();
        }
    }
}
