//! Puts the cells of bodies where the bodies have gone.
//!
//! A move changes only its patch. So moves are dealt into rounds in which no two patches overlap, and each round runs at once.

use ahash::AHashMap;

use super::{
    Bodies, ROWS_PER_BODY, Scene,
    body::{Body, BodyId},
    desk::Desk,
    index::{Claims, Index},
    load,
    patch::Patch,
    placement::Placement,
    plough,
    shift::{self, Site},
    swell::Swell,
    vector::Vector,
};
use crate::{
    base::geometry::{CellPos, CellRect, ChunkPos},
    grid::{Entry, Grid},
    materials::tables::Tables,
    sim::{
        particle::Particle,
        tick::Tick,
        tuning::{LAG, LAG_AFLOAT, LONGEST_LAG, MOST_BURIED},
    },
};

struct Move {
    id: BodyId,
    to: Placement,
    /// Its bounds there, and the cells that it may change.
    bounds: CellRect,
    reach: CellRect,
    is_far: bool,
}

/// What is left to do once a patch has been stored.
#[derive(Default)]
struct Changed {
    woken: Vec<Entry>,
    claims: Claims,
    launched: Vec<Particle>,
    swell: Swell,
}

impl Changed {
    /// Changes the cells in `reach` by `change`, unless that gives up.
    fn by<T>(
        reach: CellRect,
        (tick, grid, index): (Tick, &Grid, &Index),
        change: impl FnOnce(&mut shift::Shift, &mut Site) -> Option<T>,
    ) -> Option<(Self, T)> {
        Desk::with(|Desk { patch, shift, .. }| {
            let mut changed = Self::default();
            patch.load(reach, grid, index, tick.tables);
            let outcome = change(shift, &mut Site { tick, patch, launched: &mut changed.launched })?;
            changed.claims = patch.store(grid, &mut changed.woken);
            changed.swell = std::mem::take(&mut shift.swell);
            Some((changed, outcome))
        })
    }

    fn finish(mut self, index: &mut Index, scene: &mut Scene) {
        index.claim(&self.claims);
        scene.grid.woken.append(&mut self.woken);
        scene.particles.append(&mut self.launched);
        self.swell.finish(scene.grid, scene.particles, scene.tick.tables);
    }
}

impl Bodies {
    /// Lets a fast body dig along `path`.
    pub(super) fn plough(&mut self, id: BodyId, path: CellRect, scene: &mut Scene) {
        let body = self.list.get_mut(&id).expect("it is listed");
        let dug = Changed::by(path, (scene.tick, scene.grid, &self.index), |_, site| {
            plough::plough(body, site);
            Some(())
        });
        dug.into_iter().for_each(|(changed, ())| changed.finish(&mut self.index, scene));
    }

    /// Puts a body whose cells are all hidden into the grid.
    pub(super) fn put_down(&mut self, id: BodyId, scene: &mut Scene) {
        let body = self.list.get_mut(&id).expect("it is listed");
        let put =
            Changed::by(body.bounds().grown(2), (scene.tick, scene.grid, &self.index), |shift, site| {
                Some(shift.run(body, body.placement, site))
            });
        if let Some((changed, hidden)) = put {
            body.hidden = hidden;
            changed.finish(&mut self.index, scene);
        }
        self.index.place(id, Some(body.bounds()));
    }

    /// Moves the cells of each body that has left them too far behind.
    pub(super) fn follow_poses(&mut self, scene: &mut Scene) {
        let moves: Vec<_> = self.awake.iter().filter_map(|&id| self.next_move(id)).collect();
        if moves.is_empty() {
            return;
        }
        let (flying, mut crowded) = (Flying::of(scene.particles), Vec::new());
        for round in rounds(moves) {
            let (tick, grid, particles) = (scene.tick, &*scene.grid, &*scene.particles);
            let rows = round.iter().map(|it| 2 * ROWS_PER_BODY + it.reach.area() as usize / 32).sum();
            let outcomes = scene.workers.map(&round, rows, &|it| {
                let body = &self.list[&it.id];
                Changed::by(it.reach, (tick, grid, &self.index), |shift, site| {
                    (!body.would_be_buried(it.to, site.patch, tick.tables)).then(|| {
                        let hidden = shift.run(body, it.to, site);
                        let near = self.index.bounds(it.id).union(it.bounds);
                        let listed = flying
                            .within(near)
                            .map(|at| (at, &particles[at]))
                            .filter(|it| near.contains(it.1.pos));
                        let swept = listed.filter_map(|(at, particle)| {
                            Some((at, shift::sweep(particle, body, it.to, site.patch, tick.tables)?))
                        });
                        (hidden, swept.collect::<Vec<_>>())
                    })
                })
            });
            for (it, outcome) in round.iter().zip(outcomes) {
                let body = self.list.get_mut(&it.id).expect("it is listed");
                let Some((changed, (hidden, swept))) = outcome else {
                    // The ground's outline has no inside, so nothing would ever push it out again.
                    if it.is_far {
                        (body.pose, body.velocity, body.spin) = (body.placement.pose(), Vector::ZERO, 0.0);
                    }
                    continue;
                };
                crowded.extend((!hidden.is_empty()).then_some(it.id));
                (body.placement, body.hidden) = (it.to, hidden);
                swept.into_iter().for_each(|(at, particle)| scene.particles[at] = particle);
                changed.finish(&mut self.index, scene);
                self.index.place(it.id, Some(it.bounds));
            }
        }
        // What was in their way may have moved on since.
        crowded.into_iter().for_each(|id| self.unhide(id, scene));
    }

    fn next_move(&self, id: BodyId) -> Option<Move> {
        let body = &self.list[&id];
        let (centre, radius) = (body.mass.centre, body.mass.radius);
        let to = Placement::near(body.pose, centre, radius);
        let [old_lag, new_lag] = [body.placement, to].map(|it| it.pose().distance(body.pose, centre, radius));
        let slack = if body.load.displaced > 0.0 { LAG_AFLOAT } else { LAG };
        (to != body.placement && old_lag >= new_lag + slack).then(|| {
            let bounds = body.bounds_at(to);
            let both = self.index.bounds(id).union(bounds);
            let reach = if body.load.cargo > 0.0 { load::reach(both) } else { both.grown(load::BESIDE) };
            Move { id, to, bounds, reach, is_far: old_lag > LONGEST_LAG }
        })
    }
}

/// For each chunk, the indices of its particles, by block of 16×16 cells.
struct Flying(AHashMap<ChunkPos, Box<[Vec<usize>; 16]>>);

impl Flying {
    fn block(pos: CellPos) -> usize {
        pos.local().1 / 16 * 4 + pos.local().0 / 16
    }

    fn of(particles: &[Particle]) -> Self {
        let (mut chunks, mut indices) = (AHashMap::<_, Box<[Vec<_>; 16]>>::new(), 0..);
        for run in particles.chunk_by(|a, b| a.pos.chunk() == b.pos.chunk()) {
            let blocks = chunks.entry(run[0].pos.chunk()).or_default();
            run.iter()
                .zip(&mut indices)
                .for_each(|(particle, index)| blocks[Self::block(particle.pos)].push(index));
        }
        Self(chunks)
    }

    /// At least those that were in `rect`.
    fn within(&self, rect: CellRect) -> impl Iterator<Item = usize> {
        let block = |pos: CellPos| (pos.x >> 4, pos.y >> 4);
        let corners = CellRect::between(block(rect.min()), block(rect.max()))
            .cells()
            .map(|it| CellPos::new(it.x << 4, it.y << 4));
        corners.filter_map(|pos| Some(&self.0.get(&pos.chunk())?[Self::block(pos)])).flatten().copied()
    }
}

/// Gives each move the first round in which no other touches one of its blocks of 8×8 cells.
fn rounds(moves: Vec<Move>) -> Vec<Vec<Move>> {
    let (mut rounds, mut used) = (Vec::<Vec<Move>>::new(), AHashMap::<ChunkPos, Box<[u64; 64]>>::new());
    let mut lone = Vec::new();
    for it in moves {
        let mut visit = |mark: u64| {
            let mut all = 0;
            for (chunk, part) in
                it.reach.chunks().filter_map(|chunk| Some((chunk, chunk.rect().intersection(it.reach)?)))
            {
                let blocks = used.entry(chunk).or_insert_with(|| Box::new([0; 64]));
                let ((left, top), (right, bottom)) = (part.min().local(), part.max().local());
                for y in top / 8..=bottom / 8 {
                    for block in &mut blocks[8 * y + left / 8..=8 * y + right / 8] {
                        all |= *block;
                        *block |= mark;
                    }
                }
            }
            all
        };
        let round = visit(0).trailing_ones() as usize;
        if round == 64 {
            lone.push(vec![it]);
            continue;
        }
        visit(1 << round);
        rounds.resize_with(rounds.len().max(round + 1), Vec::new);
        rounds[round].push(it);
    }
    rounds.append(&mut lone);
    rounds
}

impl Body {
    /// Whether a placement has much of it in the ground, and more than it has now.
    fn would_be_buried(&self, to: Placement, patch: &Patch, tables: &Tables) -> bool {
        let is_firm = |pos: CellPos| patch.is_firm(patch.index(pos), tables);
        let buried = |placement: Placement| {
            self.shape.cells().filter(|&local| is_firm(placement.to_world(local))).count()
        };
        let is_near = !self.kinematic && self.shape.ends().any(|end| is_firm(to.to_world(end)));
        is_near && buried(to) > (self.shape.len() / MOST_BURIED).max(buried(self.placement))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::chance::mix;

    #[test]
    fn no_two_moves_of_a_round_overlap() {
        let one = |number: u64| {
            let [x, y, width, height, ..] = mix(number).to_le_bytes();
            let reach = CellRect::new(
                (i32::from(x) - 128, i32::from(y) - 128),
                1 + u32::from(width / 4),
                1 + u32::from(height / 4),
            );
            Move {
                id: BodyId(number),
                to: Placement::upright(reach.min()),
                bounds: reach,
                reach,
                is_far: false,
            }
        };
        let rounds = rounds((0..3_000).map(one).collect());
        assert!(rounds.len() > 64 && rounds[0].len() > 10);
        assert_eq!(rounds.iter().map(Vec::len).sum::<usize>(), 3_000);
        for round in rounds {
            for (index, it) in round.iter().enumerate() {
                assert!(round[..index].iter().all(|other| other.reach.intersection(it.reach).is_none()));
            }
        }
    }
}
