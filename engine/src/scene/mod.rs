//! Scenes: the built-in ones, scene files, material maps and recordings.

mod built_in;
mod mayhem;
mod recording;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use ahash::AHashMap;
pub use recording::Recording;

#[cfg(feature = "storage")]
use crate::store::file::is_world;
use crate::{
    base::{
        error::{Error, Result, unknown},
        fields::{self, Field, Fields, normal},
        geometry::MAX_SIDE,
    },
    edit::{Edit, Stamp, script::Script},
    materials::Materials,
    sim::MAX_FALL,
    terrain::Wilds,
    world::{Options, World},
};

/// A world that was set up from a built-in scene or a file.
///
/// ```
/// use grainfall::{Options, Scene};
///
/// let mut world = Scene::open("hourglass", &Options::new())?.world;
/// world.step()?;
/// # Ok::<(), grainfall::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The world, with the first tick's edits made and later ones scheduled.
    pub world: World,
    /// The tick at which the scene says that it ends, as a recording does.
    pub end: Option<u64>,
    /// Lines for the user about colours in maps that were no material's key, and [`Materials::notes`].
    pub notes: Vec<String>,
    /// Every file that was read: the scene itself, its base and its images.
    pub inputs: Vec<PathBuf>,
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Scene {
    /// The names of the built-in scenes. `sandfall`, `mix`, `dam`, `settled`, `acid` and `nitro` also come in any size, as
    /// `mix-4096` or `mix-2048x1024`.
    pub fn names() -> impl Iterator<Item = &'static str> {
        built_in::names()
    }

    /// Opens a built-in scene by name, a `.toml` scene, a `.png` material map or a `.grainfall` world. A
    /// world by any other name is known by its content.
    pub fn open(scene: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::load(scene.as_ref(), options).map(Self::with_material_notes)
    }

    fn with_material_notes(mut self) -> Self {
        self.notes.extend_from_slice(self.world.materials().notes());
        self
    }

    fn load(path: &Path, options: &Options) -> Result<Self> {
        let name = path.to_string_lossy();
        let mut scene = match extension(path).as_str() {
            "toml" => Self::read(path, &fields::read_text(path)?, options)?,
            "png" => {
                let (stamp, note) = read_map(path, &options.materials, options)?;
                let mut world = empty_box(stamp.width(), stamp.height(), options)?;
                world.apply(&Edit::paste((0, 0), &stamp))?;
                Self { notes: note.into_iter().collect(), ..Self::plain(world) }
            }
            _ if let Some(text) = built_in::text(&normal(&name)) => return Self::read(path, &text, options),
            #[cfg(feature = "storage")]
            other if other == "grainfall" || is_world(path) => Self::plain(World::open(path, options)?),
            _ => {
                return Err(Error::Invalid(format!(
                    "{} (a scene is a .toml, .png or .grainfall file, or one of: {})",
                    unknown("scene", &normal(&name), Self::names().map(|name| -> &str { name })),
                    Self::names().collect::<Vec<_>>().join(", ")
                )));
            }
        };
        scene.inputs.insert(0, path.into());
        Ok(scene)
    }

    /// Reads the text of a scene file. `file` names it in errors, and other files are found beside it.
    pub fn from_toml(file: &str, text: &str, options: &Options) -> Result<Self> {
        Self::read(Path::new(file), text, options).map(Self::with_material_notes)
    }

    fn read(file: &Path, text: &str, options: &Options) -> Result<Self> {
        let name = file.to_string_lossy();
        let script = Script::parse(&name, text)?;
        let top = &script.top;
        top.allow(&[&["size", "seed", "max_fall", "bodies", "base", "terrain", "pieces", "end", "edit"]])?;
        let beside = |field: &Field| Ok::<_, Error>(file.with_file_name("").join(field.text()?));
        let mut options = options.clone();
        options.seed = options.seed.or(top.whole("seed", i64::MIN..=i64::MAX)?.map(|seed| seed as u64));
        options.max_fall =
            options.max_fall.or(top.whole("max_fall", 1..=MAX_FALL.into())?.map(|cells| cells as u8));
        options.bodies =
            options.bodies.or(top.get("bodies").map(|_| top.flag("bodies", true)).transpose()?);
        let size = top.get("size").map(|field| field.pair(1..=MAX_SIDE)).transpose()?;
        let pieces = choose_terrain(top, file, &mut options)?;
        let mut scene = match (top.get("base"), size) {
            (Some(base), Some(_)) => return Err(base.place.error("give `base` or `size`, not both")),
            (Some(base), None) => {
                let path = PathBuf::from(base.text()?);
                if extension(&path) == "toml" {
                    return Err(base.expected("a built-in scene, a map or a world"));
                }
                let is_built_in = built_in::text(&normal(base.text()?)).is_some();
                let path = if is_built_in || path.extension().is_none() && !beside(base)?.exists() {
                    path
                } else {
                    beside(base)?
                };
                Self::load(&path, &options).map_err(|error| base.place.blame(error))?
            }
            (None, Some((width, height))) => Self::plain(empty_box(width, height, &options)?),
            (None, None) => Self::plain(World::endless(&options)?),
        };
        #[cfg(feature = "storage")]
        if !scene.inputs.is_empty() {
            scene.world.branch_off();
        }
        scene.inputs.extend(pieces);
        scene.end = top.whole("end", 0..=i64::MAX)?.map(|tick| tick as u64);

        let mut maps = AHashMap::<PathBuf, Stamp>::new();
        let mut images = |field: &Field, materials: &Materials| {
            let path = beside(field)?;
            if !maps.contains_key(&path) {
                let (stamp, note) =
                    read_map(&path, materials, &options).map_err(|error| field.place.blame(error))?;
                scene.notes.extend(note);
                scene.inputs.push(path.clone());
                maps.insert(path.clone(), stamp);
            }
            Ok(maps[&path].clone())
        };
        for (tick, edits) in script.edits(scene.world.materials(), &mut images)? {
            edits.into_iter().try_for_each(|edit| scene.world.schedule(tick, edit))?;
        }
        Ok(scene)
    }

    fn plain(world: World) -> Self {
        Self { world, end: None, notes: Vec::new(), inputs: Vec::new() }
    }
}

fn empty_box(width: u32, height: u32, options: &Options) -> Result<World> {
    World::boxed(width, height, &Options { generator: None, ..options.clone() })
}

/// Returns the files of pieces that it has read.
fn choose_terrain(top: &Fields, file: &Path, options: &mut Options) -> Result<Vec<PathBuf>> {
    let is_wilds =
        top.get("terrain").map(|field| field.choice(&[("earth", false), ("wilds", true)])).transpose()?;
    if let Some(field) = top.get("size").or(top.get("base")).filter(|_| is_wilds.is_some()) {
        return Err(field.place.error(format!("give `terrain` or `{}`, not both", field.key)));
    }
    let given = options.generator.iter().flat_map(|it| it.pieces().to_vec()).collect::<Vec<_>>();
    if is_wilds != Some(true) {
        // Pieces that are given are for the wilds alone.
        options.generator.take_if(|_| is_wilds.is_some() || !given.is_empty() && top.get("base").is_none());
        return top
            .get("pieces")
            .map_or(Ok(Vec::new()), |field| Err(field.place.error("`pieces` needs `terrain = \"wilds\"`")));
    }
    let names = top.get("pieces").map(Field::texts).transpose()?.unwrap_or_default();
    let paths: Vec<_> = names.into_iter().map(|name| file.with_file_name("").join(name)).collect();
    let wilds = given
        .iter()
        .try_fold(Wilds::new(), |wilds, (file, text)| wilds.with_toml(file, text, &options.materials))?;
    options.generator = Some(Arc::new(
        paths.iter().try_fold(wilds, |wilds, path| wilds.with_file(path, &options.materials))?,
    ));
    Ok(paths)
}

#[cfg(feature = "image")]
fn read_map(path: &Path, materials: &Materials, options: &Options) -> Result<(Stamp, Option<String>)> {
    let keys = options.keys.iter().map(|(colour, name)| Ok((*colour, materials.id(name)?)));
    Stamp::read_png(path, materials, &keys.collect::<Result<Vec<_>>>()?)
}

#[cfg(not(feature = "image"))]
fn read_map(path: &Path, _: &Materials, _: &Options) -> Result<(Stamp, Option<String>)> {
    Err(Error::file(path, "this program was built without the `image` feature"))
}
