//! What the user does, with no tie to any window system.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Left,
    Right,
    Up,
    Down,
    Shift,
    Ctrl,
    Escape,
    Enter,
    Backspace,
    Delete,
    Home,
    Tab,
    Function(u8),
    /// In lower case. Only for holding and for Ctrl: all else that is typed comes as `Input::Char`.
    Letter(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Resize(u32, u32),
    /// In pixels; it may be outside the window.
    Pointer(i32, i32),
    Button(Button, bool),
    /// Notches, away from the user.
    Wheel(f32),
    Key(Key, bool),
    Char(char),
    FocusLost,
    Quit,
}
