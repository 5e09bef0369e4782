//! Writes play as a scene file.

use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use crate::{
    base::{
        error::{Error, Result},
        files,
    },
    edit::{Edit, writing},
    world::World,
};

/// Writes edits as a scene file that [`Scene::open`](crate::Scene::open) replays to the same hash.
#[derive(Debug)]
pub struct Recording {
    path: PathBuf,
    file: File,
    unwritten: String,
}

impl Recording {
    /// The first line. It has a fixed width, so that it can be written again as the recording grows.
    fn end_line(world: &World) -> String {
        format!("end = {:<20}\n", world.tick())
    }

    /// Starts a recording of `world`, which must be just as `base` opens: that is a built-in scene, or a
    /// world file beside `path`.
    pub fn create(path: impl AsRef<Path>, base: &str, world: &World) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let file = files::create(&path)?;
        let (end, base, seed) = (Self::end_line(world), toml::Value::from(base), world.seed() as i64);
        let (max_fall, bodies) = (world.max_fall(), !world.has_bodies_off());
        let unwritten =
            format!("{end}base = {base}\nseed = {seed}\nmax_fall = {max_fall}\nbodies = {bodies}\n");
        let mut recording = Self { path, file, unwritten };
        recording.flush(world).map(|()| recording)
    }

    /// Notes an edit that has just been applied to `world`. One that is past a limit, or has a material
    /// handle that the world does not know, changed nothing and is left out.
    pub fn add(&mut self, world: &World, edit: &Edit) {
        if edit.action.check(world.bounds()).is_ok() && edit.action.has_names(world.materials()) {
            writing::write(&mut self.unwritten, world.tick(), edit, world.materials());
        }
    }

    /// Brings the file up to the world's present tick.
    pub fn flush(&mut self, world: &World) -> Result<()> {
        use std::io::{Seek, SeekFrom};
        let mut write = || {
            let length = self.file.seek(SeekFrom::End(0))?;
            // Half an edit would spoil the whole file.
            self.file.write_all(self.unwritten.as_bytes()).inspect_err(|_| _ = self.file.set_len(length))?;
            self.unwritten.clear();
            self.file.rewind()?;
            self.file.write_all(Self::end_line(world).as_bytes())
        };
        write().map_err(|error| Error::of_file(&self.path, error))
    }
}
