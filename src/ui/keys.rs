//! The keyboard.

use web_sys::KeyboardEvent;

use super::Controller;
use super::parts::closest;
use crate::layout::Point;
use crate::player::{CameraMode, Player, Playlist};

pub const ZOOM_STEP: f32 = 1.25;

fn toggle_fit(player: &mut Player) {
    player.frame(if player.settings().camera == CameraMode::Fit { CameraMode::Follow } else { CameraMode::Fit });
}

pub fn handle(controller: &Controller, event: &KeyboardEvent) {
    if event.ctrl_key()
        || event.meta_key()
        || event.alt_key()
        || closest(event, "dialog, select, input, textarea").is_some()
    {
        return;
    }
    let command: fn(&mut Player) = match event.key().as_str() {
        "ArrowRight" | "ArrowDown" => Player::forward,
        "ArrowLeft" | "ArrowUp" => |player| player.navigate(Playlist::before),
        "PageDown" => |player| player.navigate(Playlist::next_phase),
        "PageUp" => |player| player.navigate(Playlist::previous_phase),
        "Home" => |player| player.navigate(|playlist, _| playlist.first()),
        "End" => |player| player.navigate(|playlist, _| playlist.last()),
        " " if closest(event, "button, summary").is_none() => Player::toggle_playing,
        "p" | "P" => |player| player.set_study(|study| study.is_presenting ^= true),
        "t" | "T" => |player| player.set_study(|study| study.is_open ^= true),
        "f" | "F" => toggle_fit,
        "+" | "=" => |player| player.zoom(ZOOM_STEP, Point::default()),
        "-" => |player| player.zoom(1.0 / ZOOM_STEP, Point::default()),
        _ => return,
    };
    let before = controller.player().step();
    controller.act(command);
    // At either end, the keys that scroll a page go back to doing that.
    if controller.player().step() != before
        || controller.player().study().question.is_some()
        || !matches!(event.key().as_str(), "ArrowDown" | "ArrowUp" | "PageDown" | "PageUp" | "Home" | "End")
    {
        event.prevent_default();
        // Documentation sites turn their pages on the arrows.
        event.stop_propagation();
    }
}
