//! Keeps a slot for every material that a world uses, when custom ones leave too few for all the built-ins.

use std::collections::BTreeSet;

use super::{History, World};
use crate::{
    base::error::Result,
    edit::{Action, Paint},
    grid::{cells::Cells, grain::FULL},
    materials::{MaterialId, Materials, tables::IdSet},
};

impl World {
    /// Brings back the materials of an action that have given way.
    pub(super) fn make_room_for(&mut self, action: &Action) -> Result<()> {
        if self.materials().is_complete() {
            Ok(())
        } else {
            self.bring_back(&painted(action, self.materials()))
        }
    }

    pub(super) fn bring_back(&mut self, needed: &[MaterialId]) -> Result<()> {
        if !needed.iter().any(|&id| self.materials().has_given_way(id)) {
            return Ok(());
        }
        let mut used = self.used_materials()?;
        used.extend(needed);
        self.redefine(&self.materials().keeping(&used)?.custom())
    }

    /// `new`, with a slot for all that is in the world. If anything gives way the history goes, since a step
    /// of it may hold that material.
    pub(super) fn sparing_used(&mut self, new: Materials) -> Result<Materials> {
        if !self.materials().iter().any(|material| new.has_given_way(material.id())) {
            return Ok(new);
        }
        let new = new.keeping(&self.used_materials()?)?;
        self.history = History::default();
        Ok(new)
    }

    /// It reads every simulated and stored chunk.
    fn used_materials(&self) -> Result<BTreeSet<MaterialId>> {
        let tables = self.materials().tables();
        let flying = self.sim.particles.list.iter().map(|particle| particle.grain);
        let flying: IdSet = flying
            .chain(self.sim.bodies.hidden().chain(self.sim.doors.hidden()).map(|it| it.1))
            .map(|grain| grain.id)
            .collect();
        let stored = self.residency.store.measure(self.materials(), held)?.into_values();
        let simulated = self
            .sim
            .grid
            .entries()
            .map(|(_, id)| held(&self.sim.grid[id].chunk.read().cells, self.materials()));
        let ids = stored.chain(simulated).fold(flying, |all, more| all | more);
        let mut used =
            crate::terrain::Land::needs(self.residency.land.generator.as_deref(), self.materials());
        used.retain(|&id| !self.materials().has_given_way(id));
        used.extend(ids.iter().map(|id| tables[id].handle));
        Ok(used)
    }
}

/// With what its sources emit.
fn held(cells: &Cells, materials: &Materials) -> IdSet {
    let tables = materials.tables();
    let mut ids = IdSet::default();
    for grain in (0..64).flat_map(|y| (0..64).map(move |x| cells.get(x, y))) {
        ids.insert(grain.id);
        if tables[grain.id].source && grain.fill != FULL {
            ids.insert(grain.fill);
        }
    }
    ids
}

/// Names that are unknown are left for the edit itself to refuse.
fn painted(action: &Action, materials: &Materials) -> Vec<MaterialId> {
    let handle = |paint: &Paint| match paint {
        Paint::Handle(id) => Some(*id),
        Paint::Name(name) => materials.id(name).ok(),
    };
    match action {
        Action::Paint { paint, replacing, .. } => {
            replacing.iter().chain([paint]).filter_map(handle).collect()
        }
        Action::Fill { paint, .. } | Action::Set { paint, .. } | Action::Launch { paint, .. } => {
            handle(paint).into_iter().collect()
        }
        Action::Paste { stamp, .. } => stamp
            .0
            .names
            .iter()
            .chain(&stamp.0.details.names)
            .filter_map(|name| materials.id(name).ok())
            .collect(),
        _ => Vec::new(),
    }
}
