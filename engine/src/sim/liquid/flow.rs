//! Moves the bodies of liquid. Separate ones are built and solved at once, and then poured one by one.

use super::{
    blows::Blows,
    body::Body,
    calm::{Calm, Verdict},
    frontier,
    network::{Member, Network, Passage},
    patience::Patience,
    pour::{Pour, Site},
    solver::Solver,
    weather,
};
use crate::{
    base::geometry::CellPos,
    grid::Grid,
    sim::{
        air::Air,
        currents::{Current, Currents},
        particle::Particle,
        tick::Tick,
        workers::Workers,
    },
};

/// The most bodies that are held as numbers at once.
const BATCH: usize = 512;

/// One body on its way through a tick.
#[derive(Default)]
struct Flow {
    body: Body,
    blows: Blows,
    calm: Calm,
    solver: Solver,
    /// `None` once there is nothing more to do.
    verdict: Option<Verdict>,
    is_pressed: bool,
}

/// All that moves the bodies, and that they act on.
pub(super) struct Setting<'a> {
    pub tick: Tick<'a>,
    pub grid: &'a mut Grid,
    pub air: &'a Air,
    pub currents: &'a Currents,
    pub patience: &'a mut Patience,
    pub particles: &'a mut Vec<Particle>,
    pub workers: &'a mut Workers,
}

#[derive(Default)]
pub(super) struct Flows {
    /// The currents of the next tick, in no order.
    pub next: Vec<Current>,
    /// Cells of the bodies that have no current to wake them in the next tick, and may not be at rest.
    pub stalled: Vec<CellPos>,
    batch: Vec<Flow>,
    pour: Pour,
}

impl Flows {
    pub fn run(&mut self, network: &mut Network, setting: Setting) {
        let Setting { tick, grid, air, currents, patience, particles, workers } = setting;
        let Network { stacks, members, passages, ranks, .. } = network;
        let mut groups = members.chunk_by(|a, b| a.body == b.body);
        let with_members = |passages| {
            let first: &Passage = <[_]>::first(passages)?;
            Some((groups.find(|members| members[0].body == first.body)?, passages))
        };
        let mut bodies: Vec<(&[Member], &[Passage])> =
            passages.chunk_by(|a, b| a.body == b.body).filter_map(with_members).collect();
        // So only the first places of the batch ever grow large.
        bodies.sort_by_key(|body| std::cmp::Reverse(body.0.len()));
        for bodies in bodies.chunks(BATCH) {
            self.batch.resize_with(self.batch.len().max(bodies.len()), Flow::default);
            // The largest is no work to share. A stack is about as much of it as a row of cells.
            let (batch, rows) =
                (&mut self.batch[..bodies.len()], bodies[1..].iter().map(|it| 2 * it.0.len() + 4).sum());
            workers.for_each(batch, rows, &|index, flow| {
                let ((members, passages), body) = (bodies[index], &mut flow.body);
                let is_built = body.build(stacks, members, ranks, passages, &mut grid.reader(), tick.tables);
                flow.is_pressed =
                    is_built && !air.is_absent() && weather::press(body, stacks, air, tick.number);
                flow.verdict = is_built.then(|| {
                    body.recall(currents);
                    flow.blows.strike(body);
                    flow.calm.judge(body)
                });
            });
            for Flow { body, verdict, is_pressed, .. } in batch.iter_mut() {
                if *is_pressed {
                    // It may be at rest only until the air lets go.
                    self.stalled.extend(body.feet().take(1));
                }
                verdict.take_if(|verdict| *verdict == Verdict::AtRest);
                if verdict.take_if(|_| patience.is_spent(body, tick, grid)).is_some() {
                    body.coast(&mut self.next);
                }
            }
            workers.for_each(batch, rows, &|_, flow| flow.solve(tick, grid));
            for Flow { body, .. } in batch.iter_mut().filter(|flow| flow.verdict.is_some()) {
                self.pour.run(body, &mut Site { tick, grid, particles, stacks });
                let before = self.next.len();
                body.remember(&mut self.next);
                if self.next.len() == before
                    && (body.had_currents || body.pools.iter().any(|pool| pool.depth != pool.first_depth))
                {
                    self.stalled.extend(body.feet());
                }
            }
        }
    }
}

impl Flow {
    fn solve(&mut self, tick: Tick, grid: &Grid) {
        if self.verdict == Some(Verdict::Settling) {
            self.calm.settle(&mut self.body);
        } else if self.verdict == Some(Verdict::Flowing) {
            self.calm.soothe(&mut self.body);
            frontier::brake(&mut self.body, grid);
            self.solver.run(&mut self.body, tick.number);
        }
    }
}
