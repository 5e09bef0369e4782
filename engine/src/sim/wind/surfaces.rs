//! What wind does to a cell at a surface: it fans one that burns, and tears off one that is light enough.

use crate::{
    base::{
        chance::{Odds, Purpose},
        geometry::{AROUND, CellPos},
    },
    grid::{Grid, grain::Grain},
    materials::tables::{Tables, warmer},
    sim::{
        air::{Probe, Sample},
        particle::Particle,
        rules::motion::fall,
        tick::Tick,
        tuning::{
            CELL,
            air::{
                BREEZE, FANNED_HEAT, FANNING, FANNING_WIND, GRIP_OF_HARDNESS, GRIP_OF_WEIGHT, LIFTING,
                LOOSE_GRIP, SNAPPING,
            },
        },
    },
};

pub(super) enum Effect {
    /// It flies off.
    Lift(Particle),
    /// It is now this cell, and has a flame at the side.
    Fan { at: CellPos, grain: Grain, flame: Option<(CellPos, Grain)> },
}

impl Effect {
    pub fn carry_out(self, grid: &mut Grid, particles: &mut Vec<Particle>, tables: &Tables) {
        match self {
            Self::Lift(particle) => {
                grid.set(particle.pos, Grain::air(tables));
                particles.push(particle);
            }
            Self::Fan { at, grain, flame } => {
                grid.set(at, grain);
                if let Some((pos, flame)) = flame.filter(|it| grid.peek(it.0).0 == tables.air) {
                    grid.set(pos, flame);
                }
            }
        }
    }
}

/// The wind that it takes to move a cell, if any can.
fn grip(grain: Grain, tables: &Tables) -> Option<f32> {
    let traits = &tables[grain.id];
    let weight = BREEZE + GRIP_OF_WEIGHT * traits.density as f32 * 1e-4;
    if tables.is_solid(grain.id) && !grain.state.is_rubble() {
        tables
            .sets
            .weak
            .contains(grain.id)
            .then(|| weight + GRIP_OF_HARDNESS * f32::from(traits.hardness) / 255.0)
    } else if grain.is_falling() {
        Some(weight * LOOSE_GRIP)
    } else {
        (!tables.is_liquid(grain.id)).then_some(weight)
    }
}

pub(super) fn effect(tick: Tick, at: CellPos, grain: Grain, probe: &mut Probe) -> Option<Effect> {
    let (tables, roll) = (tick.tables, tick.dice(Purpose::Air).fork(2).roll(at));
    let burning = tables[grain.id].burning.filter(|it| it.blast_radius == 0 && grain.heat >= it.at);
    // The surface of a pool falls a little as it sinks, but is no drop.
    let is_pooled = tables.is_liquid(grain.id) && probe.sample(at.offset(0, 1)).is_none();
    let grip = grip(grain, tables).filter(|_| !is_pooled);
    if burning.is_none() && grip.is_none() {
        return None;
    }
    let sides = AROUND.into_iter().take(4).filter_map(|side| Some((side, probe.off_surface(at, side)?)));
    let (side, air) = sides.max_by(|a, b| a.1.speed().total_cmp(&b.1.speed()))?;
    let is_hit = |rate: f32, excess: f32, roll: u64| Odds((rate * excess * 65_536.0) as u32).hit(roll);
    // A shock has more pressure than a gust as fast.
    let shock = if tables.sets.weak.contains(grain.id) {
        SNAPPING * air.pressure.clamp(0.0, air.speed())
    } else {
        0.0
    };
    if grip.is_some_and(|grip| is_hit(LIFTING, air.speed() + shock - grip, roll)) {
        return Some(Effect::Lift(launch(tick, at, grain, air, roll >> 16)));
    }
    let burning = burning.filter(|_| is_hit(FANNING, air.speed() - FANNING_WIND, roll >> 48))?;
    // The burning rule takes the last of it, and leaves its ash.
    let fill =
        grain.fill.saturating_sub(((2 * burning.rate + u32::from(roll as u8)) >> 8).min(255) as u8).max(1);
    Some(Effect::Fan {
        at,
        grain: Grain { fill, heat: grain.heat.max(warmer(burning.heat, FANNED_HEAT)), ..grain },
        flame: burning.flame.map(|id| (at.offset(side.0, side.1), Grain::new(tables, id, roll >> 24))),
    })
}

fn launch(tick: Tick, at: CellPos, grain: Grain, air: Sample, roll: u64) -> Particle {
    let share = (tick.tables[grain.id].sail * 4.0).min(1.0) * (0.5 + f32::from(roll as u8) / 512.0);
    let mut velocity = air.wind.map(|speed| speed * share);
    if tick.tables.is_loose(grain.id) && grain.is_falling() {
        velocity[1] += f32::from(fall::distance(grain.state.motion(), tick.max_fall)) * (1.0 - share);
    } else {
        // It hops, or it would land again where it is.
        velocity[1] -= 0.5 + air.speed().min(6.0) * share * f32::from((roll >> 8) as u8) / 256.0;
    }
    Particle::new(at, velocity.map(|speed| (speed * CELL as f32) as i32), grain)
}
