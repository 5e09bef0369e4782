//! What the matter around a body does to it: lift, the weight of cargo, pressure and drag.
//!
//! Each row has the density of the liquid beside the body. Every cell of the body, and of what lies on it, is
//! lighter by that. So the air in a hull gives lift, and gives none once it has been flooded.

use super::{
    body::{Body, Load, density},
    patch::{Owner, Patch, Spot},
    vector::Vector,
};
use crate::{
    base::{
        chance::mix,
        geometry::{CellPos, CellRect},
    },
    grid::grain::FULL,
    materials::tables::{Id, Tables},
    sim::{
        currents::{Currents, Sides},
        tuning::{
            ADDED_MASS, BODY_DRAG, BODY_GRAVITY, LEAST_HEAD, MOST_DRAG, THICK_DRAG, WAKE_DRAG, WEARY_HEAD,
        },
    },
};

/// Liquid is looked for this many columns beyond a body, clear of the hollow that it makes.
pub(super) const BESIDE: i32 = 3;
/// Cargo counts up to this many cells over a body.
pub(super) const CARGO: i32 = 32;

/// The cells that the load on a body with these bounds depends on.
pub(super) fn reach(bounds: CellRect) -> CellRect {
    CellRect::between(bounds.min().offset(-BESIDE, -CARGO), bounds.max().offset(BESIDE, BESIDE))
}

fn weight(grain: Spot, tables: &Tables) -> f64 {
    density(grain.id, tables) * f64::from(grain.fill) / f64::from(FULL)
}

/// In cells a tick, at the least.
fn fall(grain: Spot) -> f64 {
    f64::from(u8::from(grain.is_falling()))
}

/// The liquid around one row.
#[derive(Clone, Copy, Default)]
struct Bath {
    /// On the left and on the right.
    densities: [f64; 2],
    id: Id,
    current: Vector,
    /// There are walls close by on both sides, and no liquid in between.
    is_shut: bool,
}

/// The currents at the left and right of a patch, if it has liquid.
type Flows<'a> = Option<[&'a Sides<'a>; 2]>;

#[derive(Default)]
pub(super) struct Survey {
    baths: Vec<Bath>,
    /// The first row whose bath has been found. Those above the body are only needed under cargo.
    first: usize,
}

impl Survey {
    /// Whether the last load depended on the top row of its patch, and so on what may be above that.
    pub fn has_reached_top(&self) -> bool {
        self.first == 0
    }

    /// `patch` covers the body and `BESIDE` around it, or its `reach`, and the body has claimed its cells.
    pub fn load(
        &mut self,
        body: &Body,
        bounds: CellRect,
        patch: &Patch,
        currents: &Currents,
        tables: &Tables,
    ) -> Load {
        let mut load = Load::default();
        self.first = usize::MAX;
        if !patch.has_loose {
            return load;
        }
        let flows = [patch.rect().min().x, patch.rect().max().x]
            .map(|x| patch.is_wet.then(|| currents.around(x, &mut 0)));
        let flows = flows[0].as_ref().zip(flows[1].as_ref()).map(<[_; 2]>::from);
        self.find_baths(bounds, patch, flows, tables);
        let centre = body.placement.pose().to_world(body.mass.centre);
        let mut is_covered = false;
        for x in bounds.min().x..=bounds.max().x {
            is_covered |= self.weigh_column(x, (bounds, centre), patch, flows, tables, &mut load);
        }
        self.press_sides(bounds, centre, patch, &mut load);
        if load.displaced > 0.0 {
            let share = 1.0 / load.displaced;
            (load.wet_centre, load.current, load.drag) =
                (load.wet_centre * share, load.current * share, load.drag * share);
        }
        // A plug that fills its shaft is held up by what is under it, and not thrown out.
        if !is_covered && self.baths.iter().any(|bath| bath.is_shut && bath.densities[0] > 0.0) {
            load.force.y = load.force.y.max(-body.mass.total);
        }
        load
    }

    fn find_baths(&mut self, bounds: CellRect, patch: &Patch, flows: Flows, tables: &Tables) {
        let rect = patch.rect();
        self.baths.clear();
        self.baths.resize(rect.height() as usize, Bath::default());
        self.first = self.baths.len();
        let top = (bounds.min().y - rect.min().y) as usize;
        self.find_from(top, patch, flows, tables);
        // Pressure adds up from the surface, and so does what washes a plug.
        if self.baths[top].densities[0] != self.baths[top].densities[1]
            || self.baths.iter().any(|bath| bath.is_shut)
        {
            self.find_from(0, patch, flows, tables);
        }
        let is_washed =
            self.baths.iter().any(|bath| bath.is_shut && bath.densities != [0.0; 2] && bath.current.y == 0.0);
        if let Some(grain) = liquid_beneath(bounds, patch, tables) {
            self.bathe_plug(grain, is_washed && !grain.is_falling(), tables);
        }
        self.baths.iter_mut().for_each(|bath| bath.is_shut &= !is_washed);
    }

    /// Finds the baths that are still missing from a row down.
    #[inline(always)]
    fn find_from(&mut self, row: usize, patch: &Patch, flows: Flows, tables: &Tables) {
        while self.first > row {
            self.first -= 1;
            let y = patch.rect().min().y + self.first as i32;
            self.baths[self.first] =
                flows.map_or_else(Bath::default, |flows| Self::bath(y, patch, flows, tables));
        }
    }

    fn bath(y: i32, patch: &Patch, flows: [&Sides; 2], tables: &Tables) -> Bath {
        let (rect, mut bath) = (patch.rect(), Bath::default());
        let start = patch.index(CellPos::new(rect.min().x, y));
        let row = &patch.spots[start..start + rect.width() as usize];
        let is_fluid = |spot: &&Spot| spot.id < tables.first_powder;
        let is_outside = |spot: &&Spot| spot.owner != Owner::Own;
        // What is behind a thin wall does not count.
        let is_solid = |spot: &Spot| tables.is_solid(spot.id);
        let behind = [
            row.iter().take(BESIDE as usize).rposition(is_solid),
            row.iter().rev().take(BESIDE as usize).rposition(is_solid),
        ];
        let sides = [
            row.iter().skip(behind[0].unwrap_or(0)).take_while(is_outside).find(is_fluid),
            row.iter().rev().skip(behind[1].unwrap_or(0)).take_while(is_outside).find(is_fluid),
        ];
        let liquids =
            [0, 1].map(|side| sides[side].or(sides[1 - side]).copied().filter(|it| tables.is_liquid(it.id)));
        for side in [0, 1] {
            // A body sinks with a lake that is drained, but a waterfall on one side does nothing to it.
            if let Some(grain) = liquids[side].filter(|it| !it.is_falling() || liquids[1 - side].is_some()) {
                bath.densities[side] = weight(grain, tables);
                bath.id = grain.id;
                bath.current += Vector::new(flows[side].sideways(!y), fall(grain)) * 0.5;
            }
        }
        let has_body = !row.iter().all(|spot| is_outside(&spot));
        let is_wall = |end: &[Spot]| end.iter().any(|spot| is_outside(&spot) && !is_fluid(&spot));
        let ends = [&row[..=BESIDE as usize + 1], &row[row.len() - BESIDE as usize - 2..]];
        bath.is_shut = has_body && ends.into_iter().all(is_wall);
        bath
    }

    /// A body that all but fills a shaft has no liquid beside it. It floats by that which it lies on, up to
    /// where that has washed the gap if it has.
    fn bathe_plug(&mut self, grain: Spot, is_washed: bool, tables: &Tables) {
        let rows = self.baths.iter_mut().skip_while(|bath| is_washed && bath.densities == [0.0; 2]);
        for bath in rows.filter(|bath| bath.is_shut) {
            (bath.id, bath.densities) = (grain.id, [density(grain.id, tables); 2]);
            bath.current = Vector::new(0.0, fall(grain));
        }
    }

    /// Returns whether liquid lies on the body there.
    fn weigh_column(
        &mut self,
        x: i32,
        (bounds, centre): (CellRect, Vector),
        patch: &Patch,
        flows: Flows,
        tables: &Tables,
        load: &mut Load,
    ) -> bool {
        let (rect, arm) = (patch.rect(), f64::from(x) - centre.x);
        let rightwards = f64::from(x - rect.min().x) / f64::from(rect.width() - 1);
        let (mut carries, mut is_covered, mut lift, mut stiffness, mut below) = (false, false, 0.0, 0.0, 0.0);
        for y in (rect.min().y..=bounds.max().y).rev() {
            let spot = &patch.spots[patch.index(CellPos::new(x, y))];
            let is_own = spot.owner == Owner::Own;
            if !is_own && !carries {
                if y < bounds.min().y {
                    break;
                }
                continue;
            }
            self.find_from((y - rect.min().y) as usize, patch, flows, tables);
            let bath = &self.baths[(y - rect.min().y) as usize];
            let around = bath.densities[0] + (bath.densities[1] - bath.densities[0]) * rightwards;
            let is_cargo = tables.is_loose(spot.id) && !spot.is_falling();
            stiffness += if carries { below - around } else { 0.0 };
            below = around;
            carries = is_own || is_cargo || around > 0.0 && !tables.is_solid(spot.id);
            let cargo = if is_cargo { weight(*spot, tables) } else { 0.0 };
            if is_cargo && tables.is_liquid(spot.id) {
                is_covered = true;
                // Open water over it presses just as hard, however the body moves.
                stiffness =
                    if cargo < around + 1e-9 && around > 0.0 { stiffness.min(0.0) } else { stiffness };
            }
            if carries {
                lift += around - cargo;
                load.cargo += (cargo - around).max(0.0);
            }
            if carries && around > cargo {
                let displaced = around - cargo;
                load.displaced += displaced;
                load.wet_centre += Vector::new(arm, f64::from(y) - centre.y) * displaced;
                load.current += bath.current * displaced;
                load.drag += (1.0 - f64::from(tables[bath.id].fluidity.in_256ths()) / 255.0) * displaced;
            }
            if carries && is_cargo && tables.is_liquid(spot.id) && around > 0.0 && y < bounds.min().y {
                carries = false;
            }
        }
        load.force.y -= lift;
        load.torque -= lift * arm;
        for (sum, factor) in load.stiffness.iter_mut().zip([1.0, arm, arm * arm]) {
            *sum += stiffness.max(0.0) * factor;
        }
        is_covered
    }

    /// Where liquid stands higher on one side, as at a gate.
    fn press_sides(&self, bounds: CellRect, centre: Vector, patch: &Patch, load: &mut Load) {
        let mut pressure = 0.0;
        for (bath, y) in self.baths.iter().zip(patch.rect().min().y..=bounds.max().y) {
            let [left, right] = bath.densities;
            pressure = if left.max(right) > 0.0 { pressure + left - right } else { 0.0 };
            let excess = (pressure.abs() - LEAST_HEAD * left.max(right)).max(0.0).copysign(pressure);
            let mut row = (bounds.min().x..=bounds.max().x).map(|x| patch.index(CellPos::new(x, y)));
            if excess != 0.0 && row.any(|at| patch.spots[at].owner == Owner::Own) {
                load.force.x += excess;
                load.torque -= excess * (f64::from(y) - centre.y);
            }
        }
    }
}

/// That which the middle of a body lies on.
fn liquid_beneath(bounds: CellRect, patch: &Patch, tables: &Tables) -> Option<Spot> {
    let middle = (bounds.min().y..=bounds.max().y).map(|y| patch.index(CellPos::new(bounds.centre().x, y)));
    let foot = middle.rev().find(|&at| patch.spots[at].owner == Owner::Own)?;
    let mut beneath = (1..=BESIDE as usize).map(|down| (down, patch.spots[foot + down * patch.width]));
    // Liquid that is sinking has always just left it.
    let (down, grain) = beneath.find(|it| !tables.is_open(it.1.id))?;
    (tables.is_liquid(grain.id) && (down == 1 || grain.is_falling())).then_some(grain)
}

/// A digest of the solids and powder that are near enough to hold the body up: beside its cells, or under them.
pub(super) fn footing(bounds: CellRect, patch: &Patch, tables: &Tables) -> u64 {
    let (mut digest, width) = (0u64, patch.width);
    for y in bounds.min().y..=bounds.max().y {
        let start = patch.index(CellPos::new(bounds.min().x, y));
        for at in (start..start + bounds.width() as usize).filter(|&at| patch.spots[at].owner == Owner::Own) {
            if [at - 1, at + 1, at + width].iter().all(|&side| patch.spots[side].owner == Owner::Own) {
                continue;
            }
            for near in
                [at - 2, at - 1, at + 1, at + 2, at + width - 1, at + width, at + width + 1, at + 2 * width]
            {
                let spot = &patch.spots[near];
                let holds =
                    tables.is_solid(spot.id) || spot.id >= tables.first_powder && patch.is_firm(near, tables);
                if holds && spot.owner != Owner::Own {
                    // By its place, since the size of the patch is no part of the state.
                    let pos = patch.position(near);
                    digest =
                        digest.wrapping_add(mix(u64::from(pos.x as u32) << 32 | u64::from(pos.y as u32)));
                }
            }
        }
    }
    digest
}

impl Load {
    /// Whether a body that sleeps under `other` might move under this one.
    pub fn differs(&self, other: &Self, body: &Body) -> bool {
        let (share, head) = if body.is_weary() { (0.3, WEARY_HEAD) } else { (0.02, 0.3) };
        let slight = (body.mass.total * share).max(other.stiffness[0] * head);
        // A current can die away without changing a cell, and so unseen.
        let current = (self.current - other.current).length().min(self.current.length());
        self.footing != other.footing
            || (self.force - other.force).length() > slight
            || (self.torque - other.torque).abs() > slight * body.mass.radius
            || current > head / 6.0
    }
}

impl Body {
    /// Changes its velocity and heaviness by one tick under its load.
    pub(super) fn bear_load(&mut self) {
        let (load, mass, placed) = (self.load, self.mass, self.placement.pose());
        self.heaviness = 1.0;
        if self.kinematic || load.force == Vector::ZERO && load.displaced == 0.0 {
            return;
        }
        // Its cells lie up to a cell from where it is. Without this it would bob between two rows for ever.
        let sunk = self.centre().y - placed.to_world(mass.centre).y;
        let (tilted, [flat, first, second]) = (placed.turn.cross(self.pose.turn), load.stiffness);
        let force = load.force + Vector::new(0.0, mass.total - flat * sunk - first * tilted);
        let torque = load.torque - first * sunk - second * tilted;

        // What moves with it adds inertia. So does its stiffness, which keeps a very light body steady.
        let moved = mass.total + load.cargo + ADDED_MASS * load.displaced;
        let pull = force * (1.0 / (moved + BODY_GRAVITY * flat));
        self.velocity.x += pull.x * BODY_GRAVITY;
        self.heaviness = pull.y;
        self.spin += torque * BODY_GRAVITY / (mass.inertia * moved / mass.total + BODY_GRAVITY * second);

        if load.displaced > 0.0 {
            let point = self.centre() + load.wet_centre;
            let slip = load.current - self.velocity_at(point);
            let rate = BODY_DRAG + WAKE_DRAG * slip.length() / mass.radius.sqrt() + THICK_DRAG * load.drag;
            let share =
                if self.is_weary() { MOST_DRAG } else { (rate * load.displaced / moved).min(MOST_DRAG) };
            self.spin *= 1.0 - share;
            if slip != Vector::ZERO {
                self.push(slip * (share * self.mass_at(point, slip * (1.0 / slip.length()))), point);
            }
        }
    }
}
