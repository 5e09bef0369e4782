//! The explorer and the atlas in the window, and what the world's note keeps of them.
//!
//! Each line of the note is a word and then its value. A recording sets the note to one line, `replay`, whenever the
//! controls change.

#[cfg(test)]
mod tests;

use grainfall::{CellPos, Edit, World};

use super::{
    App,
    atlas::Atlas,
    keys::{GEAR, direction},
};
use crate::{
    base::input::Key,
    explorer::{Controls, Explorer},
};

/// The view makes up this share of its distance from the explorer in a tick.
const EASING: f64 = 0.12;
const LEAST_ZOOM: f64 = 3.0;
/// The region is looked up once in so many ticks, and counts once it has been found twice running.
const LOOK_EVERY: u64 = 20;
const TITLE_TICKS: u64 = 220;

#[derive(Default)]
pub struct Journey {
    pub explorer: Option<Explorer>,
    /// It follows a recording, which makes its edits.
    is_replayed: bool,
    /// Keys that have gone down since the last tick, and may be up again.
    pub tapped: Vec<Key>,
    atlas: Atlas,
    /// As JSON, unless it has changed.
    atlas_text: Option<String>,
    found: String,
    pub region: String,
    entered: u64,
}

pub fn value<'a>(note: &'a str, word: &str) -> Option<&'a str> {
    note.lines().find_map(|line| line.strip_prefix(word)?.strip_prefix(' '))
}

fn explorer_in(world: &World, word: &str) -> Option<Explorer> {
    serde_json::from_str::<Explorer>(value(world.note(), word)?).ok().filter(|it| it.is_sound(world))
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

impl Journey {
    pub fn of(world: &World) -> Self {
        let atlas = value(world.note(), "atlas").and_then(|text| serde_json::from_str(text).ok());
        let mut journey = Self {
            explorer: explorer_in(world, "explorer"),
            atlas: atlas.unwrap_or_default(),
            ..Self::default()
        };
        journey.follow_recording(world);
        journey
    }

    fn follow_recording(&mut self, world: &World) {
        if value(world.note(), "replay").is_some() {
            (self.explorer, self.is_replayed) = (explorer_in(world, "replay"), true);
        }
    }

    /// The recording then moves the simulated region too.
    pub fn is_in_replay(&self) -> bool {
        self.is_replayed && self.explorer.is_some()
    }

    pub fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    pub fn atlas_mut(&mut self) -> &mut Atlas {
        self.atlas_text = None;
        &mut self.atlas
    }

    /// The name of a region that has just been entered.
    pub fn title(&self, tick: u64) -> Option<&str> {
        (tick.wrapping_sub(self.entered) < TITLE_TICKS && !self.region.is_empty()).then_some(&self.region)
    }
}

impl App {
    pub(super) fn write_note(&mut self) {
        let (journey, mut note) = (&mut self.journey, self.view.note());
        note.extend(journey.explorer.as_ref().map(|it| format!("\nexplorer {}", json(it))));
        if self.world.is_endless() {
            if journey.atlas.see(self.view.camera().rect()) {
                journey.atlas_text = None;
            }
            note.extend(["\natlas ", journey.atlas_text.get_or_insert_with(|| json(&journey.atlas))]);
        }
        self.world.set_note(note);
    }

    pub(super) fn record_explorer(&mut self) {
        self.files.note(&self.world, &Edit::note(&format!("replay {}", json(&self.journey.explorer))));
    }

    /// Where the player is.
    pub fn here(&self) -> CellPos {
        self.journey.explorer.as_ref().map_or(self.view.centre(), Explorer::centre)
    }

    pub fn toggle_explorer(&mut self) {
        match self.journey.explorer.take() {
            Some(_) => self.record_explorer(),
            None => {
                self.drop_explorer(if self.pointer_in_window() { self.cell() } else { self.view.centre() });
                while self.journey.explorer.is_some() && self.view.zoom.scale() < LEAST_ZOOM {
                    self.zoom(1);
                }
            }
        }
    }

    fn drop_explorer(&mut self, near: CellPos) {
        (self.journey.explorer, self.journey.is_replayed) = (Explorer::new(&self.world, near), false);
        if self.journey.explorer.is_none() {
            self.say("There is no room for the explorer there.");
        }
        self.record_explorer();
    }

    /// Takes the view there, and the explorer with it.
    pub fn travel(&mut self, to: CellPos) {
        self.jump(|view| view.go_to(to));
        if self.journey.explorer.is_some() {
            self.drop_explorer(self.view.centre());
        }
    }

    pub fn toggle_light(&mut self) {
        self.journey.explorer.iter_mut().for_each(|it| it.has_light ^= true);
        self.record_explorer();
    }

    fn wishes(&mut self, from: CellPos) -> Controls {
        let mut keys = std::mem::take(&mut self.journey.tapped);
        keys.extend(&self.held);
        keys.retain(|_| !self.holds(Key::Ctrl));
        let way = |of: fn((i32, i32)) -> i32| {
            [1, -1].into_iter().filter(|&way| keys.iter().any(|&key| of(direction(key)) == way)).sum()
        };
        let [digs, sprays, throws] = GEAR.map(|letter| keys.contains(&Key::Letter(letter)));
        let (mut controls, to) = (
            Controls { across: way(|it| it.0), down: way(|it| it.1), digs, sprays, throws, aim: (0, 0) },
            self.cell(),
        );
        controls.aim_along(f64::from(to.x) - f64::from(from.x), f64::from(to.y) - f64::from(from.y));
        controls
    }

    /// Its part of a tick, before the world's.
    pub(super) fn move_explorer(&mut self) {
        let wishes = self.wishes(self.here());
        let Some(explorer) = &mut self.journey.explorer else { return };
        self.journey.is_replayed &= wishes == Controls::default();
        if !self.journey.is_replayed {
            let works = |it: Controls| it.digs || it.sprays || it.throws;
            let before = std::mem::replace(&mut explorer.controls, wishes);
            let edits = explorer.edits(&self.world, self.tools.material);
            if works(wishes) && !works(before) {
                self.edit(&Edit::mark());
            }
            // One that is refused, such as loosening where there are no bodies, is nothing to tell the player.
            for edit in edits {
                self.world.apply(&edit).into_iter().for_each(|()| self.files.note(&self.world, &edit));
            }
            (wishes != before).then(|| self.record_explorer());
        }
        self.journey.explorer.iter_mut().for_each(|it| it.step(&self.world));
    }

    /// After the world's part of a tick.
    pub(super) fn keep_up(&mut self) {
        self.journey.follow_recording(&self.world);
        if value(self.world.note(), "replay").is_some() {
            self.write_note();
        }
        if self.journey.explorer.is_some() {
            self.view.ease_towards(self.here(), EASING);
        }
        if self.world.tick().is_multiple_of(LOOK_EVERY) {
            let (name, journey) =
                (self.world.region(self.here()).map(|it| it.name).unwrap_or_default(), &mut self.journey);
            if std::mem::replace(&mut journey.found, name.clone()) == name && journey.region != name {
                (journey.region, journey.entered) = (name, self.world.tick());
            }
        }
    }

    pub fn set_climate(&mut self, climate: grainfall::Climate) {
        self.edit_once(&Edit::climate(climate));
    }
}
