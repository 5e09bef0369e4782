//! Finds the solid pieces that nothing holds any longer.
//!
//! The ground is kept as masks, and every few ticks those of the chunks that were awake are read again. Pieces are
//! looked for only where something was taken away, so untouched terrain never moves. One that is loose now falls
//! if it was held before. If it was not, it was painted in the air, and its largest part stays there.

mod foliage;
mod masks;
mod piece;

use std::{collections::BTreeMap, sync::Arc};

use ahash::AHashSet;
pub(super) use foliage::with_foliage;
pub(super) use masks::Row;
use masks::{CLASSES, Class, Masks};
use piece::{ByChunk, Finding, Ground, Search};

use super::{
    Bodies, Scene,
    body::BodyId,
    debris::launch,
    index::Index,
    shape::{Run, Shape},
    vector::Vector,
};
use crate::{
    base::{
        bits::bits,
        chance::Purpose,
        clock::Instant,
        geometry::{CellPos, ChunkPos},
        simd::{Level, dispatch},
    },
    grid::{Grid, SlotId, grain::Grain},
    materials::tables::Tables,
    sim::tuning::{LOOSENING_TICKS, SMALLEST_BODY, THICK, TOPPLE, TURF},
};

#[derive(Clone, Default)]
pub(super) struct Loosening {
    /// The ground as it was last read, in the chunks that have any that could come loose.
    known: ByChunk<Arc<Masks>>,
    /// At least the chunks in which it may have changed since.
    stirred: AHashSet<ChunkPos>,
    /// An edit has been made since, which is not to be taken for one with those of the next ticks.
    pub is_edited: bool,
}

/// What one reading has changed.
type Before = ByChunk<Option<Arc<Masks>>>;

fn may_come_loose(slot: SlotId, grid: &Grid, tables: &Tables) -> bool {
    (grid[slot].chunk.read().cells.present & tables.sets.frail).any()
}

fn read(slot: SlotId, level: Level, grid: &Grid, index: &Index, tables: &Tables) -> Option<Masks> {
    may_come_loose(slot, grid, tables)
        .then(|| dispatch!(level, simd => masks::read(simd, slot, grid, index, tables)))?
}

impl Loosening {
    pub fn note(&mut self, grid: &mut Grid, tables: &Tables) {
        if self.known.is_empty() && !grid.may_hold(tables.sets.frail) {
            return;
        }
        let is_of_note = |entry: &&(ChunkPos, SlotId)| {
            may_come_loose(entry.1, grid, tables) || self.known.contains_key(&entry.0)
        };
        let stirred = grid.awake.iter().chain(&grid.woken).filter(is_of_note);
        self.stirred.extend(stirred.map(|entry| entry.0));
    }

    /// The last reading is as the world falls asleep, so that waking it finds nothing.
    pub fn is_due(&self, tick: u64, grid: &Grid) -> bool {
        self.is_edited || tick.is_multiple_of(LOOSENING_TICKS) || grid.woken.is_empty()
    }

    /// Takes the ground of some chunks as it is, and forgets the chunks that have left.
    pub fn accept(&mut self, chunks: &[ChunkPos], level: Level, grid: &Grid, index: &Index, tables: &Tables) {
        self.known.retain(|&chunk, _| grid.find(chunk).is_some());
        for &chunk in chunks {
            let masks = grid.find(chunk).and_then(|slot| read(slot, level, grid, index, tables));
            self.remember(chunk, masks.map(Arc::new));
        }
    }

    fn remember(&mut self, chunk: ChunkPos, masks: Option<Arc<Masks>>) -> Option<Arc<Masks>> {
        match masks {
            Some(masks) => self.known.insert(chunk, masks),
            None => self.known.remove(&chunk),
        }
    }

    /// What is known of each chunk in which the ground is now otherwise. A chunk of which nothing is has no rows.
    pub fn outdated(
        &self,
        level: Level,
        grid: &Grid,
        index: &Index,
        tables: &Tables,
    ) -> BTreeMap<ChunkPos, Vec<Row>> {
        let chunks = self.stirred.iter().copied().chain(grid.woken.iter().map(|entry| entry.0));
        let differs = |chunk: &ChunkPos| {
            grid.find(*chunk).is_some_and(|slot| {
                read(slot, level, grid, index, tables).as_ref() != self.known.get(chunk).map(|it| &**it)
            })
        };
        chunks
            .filter(differs)
            .map(|chunk| (chunk, self.known.get(&chunk).map_or(Vec::new(), |it| it.to_vec())))
            .collect()
    }

    /// The way back from `outdated`.
    pub fn recall(&mut self, chunk: ChunkPos, rows: Vec<Row>) {
        self.remember(chunk, Arc::<[Row]>::from(rows).try_into().ok());
        self.stirred.insert(chunk);
    }

    /// Reads the stirred chunks, and adds to `before` what was known of those that have changed.
    fn read_again(&mut self, before: &mut Before, scene: &mut Scene, index: &Index) {
        let (grid, tick) = (&*scene.grid, scene.tick);
        let stirred: Vec<_> = std::mem::take(&mut self.stirred).into_iter().collect();
        let changes = scene.workers.map(&stirred, 16 * stirred.len(), &|&chunk| {
            let masks = grid.find(chunk).and_then(|slot| read(slot, tick.level, grid, index, tick.tables));
            (masks.as_ref() != self.known.get(&chunk).map(|it| &**it)).then(|| (chunk, masks.map(Arc::new)))
        });
        for (chunk, masks) in changes.into_iter().flatten() {
            let old = self.remember(chunk, masks);
            before.entry(chunk).or_insert(old);
        }
    }

    /// The cells of each changed chunk that `lanes` picks, given a row as it was and as it is. In order.
    fn pick(&self, before: &Before, lanes: impl Fn(&Row, &Row) -> u64) -> Vec<CellPos> {
        let mut cells = Vec::new();
        for (chunk, old) in before {
            let [old, new] = [old.as_deref(), self.known.get(chunk).map(|it| &**it)];
            for y in 0..64 {
                let [old, new] = [old, new].map(|masks| masks.map_or(Row::default(), |masks| masks[y]));
                cells.extend(bits(lanes(&old, &new)).map(|x| chunk.origin().offset(x as i32, y as i32)));
            }
        }
        cells.sort_unstable();
        cells
    }

    /// The cells that have lost something which may have held them: one of each run, in order.
    fn sites(&self, before: &Before, class: Class) -> Vec<CellPos> {
        let mut rows = BTreeMap::<(i32, i32), u64>::new();
        for (chunk, old) in before.iter().filter_map(|(chunk, old)| Some((chunk, old.as_deref()?))) {
            let new = self.known.get(chunk);
            for (row, y) in (0..64).zip(chunk.origin().y..) {
                let (old, new) = (old[row], new.map_or(Row::default(), |masks| masks[row]));
                let gone = (0..3).fold(0, |gone, class| gone | old.classes[class] & !new.classes[class]);
                let unheld = old.anchored & !new.anchored | old.propped & !new.propped;
                let mut add =
                    |x, y, lanes: u64| (lanes != 0).then(|| *rows.entry((x, y)).or_default() |= lanes);
                add(chunk.x, y, unheld);
                for y in (y - 1..=y + 1).filter(|_| gone != 0) {
                    add(chunk.x - 1, y, gone << 63);
                    add(chunk.x, y, gone | gone << 1 | gone >> 1);
                    add(chunk.x + 1, y, gone >> 63);
                }
            }
        }
        let cells = rows.into_iter().flat_map(|((x, y), lanes)| {
            let own = self
                .known
                .get(&ChunkPos { x, y: y >> 6 })
                .map_or(0, |it| it[(y & 63) as usize].classes[class as usize]);
            let lanes = lanes & own;
            bits(lanes & !(lanes << 1)).map(move |lane| CellPos::new(x * 64 + lane as i32, y))
        });
        cells.collect()
    }

    /// The pieces of one class that are to fall.
    fn falling(&self, before: &Before, class: Class, is_edited: bool, grid: &Grid) -> Vec<Shape> {
        let now = Ground { known: &self.known, before: None, grid };
        let then = Ground { before: Some(before), ..now };
        let (mut search, mut earlier) = (Search::new(now, class), Search::new(then, class));
        let mut sites = self.sites(before, class);
        // What has frozen on a liquid may have lost it again before any reading.
        let takes_new = class == Class::Apart && !is_edited;
        if takes_new {
            sites.extend(self.pick(before, |old, new| {
                new.classes[class as usize] & !old.classes[class as usize] & !new.propped
            }));
        }
        let found = sites.into_iter().filter_map(|site| {
            if let Finding::Loose(piece) = search.from(site) { Some(piece) } else { None }
        });
        let mut pieces: Vec<_> = found.collect();
        pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
        // The largest part of what was loose before is the first to find that, and stays. So does new paint.
        pieces.retain(|piece| {
            let old = piece.cells().find(|&pos| then.has(pos, |row| row.classes[class as usize]));
            old.map_or(takes_new, |pos| !matches!(earlier.from(pos), Finding::Loose(_)))
        });
        pieces
    }
}

impl Bodies {
    /// Reads the ground, and lets all fall that has come loose.
    pub fn loosen_pieces(&mut self, scene: &mut Scene) {
        if self.is_on() {
            let start = Instant::now();
            self.find_and_let_fall(scene);
            self.loosening_time += start.elapsed();
        }
    }

    fn find_and_let_fall(&mut self, scene: &mut Scene) {
        let is_edited = std::mem::take(&mut self.loosening.is_edited);
        self.loosening.note(scene.grid, scene.tick.tables);
        let mut before = Before::default();
        self.loosening.read_again(&mut before, scene, &self.index);
        if before.is_empty() {
            return;
        }
        if self.shed(&before, scene) {
            self.loosening.note(scene.grid, scene.tick.tables);
            self.loosening.read_again(&mut before, scene, &self.index);
        }
        for class in CLASSES {
            for piece in self.loosening.falling(&before, class, is_edited, scene.grid) {
                self.let_fall(piece, class, scene);
            }
        }
        self.keep_to_limit(scene);
    }

    /// Moves stray rubble, and lets turf fall that has lost the soil under it. Returns whether any did.
    fn shed(&mut self, before: &Before, scene: &mut Scene) -> bool {
        let tables = scene.tick.tables;
        let turf = |old: &Row, new: &Row| old.propped & !new.propped & new.classes[Class::Weak as usize];
        let mut any = false;
        for pos in self.loosening.pick(before, |old, new| new.stray | turf(old, new)).into_iter().rev() {
            let [above, own, below] = [-1, 0, 1].map(|down| scene.grid.get(pos.offset(0, down)));
            let is_soft = |grain: Grain, pos: CellPos| {
                tables.is_solid(grain.id)
                    && (grain.state.is_rubble() || tables.sets.weak.contains(grain.id))
                    && !self.index.is_taken(pos)
            };
            let is_runny = |id| tables.is_liquid(id) && tables[id].fluidity.in_256ths() >= THICK / 2;
            let is_turf = own.state.is_rubble()
                || (1..=TURF as i32).any(|up| scene.grid.peek(pos.offset(0, -up)).0 != own.id);
            if !is_soft(own, pos) || !is_turf {
                continue;
            } else if tables.is_open(below.id) || is_runny(below.id) && below.id < tables[own.id].floats_on {
                let mut at = pos;
                while is_soft(scene.grid.get(at), at)
                    && (at == pos || scene.grid.peek(at).0 == own.id || scene.grid.get(at).state.is_rubble())
                {
                    drop_cell(at, scene);
                    at = at.offset(0, -1);
                }
                any = true;
            } else if own.state.is_rubble()
                && tables.is_liquid(above.id)
                && above.id >= tables[own.id].floats_on
            {
                let is_denser = |pos: &CellPos| {
                    (tables[own.id].floats_on..tables.first_powder).contains(&scene.grid.peek(*pos).0)
                };
                let top = (1..=LOOSENING_TICKS as i32)
                    .map(|up| pos.offset(0, -up))
                    .take_while(is_denser)
                    .last()
                    .unwrap_or(pos);
                let liquid = scene.grid.get(top);
                scene.grid.set(top, own);
                scene.grid.set(pos, liquid);
                any = true;
            }
        }
        any
    }

    fn let_fall(&mut self, piece: Shape, class: Class, scene: &mut Scene) {
        let (tables, foot) = (scene.tick.tables, piece.0.last().copied());
        let piece =
            if class == Class::Strong { with_foliage(piece, tables, scene.grid, &self.index) } else { piece };
        // Some of a weak piece may have gone with a strong one.
        let mut cells: Vec<_> = piece.cells().filter(|&pos| self.is_ground(pos, scene)).collect();
        if class == Class::Apart {
            // Its edges break off, or it would jam between its banks.
            let is_edge = |pos: &mut CellPos| {
                [-1, 1]
                    .map(|side| pos.offset(side, 0))
                    .into_iter()
                    .any(|it| !piece.contains(it) && self.is_ground(it, scene))
            };
            let edges: Vec<_> = cells.extract_if(.., is_edge).collect();
            edges.into_iter().for_each(|pos| drop_cell(pos, scene));
        }
        for piece in Shape::of(cells).pieces() {
            if piece.len() < SMALLEST_BODY {
                piece.cells().for_each(|pos| drop_cell(pos, scene));
            } else {
                let id = self.create(piece, scene);
                foot.into_iter().for_each(|foot| self.topple(id, foot, scene));
            }
        }
    }

    fn is_ground(&self, pos: CellPos, scene: &mut Scene) -> bool {
        scene.tick.tables.is_solid(scene.grid.peek(pos).0) && !self.index.is_taken(pos)
    }

    /// Nothing tall is cut so cleanly that it would go on standing on its stump. It leans to the side with more
    /// room, or else the way that it hangs.
    fn topple(&mut self, id: BodyId, foot: Run, scene: &mut Scene) {
        let (body, tables) = (&self.list[&id], scene.tick.tables);
        let (middle, height) = (body.centre(), f64::from(foot.y) - body.centre().y);
        if height < 2.0 * f64::from(foot.right - foot.left + 1)
            || self.index.bounds(id).width() > 4 * height as u32
        {
            return;
        }
        let mut room = |side: i32| {
            let way = (1..2 * height as i32).map(|step| middle.cell().offset(side * step, height as i32 / 2));
            way.take_while(|&pos| {
                !self.is_ground(pos, scene) || tables.sets.weak.contains(scene.grid.peek(pos).0)
            })
            .count() as f64
        };
        let roomier = room(1) - room(-1);
        let lean = middle.x - f64::from(foot.left + foot.right) / 2.0;
        let toss = f64::from(scene.tick.dice(Purpose::Body).roll(middle.cell()) as u8 & 1) - 0.5;
        let speed = TOPPLE.copysign(if lean.abs() > 1.5 {
            lean
        } else if roomier != 0.0 {
            roomier
        } else {
            lean + toss / 2.0
        });
        self.list.entry(id).and_modify(|body| (body.velocity.x, body.spin) = (speed, speed / height));
    }
}

fn drop_cell(pos: CellPos, scene: &mut Scene) {
    launch(scene.particles, pos, Vector::ZERO, scene.grid.get(pos));
    scene.grid.set(pos, Grain::air(scene.tick.tables));
}
