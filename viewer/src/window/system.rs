//! What minifb gets wrong on one system, and is mended from outside it.

#[cfg(windows)]
use winsafe::{GetAsyncKeyState, co::VK};

pub fn is_alt_unreported_and_down() -> bool {
    #[cfg(windows)]
    return GetAsyncKeyState(VK::MENU);
    #[cfg(not(windows))]
    false
}

/// Windows does not tell minifb of a button that comes up outside the window.
pub fn may_hold_a_button() -> bool {
    #[cfg(windows)]
    return [VK::LBUTTON, VK::MBUTTON, VK::RBUTTON].into_iter().any(GetAsyncKeyState);
    #[cfg(not(windows))]
    true
}

/// minifb crashes if `XMODIFIERS` names an input method that is not running, and has no use for one that is. A program
/// cannot safely change its own environment, so this starts it again in the same process. Call it before all else.
pub fn shun_input_methods() -> anyhow::Result<()> {
    #[cfg(all(unix, not(target_os = "macos")))]
    if std::env::var_os("XMODIFIERS").is_some_and(|it| it != "@im=none") {
        use std::os::unix::process::CommandExt;

        let mut again = std::process::Command::new(std::env::current_exe()?);
        return Err(again.args(std::env::args_os().skip(1)).env("XMODIFIERS", "@im=none").exec().into());
    }
    Ok(())
}
