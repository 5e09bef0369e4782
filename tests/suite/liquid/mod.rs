//! Liquid: every scenario runs without spikes.

mod currents;
mod floats;
mod floods;
mod levels;
mod passages;
mod pours;
mod waves;

use grainfall::Kind;

use crate::rig::{Rig, cells_around, rigs};

/// Runs up to `tick` or to sleep. No resting column may stand over three cells above both its neighbours.
#[track_caller]
fn run_without_spikes(rig: &mut Rig, tick: u64) {
    let (origin, width, height) =
        (rig.inside.min(), rig.inside.width() as usize, rig.inside.height() as usize);
    let mut cells = vec![(Kind::Solid, false); (width + 2) * (height + 1)];
    while rig.world.tick() < tick && !rig.world.is_asleep() {
        rig.run(1);
        let changed: Vec<_> = match rig.world.tick() {
            1 => vec![rig.inside],
            _ => rig.world.dirty_rects().filter_map(|(_, rect)| rect.intersection(rig.inside)).collect(),
        };
        let index = |pos: grainfall::CellPos| {
            (pos.y - origin.y) as usize * (width + 2) + (pos.x - origin.x + 1) as usize
        };
        for &rect in &changed {
            rig.world.visit(rect, |pos, cell| cells[index(pos)] = (cell.kind, cell.falling)).unwrap();
        }
        for pos in changed.iter().flat_map(|rect| rect.cells()) {
            let column = || (index(pos)..cells.len()).step_by(width + 2);
            let lone = |at: usize| {
                cells[at] == (Kind::Liquid, false)
                    && cells[at - 1].0 == Kind::Air
                    && cells[at + 1].0 == Kind::Air
            };
            // A pocket inside a mixture is not its surface.
            let clear = |at: usize| {
                (at % (width + 2)..at)
                    .step_by(width + 2)
                    .rev()
                    .map(|at| cells[at])
                    .take_while(|it| it.0 != Kind::Solid)
                    .all(|it| it.0 == Kind::Air || it.1)
            };
            let spike = column().take(4).all(lone)
                && clear(index(pos) - 1)
                && clear(index(pos) + 1)
                && column()
                    .map(|at| cells[at])
                    .find(|&it| it != (Kind::Liquid, false))
                    .is_some_and(|(kind, falling)| kind != Kind::Air && !falling);
            assert!(!spike, "a spike in tick {}: {}", rig.world.tick(), cells_around(&rig.world, pos));
        }
    }
}

/// The same, up to a sound sleep that must come by `tick`.
#[track_caller]
fn settle_without_spikes(rig: &mut Rig, tick: u64) {
    run_without_spikes(rig, tick);
    rig.settle(tick);
}

/// For each column, how high the material stands from the floor without a gap. Spray does not count.
fn depths(rig: &Rig, name: &str) -> Vec<f64> {
    let (id, height) = (rig.id(name), rig.inside.height() as i32);
    let depth = |x| {
        let column = (0..height).rev().map(|y| rig.get((x, y)));
        column.take_while(|cell| cell.material == id).map(|cell| cell.amount.cells()).sum()
    };
    (0..rig.inside.width() as i32).map(depth).collect()
}

fn highest(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::MIN, f64::max)
}

/// Boxes whose bottom `depth` rows are water at rest.
fn lakes(width: i32, height: i32, depth: i32) -> impl Iterator<Item = Rig> {
    rigs(width as u32, height as u32).map(move |mut rig| {
        rig.rect((0, height - depth), (width - 1, height - 1), "water");
        rig
    })
}
