//! Decides whether an input is for the panels or for the world.

use egui::{Context, Event, Modifiers, MouseWheelUnit, Order, PointerButton, Pos2, RawInput, TouchPhase};

use super::{scale::scale, widgets::done_typing};
use crate::{
    app::App,
    base::input::{Button, Input, Key},
};

/// How far a notch of the wheel scrolls a list.
const NOTCH: f32 = 60.0;

#[derive(Default)]
pub struct Router {
    events: Vec<Event>,
    modifiers: Modifiers,
}

fn editing_key(key: Key) -> Option<egui::Key> {
    Some(match key {
        Key::Left => egui::Key::ArrowLeft,
        Key::Right => egui::Key::ArrowRight,
        Key::Escape => egui::Key::Escape,
        Key::Enter => egui::Key::Enter,
        Key::Backspace => egui::Key::Backspace,
        Key::Delete => egui::Key::Delete,
        Key::Home => egui::Key::Home,
        Key::End => egui::Key::End,
        _ => return None,
    })
}

fn pointer(app: &App) -> Pos2 {
    Pos2::new(app.pointer.0 as f32 + 0.5, app.pointer.1 as f32 + 0.5) / scale(app)
}

pub fn is_over_panel(context: &Context, app: &App) -> bool {
    context.layer_id_at(pointer(app)).is_some_and(|layer| layer.order != Order::Background)
}

impl Router {
    pub fn take(&mut self) -> RawInput {
        RawInput {
            events: std::mem::take(&mut self.events),
            modifiers: self.modifiers,
            ..RawInput::default()
        }
    }

    fn tap(&mut self, key: egui::Key) {
        let event = |pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: self.modifiers,
        };
        self.events.extend([true, false].map(event));
    }

    pub fn route(&mut self, context: &Context, app: &mut App, input: Input) {
        let (is_typing, is_over) = (context.text_edit_focused(), is_over_panel(context, app));
        let modifiers = self.modifiers;
        app.revision += 1;
        match input {
            Input::Button(button, pressed) => {
                let own = [(Button::Left, PointerButton::Primary), (Button::Right, PointerButton::Secondary)];
                let own = own.into_iter().filter(|it| it.0 == button);
                self.events.extend(own.map(|(_, button)| Event::PointerButton {
                    pos: pointer(app),
                    button,
                    pressed,
                    modifiers,
                }));
                if pressed && !is_over {
                    done_typing(context);
                }
                if !(pressed && is_over) {
                    app.handle(input);
                }
            }
            Input::Wheel(notches) if is_over => self.events.push(Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta: egui::vec2(0.0, notches * NOTCH),
                phase: TouchPhase::Move,
                modifiers: Modifiers::NONE,
            }),
            Input::Char(typed) if is_typing => self.events.push(Event::Text(typed.into())),
            Input::Command('a') if is_typing => self.tap(egui::Key::A),
            Input::Command(letter) if is_typing && !"qso".contains(letter) => {}
            Input::Key(key, true)
                if is_typing && !matches!(key, Key::Ctrl | Key::Shift | Key::Function(_)) =>
            {
                editing_key(key).into_iter().for_each(|key| self.tap(key));
            }
            _ => app.handle(input),
        }
        if let Input::Pointer(..) = input {
            self.events.push(Event::PointerMoved(pointer(app)));
        }
        let ctrl = app.holds(Key::Ctrl);
        self.modifiers = Modifiers { ctrl, command: ctrl, shift: app.holds(Key::Shift), ..Modifiers::NONE };
    }
}
