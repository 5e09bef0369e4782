//! The sandbox as plain state: it takes `Input` and time, and needs no window.

pub mod atlas;
mod files;
pub mod journey;
pub mod keys;
pub mod machines;
pub mod meter;
pub mod palette;
mod saving;
mod stamps;
mod strokes;
#[cfg(test)]
pub mod tests;
pub mod tools;
pub mod view;
mod worlds;

use std::time::{Duration, Instant};

use files::Files;
use grainfall::{Edit, Look, World};
use meter::Meter;
use saving::Saving;
use tools::{Tool, Tools};
use view::View;

use crate::{
    base::input::{Button, Input, Key},
    files::settings::Settings,
};

const TICKS_PER_SECOND: f64 = 60.0;
/// The most time that the simulation catches up on, in seconds.
const MAX_LAG: f64 = 0.25;
/// In pixels a second.
const SCROLL_SPEED: f64 = 600.0;
/// How many times as fast the view scrolls with Shift.
const SHIFT_FACTOR: f64 = 4.0;
/// The most notches of the wheel that count at once.
const MAX_NOTCHES: f32 = 50.0;
const MESSAGE_TIME: Duration = Duration::from_secs(6);

pub struct Message {
    pub text: String,
    since: Instant,
}

/// What stands in the place of the palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawer {
    Worlds,
    Scenes,
    Stamps,
    Settings,
    Help,
}

/// A line of the interface that a key asks the user to type in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Material,
    Position,
    Stamp,
    Name,
}

pub struct App {
    pub world: World,
    pub view: View,
    pub tools: Tools,
    pub settings: Settings,
    pub meter: Meter,
    pub journey: journey::Journey,
    pub files: Files,
    pub drawer: Option<Drawer>,
    /// The interface takes it.
    pub question: Option<Question>,
    pub look: Look,
    pub paused: bool,
    /// Ticks run at two to this power times the normal rate.
    pub speed: i32,
    pub palette: bool,
    /// The pixels that the palette covers, from the left.
    covered: f64,
    /// Whether the view is to make room for the palette, once that has been laid out.
    pub steps_aside: bool,
    pub overlay: bool,
    pub minimap: bool,
    /// The large map, in place of the minimap.
    pub map: bool,
    pub message: Option<Message>,
    pub pointer: (i32, i32),
    /// Counts inputs, edits and messages, so that the interface can tell when to look again.
    pub revision: u64,
    pub quitting: bool,
    saving: Saving,
    held: Vec<Key>,
    dragging: bool,
    wheel: f32,
    owed: f64,
}

impl App {
    pub fn new(world: World, size: (u32, u32), zoom: Option<u32>) -> Self {
        let mut app = Self {
            view: View::new(&world, size, zoom),
            tools: Tools::new(world.materials()),
            minimap: world.is_endless(),
            map: false,
            journey: journey::Journey::of(&world),
            world,
            settings: Settings::default(),
            meter: Meter::default(),
            files: Files::default(),
            drawer: None,
            question: None,
            look: Look::Natural,
            paused: false,
            speed: 0,
            palette: true,
            covered: 0.0,
            steps_aside: false,
            overlay: false,
            message: None,
            pointer: (-1, -1),
            revision: 0,
            quitting: false,
            saving: Saving::default(),
            held: Vec::new(),
            dragging: false,
            wheel: 0.0,
            owed: 0.0,
        };

        app.say(
            "Paint with the mouse, and scroll with the arrows. Enter drops an explorer, F10 opens the menu, and F1 shows every key.",
        );
        app
    }

    pub fn say(&mut self, message: impl ToString) {
        self.revision += 1;
        self.message = Some(Message { text: message.to_string(), since: Instant::now() });
    }

    /// Applies and records an edit, or says why it was refused.
    fn edit(&mut self, edit: &Edit) {
        self.revision += 1;
        match self.world.apply(edit) {
            Ok(()) => self.files.note(&self.world, edit),
            Err(error) => self.say(error),
        }
    }

    /// An edit that is a step of undo by itself, unless it is refused.
    fn edit_once(&mut self, edit: &Edit) {
        match self.world.apply_marked(edit) {
            Ok(()) => [&Edit::mark(), edit].into_iter().for_each(|edit| self.files.note(&self.world, edit)),
            Err(error) => self.say(error),
        }
    }

    fn undo(&mut self, back: bool) {
        self.tools.stroke = None;
        match (back, self.world.history()) {
            (true, (0, _)) => self.say("Nothing to undo."),
            (false, (_, 0)) => self.say("Nothing to redo."),
            _ => self.edit(&if back { Edit::undo() } else { Edit::redo() }),
        }
    }

    pub fn handle(&mut self, input: Input) {
        self.revision += 1;
        match input {
            // A minimised window may report no size at all.
            Input::Resize(0, _) | Input::Resize(_, 0) => {}
            Input::Resize(width, height) if (width, height) == self.view.size => {}
            Input::Resize(width, height) => self.jump(|view| view.size = (width, height)),
            Input::Pointer(x, y) => {
                let (before_x, before_y) = std::mem::replace(&mut self.pointer, (x, y));
                if self.dragging {
                    self.view.scroll(f64::from(before_x - x), f64::from(before_y - y));
                }
                self.drag(false);
            }
            Input::Button(Button::Middle, down) => self.dragging = down,
            Input::Button(Button::Left, down)
                if self.tools.tool == Tool::Pan && self.tools.stroke.is_none() =>
            {
                self.dragging = down
            }
            Input::Button(button, true) => self.press(button),
            Input::Button(button, false) => {
                self.dragging &= button != Button::Left;
                self.release(button);
            }
            Input::Wheel(notches) => {
                self.wheel += notches;
                let whole = self.wheel.trunc();
                self.wheel -= whole;
                (0..whole.abs().min(MAX_NOTCHES) as u32).for_each(|_| self.turn_wheel(whole.signum() as i32));
            }
            Input::Key(key, down) => {
                let is_repeat = self.held.extract_if(.., |held| *held == key).count() > 0;
                self.held.extend(down.then_some(key));
                if down && !is_repeat {
                    self.journey.tapped.extend(Some(key).filter(|_| !self.paused));
                    self.key(key);
                }
            }
            Input::Char(typed) => self.typed(typed),
            Input::Command(letter) => self.command(letter),
            Input::FocusLost => {
                self.held.clear();
                self.dragging = false;
                self.tools.stroke = None;
            }
            Input::Quit => self.quitting = true,
        }
    }

    /// Whether nothing will move until there is input.
    pub fn is_idle(&self) -> bool {
        self.paused && self.held.is_empty() && self.files.animation.is_none()
    }

    pub fn holds(&self, key: Key) -> bool {
        self.held.contains(&key)
    }

    fn turn_wheel(&mut self, direction: i32) {
        if self.holds(Key::Ctrl) {
            self.zoom(direction);
        } else {
            self.tools.resize(direction);
        }
    }

    /// Moves the view at a stroke. A stroke in progress goes on from the new place, with no line to it.
    pub fn jump(&mut self, change: impl FnOnce(&mut View)) {
        change(&mut self.view);
        self.follow();
        let cell = self.cell();
        self.tools.stroke.iter_mut().for_each(|stroke| stroke.last = cell);
    }

    pub fn cover(&mut self, pixels: f64) {
        self.covered = pixels;
        if std::mem::take(&mut self.steps_aside) {
            self.view.step_aside(self.world.bounds(), pixels);
        }
    }

    fn zoom(&mut self, direction: i32) {
        let about = self.pointer_in_window().then_some(self.pointer);
        self.jump(|view| view.step_zoom(direction, about));
    }

    pub fn pointer_in_window(&self) -> bool {
        (0..self.view.size.0 as i32).contains(&self.pointer.0)
            && (0..self.view.size.1 as i32).contains(&self.pointer.1)
    }

    /// The cell under the pointer, or at the nearest edge of the window.
    pub fn cell(&self) -> grainfall::CellPos {
        let (width, height) = self.view.size;
        self.view
            .camera()
            .cell_at(self.pointer.0.clamp(0, width as i32 - 1), self.pointer.1.clamp(0, height as i32 - 1))
    }

    /// Tells the world where the view is.
    fn follow(&mut self) {
        self.view.keep_near(self.world.bounds());
        if self.view.simulated() != self.world.view() && !self.journey.is_in_replay() {
            self.edit(&Edit::view(self.view.simulated()));
        }
        self.write_note();
    }

    fn scroll(&mut self, keys: &[Key], seconds: f64) {
        if !self.holds(Key::Ctrl) && self.journey.explorer.is_none() {
            let distance = seconds * SCROLL_SPEED * if self.holds(Key::Shift) { SHIFT_FACTOR } else { 1.0 };
            let (dx, dy) = keys
                .iter()
                .map(|key| keys::direction(*key))
                .fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
            self.view.scroll(f64::from(dx.signum()) * distance, f64::from(dy.signum()) * distance);
        }
    }

    /// Lets time pass. Ticks that do not fit before `deadline` are owed, for up to `MAX_LAG`.
    pub fn advance(&mut self, elapsed: Duration, deadline: Option<Instant>) {
        let seconds = elapsed.as_secs_f64().min(MAX_LAG);
        self.scroll(&self.held.clone(), seconds);
        self.follow();
        self.drag(false);
        let rate = TICKS_PER_SECOND * 2f64.powi(self.speed);
        self.owed = if self.paused { 0.0 } else { (self.owed + seconds * rate).min(1.0 + rate * MAX_LAG) };
        // Rounding keeps one tick to a frame when the two clocks nearly agree.
        while self.owed >= 0.5 {
            self.owed -= 1.0;
            self.tick();
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                break;
            }
        }
        self.tend_checkpoints();
        self.tend_files();
        self.meter.update();
        self.revision +=
            u64::from(self.message.take_if(|message| message.since.elapsed() > MESSAGE_TIME).is_some());
    }

    fn tick(&mut self) {
        self.drag(true);
        self.move_explorer();
        let before = self.world.view();
        if let Err(error) = self.world.step() {
            self.say(error);
        }
        self.meter.note_tick(self.settings.performance.then(|| self.world.stats()));
        self.keep_up();
        // A scene's own `look` takes the window along.
        if self.world.view() != before && self.journey.explorer.is_none() {
            let centre = self.world.view().centre();
            self.jump(|view| view.go_to(centre));
        }
        self.tend_checkpoints();
    }
}
