//! The selection and the clipboard, and stamps on disk.

use std::path::Path;

use anyhow::{Context, Result};
use grainfall::{Edit, Stamp};

use super::{App, tools::Tool};

impl App {
    fn selected(&self) -> Result<Stamp> {
        Ok(self.world.copy(self.tools.selection.context("Select an area first, with M.")?)?)
    }

    pub(super) fn copy(&mut self, cut: bool) {
        let outcome = self.selected().map(|stamp| {
            let stamp = self.tools.clipboard.insert(stamp);
            format!("Copied {}×{} cells. Ctrl+V pastes.", stamp.width(), stamp.height())
        });
        if self.report(outcome) && cut {
            self.clear();
        }
    }

    pub(super) fn start_pasting(&mut self) {
        if self.tools.clipboard.is_none() {
            return self.say("Nothing to paste. Select with M, then copy with Ctrl+C.");
        }
        self.tools.tool = Tool::Paste;
        self.tools.selection = None;
        self.say("Click to place. T turns, V flips, Esc ends.");
    }

    /// Empties the selection, or else the box or what the window shows.
    pub(super) fn clear(&mut self) {
        let all = if self.world.is_endless() { self.view.camera().rect() } else { self.world.bounds() };
        let rect = self.tools.selection.take().unwrap_or(all);
        self.edit_once(&Edit::clear(rect));
    }

    /// With no name, it gets a number.
    pub fn save_stamp(&mut self, name: &str) -> Result<String> {
        let (stamp, shelf) = (self.selected()?, &self.files.home.stamps);
        let path = if name.trim().is_empty() { shelf.next("stamp") } else { shelf.claim(name) }?;
        stamp.write_png(&path, self.world.materials())?;
        self.files.last_stamp = shelf.name_of(&path).unwrap_or_default();
        Ok(format!("Saved {}. Ctrl+O places it.", path.display()))
    }

    /// Takes the name of a stamp, or the path of any PNG.
    /// Returns whether there is one.
    pub fn find_stamp(&mut self, typed: &str) -> bool {
        let paths = self.files.home.stamps.path_of(typed).into_iter().chain([typed.trim().into()]);
        let found = paths.into_iter().find(|path| path.exists());
        match &found {
            Some(path) => self.load_stamp(path),
            None => self.say(format!("There is no stamp or file called `{}`.", typed.trim())),
        }
        found.is_some()
    }

    pub fn load_stamp(&mut self, path: &Path) {
        match Stamp::read_png(path, self.world.materials(), &[]) {
            Ok((stamp, note)) => {
                self.tools.clipboard = Some(stamp);
                self.files.last_stamp =
                    self.files.home.stamps.name_of(path).unwrap_or(path.display().to_string());
                self.start_pasting();
                note.into_iter().for_each(|note| self.say(note));
            }
            Err(error) => self.say(error),
        }
    }
}
