//! Makes the same `Input` of the keys and characters that each system reports in its own way.

use minifb::Key as Raw;

use crate::base::{
    input::{Input, Key},
    text::latin,
};

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    X11,
    Windows,
    Mac,
}

impl System {
    pub const THIS: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::Mac
    } else {
        Self::X11
    };
}

/// macOS types arrows and function keys as these.
const MAC_FUNCTION_KEYS: std::ops::RangeInclusive<char> = '\u{f700}'..='\u{f8ff}';

pub struct Keyboard {
    system: System,
    /// Each key by itself, so that one Ctrl can come up while the other stays down.
    down: Vec<Raw>,
    /// The last command, until a key comes up.
    command: Option<char>,
    pub inputs: Vec<Input>,
}

fn key_of(raw: Raw) -> Option<Key> {
    Some(match raw {
        Raw::Left => Key::Left,
        Raw::Right => Key::Right,
        Raw::Up => Key::Up,
        Raw::Down => Key::Down,
        Raw::LeftShift | Raw::RightShift => Key::Shift,
        Raw::LeftCtrl | Raw::RightCtrl | Raw::LeftSuper | Raw::RightSuper => Key::Ctrl,
        Raw::Escape => Key::Escape,
        Raw::Enter | Raw::NumPadEnter => Key::Enter,
        Raw::Backspace => Key::Backspace,
        Raw::Delete => Key::Delete,
        Raw::Home => Key::Home,
        Raw::End => Key::End,
        Raw::Tab => Key::Tab,
        _ if (Raw::A..=Raw::Z).contains(&raw) => Key::Letter(char::from(b'a' + (raw as u8 - Raw::A as u8))),
        _ if (Raw::F1..=Raw::F12).contains(&raw) => Key::Function(1 + (raw as u8 - Raw::F1 as u8)),
        _ => return None,
    })
}

impl Keyboard {
    pub fn new(system: System) -> Self {
        Self { system, down: Vec::new(), command: None, inputs: Vec::new() }
    }

    fn holds(&self, key: Key) -> bool {
        self.down.iter().any(|&raw| key_of(raw) == Some(key))
    }

    fn holds_cmd(&self) -> bool {
        self.system == System::Mac
            && self.down.iter().any(|raw| matches!(raw, Raw::LeftSuper | Raw::RightSuper))
    }

    fn held_letter(&self) -> Option<char> {
        self.down
            .iter()
            .rev()
            .find_map(|&raw| if let Key::Letter(letter) = key_of(raw)? { Some(letter) } else { None })
    }

    pub fn forget(&mut self) {
        (self.down, self.command) = (Vec::new(), None);
    }

    /// `with_alt` is for Windows, where minifb reports no Alt and keeps Alt+F4 from closing the window.
    pub fn key(&mut self, raw: Raw, down: bool, with_alt: bool) {
        let (was_down, had_cmd) = (self.down.contains(&raw), self.holds_cmd());
        self.down.retain(|&other| other != raw);
        self.down.extend(down.then_some(raw));
        // macOS reports every modifier whenever one changes.
        if was_down && !down {
            self.command = None;
        }
        match key_of(raw) {
            Some(Key::Function(4)) if down && with_alt => self.inputs.push(Input::Quit),
            Some(key @ (Key::Ctrl | Key::Shift)) if down != was_down => {
                self.inputs.push(Input::Key(key, self.holds(key)))
            }
            Some(Key::Ctrl | Key::Shift) | None => {}
            Some(key) => self.inputs.push(Input::Key(key, down)),
        }
        if self.system != System::Mac {
            return;
        }
        // There Ctrl types nothing, and no key is seen to come up while Cmd is held.
        if let Some(Key::Letter(letter)) =
            key_of(raw).filter(|_| down && self.holds(Key::Ctrl) && !self.holds_cmd())
        {
            self.command(letter);
        }
        if had_cmd && !self.holds_cmd() {
            let stuck =
                self.down.iter().copied().filter(|&raw| !matches!(key_of(raw), Some(Key::Ctrl | Key::Shift)));
            stuck.collect::<Vec<_>>().into_iter().for_each(|raw| self.key(raw, false, false));
        }
    }

    /// Commands go by what is typed and not by the key's place, so they follow the layout.
    pub fn typed(&mut self, typed: char) {
        match (self.holds(Key::Ctrl), typed) {
            (true, '\u{1}'..='\u{1a}') => self.command(char::from(b'a' - 1 + typed as u8)),
            _ if typed.is_control() || MAC_FUNCTION_KEYS.contains(&typed) => {}
            // On Windows AltGr comes as Ctrl, and the real Ctrl types only control characters.
            (true, _) if self.system != System::Windows => {
                let letter = Some(typed.to_ascii_lowercase())
                    .filter(char::is_ascii)
                    .or(latin(typed))
                    .or(self.held_letter());
                letter.into_iter().for_each(|letter| self.command(letter));
            }
            _ => {
                // X11 reports no key for a letter that is not Latin, so it counts as a tap.
                let tap = latin(typed).filter(|_| self.held_letter().is_none());
                self.inputs.extend(
                    tap.into_iter()
                        .flat_map(|it| [true, false].map(|down| Input::Key(Key::Letter(it), down))),
                );
                self.inputs.push(Input::Char(typed));
            }
        }
    }

    fn command(&mut self, letter: char) {
        if self.command.replace(letter) != Some(letter) || matches!(letter, 'z' | 'y') {
            self.inputs.push(Input::Command(letter));
        }
    }
}
