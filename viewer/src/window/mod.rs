//! The real window: it turns events into `Input`, and shows finished pictures. Nothing else knows minifb.
//!
//! minifb only polls the mouse buttons, so this thread does nothing slow and looks every four milliseconds.

mod keyboard;
pub mod system;
#[cfg(test)]
mod tests;
mod wheel;

use std::{
    cell::RefCell,
    rc::Rc,
    time::{Duration, Instant},
};

use anyhow::{Result, anyhow};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use keyboard::{Keyboard, System};
use minifb::{InputCallback, Key as Raw, MouseButton, MouseMode, ScaleMode, WindowOptions};
use wheel::Wheel;

use crate::{
    base::{
        input::{Button, Input},
        signals,
    },
    screen::Picture,
};

const POLL: Duration = Duration::from_millis(4);
/// minifb does not repaint a window that is uncovered, so a still picture is shown again this often.
const REPAINT: Duration = Duration::from_secs(1);

pub struct Window {
    window: minifb::Window,
    keyboard: Rc<RefCell<Keyboard>>,
    wheel: Wheel,
    is_active: bool,
    inputs: Sender<Input>,
}

/// Sees every key, however short the tap.
struct Listener(Rc<RefCell<Keyboard>>);

impl InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        char::from_u32(code).into_iter().for_each(|typed| self.0.borrow_mut().typed(typed));
    }

    fn set_key_state(&mut self, raw: Raw, down: bool) {
        self.0.borrow_mut().key(raw, down, system::is_alt_unreported_and_down());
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
        let keyboard = Rc::new(RefCell::new(Keyboard::new(System::THIS)));
        window.set_input_callback(Box::new(Listener(keyboard.clone())));
        Ok(Self { window, keyboard, wheel: Wheel::default(), is_active: false, inputs })
    }

    /// Runs until `pictures` closes. Each picture goes back through `spent` once the next is shown.
    pub fn run(&mut self, pictures: &Receiver<Picture>, spent: &Sender<Picture>) -> Result<()> {
        let (mut shown, mut shown_at) = (None::<Picture>, Instant::now());
        let mut known = [None; 5];
        loop {
            let next = match pictures.recv_timeout(POLL) {
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                next => next.ok(),
            };
            match next.as_ref().or(shown.as_ref().filter(|_| shown_at.elapsed() > REPAINT)) {
                Some(Picture { pixels, size, title }) => {
                    if shown.as_ref().is_none_or(|it| it.title != *title) {
                        self.window.set_title(title);
                    }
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
    fn report(&mut self, known: &mut [Option<Input>; 5]) {
        let (width, height) = self.window.get_size();
        let mut keys = std::mem::take(&mut self.keyboard.borrow_mut().inputs);
        // minifb has it the wrong way round on macOS.
        let is_active = self.window.is_active() != (System::THIS == System::Mac);
        if std::mem::replace(&mut self.is_active, is_active) && !is_active {
            self.keyboard.borrow_mut().forget();
            keys.push(Input::FocusLost);
        }
        let button = |raw, button| {
            Some(Input::Button(button, self.window.get_mouse_down(raw) && system::may_hold_a_button()))
        };
        let now = [
            Some(Input::Resize(width as u32, height as u32)),
            self.window.get_mouse_pos(MouseMode::Pass).map(|(x, y)| Input::Pointer(x as i32, y as i32)),
            button(MouseButton::Left, Button::Left),
            button(MouseButton::Middle, Button::Middle),
            button(MouseButton::Right, Button::Right),
        ];
        let changes = now.into_iter().zip(known).filter(|(now, known)| now != *known);
        let changes = changes.filter_map(|(now, known)| {
            *known = now;
            now
        });
        let wheel = self
            .window
            .get_scroll_wheel()
            .map(|(_, up)| Input::Wheel(self.wheel.notches(up, Instant::now())));
        let quit = (!self.window.is_open() || signals::request().is_some()).then_some(Input::Quit);
        keys.into_iter()
            .chain(changes)
            .chain(wheel)
            .chain(quit)
            .for_each(|input| _ = self.inputs.send(input));
    }
}
