//! Turning and setting machines: those that are about to be painted, or one that is there.

use grainfall::{CellPos, Dial, Edit, Facing, MaterialId};

use super::{App, tools::Tool};

/// The machine in hand, and what can be set of it.
pub struct Controls {
    pub material: MaterialId,
    /// Where it is, unless it is still to be painted.
    pub at: Option<CellPos>,
    pub facing: Option<Facing>,
    pub dial: Option<(Dial, u8)>,
}

/// Such as "delay 60 ticks".
pub fn reading(dial: Dial, number: u8) -> String {
    format!("{} {} {}", dial.name, dial.step * f32::from(number), dial.unit).trim_end().into()
}

pub fn word(facing: Facing) -> &'static str {
    match facing {
        Facing::Right => "right",
        Facing::Down => "down",
        Facing::Left => "left",
        Facing::Up => "up",
    }
}

impl App {
    pub fn controls_at(&self, at: CellPos) -> Option<Controls> {
        let cell = self.world.get(at).filter(|cell| cell.facing.is_some() || cell.setting.is_some())?;
        let dial = self.world.materials()[cell.material].dial().zip(cell.setting);
        Some(Controls { material: cell.material, at: Some(at), facing: cell.facing, dial })
    }

    pub fn controls(&self) -> Option<Controls> {
        let (tools, material) = (&self.tools, &self.world.materials()[self.tools.material]);
        if tools.tool == Tool::Adjust {
            return self.controls_at(tools.adjusted?);
        }
        let paints = tools.tool == Tool::Brush || tools.tool.is_shape();
        (paints && (material.faces() || material.dial().is_some())).then(|| Controls {
            material: tools.material,
            at: None,
            facing: material.faces().then_some(tools.facing),
            dial: material.dial().map(|dial| (dial, tools.setting.unwrap_or(dial.usual))),
        })
    }

    pub fn set_facing(&mut self, facing: Facing) {
        match self.controls().and_then(|it| it.at) {
            Some(at) => self.edit_once(&Edit::adjust(at).facing(facing)),
            None => self.tools.facing = facing,
        }
    }

    pub fn set_number(&mut self, number: u8) {
        match self.controls().and_then(|it| it.at) {
            Some(at) => self.edit_once(&Edit::adjust(at).setting(number)),
            None => self.tools.setting = Some(number),
        }
    }

    /// Turns the machine in hand, or else what is to be pasted.
    pub(super) fn turn(&mut self) {
        match self.controls().and_then(|it| it.facing) {
            Some(facing) => self.set_facing(facing.turned(1)),
            None => self.tools.clipboard = self.tools.clipboard.as_ref().map(grainfall::Stamp::rotated),
        }
    }

    /// Paints machines as the controls are set.
    pub(super) fn trimmed(&self, edit: Edit, material: MaterialId) -> Edit {
        let Some(controls) = self.controls().filter(|it| it.material == material) else { return edit };
        let edit = controls.facing.into_iter().fold(edit, Edit::facing);
        controls.dial.into_iter().fold(edit, |edit, (_, number)| edit.setting(number))
    }

    pub(super) fn pick(&mut self, at: CellPos) {
        if let Some(cell) = self.world.get(at) {
            self.choose(cell.material);
            self.tools.facing = cell.facing.unwrap_or(self.tools.facing);
            self.tools.setting = cell.setting;
        }
    }

    /// The nearest cell that fits, since a wire or a gate may be one cell thick.
    pub(super) fn near_pointer(&self, fits: impl Fn(CellPos) -> bool) -> Option<CellPos> {
        const PIXELS: f64 = 5.0;
        let (at, reach) = (self.cell(), (PIXELS / self.view.zoom.scale()).min(PIXELS) as u32);
        let around = grainfall::CellRect::centred(at, 2 * reach + 1, 2 * reach + 1).cells();
        around.filter(|&pos| fits(pos)).min_by_key(|pos| (pos.x - at.x).pow(2) + (pos.y - at.y).pow(2))
    }

    pub(super) fn start_adjusting(&mut self) {
        self.tools.adjusted = self.near_pointer(|pos| self.controls_at(pos).is_some());
        if self.tools.adjusted.is_none() {
            self.say("Nothing there can be turned or set.");
        }
    }

    pub(super) fn place_spark(&mut self) {
        let conducts = |pos| {
            self.world.get(pos).is_some_and(|cell| self.world.materials()[cell.material].takes_sparks())
        };
        self.edit_once(&Edit::spark(self.near_pointer(conducts).unwrap_or(self.cell())));
    }
}
