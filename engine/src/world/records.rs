//! A world to and from its records, which files and bytes both have.

use std::{collections::BTreeMap, sync::Arc};

use super::{Options, World};
use crate::{
    base::{
        error::{Error, Result},
        geometry::{CellRect, ChunkPos},
        seal,
    },
    edit::{
        Edit, MARGINS, MAX_MARGIN,
        script::{self, Timeline},
    },
    grid::dirty::DirtyRect,
    materials::Materials,
    sim::part::PartRecords,
    store::{
        Store,
        codec::{self, Rows},
        records::{Awake, Ground, Records, State, Unsealed},
    },
    terrain::{Earth, Generator, Wilds},
};

/// What bytes start with: a name, and then their format.
const NAME: &[u8] = b"GRFL";
const FORMAT: u8 = 2;

/// The rest, in postcard encoding: the sealed records, and each sealed chunk by its position.
type Contents = (Rows, BTreeMap<[i32; 2], Vec<u8>>);

impl World {
    /// The whole world, with all that a file has and so without its undo, for [`from_bytes`](Self::from_bytes) in this or any later release.
    ///
    /// ```
    /// use grainfall::{Options, Scene, World};
    ///
    /// let world = Scene::open("harbour", &Options::new())?.world;
    /// let copy = World::from_bytes(&world.to_bytes()?, &Options::new())?;
    /// assert_eq!(copy.hash()?, world.hash()?);
    /// # Ok::<(), grainfall::Error>(())
    /// ```
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut chunks = self.residency.store.read_all(|_, packed| Ok(packed.to_vec()))?;
        for (pos, id) in self.sim.grid.entries() {
            let chunk = self.sim.grid[id].chunk.read();
            if chunk.version != chunk.saved_version {
                chunks.insert(pos, codec::pack(pos, &chunk.cells, self.materials()).to_vec());
            }
        }
        let rows = self.records(chunks.len() as u64).rows(false);
        let contents: Contents =
            (rows, chunks.into_iter().map(|(pos, packed)| ([pos.x, pos.y], packed)).collect());
        Ok([NAME, &[FORMAT], &seal::plain(&contents)].concat())
    }

    /// The way back from [`to_bytes`](Self::to_bytes). It checks all of them.
    pub fn from_bytes(bytes: &[u8], options: &Options) -> Result<Self> {
        let contents = match bytes.strip_prefix(NAME) {
            Some([FORMAT, rest @ ..]) => {
                postcard::take_from_bytes::<Contents>(rest).ok().filter(|it| it.1.is_empty())
            }
            Some([format, ..]) if *format > FORMAT => return Err(Error::newer(format!("format {format}"))),
            _ => return Err(Error::NotAWorld { detail: "" }),
        };
        let ((rows, chunks), _) =
            contents.ok_or_else(|| Error::damaged("it is cut short, or has more after its end"))?;
        let records = Unsealed::new(rows)?.records()?;
        if records.chunks != chunks.len() as u64 {
            return Err(Error::damaged("parts of it are missing"));
        }
        Self::from_records(records, options, |store, materials| {
            let checked = |([x, y], packed): ([i32; 2], Vec<u8>)| {
                codec::read(ChunkPos { x, y }, &packed)?
                    .ids(materials)
                    .map(|_| (ChunkPos { x, y }, Some(packed.into())))
            };
            chunks.into_iter().map(checked).collect::<Result<_>>().map(|chunks| store.put_packed(chunks))
        })
    }

    /// `fill` gives the store its chunks.
    pub(super) fn from_records(
        records: Records,
        options: &Options,
        fill: impl FnOnce(&mut Store, &Materials) -> Result<()>,
    ) -> Result<Self> {
        let Records { state, materials, pieces, margins, awake, note, edits, parts, .. } = records;
        if options.seed.is_some_and(|seed| seed != state.seed) {
            return Err(Error::Invalid(format!("the world has seed {}, which cannot change", state.seed)));
        }
        let materials = options.materials.with_only(&materials)?;
        let (generator, bounds) = match state.ground {
            Ground::Boxed { width, height } => (None, Self::box_of(width, height)?),
            Ground::Endless { generator: name, version } => {
                let given: Arc<dyn Generator> = match &options.generator {
                    // Pieces that are given are for new worlds.
                    Some(given) if !given.pieces().is_empty() && name == "earth" => Arc::new(Earth),
                    Some(given) if pieces.is_empty() && given.pieces().is_empty() => given.clone(),
                    _ if name == "wilds" => {
                        Arc::new(pieces.iter().try_fold(Wilds::new(), |wilds, (file, text)| {
                            wilds.with_toml(file, text, &materials)
                        })?)
                    }
                    given => given.clone().unwrap_or_else(|| Arc::new(Earth)),
                };
                if (given.name(), given.version()) != (&name, version) {
                    return Err(Error::Terrain {
                        needed: (name, version),
                        given: (given.name().into(), given.version()),
                    });
                }
                (Some(given), CellRect::WORLD)
            }
        };

        let max_fall = options.max_fall.unwrap_or(state.max_fall);
        let mut world = Self::new(
            generator,
            bounds,
            &options.clone().seed(state.seed).max_fall(max_fall).materials(materials.clone()),
        )?;
        fill(&mut world.residency.store, &materials)?;
        world.residency.margins = margins.unwrap_or(MARGINS).map(|cells| cells.min(MAX_MARGIN));
        world.sim.tick = state.tick;
        world.residency.view = state.view.into();
        world.note = note;
        world.set_regions(&state.regions.into_iter().map(CellRect::from).collect::<Vec<_>>())?;
        world.sim.grid.sleep();
        for Awake { x, y, rows } in awake {
            let id = world.sim.grid.find(ChunkPos { x, y });
            id.into_iter().for_each(|id| world.sim.grid.wake(id, DirtyRect { rows, ..DirtyRect::ALL }));
        }
        parts.load(world.sim.parts_mut())?;
        options.bodies.into_iter().for_each(|on| world.sim.set_bodies(on));
        // Whatever this version schedules, it can read.
        let unknown_edit = |error| Error::newer(format!("an edit that is not known here ({error})"));
        world.reschedule(script::read_stored(&edits, state.tick).map_err(unknown_edit)?);
        world.redefine(&options.materials.custom())?;
        Ok(world)
    }

    /// Release 1 stored edits that are past a limit. Those that it would have made are kept, in pieces.
    fn reschedule(&mut self, timeline: Timeline) {
        let bounds = self.bounds();
        for (tick, edits) in timeline {
            for Edit { action, place } in edits {
                for action in action.pieces(bounds) {
                    if action.check(bounds).is_ok() && action.has_names(&self.sim.materials) {
                        script::add(&mut self.pending, tick, Edit { action, place: place.clone() });
                    }
                }
            }
        }
    }

    pub(super) fn records(&self, chunks: u64) -> Records {
        let ground = match &self.residency.land.generator {
            Some(generator) => {
                Ground::Endless { generator: generator.name().into(), version: generator.version() }
            }
            None => Ground::Boxed { width: self.bounds().width(), height: self.bounds().height() },
        };
        let state = State {
            ground,
            seed: self.seed(),
            tick: self.sim.tick,
            max_fall: self.sim.max_fall,
            view: self.residency.view.into(),
            regions: self.residency.regions.iter().map(|&region| region.into()).collect(),
        };
        // The text is kept while it is of use, so that a long recording is not written at every checkpoint.
        let stale = |edits: &Arc<str>| self.pending.is_empty() && !edits.is_empty();
        let edits = self
            .edits_text
            .clone()
            .filter(|edits| !stale(edits))
            .unwrap_or_else(|| script::write(&self.pending, self.materials()).into());

        let awake = self.awake().into_iter().map(|(ChunkPos { x, y }, rows)| Awake { x, y, rows });
        Records {
            chunks,
            margins: Some(self.residency.margins).filter(|it| *it != MARGINS),
            state,
            materials: self.materials().custom(),
            pieces: self.residency.land.generator.iter().flat_map(|it| it.pieces()).cloned().collect(),
            awake: awake.collect(),
            note: self.note.clone(),
            edits,
            parts: PartRecords::save(self.sim.parts()),
        }
    }
}
