//! Sparks. One moves a cell a tick along conductors, corners included, and leaves each cell unable to take
//! another for five ticks, so it never turns back. Reach: one cell, and two up for a switch.

use crate::{
    base::{
        bits::{bits, upwards},
        geometry::AROUND,
        simd::Simd,
    },
    grid::{grain::Grain, neighbourhood::At, state::TOP_MOTION},
    materials::tables::{Conduction, warmer},
    sim::{rules::job::Job, tuning::TRIPS_AT},
};

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    let tables = job.tables;
    for y in upwards(job.rows) {
        let state = job.hood.states(simd, At::new(0, y));
        for x in bits(job.holding(simd, y, tables.sets.conductors) & state.has_old_charge().bits()) {
            let at = At::new(x as i32, y);
            let grain = job.hood.get(at);
            job.hood.set(at, Grain { state: grain.state.faded(), ..grain });
            if grain.state.motion() == TOP_MOTION {
                pass_on(job, at);
            }
        }
        let wired =
            job.holding(simd, y, tables.sets.batteries) & job.touching(simd, y, tables.sets.conductors);
        job.hood.wait(y, wired);
        for x in bits(wired) {
            let at = At::new(x as i32, y);
            if job.tick.number.is_multiple_of(tables[job.hood.id(at)].pulse.into()) {
                at.sides().into_iter().for_each(|side| charge(job, side));
            }
        }
    }
}

fn pass_on(job: &mut Job, at: At) {
    let (tables, grain) = (job.tables, job.hood.get(at));
    let traits = &tables[grain.id];
    if traits.spark_heat != 0 {
        job.hood.set(at, grain.with_heat(tables, warmer(grain.temperature(tables), traits.spark_heat)));
    }
    for (dx, dy) in AROUND {
        let other = at.offset(dx, dy);
        charge(job, other);
        let fuel = job.hood.get(other);
        let explosive = tables[fuel.id].burning.is_some_and(|burning| burning.blast_radius > 0);
        if let Some(fuel) = fuel.lit(tables).filter(|_| explosive || traits.spark_ignites) {
            job.hood.set(other, fuel);
        }
    }
}

fn charge(job: &mut Job, at: At) {
    let (tables, grain) = (job.tables, job.hood.get(at));
    let conducts = match tables[grain.id].conduction {
        None => false,
        Some(Conduction::Always) => true,
        Some(Conduction::Hot) => grain.temperature(tables) >= TRIPS_AT,
        Some(Conduction::Pressed) => tables.is_loose(job.hood.id(at.offset(0, -1))),
    };
    if conducts && !grain.state.is_sparking() {
        job.hood.set(at, Grain { state: grain.state.charged(), ..grain });
    }
}
