//! A fan sends gusts from its front.

use super::super::site::Site;
use crate::{
    base::geometry::CellPos,
    grid::grain::Grain,
    sim::tuning::{
        CELL,
        machines::{GUST_EVERY, GUST_RADIUS},
    },
};

pub(super) fn run(pos: CellPos, grain: Grain, speed: f32, site: &mut Site) {
    let facing = grain.setting.facing();
    if !site.is_due(GUST_EVERY, 0) || !site.is_open(facing.from(pos, 1)) {
        return;
    }
    // One from each end of the front, and one for every radius between.
    let is_end = [1, 3].into_iter().any(|turns| site.id(facing.turned(turns).from(pos, 1)) != grain.id);
    if is_end || if facing.step().0 == 0 { pos.x } else { pos.y } % GUST_RADIUS == 0 {
        let ahead = (1..=GUST_RADIUS / 2)
            .map(|cells| facing.from(pos, cells))
            .take_while(|&at| site.is_open(at))
            .last();
        let velocity = <[i32; 2]>::from(facing.step()).map(|step| step * (speed * CELL as f32) as i32);
        ahead.into_iter().for_each(|at| site.air.add_gust(at, GUST_RADIUS as u32, velocity));
    }
}
