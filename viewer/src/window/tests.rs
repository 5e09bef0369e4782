//! What each system reports, as minifb's source has it.

use std::time::{Duration, Instant};

use minifb::Key as Raw;

use super::{
    keyboard::{Keyboard, System},
    wheel::Wheel,
};
use crate::base::input::{Input, Key};

enum Event {
    Down(Raw),
    Up(Raw),
    Typed(char),
}
use Event::{Down, Typed, Up};

fn inputs(system: System, events: &[Event]) -> Vec<Input> {
    let mut keyboard = Keyboard::new(system);
    for event in events {
        match *event {
            Down(raw) => keyboard.key(raw, true, false),
            Up(raw) => keyboard.key(raw, false, false),
            Typed(typed) => keyboard.typed(typed),
        }
    }
    keyboard.inputs
}

/// With `^` before each command.
fn text(system: System, events: &[Event]) -> String {
    let part = |input| match input {
        Input::Char(typed) => typed.to_string(),
        Input::Command(letter) => format!("^{letter}"),
        _ => String::new(),
    };
    inputs(system, events).into_iter().map(part).collect()
}

#[test]
fn a_held_command_comes_once_but_undo_repeats() {
    let held = |raw, typed| {
        [
            Down(Raw::LeftCtrl),
            Down(raw),
            Typed(typed),
            Down(raw),
            Typed(typed),
            Up(raw),
            Down(raw),
            Typed(typed),
        ]
    };
    assert_eq!(text(System::X11, &held(Raw::N, '\u{e}')), "^n^n");
    assert_eq!(text(System::X11, &held(Raw::Z, '\u{1a}')), "^z^z^z");
}

#[test]
fn commands_follow_the_layout() {
    assert_eq!(text(System::X11, &[Down(Raw::LeftCtrl), Typed('я')]), "^z");
    // QWERTZ has Z, and AZERTY has A, where a US keyboard has Y and Q.
    assert_eq!(
        text(
            System::Windows,
            &[Down(Raw::LeftCtrl), Down(Raw::Y), Typed('\u{1a}'), Down(Raw::Q), Typed('\u{1}')]
        ),
        "^z^a"
    );
    assert_eq!(text(System::Mac, &[Down(Raw::LeftSuper), Down(Raw::Y), Typed('z')]), "^z");
    assert_eq!(text(System::Mac, &[Down(Raw::LeftCtrl), Down(Raw::S)]), "^s");
}

#[test]
fn ctrl_is_held_until_both_are_up_and_others_that_were_never_down_do_not_count() {
    let events = [
        Down(Raw::LeftCtrl),
        Down(Raw::RightCtrl),
        Up(Raw::LeftCtrl),
        Up(Raw::LeftSuper),
        Up(Raw::RightSuper),
    ];
    for system in [System::X11, System::Mac] {
        assert_eq!(inputs(system, &events), [Input::Key(Key::Ctrl, true); 3]);
    }
}

#[test]
fn on_macos_no_key_sticks_after_cmd_and_arrows_type_nothing() {
    let inputs =
        inputs(System::Mac, &[Down(Raw::Left), Typed('\u{f702}'), Down(Raw::LeftSuper), Up(Raw::LeftSuper)]);
    let expected = [(Key::Left, true), (Key::Ctrl, true), (Key::Ctrl, false), (Key::Left, false)];
    assert_eq!(inputs, expected.map(|(key, down)| Input::Key(key, down)));
}

#[test]
fn on_windows_altgr_types_and_alt_f4_quits() {
    assert_eq!(text(System::Windows, &[Down(Raw::LeftCtrl), Down(Raw::Q), Typed('@'), Typed('[')]), "@[");
    let mut keyboard = Keyboard::new(System::Windows);
    keyboard.key(Raw::F4, true, true);
    assert_eq!(keyboard.inputs, [Input::Quit]);
}

#[test]
fn a_slow_wheel_turns_a_notch_and_a_stream_of_small_turns_adds_up() {
    let (mut wheel, start) = (Wheel::default(), Instant::now());
    let [first, soon, later] =
        [0, 10, 400].map(|time| wheel.notches(-0.1, start + Duration::from_millis(time)));
    assert!(first == -1.0 && later == -1.0 && (-0.1..0.0).contains(&soon));
}
