//! How far a blast gets, and with what force. This only reads the cells.
//!
//! The wave spreads from side to side of cells by the fast marching method, so it is round in the open and follows a
//! tunnel. Its force at a cell is its *level* less the way there, in which hard matter counts for more; it enters a cell
//! only with the force to break it. A charge's level is that at which the force, summed over all that the wave reaches,
//! is its energy. So the less room there is, the harder it hits.

use super::{
    Blast, Power,
    chart::{Chart, Spot},
};
use crate::{
    base::{
        chance::{Dice, Purpose},
        geometry::{AROUND, CellPos},
    },
    grid::Grid,
    materials::tables::Tables,
    sim::{
        bodies::Bodies,
        tick::Tick,
        tuning::blast::{BODY_TOUGHNESS, BREAKING_FORCE, MAX_BLAST_RADIUS},
    },
};

/// Cells whose levels are this close together are entered at once.
const GRAIN: f32 = 0.5;
const FAR: f32 = 1e9;

/// A cell that the wave has entered.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub pos: CellPos,
    pub way: f32,
    /// The way that the wave went there, of length 1; or 0 where it began.
    pub heading: [f32; 2],
    /// A bit for each side that has a solid which held, as `AROUND` has them.
    pub walls: u8,
}

pub(super) struct Wave {
    pub level: f32,
    /// The level that it would have had from one point in open air.
    pub free_level: f32,
    pub hits: Vec<Hit>,
    /// The cells beside a solid that it goes on to through open air, with no force to break anything.
    pub echoes: Vec<Hit>,
}

impl Wave {
    /// The way at which it no longer pushes bodies.
    pub fn end(&self) -> f32 {
        self.level + self.level.min(self.free_level)
    }
}

#[derive(Clone, Copy)]
struct Note {
    /// `FAR` until the cell is entered.
    way: f32,
    /// The shortest way to it so far.
    offer: f32,
}

impl Default for Note {
    fn default() -> Self {
        Self { way: FAR, offer: FAR }
    }
}

/// Works out the waves of one tick, each as if it were the only one.
pub(super) struct Tracer<'a> {
    tables: &'a Tables,
    dice: Dice,
    bodies: &'a Bodies,
    chart: Chart<'a, Note>,
    /// For each level, the cells that can be entered from it up.
    queue: Vec<Vec<Spot>>,
    lowest: usize,
    highest: usize,
    offered: Vec<Spot>,
    entered: Vec<Spot>,
    /// 0 once it has no force to break anything.
    strength: f32,
    free_level: f32,
}

/// By Newton's method, since a library's cube root may round differently on another platform.
fn cube_root(value: f64) -> f64 {
    (0..12).fold(value.sqrt().sqrt().max(1.0) * 2.0, |root, _| (2.0 * root + value / (root * root)) / 3.0)
}

impl<'a> Tracer<'a> {
    pub fn new(tick: Tick<'a>, grid: &'a Grid, bodies: &'a Bodies) -> Self {
        Self {
            tables: tick.tables,
            dice: tick.dice(Purpose::Blast),
            bodies,
            chart: Chart::new(grid),
            queue: vec![Vec::new(); (2.0 * MAX_BLAST_RADIUS as f32 / GRAIN) as usize + 4],
            lowest: 0,
            highest: 0,
            offered: Vec::new(),
            entered: Vec::new(),
            strength: 1.0,
            free_level: 0.0,
        }
    }

    pub fn trace(&mut self, blast: &Blast) -> Wave {
        let (highest, energy) = match blast.power {
            Power::Reach(radius) => (radius as f32 + GRAIN, f64::INFINITY),
            Power::Energy(energy) => (MAX_BLAST_RADIUS as f32, energy),
        };
        self.free_level = highest.min(cube_root(energy.min(1e9) / std::f64::consts::FRAC_PI_3) as f32);
        self.strength = blast.strength;
        for &pos in &blast.cells {
            let spot = self.chart.spot(pos);
            self.offer(spot, 0.0);
        }
        let (mut ways, mut level, mut reached) = (0.0, highest, 0.0f32);
        while (self.lowest as f32) * GRAIN < level {
            reached = reached.max(self.lowest as f32 * GRAIN);
            ways += self.enter_lowest();
            level = highest.min(((energy + ways) / self.entered.len() as f64) as f32);
        }
        let hits = (0..self.entered.len()).map(|index| self.hit(self.entered[index])).collect();
        let mut wave =
            Wave { level: level.max(reached), free_level: self.free_level, hits, echoes: Vec::new() };
        if self.bodies.are_near(blast.bounds().grown(wave.end() as i32)) {
            self.echo(&mut wave);
        }
        self.entered.clear();
        self.queue.iter_mut().take(std::mem::take(&mut self.highest) + 1).for_each(Vec::clear);
        self.offered.drain(..).for_each(|spot| self.chart[spot] = Note::default());
        self.lowest = 0;
        wave
    }

    fn echo(&mut self, wave: &mut Wave) {
        self.strength = 0.0;
        self.queue
            .iter_mut()
            .for_each(|cells| cells.retain(|&spot| self.tables.is_open(self.chart.id(spot))));
        while (self.lowest as f32) * GRAIN < wave.end() {
            self.enter_lowest();
        }
        let hits = (wave.hits.len()..self.entered.len()).map(|index| self.hit(self.entered[index]));
        wave.echoes = hits.filter(|hit| hit.walls != 0).collect();
    }

    /// Enters all the cells of the lowest level before it looks beyond any, so their order does not matter. Returns
    /// the sum of their ways.
    fn enter_lowest(&mut self) -> f64 {
        let (first, mut ways) = (self.entered.len(), 0.0);
        for spot in self.queue[self.lowest].drain(..) {
            let note = &mut self.chart[spot];
            if note.way == FAR {
                note.way = note.offer;
                ways += f64::from(note.way);
                self.entered.push(spot);
            }
        }
        self.lowest += 1;
        for index in first..self.entered.len() {
            for spot in self.chart.sides(self.entered[index]) {
                if self.chart[spot].way == FAR {
                    let way = self.way_to(spot);
                    self.offer(spot, way);
                }
            }
        }
        ways
    }

    /// The least way of the entered cells at a cell's sides, across and up or down.
    #[inline(always)]
    fn way_to(&mut self, spot: Spot) -> f32 {
        let [above, left, right, below] = self.chart.sides(spot).map(|side| self.chart[side].way);
        let (across, upright, id) = (left.min(right), above.min(below), self.chart.id(spot));
        let step =
            if self.tables.is_open(id) { 1.0 } else { 1.0 + f32::from(self.tables[id].hardness) / 256.0 };
        let gap = (across - upright).abs();
        if gap < step {
            (across + upright + (2.0 * step * step - gap * gap).sqrt()) / 2.0
        } else {
            across.min(upright) + step
        }
    }

    #[inline(always)]
    fn offer(&mut self, spot: Spot, way: f32) {
        let (id, note) = (self.chart.id(spot), &mut self.chart[spot]);
        if way >= note.offer {
            return;
        }
        if std::mem::replace(&mut note.offer, way) == FAR {
            self.offered.push(spot);
        }
        let mut level = way;
        if !self.tables.is_open(id) && self.strength == 0.0 {
            return;
        }
        if !self.tables.is_open(id) && !self.tables.sets.explosive.contains(id) {
            let (hardness, pos) = (self.tables[id].hardness, self.chart.pos(spot));
            let luck = 1.0 + f32::from(self.dice.roll(pos) as u8) / 512.0;
            let force = BREAKING_FORCE * f32::from(hardness) / 256.0 * luck / self.strength;
            let is_body = self.tables.is_solid(id) && self.bodies.has_cell(pos);
            level += if is_body { force * BODY_TOUGHNESS } else { force };
            if hardness == u8::MAX || is_body && level > self.free_level {
                return;
            }
        }
        let index = (level / GRAIN) as usize;
        if let Some(cells) = self.queue.get_mut(index) {
            cells.push(spot);
            self.lowest = self.lowest.min(index);
            self.highest = self.highest.max(index);
        }
    }

    fn hit(&mut self, spot: Spot) -> Hit {
        let (way, sides) = (self.chart[spot].way, self.chart.sides(spot));
        let [above, left, right, below] = sides.map(|side| (way - self.chart[side].way).max(0.0));
        let heading = [left - right, above - below];
        let length = (heading[0] * heading[0] + heading[1] * heading[1]).sqrt().max(f32::MIN_POSITIVE);
        let holds = |side: Spot| self.chart[side].way == FAR && self.tables.is_solid(self.chart.id(side));
        Hit {
            pos: self.chart.pos(spot),
            way,
            heading: heading.map(|part| part / length),
            walls: (0..4).map(|side| u8::from(holds(sides[side])) << side).sum(),
        }
    }
}

impl Hit {
    /// The step to each solid beside it that held.
    pub fn walls(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let walls = self.walls;
        (0..4).filter(move |side| walls >> side & 1 == 1).map(|side| AROUND[side])
    }
}
