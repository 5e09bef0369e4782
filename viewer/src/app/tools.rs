//! What the mouse does to the world. Each stroke is one step of undo.

use grainfall::{BodyId, CellPos, CellRect, Edit, Kind, MaterialId, Materials, Stamp};

use super::App;
use crate::base::input::{Button, Key};

const FIRST_RADIUS: u32 = 8;
const MAX_RADIUS: u32 = 200;
/// A notch of the wheel changes the radius by one cell, and one more for each this many.
const RADIUS_PER_STEP: i32 = 8;
/// A blast or a gust is this many times as wide as the brush, within the limits that follow.
const BLAST_SCALE: u32 = 3;
const MIN_BLAST: u32 = 8;
const MAX_BLAST: u32 = 256;
/// Degrees added each tick by the heat tool.
const HEATING: f32 = 25.0;
/// The share of a brush that loose matter covers at once, so that it pours and does not drop as a lump.
const AERATION: f64 = 0.3;

/// The wind gains a cell a tick for this many pixels of drag, and a new gust starts once in `GUST_TICKS`.
const PIXELS_PER_SPEED: f64 = 30.0;
const FASTEST_WIND: f64 = 12.0;
const GUST_TICKS: u64 = 6;

/// A drag of no more cells than this is a click.
const CLICK: u32 = 2;
/// In degrees a tick.
const MOTOR_SPEED: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Brush,
    Line,
    Rect,
    Fill,
    Pick,
    Heat,
    Cool,
    Blast,
    Wind,
    Hand,
    Loosen,
    Hinge,
    Motor,
    Select,
    Paste,
}

pub struct ToolButton {
    pub tool: Tool,
    pub key: char,
    pub name: &'static str,
    pub hint: &'static str,
}

impl ToolButton {
    const fn new(tool: Tool, key: char, name: &'static str, hint: &'static str) -> Self {
        Self { tool, key, name, hint }
    }
}

pub const TOOLS: [ToolButton; 14] = [
    ToolButton::new(Tool::Brush, 'b', "brush", "Paint with the left button, erase with the right."),
    ToolButton::new(Tool::Line, 'l', "line", "Drag out a line as thick as the brush."),
    ToolButton::new(Tool::Rect, 'r', "rect", "Drag out a filled rectangle."),
    ToolButton::new(Tool::Fill, 'f', "fill", "Fill an enclosed area."),
    ToolButton::new(Tool::Pick, 'i', "pick", "Choose the material under the pointer."),
    ToolButton::new(Tool::Heat, 'h', "heat", "Warm what is under the brush."),
    ToolButton::new(Tool::Cool, 'c', "cool", "Cool what is under the brush."),
    ToolButton::new(Tool::Blast, 'x', "blast", "Set off an explosion."),
    ToolButton::new(
        Tool::Wind,
        'e',
        "wind",
        "Drag the way that it is to blow: further is harder. F7 shows the air.",
    ),
    ToolButton::new(
        Tool::Hand,
        'g',
        "hand",
        "Drag a body and let go to throw it, or fling powder and liquid.",
    ),
    ToolButton::new(Tool::Loosen, 'u', "loosen", "Click a solid to set it free."),
    ToolButton::new(
        Tool::Hinge,
        'k',
        "hinge",
        "Click to pin a solid there, or drag on to the body to pin it to.",
    ),
    ToolButton::new(Tool::Motor, 'y', "motor", "A hinge that turns clockwise, or with Shift the other way."),
    ToolButton::new(Tool::Select, 'm', "select", "Drag out an area to copy, cut or save as a stamp."),
];

#[derive(Clone, Copy)]
pub struct Stroke {
    button: Button,
    pub tool: Tool,
    material: MaterialId,
    /// In replace-only mode, what the stroke began on.
    only: Option<MaterialId>,
    /// What the hand has hold of, and where.
    grip: Option<(BodyId, (f64, f64))>,
    pub start: CellPos,
    pub last: CellPos,
}

pub struct Tools {
    pub tool: Tool,
    pub material: MaterialId,
    pub radius: u32,
    pub replace_only: bool,
    pub loose: bool,
    pub stroke: Option<Stroke>,
    /// Where a brush of loose solid has been. It paints when it is let go, or it would drop bits as it went.
    pub path: Vec<CellPos>,
    pub selection: Option<CellRect>,
    pub clipboard: Option<Stamp>,
}

impl Tools {
    pub fn new(materials: &Materials) -> Self {
        let material = materials.id("sand").unwrap_or(MaterialId::AIR);
        Self {
            tool: Tool::Brush,
            material,
            radius: FIRST_RADIUS,
            replace_only: false,
            loose: false,
            stroke: None,
            path: Vec::new(),
            selection: None,
            clipboard: None,
        }
    }

    pub fn resize(&mut self, direction: i32) {
        self.radius = self
            .radius
            .saturating_add_signed(direction * (1 + self.radius as i32 / RADIUS_PER_STEP))
            .min(MAX_RADIUS);
    }

    pub fn blast_radius(&self) -> u32 {
        (self.radius * BLAST_SCALE).clamp(MIN_BLAST, MAX_BLAST)
    }

    /// The clipboard, and where it would go with its middle on `cell`.
    pub fn pasting(&self, cell: CellPos) -> Option<(&Stamp, CellRect)> {
        let stamp = self.clipboard.as_ref().filter(|_| self.tool == Tool::Paste)?;
        Some((stamp, CellRect::centred(cell, stamp.width(), stamp.height())))
    }
}

impl App {
    pub(super) fn choose(&mut self, material: MaterialId) {
        self.tools.material = material;
        self.palette.category = self.world.materials()[material].category().to_owned();
        if ![Tool::Line, Tool::Rect, Tool::Fill].contains(&self.tools.tool) {
            self.tools.tool = Tool::Brush;
        }
    }

    pub(super) fn toggle_loose(&mut self) {
        self.tools.loose ^= true;
        self.say(if self.tools.loose {
            "Solids that you paint are loose."
        } else {
            "Solids stay where you paint them."
        });
    }

    fn paints_loose(&self, material: MaterialId) -> bool {
        self.tools.loose && self.world.materials()[material].kind() == Kind::Solid
    }

    /// An edit that is a step of undo by itself.
    pub(super) fn edit_once(&mut self, edit: &Edit) {
        self.edit(&Edit::mark());
        self.edit(edit);
    }

    pub(super) fn press(&mut self, button: Button) {
        if self.tools.stroke.is_some() {
            return;
        }
        self.follow();
        let (at, erases) = (self.cell(), button == Button::Right);
        let under = self.world.get(at).map(|cell| cell.material);
        let material = if erases { MaterialId::AIR } else { self.tools.material };
        let shapes = [Tool::Line, Tool::Rect, Tool::Fill].contains(&self.tools.tool);
        let tool = if erases && !shapes { Tool::Brush } else { self.tools.tool };
        match tool {
            Tool::Fill => self.edit_once(&Edit::fill(at, material)),
            Tool::Blast => self.edit_once(&Edit::blast(at, self.tools.blast_radius())),
            Tool::Loosen => self.edit_once(&Edit::loosen(at)),
            Tool::Pick => under.into_iter().for_each(|material| self.choose(material)),
            Tool::Paste => {
                let paste = self.tools.pasting(at).map(|(stamp, rect)| Edit::paste(rect.min(), stamp));
                paste.iter().for_each(|edit| self.edit_once(edit));
            }
            _ => {
                let only = under.filter(|_| self.tools.replace_only);
                let body =
                    self.world.body_at(at).and_then(|id| self.world.body(id)).filter(|_| tool == Tool::Hand);
                let grip = body.map(|body| (body.id, body.grip((at.x.into(), at.y.into()))));
                if tool == Tool::Hand
                    && grip.is_none()
                    && self.world.get(at).is_some_and(|cell| cell.kind == Kind::Solid)
                {
                    self.say("That is held in place. Cut it free, or loosen it with U.");
                }
                self.tools.path.clear();
                self.tools.stroke = Some(Stroke { button, tool, material, only, grip, start: at, last: at });
                if [Tool::Brush, Tool::Heat, Tool::Cool, Tool::Hand, Tool::Wind].contains(&tool) {
                    self.edit(&Edit::mark());
                    self.work(true);
                }
            }
        }
    }

    /// Carries a stroke on: as far as the pointer has moved, and with `held`, also where it rests.
    pub(super) fn drag(&mut self, held: bool) {
        let Some(stroke) = self.tools.stroke else { return };
        let pours = stroke.material == MaterialId::AIR
            || self.world.materials()[stroke.material].kind() != Kind::Solid;
        let moved = stroke.last != self.cell();
        let works = match stroke.tool {
            Tool::Brush => moved || held && pours,
            Tool::Heat | Tool::Cool => held || moved && self.paused,
            Tool::Wind => held && self.world.tick().is_multiple_of(GUST_TICKS),
            Tool::Hand if stroke.grip.is_some() => held,
            Tool::Hand => moved && (held || self.paused),
            _ => false,
        };
        if works {
            self.work(false);
        }
    }

    fn work(&mut self, first: bool) {
        let (at, radius) = (self.cell(), self.tools.radius);
        let Some(stroke) = &mut self.tools.stroke else { return };
        let (from, stroke) = (std::mem::replace(&mut stroke.last, at), *stroke);
        let edit = match stroke.tool {
            Tool::Heat => Edit::heat(at, radius, HEATING),
            Tool::Cool => Edit::heat(at, radius, -HEATING),
            Tool::Hand if first => return,
            Tool::Wind => return self.gust(stroke.start).iter().for_each(|gust| self.edit(gust)),
            Tool::Hand if let Some((body, grip)) = stroke.grip => match self.world.body(body) {
                Some(_) => Edit::drag(body, grip, (at.x.into(), at.y.into())),
                None => return,
            },
            Tool::Brush if self.paints_loose(stroke.material) => return self.tools.path.push(at),
            Tool::Hand => Edit::impulse(at, radius, ((at.x - from.x) as f32, (at.y - from.y) as f32 - 1.0)),
            _ => {
                let loose =
                    !matches!(self.world.materials()[stroke.material].kind(), Kind::Solid | Kind::Air);
                let aerated = loose && radius > 1 && stroke.only.is_none_or(|only| only == MaterialId::AIR);
                let line = Edit::line(from, at, radius, stroke.material).chance(if aerated {
                    AERATION
                } else {
                    1.0
                });
                stroke.only.into_iter().fold(line, Edit::replacing)
            }
        };
        self.edit(&edit);
    }

    pub(super) fn release(&mut self, button: Button) {
        let Some(stroke) = self.tools.stroke.take_if(|stroke| stroke.button == button) else { return };
        let rect = CellRect::between(stroke.start, self.cell());
        let shape = match stroke.tool {
            Tool::Line => Edit::line(stroke.start, self.cell(), self.tools.radius, stroke.material),
            Tool::Rect => Edit::rect(rect, stroke.material),
            Tool::Brush => return self.paint_path(stroke),
            Tool::Wind => {
                return match self.gust(stroke.start) {
                    Some(gust) => self.edit(&gust),
                    None => self.say("Drag the way that the wind is to blow."),
                };
            }
            Tool::Hinge | Tool::Motor => return self.place_hinge(stroke),
            Tool::Select => {
                self.tools.selection = Some(rect).filter(|rect| rect.area() > 1);
                return self.say("Ctrl+C copies, Ctrl+X cuts, Ctrl+E saves a stamp.");
            }
            _ => return,
        };
        let shape = if self.paints_loose(stroke.material) { shape.loose() } else { shape };
        self.edit_once(&stroke.only.into_iter().fold(shape, Edit::replacing));
    }

    /// A gust from `start` towards the pointer, unless that is still there.
    fn gust(&self, start: CellPos) -> Option<Edit> {
        let (to, scale) = (self.cell(), self.view.zoom.scale() / PIXELS_PER_SPEED);
        let (x, y) = (f64::from(to.x - start.x) * scale, f64::from(to.y - start.y) * scale);
        let (is_drag, share) = (
            to.x.abs_diff(start.x).max(to.y.abs_diff(start.y)) > CLICK,
            (FASTEST_WIND / x.hypot(y)).min(1.0),
        );
        is_drag
            .then(|| Edit::wind(start, self.tools.blast_radius(), ((x * share) as f32, (y * share) as f32)))
    }

    /// The first dab is a body, and the rest of the stroke is painted on to that.
    fn paint_path(&mut self, stroke: Stroke) {
        let (path, radius) = (std::mem::take(&mut self.tools.path), self.tools.radius);
        let dab = path.first().map(|&at| Edit::circle(at, radius.max(1), stroke.material).loose());
        let lines = path.windows(2).map(|ends| Edit::line(ends[0], ends[1], radius.max(1), stroke.material));
        dab.into_iter().chain(lines).for_each(|edit| self.edit(&edit));
    }

    fn place_hinge(&mut self, stroke: Stroke) {
        let is_other = |at: &CellPos| {
            let is_drag = at.x.abs_diff(stroke.start.x).max(at.y.abs_diff(stroke.start.y)) > CLICK;
            is_drag && self.world.get(*at).is_some_and(|cell| cell.kind == Kind::Solid)
        };
        let hinge = Edit::hinge(stroke.start, Some(self.cell()).filter(is_other));
        let speed = if self.holds(Key::Shift) { -MOTOR_SPEED } else { MOTOR_SPEED };
        self.edit_once(&if stroke.tool == Tool::Motor { hinge.motor(speed) } else { hinge });
    }

    pub(super) fn selected(&mut self) -> Option<Stamp> {
        let copied =
            self.tools.selection.map(|rect| self.world.copy(rect).map_err(|error| error.to_string()));
        copied
            .unwrap_or_else(|| Err("Select an area first, with M.".into()))
            .map_err(|error| self.say(error))
            .ok()
    }

    pub(super) fn copy(&mut self, cut: bool) {
        let Some(stamp) = self.selected() else { return };
        self.say(format!("Copied {}×{} cells. Ctrl+V pastes.", stamp.width(), stamp.height()));
        self.tools.clipboard = Some(stamp);
        if cut {
            self.clear();
        }
    }

    pub(super) fn start_pasting(&mut self) {
        if self.tools.clipboard.is_none() {
            return self.say("Nothing to paste. Select with M, then copy with Ctrl+C.");
        }
        self.tools.tool = Tool::Paste;
        self.tools.selection = None;
        self.say("Click to place. T turns, V flips, Esc ends.");
    }

    /// Empties the selection, or else the box or what the window shows.
    pub(super) fn clear(&mut self) {
        let all = if self.world.is_endless() { self.view.camera().rect() } else { self.world.bounds() };
        let rect = self.tools.selection.take().unwrap_or(all);
        self.edit_once(&Edit::clear(rect));
    }

    pub(super) fn undo(&mut self, back: bool) {
        self.tools.stroke = None;
        match (back, self.world.history()) {
            (true, (0, _)) => self.say("Nothing to undo."),
            (false, (_, 0)) => self.say("Nothing to redo."),
            _ => self.edit(&if back { Edit::undo() } else { Edit::redo() }),
        }
    }
}
