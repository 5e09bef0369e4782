//! Rules of the program's own. Reach: one cell, corners included.
//!
//! They run last in a chunk's turn. A change wakes the cells around it, and asking for chance or the tick keeps a cell
//! awake, so a rule that depends on nothing else sleeps soundly.

use std::sync::Arc;

use super::job::{Job, Records};
use crate::{
    base::{
        bits::{bits, upwards},
        chance::{Dice, Odds, Purpose, mix},
        geometry::CellPos,
        seal,
        simd::Simd,
    },
    grid::{
        cell::Cell,
        grain::Grain,
        neighbourhood::{At, Neighbourhood},
        trim::Trim,
    },
    materials::{
        MaterialId, Materials, Rgb,
        tables::{IdSet, WALL, nearest_heat},
    },
    sim::{event::Event, particle::Particle, tick::Tick, tuning::in_units},
};

/// Behaviour written in Rust. Give one to [`Options::rule`](crate::Options::rule).
///
/// It runs on any thread, once a tick for each cell of its materials that is awake. The world stays deterministic as
/// long as it depends only on its [`Turn`]. It must not use rayon.
///
/// ```
/// use grainfall::{MaterialId, Materials, Options, Rule, Turn, World};
///
/// /// Gold turns the stone that it touches to gold.
/// struct Midas { gold: MaterialId, stone: MaterialId }
///
/// impl Rule for Midas {
///     fn name(&self) -> &str { "midas" }
///
///     fn materials(&self) -> Vec<MaterialId> { vec![self.gold] }
///
///     fn run(&self, turn: &mut Turn) {
///         for side in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
///             if turn.get(side).is_some_and(|cell| cell.material == self.stone) && turn.chance(0.1) {
///                 turn.set(side, self.gold);
///             }
///         }
///     }
/// }
///
/// let materials = Materials::default();
/// let (gold, stone) = (materials.id("gold")?, materials.id("stone")?);
/// let mut world = World::boxed(9, 1, &Options::new().rule(Midas { gold, stone }))?;
/// (0..9).try_for_each(|x| world.set((x, 0), if x == 0 { gold } else { stone }))?;
/// while !world.is_asleep() {
///     world.step()?;
/// }
/// assert_eq!(world.totals(world.bounds())?.of(gold).cells(), 9.0);
/// # Ok::<(), grainfall::Error>(())
/// ```
pub trait Rule: Send + Sync + 'static {
    /// It seeds the rule's dice, and is part of [`World::rules_hash`](crate::World::rules_hash).
    fn name(&self) -> &str;

    /// Raise this whenever the behaviour changes, so that peers notice.
    fn version(&self) -> u32 {
        1
    }

    /// The materials whose cells it runs on. Air is not one.
    fn materials(&self) -> Vec<MaterialId>;

    /// One cell's turn.
    fn run(&self, turn: &mut Turn);
}

/// One cell and the eight around it, as a [`Rule`] sees them.
///
/// A place is a step to the right and a step down, each from -1 to 1. Any other, and the wall around what is simulated,
/// reads as `None` and cannot be changed. A cell that a rule has changed or moved may miss its own turn in that tick.
pub struct Turn<'a> {
    tick: Tick<'a>,
    materials: &'a Materials,
    hood: &'a mut Neighbourhood,
    records: &'a mut Records,
    /// For each row of the chunk, the cells that have been written.
    written: &'a mut [u64; 64],
    at: At,
    dice: u64,
    waits: bool,
}

impl Turn<'_> {
    /// Where its cell is.
    pub fn pos(&self) -> CellPos {
        self.hood.position(self.at)
    }

    /// The tick. The cell stays awake.
    pub fn tick(&mut self) -> u64 {
        self.waits = true;
        self.tick.number
    }

    /// A number below `sides`, by chance. The cell stays awake, so ask only when there is something to do.
    pub fn roll(&mut self, sides: u32) -> u32 {
        self.waits = true;
        (((self.next() >> 32) * u64::from(sides)) >> 32) as u32
    }

    /// True with this probability, to within 1/65,536. The cell stays awake.
    pub fn chance(&mut self, probability: f64) -> bool {
        Odds::new(probability).hit(self.roll(1 << 16).into())
    }

    fn next(&mut self) -> u64 {
        self.dice = mix(self.dice.wrapping_add(1));
        self.dice
    }

    fn grain(&self, (dx, dy): (i32, i32)) -> Option<Grain> {
        (dx.unsigned_abs().max(dy.unsigned_abs()) <= 1)
            .then(|| self.hood.get(self.at.offset(dx, dy)))
            .filter(|it| it.id != WALL)
    }

    fn change(&mut self, (dx, dy): (i32, i32), change: impl FnOnce(Grain) -> Grain) {
        let Some((old, new)) = self.grain((dx, dy)).map(|old| (old, change(old))) else { return };
        if new != old {
            self.hood.set(self.at.offset(dx, dy), new);
            let pos = self.pos().offset(dx, dy);
            if pos.chunk() == self.hood.origin.chunk() && new.id != old.id {
                self.written[pos.local().1] |= 1 << pos.local().0;
            }
        }
    }

    fn trim(&mut self, place: (i32, i32), trim: Trim) {
        let tables = self.tick.tables;
        self.change(place, |old| trim.applied(old, tables));
    }

    /// The cell at a place.
    pub fn get(&self, place: (i32, i32)) -> Option<Cell> {
        self.grain(place).map(|grain| Cell::new(self.tick.tables, grain))
    }

    /// Puts a new, full cell at a place, unless that material is there or the world does not have it.
    pub fn set(&mut self, place: (i32, i32), material: MaterialId) {
        let (Ok(id), tables, roll) = (self.materials.rank(material), self.tick.tables, self.next()) else {
            return;
        };
        self.change(place, |old| if old.id == id { old } else { Grain::new(tables, id, roll).moved(tables) });
    }

    /// Exchanges what is in its own place with what is in another. Places still count from where it was.
    pub fn swap(&mut self, place: (i32, i32)) {
        let (Some(own), Some(other), tables) = (self.grain((0, 0)), self.grain(place), self.tick.tables)
        else {
            return;
        };
        if own != other {
            self.change((0, 0), |_| other.moved(tables));
            self.change(place, |_| own.moved(tables));
        }
    }

    /// Makes a cell this full, in 255ths.
    pub fn set_amount(&mut self, place: (i32, i32), fill: u8) {
        self.trim(place, Trim { fill: Some(fill), ..Trim::default() });
    }

    /// Makes a cell this hot, in °C.
    pub fn set_temperature(&mut self, place: (i32, i32), celsius: f32) {
        self.trim(
            place,
            Trim { heat: (!celsius.is_nan()).then(|| nearest_heat(celsius)), ..Trim::default() },
        );
    }

    /// Gives a solid or a powder a colour of its own.
    pub fn set_colour(&mut self, place: (i32, i32), colour: Rgb) {
        self.trim(place, Trim { colour: Some(colour), ..Trim::default() });
    }

    /// A byte that moves with a cell and is saved. A new cell has 0.
    pub fn memory(&self, place: (i32, i32)) -> Option<u8> {
        self.grain(place).map(|grain| grain.memory)
    }

    /// Sets the [`memory`](Self::memory) of a solid, a powder or a gas. Conductors, machines and living things use theirs.
    pub fn set_memory(&mut self, place: (i32, i32), memory: u8) {
        let tables = self.tick.tables;
        self.change(place, |old| {
            if old.id == tables.air || tables.is_liquid(old.id) { old } else { Grain { memory, ..old } }
        });
    }

    /// Throws a cell, at up to 24 cells a tick.
    pub fn launch(&mut self, (dx, dy): (i32, i32), velocity: (f32, f32)) {
        let air = Grain::air(self.tick.tables);
        if let Some(grain) = self.grain((dx, dy)).filter(|it| it.id != air.id) {
            self.records.launched.push(Particle::new(self.pos().offset(dx, dy), in_units(velocity), grain));
            self.change((dx, dy), |_| air);
        }
    }

    /// Adds an [`Event::Custom`], if events are on.
    pub fn emit(&mut self, code: u32) {
        let at = self.pos();
        self.records.events.extend(self.tick.wants_events.then_some(Event::Custom { at, code }));
    }
}

/// A world's rules, each with the ids that it runs on.
#[derive(Clone, Default)]
pub(crate) struct Rules {
    pub list: Vec<(Arc<dyn Rule>, IdSet)>,
    pub subjects: IdSet,
    /// Those that the ids are of.
    materials: Option<Materials>,
}

impl Rules {
    pub fn add(&mut self, rule: impl Rule) {
        self.list.push((Arc::new(rule), IdSet::default()));
    }

    pub fn follow(&mut self, materials: &Materials) {
        if self.list.is_empty() || self.materials.as_ref().is_some_and(|it| it.is(materials)) {
            return;
        }
        for (rule, ids) in &mut self.list {
            *ids = rule
                .materials()
                .into_iter()
                .filter(|&id| id != MaterialId::AIR)
                .filter_map(|id| materials.rank(id).ok())
                .collect();
        }
        self.subjects = self.list.iter().fold(IdSet::default(), |all, it| all | it.1);
        self.materials = Some(materials.clone());
    }
}

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, job: &mut Job, rules: &Rules) {
    for (rule, ids) in &rules.list {
        let mut cells = [0; 64];
        for y in upwards(job.rows) {
            cells[y as usize] = job.holding(simd, y, *ids);
        }
        let dice = job.tick.dice(Purpose::Rule).fork(seal::digest(rule.name().as_bytes(), 0));
        rules.materials.iter().for_each(|materials| give_turns(job, &**rule, &cells, dice, materials));
    }
}

#[inline(never)]
fn give_turns(job: &mut Job, rule: &dyn Rule, cells: &[u64; 64], dice: Dice, materials: &Materials) {
    let mut written = [0; 64];
    for y in upwards(job.rows) {
        for x in bits(cells[y as usize]) {
            let at = At::new(x as i32, y);
            // A solid has the mark only if a rule has just put it there, perhaps from another chunk.
            let has_moved = job.tables.is_solid(job.hood.id(at)) && job.hood.get(at).state.has_moved();
            let mut waits = written[y as usize] >> x & 1 == 1 || has_moved;
            if !waits {
                let dice = dice.roll(job.hood.position(at));
                let mut turn = Turn {
                    tick: job.tick,
                    materials,
                    hood: job.hood,
                    records: job.records,
                    written: &mut written,
                    at,
                    dice,
                    waits,
                };
                rule.run(&mut turn);
                waits = turn.waits;
            }
            job.hood.wait(y, u64::from(waits) << x);
        }
    }
}
