//! Carries out edits, at once or at their tick.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::World;
use crate::{
    base::{
        bits::bits,
        chance::{Dice, Odds, Purpose},
        error::{Error, Result},
        geometry::{CellPos, CellRect, ChunkPos},
    },
    edit::{Action, Edit, Stamp, script, shape::Shape},
    grid::trim::Trim,
    grid::{cells::Cells, dirty::Changes, grain::Grain},
    materials::{
        MaterialId,
        tables::{DEGREE, Id, Traits, WALL, heat_of, warmer},
    },
    sim::machines::Site,
    sim::{Blasts, part::PartRecords, particle::Particle},
};

/// The largest whole number in TOML. No world lives to see it.
const LAST_TICK: u64 = i64::MAX as u64;

impl World {
    /// Makes an edit now, anywhere in the world. One that is refused changes nothing.
    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        edit.action
            .check(self.bounds())
            .and_then(|()| self.act(&edit.action))
            .map_err(|error| edit.blame(error))
    }

    /// Makes an edit just before `tick` is simulated, or now if that is the next one or past.
    ///
    /// One that is past a limit is refused at once.
    pub fn schedule(&mut self, tick: u64, edit: Edit) -> Result<()> {
        if tick <= self.sim.tick {
            return self.apply(&edit);
        }
        edit.action.check(self.bounds()).map_err(|error| edit.blame(error))?;
        script::add(&mut self.pending, tick.min(LAST_TICK), edit);
        self.edits_text = None;
        Ok(())
    }

    /// Applies every edit that is due, and returns the first error.
    pub(super) fn apply_due(&mut self) -> Result<()> {
        let due = self.pending.remove(&self.sim.tick).unwrap_or_default();
        let results: Vec<_> = due.iter().map(|edit| self.apply(edit)).collect();
        results.into_iter().collect()
    }

    /// Puts a full cell of `material` at `pos`. Outside the world it does nothing.
    pub fn set(&mut self, pos: impl Into<CellPos>, material: MaterialId) -> Result<()> {
        self.bring_back(&[material])?;
        let pos = pos.into();
        self.put(pos, self.new_grain(self.materials().rank(material)?, pos))
    }

    fn new_grain(&self, id: Id, pos: CellPos) -> Grain {
        Grain::new(
            self.materials().tables(),
            id,
            Dice::new(self.seed(), self.sim.tick, Purpose::Paint).roll(pos),
        )
    }

    /// Exchanges two cells, with their fills, shades and temperatures.
    pub fn swap(&mut self, a: impl Into<CellPos>, b: impl Into<CellPos>) -> Result<()> {
        let (a, b) = (a.into(), b.into());
        let (first, second) = (self.grain(a)?, self.grain(b)?);
        if first.id == WALL || second.id == WALL {
            return Err(Error::Invalid("cannot swap with a cell outside the world".into()));
        }
        self.put(a, second).and_then(|()| self.put(b, first))
    }

    /// Empties the box, or the view of an endless world.
    pub fn clear(&mut self) -> Result<()> {
        let area = if self.is_endless() { self.residency.view } else { self.bounds() };
        Action::Clear(area).pieces(self.bounds()).into_iter().try_for_each(|piece| self.apply(&piece.into()))
    }

    /// Changes any chunk, simulated or not. `change` notes what it changed.
    pub(super) fn change_chunk(
        &mut self,
        pos: ChunkPos,
        change: impl FnOnce(&mut Cells, &mut Changes),
    ) -> Result<()> {
        if self.ledger.as_ref().is_some_and(|ledger| !ledger.contains_key(&pos)) {
            let before = self.peek(pos)?;
            self.ledger.as_mut().map(|ledger| ledger.insert(pos, before));
        }
        self.sim.bodies.note_edit();
        self.residency.change_chunk(&mut self.sim.grid, &mut self.history, pos, change)
    }

    pub(super) fn put(&mut self, pos: CellPos, grain: Grain) -> Result<()> {
        if !self.bounds().contains(pos) {
            return Ok(());
        }
        let (x, y) = pos.local();
        self.change_chunk(pos.chunk(), |cells, changes| {
            cells.edit().set(x, y, grain);
            changes.add(y as i32, 1 << x);
        })
    }

    fn act(&mut self, action: &Action) -> Result<()> {
        self.make_room_for(action)?;
        let materials = self.materials().clone();
        let tables = materials.tables();
        match *action {
            Action::Paint { shape, ref paint, chance, ref replacing, open_only, digging, loose, trim } => {
                let only = replacing.as_ref().map(|paint| paint.rank(&materials)).transpose()?;
                let brush = self.brush(paint.rank(&materials)?, chance, trim);
                let yields = |old: &Traits, most: f32| {
                    old.hardness < u8::MAX && materials[old.handle].hardness() <= most
                };
                let is_free = |old: Grain| {
                    only.is_none_or(|id| id == old.id)
                        && (!open_only || tables.is_open(old.id))
                        && digging
                            .is_none_or(|most| old.id >= tables.first_powder && yields(&tables[old.id], most))
                };
                let change = |pos, old: Grain| if is_free(old) { brush(pos, old) } else { old };
                let paints = |world: &Self, pos| {
                    brush(pos, Grain::WALL) != Grain::WALL
                        && (only.is_none() && !open_only && digging.is_none()
                            || world.grain(pos).is_ok_and(is_free))
                };
                self.paint_on_bodies(shape, loose, paints, |world| world.cover(shape, change))
            }
            Action::Spark(at) => self.work_by_hand(at, |site| site.spark(at)),
            Action::Press(at) => self.work_by_hand(at, |site| site.press(at)),
            Action::Adjust { at, trim } => {
                let (machine, matter) = (trim.of_machines(), trim.of_matter());
                if machine != Trim::default() || matter == Trim::default() {
                    self.work_by_hand(at, |site| site.adjust(at, machine))?;
                }
                self.cover(Shape::disc(at, 0), |_, old| matter.applied(old, tables))
            }
            Action::Set { at, ref paint } => self.put(at, self.new_grain(paint.rank(&materials)?, at)),
            Action::Swap([a, b]) => self.swap(a, b),
            Action::PushAside(rect) => self.push_aside(rect).map(drop),
            Action::Launch { at, ref paint, velocity, trim } => {
                let grain = trim.applied(self.new_grain(paint.rank(&materials)?, at), tables);
                let flies = grain.id != tables.air && self.bounds().contains(at);
                self.sim.particles.list.extend(flies.then(|| Particle::new(at, velocity, grain)));
                Ok(())
            }
            Action::Colour { at, ref image } => self
                .cover(Shape::Rect(CellRect::new(at, image.width(), image.height())), |pos, old| {
                    old.coloured(tables, image.get(pos.x.abs_diff(at.x), pos.y.abs_diff(at.y)))
                }),
            Action::Regions(ref regions) => {
                self.residency.regions.clone_from(regions);
                self.follow_view(None)
            }
            Action::Margins(margins) => {
                self.residency.margins = margins;
                self.follow_view(None)
            }
            Action::Wake => {
                self.wake_all();
                Ok(())
            }
            Action::Fill { at, ref paint, trim } => self.flood(at, paint.rank(&materials)?, trim),
            Action::Paste { at, ref stamp, loose, trim } => self.paste_with_bodies(at, stamp, loose, trim),
            Action::Clear(rect) => {
                let shape = Shape::Rect(rect);
                self.paint_on_bodies(
                    shape,
                    false,
                    |_, _| true,
                    |world| world.cover(shape, |_, _| Grain::air(tables)),
                )?;
                self.sim.particles.list.retain(|particle| !rect.contains(particle.pos));
                self.sim.air.clear(rect);
                self.sim.doors.clear(rect);
                Ok(())
            }
            Action::Heat { at, radius, degrees } => self.cover(Shape::disc(at, radius), |_, old| {
                old.with_heat(tables, warmer(old.temperature(tables), (degrees * f64::from(DEGREE)) as i32))
            }),
            Action::Blast { at, radius, strength, celsius } => {
                self.shake(at, radius, |blasts| blasts.blast(at, radius, strength as f32, heat_of(celsius)))
            }
            Action::Wind { at, radius, velocity } => {
                if CellRect::new(at, 1, 1).grown(radius as i32).intersection(self.bounds()).is_some() {
                    self.sim.air.add_gust(at, radius, velocity);
                }
                Ok(())
            }
            Action::Impulse { at, radius, velocity } => {
                self.shake(at, radius, |blasts| blasts.impulse(at, radius, velocity))
            }
            Action::Loosen(at) => self.work_on_bodies(at, |bodies, scene| bodies.loosen(at, scene)),
            Action::Hinge { at, to, motor } => {
                self.work_on_bodies(at, |bodies, scene| bodies.hinge(at, to, motor, scene))
            }
            Action::Body { id, change } => {
                self.sim.with_bodies(|bodies, scene| bodies.change(id, change, scene))
            }
            Action::Look(view) => {
                self.residency.view = view;
                self.follow_view(None)
            }
            Action::Materials(ref custom) => self.redefine(custom),
            Action::Climate(climate) => {
                self.sim.climate = climate;
                Ok(())
            }
            Action::Note(ref text) => {
                self.set_note(&**text);
                Ok(())
            }
            Action::Mark => {
                self.mark();
                Ok(())
            }
            Action::Nonsense => action.check(self.bounds()),
            Action::Undo => self.travel(true),
            Action::Redo => self.travel(false),
        }
    }

    /// Turns a cell into a new one of material `id`, by chance.
    pub(super) fn brush(&self, id: Id, chance: Odds, trim: Trim) -> impl Fn(CellPos, Grain) -> Grain + use<> {
        let materials = self.materials().clone();
        // Each material has its own dice, so that layers of scattered paint are independent.
        let dice = Dice::new(self.seed(), self.sim.tick, Purpose::Paint)
            .fork(xxh3_64(materials.name_of(id).as_bytes()));
        move |pos, old| {
            let roll = dice.roll(pos);
            if chance.hit(roll) {
                trim.applied(Grain::new(materials.tables(), id, roll >> 16), materials.tables())
            } else {
                old
            }
        }
    }

    fn cover(&mut self, shape: Shape, change: impl Fn(CellPos, Grain) -> Grain) -> Result<()> {
        let bounds = self.bounds();
        shape
            .chunks(bounds)
            .try_for_each(|chunk| self.change_cells(chunk, &shape.mask(chunk, bounds), &change))
    }

    pub(super) fn change_cells(
        &mut self,
        chunk: ChunkPos,
        mask: &[u64; 64],
        change: impl Fn(CellPos, Grain) -> Grain,
    ) -> Result<()> {
        if *mask == [0; 64] {
            return Ok(());
        }
        self.change_chunk(chunk, |cells, changes| {
            let before = cells.clone();
            let changed = |x: usize, y: usize| {
                let old = before.get(x, y);
                Some(change(chunk.origin().offset(x as i32, y as i32), old)).filter(|new| *new != old)
            };
            // Looking first keeps an untouched chunk's planes shared.
            if (0..64).any(|y| bits(mask[y]).any(|x| changed(x, y).is_some())) {
                let mut editor = cells.edit();
                for (y, &row) in mask.iter().enumerate() {
                    let written = bits(row)
                        .filter_map(|x| changed(x, y).map(|new| editor.set(x, y, new)).map(|()| 1 << x));
                    changes.add(y as i32, written.sum());
                }
            }
        })
    }

    fn paste_with_bodies(&mut self, at: CellPos, stamp: &Stamp, loose: bool, trim: Trim) -> Result<()> {
        let (rect, bodies) = (CellRect::new(at, stamp.width(), stamp.height()), &stamp.0.bodies);
        let paints =
            |_: &Self, pos: CellPos| stamp.name_at((pos.x - at.x) as u32, (pos.y - at.y) as u32).is_some();
        if bodies.is_empty() || loose || !self.sim.bodies.is_on() {
            return self
                .paint_on_bodies(Shape::Rect(rect), loose, paints, |world| world.paste(at, stamp, trim));
        }
        self.near_bodies(rect, |world| {
            world.paint_on_bodies(Shape::Rect(rect), false, paints, |world| world.paste(at, stamp, trim))?;
            world.assemble(at, bodies);
            Ok(())
        })
    }

    fn paste(&mut self, at: CellPos, stamp: &Stamp, trim: Trim) -> Result<()> {
        let materials = self.materials().clone();
        let (tables, ids) = (materials.tables(), stamp.0.ranks(&materials)?);
        let dice = Dice::new(self.seed(), self.sim.tick, Purpose::Paint);
        let others = stamp.0.details.ranks(&materials)?;
        self.cover(Shape::Rect(CellRect::new(at, stamp.width(), stamp.height())), |pos, old| {
            let index = (pos.y - at.y) as usize * stamp.width() as usize + (pos.x - at.x) as usize;
            let [name, fill] = stamp.0.cells[index];
            let colour =
                stamp.0.colours.as_ref().and_then(|it| it.get(pos.x.abs_diff(at.x), pos.y.abs_diff(at.y)));
            let new =
                (fill > 0).then(|| Grain::holding(tables, ids[usize::from(name)], fill, dice.roll(pos)));
            stamp
                .0
                .details
                .restore(index, new, &others, tables)
                .or(new)
                .map_or(old, |new| trim.applied(new.coloured(tables, colour), tables))
        })
    }

    fn work_by_hand(&mut self, at: CellPos, work: impl FnOnce(&mut Site) -> Result<()>) -> Result<()> {
        let reach = CellRect::new(at, 1, 1).grown(64).intersection(self.bounds());
        self.follow_view(reach.filter(|it| it.chunks().any(|pos| self.sim.grid.find(pos).is_none())))?;
        self.sim.bodies.note_edit();
        let outcome = self.sim.with_machines(|_, site| work(site));
        self.follow_view(None).and(outcome)
    }

    /// Runs a blast or an impulse, with the chunks in its reach simulated for that moment.
    fn shake(&mut self, at: CellPos, radius: u32, shake: impl FnOnce(&mut Blasts)) -> Result<()> {
        let reach = CellRect::new(at, 1, 1).grown(radius as i32);
        if reach.intersection(self.bounds()).is_none() {
            return Ok(());
        }
        self.follow_view(reach.chunks().any(|pos| self.sim.grid.find(pos).is_none()).then_some(reach))?;
        self.sim.shake(shake);
        self.follow_view(None)
    }

    pub(super) fn redefine(&mut self, custom: &[(String, String)]) -> Result<()> {
        let (old, new) = (self.materials().clone(), self.materials().with_custom(custom)?);
        if old.custom() == new.custom() {
            return Ok(());
        }
        let new = self.sparing_used(new)?;
        let parts = PartRecords::save(self.sim.parts());
        self.history.close(&self.sim.grid, &old);
        let ranks = new.ranks();
        let ids =
            std::array::from_fn(
                |id| {
                    if id as Id == WALL { WALL } else { ranks(old.tables()[id as Id].handle) }
                },
            );
        let renumbered = |grain: Grain| grain.renumbered(&ids, new.tables(), old.tables()[grain.id].source);
        // Chunks that shared their planes go on sharing them.
        let mut last: Option<(Cells, Cells)> = None;
        for (_, id) in self.sim.grid.entries().collect::<Vec<_>>() {
            let cells = &mut self.sim.grid[id].chunk.get_mut().cells;
            let same = |(before, _): &(Cells, Cells)| {
                Arc::ptr_eq(&before.planes, &cells.planes)
                    && before.optional.is_empty()
                    && cells.optional.is_empty()
            };
            let pair = last.take().filter(same).unwrap_or_else(|| {
                let mut after = Cells::filled(Grain::air(new.tables()));
                let mut editor = after.edit();
                (0..64 * 64)
                    .for_each(|at| editor.set(at % 64, at / 64, renumbered(cells.get(at % 64, at / 64))));
                (cells.clone(), after)
            });
            *cells = last.insert(pair).1.clone();
        }
        self.residency.set_materials(new.clone());
        self.sim.materials = new.clone();
        parts.load(self.sim.parts_mut())?;
        // A scheduled handle may have just gained a name.
        self.edits_text = None;
        self.history.rebase(&self.sim.grid);
        self.wake_all();
        Ok(())
    }
}
