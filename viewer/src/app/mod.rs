//! The sandbox as plain state: it takes `Input` and time, and needs no window.

mod files;
pub mod keys;
pub mod palette;
mod prompt;
mod saving;
#[cfg(test)]
mod tests;
pub mod tools;
pub mod view;

use std::time::{Duration, Instant};

use files::Files;
use grainfall::{Edit, Look, World};
use palette::Palette;
use prompt::Prompt;
use saving::Saving;
use tools::Tools;
use view::View;

use crate::base::input::{Button, Input, Key};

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

pub struct App {
    pub world: World,
    pub view: View,
    pub tools: Tools,
    pub palette: Palette,
    pub files: Files,
    pub prompt: Option<Prompt>,
    pub look: Look,
    pub paused: bool,
    /// Ticks run at two to this power times the normal rate.
    pub speed: i32,
    pub help: bool,
    pub overlay: bool,
    pub minimap: bool,
    pub message: Option<Message>,
    pub pointer: (i32, i32),
    /// Counts inputs, so that the screen can tell when to draw its panels again.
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
            world,
            palette: Palette::default(),
            files: Files::default(),
            prompt: None,
            look: Look::Natural,
            paused: false,
            speed: 0,
            help: false,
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
        app.choose(app.tools.material);
        app.say("Paint with the mouse, and scroll with the arrows. F1 shows every key.");
        app
    }

    pub fn say(&mut self, message: impl ToString) {
        self.message = Some(Message { text: message.to_string(), since: Instant::now() });
    }

    /// Applies and records an edit, or says why it was refused.
    fn edit(&mut self, edit: &Edit) {
        match self.world.apply(edit) {
            Ok(()) => self.files.note(&self.world, edit),
            Err(error) => self.say(error),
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
            Input::Button(button, true) => {
                if !std::mem::take(&mut self.help) && !self.click_panels() {
                    self.press(button);
                }
            }
            Input::Button(button, false) => self.release(button),
            Input::Wheel(notches) => {
                self.wheel += notches;
                let whole = self.wheel.trunc();
                self.wheel -= whole;
                (0..whole.abs().min(MAX_NOTCHES) as u32).for_each(|_| self.turn_wheel(whole.signum() as i32));
            }
            Input::Key(key, down) => {
                self.held.retain(|held| *held != key);
                if down {
                    self.held.push(key);
                    self.key(key);
                }
            }
            Input::Char(typed) if !self.holds(Key::Ctrl) => self.typed(typed),
            Input::Char(_) => {}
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

    fn holds(&self, key: Key) -> bool {
        self.held.contains(&key)
    }

    fn turn_wheel(&mut self, direction: i32) {
        if self.holds(Key::Ctrl) {
            self.zoom(direction);
        } else if !self.scroll_palette(direction) {
            self.tools.resize(direction);
        }
    }

    /// Moves the view at a stroke. A stroke in progress goes on from the new place, with no line to it.
    fn jump(&mut self, change: impl FnOnce(&mut View)) {
        change(&mut self.view);
        self.follow();
        let cell = self.cell();
        self.tools.stroke.iter_mut().for_each(|stroke| stroke.last = cell);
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
        if self.view.simulated() != self.world.view() {
            self.edit(&Edit::view(self.view.simulated()));
        }
        self.world.set_note(self.view.note());
    }

    fn scroll(&mut self, keys: &[Key], seconds: f64) {
        if self.prompt.is_none() && !self.holds(Key::Ctrl) {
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
        self.message.take_if(|message| message.since.elapsed() > MESSAGE_TIME);
    }

    fn tick(&mut self) {
        self.drag(true);
        let before = self.world.view();
        if let Err(error) = self.world.step() {
            self.say(error);
        }
        // A scene's own `look` takes the window along.
        if self.world.view() != before {
            let centre = self.world.view().centre();
            self.jump(|view| view.go_to(centre));
        }
        self.tend_checkpoints();
    }
}
