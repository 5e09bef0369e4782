//! A full vessel lets go of its roof only where air reaches it. That alone makes siphons, and breaks them.

use super::body::{Body, Link, least, most};
use crate::sim::tuning::{AIR_GAP, BUBBLE_SPEED, FORESIGHT, WIDEST_NECK};

/// Whether air stands in the gap of a link, at its end `from`.
#[inline]
pub(super) fn has_air(body: &Body, link: &Link, from: usize) -> bool {
    let [own, other] = [from, 1 - from].map(|end| &body.vessels[body.pools[link.pools[end]].vessel]);
    match link.neck {
        Some(_) => from == 1 && !own.sealed,
        None => !own.sealed && own.surface + own.hollow < least(own.roof, other.roof) - AIR_GAP,
    }
}

/// Opens each sealed vessel that air can get into and whose liquid pulls at its roof. `velocities` are those
/// that the links would have after `time`. Returns whether any was opened.
pub(super) fn let_air_in(body: &mut Body, velocities: &[f64], time: f64) -> bool {
    let (mut opened, mut backwards, count) = (vec![], false, body.links.len());
    loop {
        let mut any = false;
        for index in 0..count {
            let index = if backwards { count - 1 - index } else { index };
            let link = &body.links[index];
            let vessels = link.pools.map(|pool| body.pools[pool].vessel);
            let [first, second] = vessels.map(|vessel| body.vessels[vessel].sealed);
            if first == second {
                continue;
            }
            let (to, from) = (usize::from(second), usize::from(first));
            let pool = &body.pools[link.pools[to]];
            let head = pool.potential * pool.lightness;
            let (sill, lintel) = body.gap(link);
            let airy = has_air(body, link, from)
                || opened.get(vessels[from]) == Some(&true) && head < lintel - AIR_GAP;
            let sign = if to == 0 { 1.0 } else { -1.0 };
            let outflow = sign * velocities[index];
            let soon = outflow + most(outflow - sign * link.velocity, 0.0) * FORESIGHT / time;
            let bore =
                if link.neck.is_some() { f64::from(WIDEST_NECK / 8) } else { most(lintel - sill, 0.0) };
            if airy && head < pool.level && soon < BUBBLE_SPEED * (body.gravity * bore).sqrt() {
                let vessel = &mut body.vessels[vessels[to]];
                (vessel.sealed, vessel.rigid) = (false, false);
                opened.resize(body.vessels.len(), false);
                opened[vessels[to]] = true;
                any = true;
            }
        }
        if !any {
            return !opened.is_empty();
        }
        // Air goes along a roof either way.
        backwards = !backwards;
    }
}
