//! What air does to liquid: pressure weighs on its surface, and wind presses on that in ripples which run with it.

use super::{
    body::{Body, floor},
    stack::Stack,
    survey::cell,
};
use crate::sim::{
    air::{Air, Sample},
    tuning::air::{
        AIR_WEIGHT, DOUBLING_PRESSURE, FELT_PRESSURE, HEADSPACE, MOST_AIR_HEAD, MOST_WAVE_PUSH, SMOOTHING,
        WAVE_LENGTH, WAVE_PUSH, WAVE_SPEED, WAVE_WIND,
    },
};

/// Gives each vessel the air over it. Returns whether any feels some.
pub(super) fn press(body: &mut Body, stacks: &[Stack], air: &Air, tick: u64) -> bool {
    let (mut probe, mut is_felt) = (air.probe(), false);
    for vessel in &mut body.vessels {
        let top = if vessel.spill { body.datum + floor(vessel.floor) } else { stacks[vessel.stack].top() };
        let Some(mut air) = probe.off_surface(cell(vessel.x, top - 1), (0, -1)) else { continue };
        // In a boiler, what lies on a stack may only be a bubble, which the steam under the roof presses on.
        let ceiling = stacks[vessel.stack].ceiling;
        if !vessel.spill && ceiling.saturating_sub(top) < HEADSPACE {
            let over = probe.off_surface(cell(vessel.x, ceiling), (0, 1));
            air.pressure = over.map_or(air.pressure, |over| over.pressure.max(air.pressure));
        }
        let weight = weight(air, vessel.x, tick);
        vessel.air += weight;
        // Gas cannot be squeezed, so a vessel under it is full. But gas under pressure can follow the liquid down.
        if weight > 0.0 {
            (vessel.sealed, vessel.rigid) = (false, false);
        }
        is_felt |= weight != 0.0;
    }
    if is_felt {
        smooth(body);
        body.stack_up();
    }
    is_felt
}

/// Spreads the pressure along the surface. A narrow hollow would otherwise catch the wind, and be dug into a shaft.
fn smooth(body: &mut Body) {
    let Body { vessels, pools, links, .. } = body;
    for pass in 0..SMOOTHING {
        for index in 0..links.len() {
            let link = &links[if pass % 2 == 0 { index } else { links.len() - 1 - index }];
            let [a, b] = link.pools.map(|pool| pools[pool].vessel);
            if link.neck.is_none() && [a, b].iter().all(|&it| !vessels[it].sealed && !vessels[it].spill) {
                let mean = vessels[a].air.midpoint(vessels[b].air);
                (vessels[a].air, vessels[b].air) = (mean, mean);
            }
        }
    }
}

fn weight(air: Sample, x: i32, tick: u64) -> f64 {
    let beyond = |value: f32, least: f32| f64::from(value - value.clamp(-least, least));
    let wind = beyond(air.wind[0], WAVE_WIND);
    // Waves of two lengths make crests of many heights.
    let ripple = |length: f64| {
        let run = (tick % (1 << 24)) as f64 * WAVE_SPEED.copysign(wind);
        let phase = (f64::from(x) - run) / length;
        let slope = 4.0 * (phase - f64::from(floor(phase)) - 0.5).abs() - 1.0;
        slope * (1.5 - 0.5 * slope * slope)
    };
    let waves = (WAVE_PUSH * wind.abs()).min(MOST_WAVE_PUSH)
        * (ripple(WAVE_LENGTH) + 0.6 * ripple(1.7 * WAVE_LENGTH));
    let pressure = beyond(air.pressure, FELT_PRESSURE);
    (AIR_WEIGHT * pressure * (1.0 + pressure.abs() / DOUBLING_PRESSURE) + waves)
        .clamp(-MOST_AIR_HEAD, MOST_AIR_HEAD)
}
