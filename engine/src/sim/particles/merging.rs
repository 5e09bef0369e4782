//! Streams of liquid that meet head on go on as one.

use super::Particle;
use crate::sim::tuning::CELL;

/// Drops meet within squares of this many cells, as a power of two.
const SIDE: u32 = 2;
/// The squares share this many places. Of two that want the same one in a tick, the first has it.
const PLACES: usize = 4096;

#[derive(Clone, Copy, Default)]
struct Square {
    at: [i32; 2],
    fill: i64,
    momentum: i64,
    /// Whether some drop in it heads left, and right.
    headings: [bool; 2],
}

#[derive(Default)]
pub(super) struct Merging {
    squares: Vec<Square>,
    /// The index and the place of each drop that has one.
    drops: Vec<[usize; 2]>,
}

impl Merging {
    /// Gives the drops in each square their mean speed across, if they head both ways.
    pub fn run(&mut self, particles: &mut [Particle], mut is_liquid: impl FnMut(&Particle) -> bool) {
        let mut is_drop =
            |it: &Particle| it.velocity[1] > 0 && it.velocity[0].abs() > CELL as i16 / 16 && is_liquid(it);
        for (index, drop) in particles.iter().enumerate().filter(|it| is_drop(it.1)) {
            self.squares.resize(PLACES, Square::default());
            let at = [drop.pos.x >> SIDE, drop.pos.y >> SIDE];
            let place = at[1].wrapping_mul(67).wrapping_add(at[0]) as u32 as usize % PLACES;
            let square = &mut self.squares[place];
            if square.fill == 0 || square.at == at {
                square.at = at;
                square.fill += i64::from(drop.grain.fill);
                square.momentum += i64::from(drop.grain.fill) * i64::from(drop.velocity[0]);
                square.headings[usize::from(drop.velocity[0] > 0)] = true;
                self.drops.push([index, place]);
            }
        }
        for &[index, place] in &self.drops {
            let Square { fill, momentum, headings, .. } = self.squares[place];
            if headings == [true; 2] {
                particles[index].velocity[0] = (momentum / fill.max(1)) as i16;
            }
        }
        self.drops.drain(..).for_each(|[_, place]| self.squares[place] = Square::default());
    }
}
