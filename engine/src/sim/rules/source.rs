//! A source remembers the first loose matter or gas that touches it, tells the sources beside it, and
//! emits that material into air for ever, or while it has power. Reach: one cell.

use crate::{
    base::{
        bits::{bits, upwards},
        chance::Purpose,
        simd::Simd,
    },
    grid::{
        grain::{FULL, Grain},
        neighbourhood::At,
    },
    sim::rules::job::Job,
};

#[inline(always)]
pub fn run<S: Simd>(simd: S, job: &mut Job) {
    let (tables, dice) = (job.tables, job.tick.dice(Purpose::Source));
    for y in upwards(job.rows) {
        for x in bits(job.holding(simd, y, tables.sets.sources)) {
            let at = At::new(x as i32, y);
            let (source, sides) = (job.hood.get(at), at.sides());
            if source.fill == FULL {
                let offered = |grain: Grain| if tables[grain.id].source { grain.fill } else { grain.id };
                let mut offers = sides.into_iter().map(|side| offered(job.hood.get(side)));
                if let Some(fill) = offers.find(|&id| id != tables.air && !tables.is_solid(id)) {
                    job.hood.set(at, Grain { fill, ..source });
                }
            } else if tables[source.id].is_running(source.timer)
                && sides.iter().any(|&side| job.hood.id(side) == tables.air)
            {
                job.hood.wait(y, 1 << x);
                let roll = dice.roll(job.hood.position(at));
                let outlet = sides[roll as usize & 3];
                if job.hood.id(outlet) == tables.air {
                    job.hood.set(outlet, Grain::new(tables, source.fill, roll >> 8).moved(tables));
                }
            }
        }
    }
}
