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
    End,
    Tab,
    Function(u8),
    /// In lower case. Only for holding: what is typed comes as `Input::Char` or `Input::Command`.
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
    /// A key that is held comes down again and again.
    Key(Key, bool),
    Char(char),
    /// A Latin letter in lower case, typed with Ctrl or Cmd. Holding it repeats only undo and redo.
    Command(char),
    FocusLost,
    Quit,
}
