//! What the keyboard does. Letter commands need a layout that types Latin letters.

use grainfall::{CellPos, Look, Stamp};

use super::{
    App,
    prompt::{Prompt, Question},
    tools::{TOOLS, Tool},
};
use crate::base::{input::Key, text::numbers};

/// The keys besides those of the tools.
pub const HELP: [(&str, &str); 28] = [
    ("Left, right button", "Paint, erase"),
    ("Wheel, [ ]", "Brush size"),
    ("1 to 9", "Sand, water, steel and more"),
    ("/", "Search the materials"),
    ("O", "Replace only what you start on"),
    ("P", "Paint solids loose"),
    ("Arrows, WASD, ZQSD", "Scroll; faster with Shift"),
    ("Middle button", "Drag the view"),
    ("+ -, Ctrl+wheel", "Zoom"),
    ("J", "Jump to a position"),
    ("Home", "Back to the start"),
    ("Space", "Pause"),
    (".", "One tick"),
    ("< >", "Slower, faster"),
    ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
    ("Ctrl+C, Ctrl+X, Ctrl+V", "Copy, cut, paste"),
    ("T, V", "Turn or flip what you paste"),
    ("Ctrl+E, Ctrl+O", "Save a stamp, place one"),
    ("Delete", "Clear the selection, or the view"),
    ("Esc", "Cancel"),
    ("Tab, N", "Palette, minimap"),
    ("F1, ?", "This help"),
    ("F2, F6", "Screenshot, start or stop a GIF"),
    ("F3", "Chunks and dirty rectangles"),
    ("F4, F5, F7", "Flat colours, heat view, air view"),
    ("Ctrl+S", "Save"),
    ("Ctrl+N", "New world; the old one is kept"),
    ("Ctrl+Q", "Save and quit"),
];

/// How long a key counts as held when it goes down.
const TAP_SECONDS: f64 = 0.01;
/// The limits of `App::speed`.
const SLOWEST: i32 = -4;
const FASTEST: i32 = 3;

const NUMBERED: [&str; 9] = ["sand", "water", "steel", "oil", "wood", "fire", "lava", "gunpowder", "plant"];
/// What the first digit keys give on AZERTY without Shift.
const AZERTY_DIGITS: &str = "&é\"'(";

/// The way that a key scrolls. Z and Q are where AZERTY has W and A.
pub(super) fn direction(key: Key) -> (i32, i32) {
    match key {
        Key::Left | Key::Letter('a' | 'q') => (-1, 0),
        Key::Right | Key::Letter('d') => (1, 0),
        Key::Up | Key::Letter('w' | 'z') => (0, -1),
        Key::Down | Key::Letter('s') => (0, 1),
        _ => (0, 0),
    }
}

impl App {
    pub(super) fn key(&mut self, key: Key) {
        let toggled = |look| if self.look == look { Look::Natural } else { look };
        match key {
            Key::Letter(letter) if self.holds(Key::Ctrl) => self.command(letter),
            Key::Escape => {
                self.help = false;
                self.prompt = None;
                self.tools.stroke = None;
                self.tools.selection = None;
                self.tools.tool = Tool::Brush;
            }
            Key::Enter => self.answer(),
            Key::Backspace => self.prompt.iter_mut().for_each(|prompt| _ = prompt.text.pop()),
            Key::Delete if self.prompt.is_none() => self.clear(),
            Key::Home => {
                let home =
                    if self.world.is_endless() { CellPos::default() } else { self.world.bounds().centre() };
                self.jump(|view| view.go_to(home));
            }
            Key::Tab => self.palette.hidden ^= true,
            Key::Function(1) => self.help ^= true,
            Key::Function(2) => self.files.wants_screenshot = true,
            Key::Function(3) => self.overlay ^= true,
            Key::Function(4) => self.look = toggled(Look::Flat),
            Key::Function(5) => self.look = toggled(Look::Heat),
            Key::Function(6) => self.toggle_animation(),
            Key::Function(7) => self.look = toggled(Look::Air),
            // A tap that is over within one frame still moves the view.
            _ => self.scroll(&[key], TAP_SECONDS),
        }
    }

    fn command(&mut self, letter: char) {
        // Ctrl may come up first, and the letter must not then start to scroll.
        self.held.retain(|held| *held != Key::Letter(letter));
        match letter {
            'z' => self.undo(!self.holds(Key::Shift)),
            'y' => self.undo(false),
            'c' | 'x' => self.copy(letter == 'x'),
            'v' => self.start_pasting(),
            'e' => self.save_stamp(),
            'o' => {
                self.prompt = Some(Prompt { question: Question::Stamp, text: self.files.last_stamp.clone() })
            }
            's' => self.save(),
            'n' => self.start_anew(),
            'q' => self.quitting = true,
            _ => {}
        }
    }

    pub(super) fn typed(&mut self, typed: char) {
        if let Some(prompt) = &mut self.prompt {
            prompt.text.push(typed);
            self.palette.scrolled = 0;
            return;
        }
        let digit = "123456789".find(typed).or(AZERTY_DIGITS.chars().position(|key| key == typed));
        if let Some(material) = digit.and_then(|index| self.world.materials().id(NUMBERED[index]).ok()) {
            return self.choose(material);
        }
        let ask = |question| Some(Prompt { question, text: String::new() });
        let reshaped = |change: fn(&Stamp) -> Stamp| self.tools.clipboard.as_ref().map(change);
        match typed.to_ascii_lowercase() {
            ' ' => self.paused ^= true,
            '.' => {
                self.paused = true;
                self.tick();
            }
            '+' | '=' => self.zoom(1),
            '-' | '_' => self.zoom(-1),
            ']' => self.tools.resize(1),
            '[' => self.tools.resize(-1),
            '>' => self.speed = (self.speed + 1).min(FASTEST),
            '<' => self.speed = (self.speed - 1).max(SLOWEST),
            '?' => self.help ^= true,
            '/' => self.prompt = ask(Question::Material),
            'j' => self.prompt = ask(Question::Position),
            'n' => self.minimap ^= true,
            'o' => self.tools.replace_only ^= true,
            'p' => self.toggle_loose(),
            't' => self.tools.clipboard = reshaped(Stamp::rotated),
            'v' => self.tools.clipboard = reshaped(Stamp::flipped),
            key => TOOLS.iter().filter(|tool| tool.key == key).for_each(|tool| self.tools.tool = tool.tool),
        }
    }

    fn answer(&mut self) {
        let best = self.listed().first().map(|material| material.id());
        let Some(Prompt { question, text }) = self.prompt.take() else { return };
        match (question, best, numbers(&text, &[',', ';'])) {
            (Question::Material, Some(material), _) => self.choose(material),
            (Question::Material, None, _) => self.say(format!("No material matches `{text}`.")),
            (Question::Position, _, Some([x, y])) => self.jump(|view| view.go_to(CellPos::new(x, y))),
            (Question::Position, _, None) => self.say(format!(
                "Type two whole numbers within {} of 0, such as 5000, -200.",
                grainfall::WORLD_LIMIT
            )),
            (Question::Stamp, ..) => self.load_stamp(text.trim()),
        }
    }
}
