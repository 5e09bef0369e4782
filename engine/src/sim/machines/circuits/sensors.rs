//! Sensors. A cell that senses something makes sparks, which go through the rest of the sensor and out into wires.

use super::{super::site::Site, sparks::Sparks};
use crate::{
    base::geometry::CellPos,
    grid::grain::Grain,
    materials::{
        Facing,
        tables::celsius_of,
        verbs::{HEAT_STEP, PRESSURE_STEP, Sense},
    },
    sim::tuning::machines::SHORT_LEASE,
};

pub(in super::super) fn run(pos: CellPos, sense: Sense, site: &mut Site, sparks: &mut Sparks) {
    let (tables, grain) = (site.tables, site.grid.get(pos));
    let (level, is_alive) =
        (f32::from(grain.setting.number().max(1)), |id| tables.sets.creatures.contains(id));
    let senses = match sense {
        Sense::Matter => pos.sides().into_iter().any(|near| {
            tables.is_loose(site.id(near)) || site.bodies.has_cell(near) && !site.bodies.has_cell(pos)
        }),
        Sense::Life => pos.sides().into_iter().any(|near| is_alive(site.id(near))),
        Sense::Heat => celsius_of(grain.temperature(tables)) >= level * HEAT_STEP,
        Sense::Pressure => Facing::ALL.into_iter().any(|way| {
            site.is_open(way.from(pos, 1))
                && site
                    .air
                    .probe()
                    .off_surface(pos, way.step())
                    .is_some_and(|it| it.pressure >= level * PRESSURE_STEP)
        }),
        // Its memory is the time that it stays on.
        Sense::Light | Sense::Click => grain.memory > 0,
    };
    sparks.updates.extend((grain.memory > 0).then(|| (pos, Grain { memory: grain.memory - 1, ..grain })));
    if senses {
        sparks.offer(pos, None, grain.id, SHORT_LEASE, site);
        site.stir(pos);
    }
}
