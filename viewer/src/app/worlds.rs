//! Going from one world to another, and the saved worlds. The one that is left is always kept.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use grainfall::{Options, Scene, World};

use super::{App, saving::Saving, tools::Tools, view::View};
use crate::files::{
    autosave::Autosave,
    shelf::{self, Item, is_same},
    worlds,
};

impl App {
    /// What the window's title calls the world.
    pub fn world_name(&self) -> Option<String> {
        let own = self.named_file().and_then(|path| Some(path.file_stem()?.to_string_lossy().into()));
        own.or(self.files.scene.clone())
    }

    pub fn is_playing(&self, path: &Path) -> bool {
        self.world.file().is_some_and(|own| is_same(own, path))
    }

    /// Those at home, and before them those from elsewhere that have been played since the start.
    pub fn saved_worlds(&self) -> Vec<Item> {
        self.files.visited.iter().cloned().filter_map(Item::at).chain(self.files.home.worlds.list()).collect()
    }

    fn options(&self, seed: Option<u64>) -> Options {
        seed.into_iter().fold(self.files.options.clone(), Options::seed)
    }

    fn ensure_unrecorded(&self) -> Result<()> {
        ensure!(self.files.recording.is_none(), "A recording cannot go on in another world.");
        Ok(())
    }

    /// Saves the world, unless it is a scene that has not been touched. Returns where it is.
    fn put_away(&mut self) -> Result<Option<PathBuf>> {
        self.ensure_unrecorded()?;
        let path = match self.named_file() {
            None if self.world.file().is_none() && self.world.history() == (0, 0) => return Ok(None),
            None => self.name_world()?,
            Some(path) => worlds::save(&mut self.world).map(|()| path)?,
        };
        self.keep_thumbnail();
        if self.files.home.worlds.name_of(&path).is_none() && !self.files.visited.contains(&path) {
            self.files.visited.push(path.clone());
        }
        Ok(Some(path))
    }

    /// `scene` is what the world is called while it has no file.
    fn enter(&mut self, mut world: World, scene: Option<&str>) {
        _ = world.set_threads(self.world.stats().threads);
        let material = world.materials().id(self.world.materials()[self.tools.material].name());
        let fresh = Tools::new(world.materials());
        self.tools.material = material.unwrap_or(fresh.material);
        (self.tools.stroke, self.tools.selection) = (None, None);
        (self.view, self.minimap) = (View::new(&world, self.view.size, None), world.is_endless());
        if world.note().is_empty() {
            self.view.step_aside(world.bounds(), self.covered);
        }
        self.files.autosave = Autosave::new(self.files.autosave.interval);
        (self.files.scene, self.saving) =
            (scene.map(str::to_owned), Saving { is_from_menu: true, ..Saving::default() });
        self.journey = super::journey::Journey::of(&world);
        self.world = world;
        self.follow();
        self.remember_world();
    }

    pub(super) fn remember_world(&mut self) {
        let name = self.named_file().and_then(|path| self.files.home.worlds.name_of(&path));
        self.settings.world = name.filter(|_| self.world.is_endless()).or(self.settings.world.take());
    }

    /// Nothing changes unless the old world has been kept.
    fn switch(&mut self, mut world: World, file: Option<&Path>, scene: Option<&str>) -> Result<String> {
        let kept = self.put_away()?.map(|path| format!(" The world that you left is {}", path.display()));
        let file = match file {
            None if world.is_endless() => Some(self.files.home.worlds.next(worlds::FIRST)?),
            given => given.map(Path::to_owned),
        };
        file.iter().try_for_each(|path| world.save_to(path))?;
        self.enter(world, scene);
        Ok(format!("This is {}.{}", self.world_name().unwrap_or_default(), kept.unwrap_or_default()))
    }

    /// A seed is a number or any other text, and none is a fresh one.
    pub fn new_world(&mut self, seed: &str) -> Result<String> {
        self.switch(worlds::new(&self.options(Some(worlds::seed_of(seed))))?, None, None)
    }

    pub fn new_box(&mut self, size: &str) -> Result<String> {
        let size = crate::base::text::numbers(size, &['x', 'X', '×', ',', '*']);
        let sides =
            size.and_then(|[width, height]| u32::try_from(width).ok().zip(u32::try_from(height).ok()));
        let (width, height) = sides.context("Type a width and a height, such as 480 x 300.")?;
        // A scene, since that stays empty whatever terrain the options have.
        self.switch(
            Scene::from_toml("box", &format!("size = [{width}, {height}]"), &self.options(None))?.world,
            None,
            Some("box"),
        )
    }

    pub fn open_scene(&mut self, name: &str) -> Result<String> {
        self.switch(Scene::open(name, &self.options(None))?.world, None, Some(name))
    }

    pub fn open_world(&mut self, path: &Path) -> Result<String> {
        ensure!(!self.is_playing(path), "You are in that world.");
        self.switch(World::open(path, &self.options(None))?, Some(path), None)
    }

    /// A new endless world. It takes over the file, unless that was named in the menu.
    pub(super) fn start_anew(&mut self) -> Result<String> {
        let name = self.named_file().map(|path| self.files.home.worlds.name_of(&path));
        if name.is_none_or(|name| name.is_some_and(|name| name != worlds::FIRST)) {
            return self.new_world("");
        }
        let world = worlds::new(&self.options(Some(worlds::fresh_seed())))?;
        let path = self.put_away()?.unwrap_or_default();
        self.enter(world, None);
        let kept = worlds::set_aside(&path)?.unwrap_or_default();
        self.move_thumbnail(&path, &kept);
        self.world.save_to(&path)?;
        self.remember_world();
        Ok(format!("A new world. The old one is {}", kept.display()))
    }

    /// The file that the world had stays, as it is now.
    pub fn save_as(&mut self, name: &str) -> Result<String> {
        let shelf = &self.files.home.worlds;
        let path = Some(shelf.path_of(name)?)
            .filter(|path| self.is_playing(path))
            .map_or_else(|| shelf.claim(name), Ok)?;
        worlds::save(&mut self.world).inspect(|()| self.keep_thumbnail()).ok();
        self.save_under(&path)?;
        self.remember_world();
        Ok(format!("Saved as {}", path.display()))
    }

    pub fn rename_world(&mut self, path: &Path, name: &str) -> Result<String> {
        let (shelf, old) = (&self.files.home.worlds, self.files.home.worlds.name_of(path));
        let new = if self.is_playing(path) {
            let new = shelf.claim(name)?;
            self.save_under(&new)?;
            shelf::delete(path).map(|_| new)?
        } else {
            worlds::ensure_closed(path)?;
            shelf.rename(path, name)?
        };
        self.move_thumbnail(path, &new);
        if old.as_deref() == Some(self.settings.world.as_deref().unwrap_or(worlds::FIRST)) {
            self.settings.world = self.files.home.worlds.name_of(&new);
        }
        Ok(format!("It is now {}", new.display()))
    }

    pub fn delete_world(&mut self, path: &Path) -> Result<String> {
        ensure!(!self.is_playing(path), "You are in that world. Open another first.");
        worlds::ensure_closed(path)?;
        self.files.home.thumbnail_of(path).map(std::fs::remove_file);
        shelf::delete(path)
    }

    fn move_thumbnail(&self, from: &Path, to: &Path) {
        if let Some((from, to)) = self.files.home.thumbnail_of(from).zip(self.files.home.thumbnail_of(to)) {
            _ = std::fs::rename(from, to);
        }
    }
}
