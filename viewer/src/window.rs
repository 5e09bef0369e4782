//! The real window: it turns events into `Input`, and shows finished pictures. Nothing else knows minifb.
//!
//! minifb only polls the mouse buttons, so this thread does nothing slow and looks every four milliseconds.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use minifb::{InputCallback, Key as Raw, MouseButton, MouseMode, ScaleMode, WindowOptions};

use crate::{
    base::{
        input::{Button, Input, Key},
        signals,
    },
    ui::Picture,
};

const POLL: Duration = Duration::from_millis(4);
/// minifb does not repaint a window that is uncovered, so a still picture is shown again this often.
const REPAINT: Duration = Duration::from_secs(1);

const WHEEL_NOTCH: f32 = if cfg!(windows) { 12.0 } else { 2.0 };

pub struct Window {
    window: minifb::Window,
    inputs: Sender<Input>,
}

/// Sees every key, however short the tap.
struct Keyboard(Sender<Input>);

impl InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        if let Some(typed) = char::from_u32(code).filter(|typed| !typed.is_control()) {
            _ = self.0.send(Input::Char(typed));
        }
    }

    fn set_key_state(&mut self, raw: Raw, down: bool) {
        let key = match raw {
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
            Raw::Tab => Key::Tab,
            _ if (Raw::A..=Raw::Z).contains(&raw) => {
                Key::Letter(char::from(b'a' + (raw as u8 - Raw::A as u8)))
            }
            _ if (Raw::F1..=Raw::F12).contains(&raw) => Key::Function(1 + (raw as u8 - Raw::F1 as u8)),
            _ => return,
        };
        _ = self.0.send(Input::Key(key, down));
    }
}

impl Window {
    pub fn open(title: &str, (width, height): (u32, u32), inputs: Sender<Input>) -> Result<Self> {
        let options =
            WindowOptions { resize: true, scale_mode: ScaleMode::UpperLeft, ..WindowOptions::default() };
        let mut window =
            minifb::Window::new(title, width as usize, height as usize, options).map_err(|error| {
                anyhow!(
                    "cannot open a window ({error:?}). With no display, use `grainfall run SCENE --png FILE`"
                )
            })?;
        window.set_target_fps(0);
        window.set_input_callback(Box::new(Keyboard(inputs.clone())));
        Ok(Self { window, inputs })
    }

    /// Runs until `pictures` closes. Each picture goes back through `spent` once the next is shown.
    pub fn run(&mut self, pictures: &Receiver<Picture>, spent: &Sender<Picture>) -> Result<()> {
        let (mut shown, mut shown_at) = (None::<Picture>, Instant::now());
        let mut known = [None; 6];
        loop {
            let next = match pictures.recv_timeout(POLL) {
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                next => next.ok(),
            };
            match next.as_ref().or(shown.as_ref().filter(|_| shown_at.elapsed() > REPAINT)) {
                Some(Picture { pixels, size }) => {
                    self.window.update_with_buffer(pixels, size.0 as usize, size.1 as usize)?;
                    shown_at = Instant::now();
                }
                None => self.window.update(),
            }
            // On Windows, minifb keeps pointing at the last buffer, so that one must stay.
            if let Some(old) = next.and_then(|next| shown.replace(next)) {
                _ = spent.try_send(old);
            }
            self.report(&mut known);
        }
    }

    /// Sends whatever differs from what is `known`.
    fn report(&mut self, known: &mut [Option<Input>; 6]) {
        let (width, height) = self.window.get_size();
        let button = |raw, button| Some(Input::Button(button, self.window.get_mouse_down(raw)));
        let now = [
            Some(Input::Resize(width as u32, height as u32)),
            self.window.get_mouse_pos(MouseMode::Pass).map(|(x, y)| Input::Pointer(x as i32, y as i32)),
            button(MouseButton::Left, Button::Left),
            button(MouseButton::Middle, Button::Middle),
            button(MouseButton::Right, Button::Right),
            (!self.window.is_active()).then_some(Input::FocusLost),
        ];
        let changes = now.into_iter().zip(known).filter(|(now, known)| now != *known);
        let changes = changes.filter_map(|(now, known)| {
            *known = now;
            now
        });
        let wheel = self.window.get_scroll_wheel().map(|(_, up)| Input::Wheel(up / WHEEL_NOTCH));
        let quit = (!self.window.is_open() || signals::request().is_some()).then_some(Input::Quit);
        changes.chain(wheel).chain(quit).for_each(|input| _ = self.inputs.send(input));
    }
}
