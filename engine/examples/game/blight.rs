//! The game's own rule.

use grainfall::{Kind, MaterialId, Rule, Turn};

/// It creeps through air, and water stops it.
pub struct Blight(pub MaterialId);

impl Rule for Blight {
    fn name(&self) -> &str {
        "blight"
    }

    fn materials(&self) -> Vec<MaterialId> {
        vec![self.0]
    }

    fn run(&self, turn: &mut Turn) {
        for side in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
            // The dice come last, so that blight with nowhere to go sleeps.
            if turn.get(side).is_some_and(|cell| cell.kind == Kind::Air) && turn.chance(0.1) {
                turn.set(side, self.0);
            }
        }
    }
}
