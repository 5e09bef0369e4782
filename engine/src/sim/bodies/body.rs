//! One body: which cells are its own, where they lie, and how it moves.

use serde::{Deserialize, Serialize};

use super::{
    placement::Placement,
    shape::{Shape, bounds},
    vector::{Pose, Vector},
};
use crate::{
    base::geometry::{CellPos, CellRect},
    grid::grain::Grain,
    materials::tables::{Id, Tables},
    sim::tuning::{FASTEST_BODY, FASTEST_SPIN, LEAST_DENSITY, WEARY_TICKS},
};

pub(crate) use crate::sim::event::BodyId;

/// What follows from a body's cells and their materials.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mass {
    /// The sum of the cells' densities.
    pub total: f64,
    /// In the body's own frame.
    pub centre: Vector,
    pub inertia: f64,
    /// From the centre to the furthest cell's corner.
    pub radius: f64,
    pub friction: f64,
    pub bounce: f64,
    /// One over the speed of a blow that shatters it.
    pub brittleness: f64,
}

#[inline(always)]
pub(super) fn density(id: Id, tables: &Tables) -> f64 {
    f64::from(tables[id].density.max(LEAST_DENSITY)) * 1e-4
}

impl Mass {
    /// `ids` are those of the shape's cells, in order.
    pub fn of(shape: &Shape, ids: impl Iterator<Item = Id>, tables: &Tables) -> Self {
        let (mut sum, mut moment) = (Self::default(), Vector::ZERO);
        for (pos, id) in shape.cells().zip(ids) {
            let (at, mass, body) = (Vector::from(pos), density(id, tables), &tables[id].body);
            sum.total += mass;
            moment += at * mass;
            sum.inertia += mass * (at.dot(at) + 1.0 / 6.0);
            sum.friction += mass * body.friction;
            sum.bounce += mass * body.bounce;
            sum.brittleness += mass * body.brittleness;
        }
        let centre = moment * (1.0 / sum.total);
        Self {
            total: sum.total,
            centre,
            inertia: sum.inertia - sum.total * centre.dot(centre),
            radius: shape.ends().map(|end| (Vector::from(end) - centre).length()).fold(0.0, f64::max) + 0.75,
            friction: sum.friction / sum.total,
            bounce: sum.bounce / sum.total,
            brittleness: sum.brittleness / sum.total,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Activity {
    Awake,
    /// It would move, but it or a body beside it reaches the frontier.
    Waiting,
    Asleep,
}

/// What the matter around a body does to it, as of its placement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Load {
    /// Lift, less the weight of cargo, and the pressure on its sides. In mass, so gravity is 1.
    pub force: Vector,
    /// About the centre.
    pub torque: f64,
    /// The lift that it gains for each cell that it sinks, times the distance to the right of the centre to the
    /// powers 0, 1 and 2.
    pub stiffness: [f64; 3],
    /// The mass of liquid that it displaces, the middle of that from the centre, and its velocity and drag.
    pub displaced: f64,
    pub wet_centre: Vector,
    pub current: Vector,
    pub drag: f64,
    /// The mass of what lies on it, less its lift.
    pub cargo: f64,
    /// A digest of the firm cells that it touches.
    pub footing: u64,
}

/// The ticks that a body has been awake near one pose.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stay {
    pub pose: Pose,
    pub ticks: u16,
}

impl Stay {
    pub fn at(pose: Pose) -> Self {
        Self { pose, ticks: 0 }
    }

    /// One tick later.
    pub fn counted(self, pose: Pose, mass: Mass, within: f64) -> Self {
        let stays = pose.distance(self.pose, mass.centre, mass.radius) <= within;
        if stays { Self { ticks: self.ticks.saturating_add(1), ..self } } else { Self::at(pose) }
    }
}

/// Stored with postcard: the order of fields is the format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Body {
    /// In its own frame.
    pub shape: Shape,
    pub pose: Pose,
    /// In cells a tick at the centre, and radians a tick clockwise.
    pub velocity: Vector,
    pub spin: f64,
    /// Within a cell of the pose.
    pub placement: Placement,
    pub mass: Mass,
    /// A sum over the materials that `mass` was worked out from.
    pub makeup: u64,
    /// It keeps its velocity, whatever it meets.
    pub kinematic: bool,
    pub activity: Activity,
    /// While it sleeps, this is the load that it fell asleep under.
    pub load: Load,
    /// How long it has been still, and how long it has got nowhere.
    pub calm: Stay,
    pub stay: Stay,
    /// The tick in which it last fell asleep.
    pub slept: u64,
    /// The share of gravity that it feels in this tick.
    #[serde(skip)]
    pub heaviness: f64,
    /// Cells whose place in the grid something else has, in the order of the shape.
    #[serde(skip)]
    pub hidden: Vec<Hidden>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hidden {
    pub local: CellPos,
    pub grain: Grain,
}

impl Body {
    /// At rest on these cells of the grid, of which there are some. Its mass is still to be worked out.
    pub fn new(cells: Shape) -> Self {
        let origin = cells.bounds().map_or_else(CellPos::default, CellRect::centre);
        let pose = Pose::upright(origin);
        Self {
            shape: cells.offset(-origin.x, -origin.y),
            pose,
            velocity: Vector::ZERO,
            spin: 0.0,
            placement: Placement::upright(origin),
            mass: Mass::default(),
            makeup: 0,
            kinematic: false,
            activity: Activity::Awake,
            load: Load::default(),
            calm: Stay::at(pose),
            stay: Stay::at(pose),
            slept: 0,
            heaviness: 1.0,
            hidden: Vec::new(),
        }
    }

    pub fn is_weary(&self) -> bool {
        self.stay.ticks >= WEARY_TICKS
    }

    pub fn centre(&self) -> Vector {
        self.pose.to_world(self.mass.centre)
    }

    pub fn velocity_at(&self, point: Vector) -> Vector {
        self.velocity + (point - self.centre()).across() * self.spin
    }

    /// The most that any of its cells moves in a tick.
    pub fn top_speed(&self) -> f64 {
        self.velocity.length() + self.spin.abs() * self.mass.radius
    }

    pub fn push(&mut self, impulse: Vector, point: Vector) {
        if !self.kinematic {
            self.spin += (point - self.centre()).cross(impulse) / self.mass.inertia;
            self.velocity += impulse * (1.0 / self.mass.total);
        }
    }

    /// The mass that a push at `point` meets in the direction `along`.
    pub fn mass_at(&self, point: Vector, along: Vector) -> f64 {
        let arm = (point - self.centre()).cross(along);
        1.0 / (1.0 / self.mass.total + arm * arm / self.mass.inertia)
    }

    pub fn limit_speed(&mut self) {
        let fastest = FASTEST_SPIN.min(FASTEST_BODY / self.mass.radius);
        self.velocity = self.velocity.limited(FASTEST_BODY);
        self.spin = self.spin.clamp(-fastest, fastest);
    }

    /// Gives it a new mass, and each point of it the velocity that it had.
    pub fn set_mass(&mut self, mass: Mass) {
        if self.mass.total > 0.0 {
            self.velocity = self.velocity_at(self.pose.to_world(mass.centre));
        }
        self.mass = mass;
    }

    /// Each cell in its own frame, with its grain if it is hidden.
    pub fn cells(&self) -> impl Iterator<Item = (CellPos, Option<Grain>)> {
        let mut hidden = self.hidden.iter().peekable();
        self.shape
            .cells()
            .map(move |local| (local, hidden.next_if(|it| it.local == local).map(|it| it.grain)))
    }

    /// Its cells in the grid.
    pub fn placed(&self) -> impl Iterator<Item = CellPos> {
        self.cells().filter(|cell| cell.1.is_none()).map(|cell| self.placement.to_world(cell.0))
    }

    /// At least the cells that it covers at a placement.
    pub fn bounds_at(&self, placement: Placement) -> CellRect {
        let ends = self.shape.ends().map(|end| placement.to_world(end));
        bounds(ends).unwrap_or_else(|| CellRect::new(self.pose.origin.cell(), 1, 1)).grown(1)
    }

    pub fn bounds(&self) -> CellRect {
        self.bounds_at(self.placement)
    }

    /// Some of its cells as a body of their own, just where they are. Its mass is still to be worked out.
    pub fn part(&self, shape: Shape) -> Self {
        let hidden = self.hidden.iter().copied().filter(|it| shape.contains(it.local)).collect();
        Self { shape, hidden, makeup: 0, ..*self }
    }
}

/// A pin through a body, into another or into the world. Stored with postcard: the order of fields is the format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hinge {
    pub body: BodyId,
    pub other: Option<BodyId>,
    /// The pin in the frame of each, or in the world.
    pub pins: [Vector; 2],
    /// How fast `body` is driven against the other, in radians a tick clockwise.
    pub motor: Option<f64>,
}

impl Hinge {
    pub fn holds(&self, id: BodyId) -> bool {
        self.body == id || self.other == Some(id)
    }
}
