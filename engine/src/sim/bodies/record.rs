//! Bodies in a world file, in the hash and in undo.
//!
//! Their cells are in the chunks. The record has their shapes, poses and hinges in our own form, the cells that are
//! hidden, the ground as it was last read where it has changed since, and beside those a snapshot of the physics.

use serde::{Deserialize, Serialize};

use super::{
    Bodies,
    body::{Activity, Body, BodyId, Hidden, Hinge},
    loosen::Row,
    physics::Physics,
};
use crate::{
    base::{
        digest::Digest,
        error::{Error, Result},
        geometry::{CellPos, ChunkPos, WORLD_LIMIT},
        seal,
        tagged::{Sections, Writer},
    },
    grid::named::NamedCells,
    materials::Materials,
    sim::{
        part::{Part, View},
        tuning::LARGEST_BODY,
    },
};

const LIST_TAG: &str = "list";
const PHYSICS_TAG: &str = "physics";

/// Stored with postcard: the order of fields is the format.
#[derive(Default, Serialize, Deserialize)]
struct Record {
    is_off: bool,
    issued: u64,
    /// Each with the cells of it that are hidden, whose grains are in the other sections.
    bodies: Vec<(BodyId, Body, Vec<[i32; 2]>)>,
    hinges: Vec<Hinge>,
    ground: Vec<([i32; 2], Vec<Row>)>,
    is_edited: bool,
}

impl Record {
    fn is_valid(&self) -> bool {
        let is_whole = |(id, body, hidden): &(BodyId, Body, Vec<[i32; 2]>)| {
            let (origin, placed) = (body.pose.origin, body.placement.pose().origin);
            id.0 <= self.issued
                && !body.shape.0.is_empty()
                && body.shape.is_valid(2 * LARGEST_BODY as i32)
                && body.placement.is_valid()
                && origin.x.abs().max(origin.y.abs()) < f64::from(WORLD_LIMIT) + 1e4
                && (origin - placed).length() < f64::from(LARGEST_BODY)
                && body.top_speed().is_finite()
                && body.mass.total.min(body.mass.inertia) > 0.0
                && hidden.iter().all(|&[x, y]| body.shape.contains(CellPos::new(x, y)))
        };
        let has = |id: BodyId| self.bodies.binary_search_by_key(&id, |it| it.0).is_ok();
        self.bodies.is_sorted_by(|a, b| a.0 < b.0)
            && self.bodies.iter().all(is_whole)
            && self.hinges.iter().all(|hinge| has(hinge.body) && hinge.other.is_none_or(has))
    }
}

impl Bodies {
    fn record(&self, view: View) -> Record {
        let hidden = |body: &Body| body.hidden.iter().map(|it| [it.local.x, it.local.y]).collect();
        let ground = self.outdated(view);
        Record {
            is_off: self.is_off,
            issued: self.issued,
            bodies: self.iter().map(|(id, body)| (id, body.clone(), hidden(body))).collect(),
            hinges: self.hinges.clone(),
            is_edited: self.loosening.is_edited && (!ground.is_empty() || !self.list.is_empty()),
            ground,
        }
    }

    fn outdated(&self, View { grid, materials, level }: View) -> Vec<([i32; 2], Vec<Row>)> {
        if !self.is_on() {
            return Vec::new();
        }
        let outdated = self.loosening.outdated(level, grid, &self.index, materials.tables());
        outdated.into_iter().map(|(chunk, rows)| ([chunk.x, chunk.y], rows)).collect()
    }

    fn hidden_cells(&self, materials: &Materials) -> NamedCells {
        NamedCells::of_grains(self.hidden().map(|it| it.1), materials)
    }

    fn sections(&self, view: View) -> Writer {
        let mut sections = Writer::default();
        sections.put(LIST_TAG, &seal::plain(&self.record(view)));
        self.hidden_cells(view.materials).write(&mut sections);
        sections
    }

    /// After chunks have joined or left.
    pub fn follow(&mut self, joined: &[ChunkPos], View { grid, materials, level }: View) {
        if self.is_on() {
            self.loosening.accept(joined, level, grid, &self.index, materials.tables());
            self.stop_waiting();
        }
    }
}

/// All that is not scratch.
pub(crate) struct State {
    bodies: Bodies,
    physics: Option<Vec<u8>>,
}

impl Bodies {
    fn without_physics(&self) -> Self {
        Self {
            is_off: self.is_off,
            list: self.list.clone(),
            hinges: self.hinges.clone(),
            issued: self.issued,
            loosening: self.loosening.clone(),
            index: self.index.clone(),
            awake: self.awake.clone(),
            ..Self::default()
        }
    }

    pub fn state(&self) -> State {
        State { bodies: self.without_physics(), physics: self.physics.as_ref().map(Physics::save) }
    }

    /// Handles are given out again just as they were, so that peers agree on them after a rollback.
    pub fn restore(&mut self, state: &State) {
        *self = Self {
            physics: state.physics.as_deref().and_then(Physics::load),
            ..state.bodies.without_physics()
        };
    }
}

impl Part for Bodies {
    fn tag(&self) -> &'static str {
        "bodies"
    }

    fn is_empty(&self, view: View) -> bool {
        self.issued == 0 && self.is_idle(view)
    }

    fn is_idle(&self, view: View) -> bool {
        !self.is_off && self.list.is_empty() && self.outdated(view).is_empty()
    }

    fn save(&self, view: View) -> Vec<u8> {
        let mut sections = self.sections(view);
        self.physics.iter().for_each(|physics| sections.put(PHYSICS_TAG, &physics.save()));
        sections.finish()
    }

    fn snapshot(&self, view: View) -> Vec<u8> {
        self.sections(view).finish()
    }

    fn load(&mut self, bytes: Option<&[u8]>, view: View) -> Result<()> {
        let (mut record, mut grains, mut physics) = (Record::default(), Vec::new(), None);
        if let Some(bytes) = bytes {
            let sections = Sections::read(bytes, |tag| {
                [LIST_TAG, PHYSICS_TAG].contains(&tag) || NamedCells::knows(tag)
            })?;
            let read = sections.get(LIST_TAG).and_then(|bytes| postcard::from_bytes(bytes).ok());
            record =
                read.filter(Record::is_valid).ok_or_else(|| Error::damaged("its bodies cannot be read"))?;
            let count = record.bodies.iter().map(|it| it.2.len()).sum();
            grains.extend(NamedCells::read(&sections, count)?.into_grains(view.materials)?);
            physics = sections.get(PHYSICS_TAG).and_then(Physics::load);
        }
        let mut grains = grains.into_iter();
        // Undo gives out no handle a second time.
        let issued = self.issued.max(record.issued);
        *self = Self { is_off: record.is_off, issued, hinges: record.hinges, physics, ..Self::default() };
        for (id, mut body, hidden) in record.bodies {
            let hidden = hidden.into_iter().zip(&mut grains);
            body.hidden = hidden.map(|([x, y], grain)| Hidden { local: CellPos::new(x, y), grain }).collect();
            self.index.mark(body.placed(), true);
            self.index.place(id, Some(body.bounds()));
            self.awake.extend((body.activity == Activity::Awake).then_some(id));
            self.list.insert(id, body);
        }
        if self.is_on() {
            let chunks: Vec<_> = view.grid.entries().map(|entry| entry.0).collect();
            self.loosening.accept(&chunks, view.level, view.grid, &self.index, view.materials.tables());
            record
                .ground
                .into_iter()
                .for_each(|([x, y], rows)| self.loosening.recall(ChunkPos { x, y }, rows));
            self.loosening.is_edited = record.is_edited;
        }
        Ok(())
    }

    fn hash(&self, digest: &mut Digest, view: View) {
        // Handles count only by their order.
        let place = |id: BodyId| self.list.range(..id).count() as u64;
        digest.number(self.is_off);
        digest.count(self.list.len());
        for body in self.list.values() {
            let (pose, placed) = (body.pose, body.placement.pose());
            let vectors =
                [pose.origin, pose.turn, placed.origin, placed.turn, body.velocity, body.load.force];
            digest.numbers(
                vectors.into_iter().flat_map(|it| [it.x, it.y]).chain([body.spin]).map(f64::to_bits),
            );
            digest.numbers([body.kinematic.into(), body.activity as u16, body.calm.ticks, body.stay.ticks]);
            digest.number(body.slept);
            digest.count(body.shape.0.len());
            digest.numbers(body.shape.0.iter().flat_map(|run| [run.y, run.left, run.right]));
            digest.count(body.hidden.len());
            digest.numbers(body.hidden.iter().flat_map(|it| [it.local.x, it.local.y]));
        }
        self.hidden_cells(view.materials).hash(digest);
        digest.count(self.hinges.len());
        for Hinge { body, other, pins: [a, b], motor } in &self.hinges {
            digest.numbers([place(*body), other.map_or(u64::MAX, place), motor.is_some().into()]);
            digest.numbers([a.x, a.y, b.x, b.y, motor.unwrap_or(0.0)].map(f64::to_bits));
        }
        for (chunk, rows) in self.outdated(view) {
            digest.numbers(chunk);
            digest.count(rows.len());
            for Row { classes, rubble, anchored, propped, stray } in rows {
                digest.numbers(classes.into_iter().chain([rubble, anchored, propped, stray]));
            }
        }
    }
}
