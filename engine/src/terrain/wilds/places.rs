//! Puts places together from pieces, finds them a site, and draws them.

use super::{
    canvas::Canvas,
    chance::{Roll, Topic, between},
    ground::{Noises, ROOF},
    pieces::{Footing, LARGEST_PIECE, Piece, Place, Plans},
    provinces::Provinces,
    relief::{BOTTOM, Column, Relief},
    tunnels,
};
use crate::{
    base::geometry::{CellPos, CellRect},
    terrain::surface::{SEA, ramp},
};

/// One on the surface stays inside its plot, with the slopes that lead up to it.
const PLOT: i32 = 640;
const SLOPE: i32 = 56;
const WIDEST: i32 = 480;
const WIDEST_BELOW: i32 = 340;
const MOST_STOREYS: usize = 4;
/// The most that the ground of a site may differ from its middle.
const UNEVEN: i32 = 60;
/// The sides of a dip are this wide.
const BANK: f32 = 54.0;
const FIRST_HOUSE: CellPos = CellPos::new(-8, 18);

pub(super) fn plot(x: i32) -> i32 {
    (x + PLOT / 2).div_euclid(PLOT)
}

pub(super) struct Building<'a> {
    /// Each with its top left, from the left end of the floor.
    pieces: Vec<(&'a Piece, CellPos)>,
    foot: CellPos,
    width: i32,
    dip: i32,
    decay: i32,
    is_mirrored: bool,
    roll: Roll,
}

impl<'a> Building<'a> {
    fn new(plans: &'a Plans, place: &Place, widest: i32, mut roll: Roll) -> Self {
        let (mut pieces, mut width) = (Vec::new(), 0);
        for (set, (least, most)) in &place.row {
            for index in 0..roll.within(*least, *most) {
                let Some(mut piece) = roll.pick(&plans.sets[set]) else { continue };
                // Room is left for what must follow.
                if width + piece.width > widest - if index < *least { 0 } else { LARGEST_PIECE / 2 } {
                    continue;
                }
                let (middle, mut bottom) = (width + piece.width / 2, piece.sunk);
                width += piece.width;
                for _ in 0..MOST_STOREYS {
                    bottom -= piece.height;
                    pieces.extend(
                        (bottom >= -LARGEST_PIECE)
                            .then_some((piece, CellPos::new(middle - piece.width / 2, bottom))),
                    );
                    let Some(next) = piece.above.as_ref().and_then(|set| roll.pick(&plans.sets[set])) else {
                        break;
                    };
                    piece = next;
                }
            }
        }
        Self {
            pieces,
            foot: CellPos::default(),
            width,
            dip: place.dip,
            decay: place.decay,
            is_mirrored: roll.percent(50),
            roll,
        }
    }

    fn choose(plans: &'a Plans, footing: Footing, region: &str, mut roll: Roll) -> Option<Self> {
        let fits = |it: &&Place| {
            it.footing == footing && (it.regions.is_empty() || it.regions.iter().any(|own| own == region))
        };
        let place = *roll.pick(&plans.places.iter().filter(fits).collect::<Vec<_>>())?;
        Some(Self::new(plans, place, if footing == Footing::Rock { WIDEST_BELOW } else { WIDEST }, roll))
    }

    pub fn on_the_surface(plans: &'a Plans, seed: u64, relief: &Relief, plot: i32) -> Option<Self> {
        let (mut roll, middle) = (Roll::new(seed, Topic::Building, plot, 0), plot * PLOT);
        if plot == 0 {
            let place = Place {
                footing: Footing::Ground,
                regions: Vec::new(),
                row: vec![("first house".into(), (1, 1))],
                dip: 0,
                decay: 0,
            };
            return Some(Self { foot: FIRST_HOUSE, ..Self::new(plans, &place, WIDEST, roll) });
        }
        let column = Some(relief.column(middle)).filter(|_| plot.abs() > 1 && roll.percent(62))?;
        let footing = if column.ground > SEA + 40 { Footing::Bed } else { Footing::Ground };
        let it = Self::choose(plans, footing, column.zone.biome.traits().name, roll)?;
        let left = middle - it.width / 2 + roll.either_way((PLOT - it.width) / 2 - SLOPE);
        let floor = relief.column(left + it.width / 2).ground;
        let floor = if footing == Footing::Bed { floor } else { floor.min(SEA - 8 - it.dip) };
        let is_even = (0..=4)
            .map(|step| relief.column(left + it.width * step / 4))
            .all(|at| (at.ground - floor).abs() < UNEVEN + it.dip / 2 && at.zone.lava_at(left).is_none());
        (is_even && (footing == Footing::Ground || floor > SEA + 40))
            .then_some(Self { foot: CellPos::new(left, floor), ..it })
    }

    /// Those in the rock that may reach into an area. Each opens on to a node of the tunnels, and is clear of any pool.
    pub fn below(plans: &'a Plans, seed: u64, relief: &Relief, area: CellRect) -> impl Iterator<Item = Self> {
        tunnels::plots(area).filter(|plot| plot.y % 3 == 1).filter_map(move |plot| {
            let (mut roll, foot) = (Roll::new(seed, Topic::Ruin, plot.x, plot.y), tunnels::node(seed, plot));
            let site = CellRect::between(
                foot.offset(0, -LARGEST_PIECE),
                foot.offset(WIDEST_BELOW, LARGEST_PIECE / 2),
            );
            site.grown(LARGEST_PIECE / 2)
                .intersection(area)
                .filter(|_| roll.percent(60) && (foot.x.abs() > 1000 || foot.y > 400))?;
            let (provinces, noises) = (Provinces::near(seed, site), Noises::new(seed));
            let lie = |pos| provinces.lie(pos, noises.warp(pos));
            let is_clear = |pos: CellPos| {
                let is_buried = pos.y > BOTTOM
                    || Some(relief.column(pos.x)).is_some_and(|it| {
                        it.ground + 3 * ROOF < pos.y && it.zone.biome != super::biomes::Biome::Volcano
                    });
                is_buried
                    && lie(pos).seal == 0.0
                    && provinces.0[lie(pos).nearest[0]].pool.is_none_or(|pool| pos.y < pool.1)
            };
            let mut probes =
                (0..=4).flat_map(|step| [-90, 30].map(|dy| foot.offset(step * WIDEST_BELOW / 4, dy)));
            let region = provinces.0[lie(foot).nearest[0]].kind.name;
            probes
                .all(is_clear)
                .then(|| Self::choose(plans, Footing::Rock, region, roll))?
                .map(|it| Self { foot, ..it })
        })
    }

    /// The ground as it is made for a building on the surface.
    pub fn level(&self, x: i32, column: Column) -> Column {
        let inside = (x - self.foot.x).min(self.foot.x + self.width - 1 - x) as f32;
        if self.foot == FIRST_HOUSE {
            return Column { is_built: inside > -8.0, ..column };
        }
        let own = self.foot.y as f32 + self.dip as f32 * ramp(inside, 6.0, BANK);
        let ground = between(column.ground as f32, own, ramp(inside, -SLOPE as f32, -4.0)).round() as i32;
        Column { ground, is_built: inside > -20.0, ..column }
    }

    pub fn draw(&self, plans: &Plans, canvas: &mut Canvas) {
        canvas.bars = false;
        for &(piece, corner) in &self.pieces {
            let left = if self.is_mirrored { self.width - corner.x - piece.width } else { corner.x };
            let rect =
                CellRect::new(self.foot.offset(left, corner.y), piece.width as u32, piece.height as u32);
            for pos in canvas.within(rect) {
                let (x, y) = (
                    if self.is_mirrored { rect.max().x - pos.x } else { pos.x - rect.min().x },
                    pos.y - rect.min().y,
                );
                let Some(&sign) = piece.rows[(y / piece.scale) as usize].get((x / piece.scale) as usize)
                else {
                    continue;
                };
                // A sign means the same all through one building.
                let choice = piece
                    .legend
                    .get(&sign)
                    .and_then(|choices| Roll(self.roll.0 ^ u64::from(sign)).pick(choices));
                let is_gone = self.decay > 0
                    && Roll::new(
                        self.roll.0,
                        Topic::Ruin,
                        pos.x.div_euclid(5),
                        (pos.y + pos.x / 3).div_euclid(4),
                    )
                    .percent(self.decay);
                match choice.map(|both| both[usize::from(self.is_mirrored)]).filter(|_| !is_gone) {
                    Some(stuff) if plans.entries[usize::from(stuff.0)].is_behind => canvas.put(pos, stuff),
                    Some(stuff) => canvas.set(pos, stuff),
                    None => {}
                }
            }
        }
    }
}
