//! What the keyboard does.

use grainfall::{CellPos, Look, Stamp};

use super::{
    App, Drawer, Question,
    tools::{TOOLS, Tool},
};
use crate::base::{
    input::Key,
    text::{latin, numbers},
};

/// The keys besides those of the tools.
pub const HELP: &[(&str, &str)] = &[
    ("Left, right button", "Paint, erase"),
    ("Wheel, [ ]", "Brush size"),
    ("1 to 9", "Sand, water, steel and more"),
    ("/", "Search the materials"),
    ("O", "Replace only what you start on"),
    ("P", "Paint solids loose"),
    ("F9", "Paint loose matter over everything"),
    (";  ,", "Square brush, hollow shapes"),
    ("Arrows, WASD, ZQSD", "Scroll; faster with Shift"),
    ("Middle button", "Drag the view"),
    ("+ -, Ctrl+wheel", "Zoom"),
    ("Enter", "Drop an explorer, or take it away"),
    ("E, F, G, L", "It digs, sprays, throws, lights"),
    ("Ctrl+M", "Map and bookmarks"),
    ("J", "Jump to a position"),
    ("Home", "Back to the start"),
    ("Space", "Pause"),
    (".", "One tick"),
    ("< >", "Slower, faster"),
    ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
    ("Ctrl+C, Ctrl+X, Ctrl+V", "Copy, cut, paste"),
    ("T", "Turn a machine, or what you paste"),
    ("V", "Flip what you paste"),
    ("Ctrl+E, Ctrl+O", "Save a stamp, place one"),
    ("Delete", "Clear the selection, or the view"),
    ("Esc", "Cancel"),
    ("Tab, N", "Palette, minimap"),
    ("F1, ?", "This help"),
    ("F2, F6", "Screenshot, start or stop a GIF"),
    ("F3", "Chunks and dirty rectangles"),
    ("F4, F5, F7", "Flat colours, heat view, air view"),
    ("F8", "Performance"),
    ("F10", "Menu"),
    ("Ctrl+S, Ctrl+Shift+S", "Save, save as"),
    ("Ctrl+N", "New world; the old one is kept"),
    ("Ctrl+Q", "Save and quit"),
];

/// How long a key counts as held when it goes down.
const TAP_SECONDS: f64 = 0.01;
/// The limits of `App::speed`.
const SLOWEST: i32 = -4;
const FASTEST: i32 = 3;

/// The keys that dig, spray and throw. While there is an explorer they choose no tool.
pub const GEAR: [char; 3] = ['e', 'f', 'g'];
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
            Key::Escape => {
                (self.drawer, self.map) = (None, false);
                self.tools.stroke = None;
                self.tools.selection = None;
                self.tools.tool = Tool::Brush;
            }
            Key::Delete => self.clear(),
            Key::Enter => self.toggle_explorer(),
            Key::Home => {
                let home =
                    if self.world.is_endless() { CellPos::default() } else { self.world.bounds().centre() };
                self.travel(home);
            }
            Key::Tab => self.palette = self.drawer.take().is_some() || !self.palette,
            Key::Function(1) => self.toggle(Drawer::Help),
            Key::Function(2) => self.take_screenshot(),
            Key::Function(3) => self.overlay ^= true,
            Key::Function(4) => self.look = toggled(Look::Flat),
            Key::Function(5) => self.look = toggled(Look::Heat),
            Key::Function(6) => self.toggle_animation(),
            Key::Function(7) => self.look = toggled(Look::Air),
            Key::Function(8) => self.settings.performance ^= true,
            Key::Function(9) => self.settings.paint_over_all ^= true,
            Key::Function(10) => self.drawer = self.drawer.is_none().then_some(Drawer::Worlds),
            // A tap that is over within one frame still moves the view.
            _ => self.scroll(&[key], TAP_SECONDS),
        }
    }

    fn toggle(&mut self, drawer: Drawer) {
        self.drawer = Some(drawer).filter(|_| self.drawer != Some(drawer));
    }

    fn ask(&mut self, question: Question, drawer: Option<Drawer>) {
        (self.question, self.drawer) = (Some(question), drawer);
        // The key that asks must not scroll on while the user types.
        self.held.retain(|held| matches!(held, Key::Ctrl | Key::Shift));
    }

    pub(super) fn command(&mut self, letter: char) {
        // Ctrl may come up first, and the letter must not then start to scroll.
        self.held.retain(|held| !matches!(held, Key::Letter(_)));
        match letter {
            'z' => self.undo(!self.holds(Key::Shift)),
            'y' => self.undo(false),
            'c' | 'x' => self.copy(letter == 'x'),
            'v' => self.start_pasting(),
            'e' => {
                let outcome = self.save_stamp("");
                self.report(outcome);
            }
            'o' => self.ask(Question::Stamp, Some(Drawer::Stamps)),
            's' if self.holds(Key::Shift) => self.ask(Question::Name, Some(Drawer::Worlds)),
            's' => self.save(),
            'n' => {
                let outcome = self.start_anew();
                self.report(outcome);
            }
            'm' => self.map ^= true,
            'q' => self.quitting = true,
            _ => {}
        }
    }

    pub(super) fn typed(&mut self, typed: char) {
        let digit = "123456789".find(typed).or(AZERTY_DIGITS.chars().position(|key| key == typed));
        if let Some(material) = digit.and_then(|index| self.world.materials().id(NUMBERED[index]).ok()) {
            return self.choose(material);
        }
        // With a layout that is not Latin, a key does what it would with one.
        let held = self
            .held
            .iter()
            .rev()
            .find_map(|key| if let Key::Letter(letter) = key { Some(*letter) } else { None });
        let typed = latin(typed).or(held.filter(|_| !typed.is_ascii())).unwrap_or(typed);

        match typed.to_ascii_lowercase() {
            'l' if self.journey.explorer.is_some() => self.toggle_light(),
            key if self.is_explorers(key) => {}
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
            '?' => self.toggle(Drawer::Help),
            '/' => {
                self.palette = true;
                self.ask(Question::Material, None);
            }
            'j' => self.ask(Question::Position, self.drawer),
            ';' => self.tools.square ^= true,
            ',' => self.tools.hollow ^= true,
            'n' => self.minimap ^= true,
            'o' => self.tools.replace_only ^= true,
            'p' => self.toggle_loose(),
            't' => self.turn(),
            'v' => self.tools.clipboard = self.tools.clipboard.as_ref().map(Stamp::flipped),
            key => self.choose_tool(key),
        }
    }

    /// Whether a key works the explorer now, and not its tool.
    pub fn is_explorers(&self, key: char) -> bool {
        self.journey.explorer.is_some() && (key == 'l' || GEAR.contains(&key))
    }

    pub fn choose_tool(&mut self, key: char) {
        TOOLS.iter().filter(|tool| tool.key == key).for_each(|tool| self.tools.tool = tool.tool);
    }

    /// Returns whether it was a position.
    pub fn jump_to(&mut self, text: &str) -> bool {
        let position = numbers(text, &[',', ';']);
        match position {
            Some([x, y]) => self.travel(CellPos::new(x, y)),
            None => self.say(format!(
                "Type two whole numbers within {} of 0, such as 5000, -200.",
                grainfall::WORLD_LIMIT
            )),
        }
        position.is_some()
    }
}
