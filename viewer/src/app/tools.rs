//! The tools, and how they are set.

use grainfall::{BodyId, CellPos, CellRect, Facing, MaterialId, Materials, Stamp};

use crate::base::input::Button;

const FIRST_RADIUS: u32 = 8;
pub const MAX_RADIUS: u32 = 200;
/// A notch of the wheel changes the radius by one cell, and one more for each this many.
const RADIUS_PER_STEP: i32 = 8;
/// A blast or a gust is this many times as wide as the brush, within the limits that follow.
const BLAST_SCALE: u32 = 3;
const MIN_BLAST: u32 = 8;
const MAX_BLAST: u32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Brush,
    Line,
    Rect,
    Ellipse,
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
    Spark,
    Adjust,
    Select,
    Pan,
    Paste,
}

impl Tool {
    /// Whether it stays in hand when another material is chosen, and erases in its own shape.
    pub fn is_shape(self) -> bool {
        matches!(self, Self::Line | Self::Rect | Self::Ellipse | Self::Fill)
    }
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

pub const TOOLS: &[ToolButton] = &[
    ToolButton::new(Tool::Brush, 'b', "brush", "Paint with the left button, erase with the right."),
    ToolButton::new(Tool::Line, 'l', "line", "Drag out a line as thick as the brush."),
    ToolButton::new(Tool::Rect, 'r', "rectangle", "Drag out a rectangle."),
    ToolButton::new(Tool::Ellipse, '0', "ellipse", "Drag out an ellipse."),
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
        "Drag a body and let go to throw it, fling powder and liquid, or work a lever or a button.",
    ),
    ToolButton::new(Tool::Loosen, 'u', "loosen", "Click a solid to set it free."),
    ToolButton::new(
        Tool::Hinge,
        'k',
        "hinge",
        "Click to pin a solid there, or drag on to the body to pin it to.",
    ),
    ToolButton::new(Tool::Motor, 'y', "motor", "A hinge that turns clockwise, or with Shift the other way."),
    ToolButton::new(Tool::Spark, '!', "spark", "Click a wire or a machine to give it one spark."),
    ToolButton::new(Tool::Adjust, '#', "adjust", "Click a machine, and then turn it or set its number."),
    ToolButton::new(Tool::Select, 'm', "select", "Drag out an area to copy, cut or save as a stamp."),
    ToolButton::new(Tool::Pan, '\\', "pan", "Drag the view, as the middle button does."),
];

#[derive(Clone, Copy)]
pub struct Stroke {
    pub button: Button,
    pub tool: Tool,
    pub material: MaterialId,
    /// In replace-only mode, what the stroke began on.
    pub only: Option<MaterialId>,
    /// What the hand has hold of, and where.
    pub grip: Option<(BodyId, (f64, f64))>,
    pub start: CellPos,
    pub last: CellPos,
}

pub struct Tools {
    pub tool: Tool,
    pub material: MaterialId,
    pub radius: u32,
    /// How new machines are set. With no number they get their usual one.
    pub facing: Facing,
    pub setting: Option<u8>,
    /// The machine that is being adjusted.
    pub adjusted: Option<CellPos>,
    pub replace_only: bool,
    pub loose: bool,
    pub square: bool,
    /// Rectangles and ellipses have a wall as thick as the radius, and nothing inside.
    pub hollow: bool,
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
            facing: Facing::Right,
            setting: None,
            adjusted: None,
            replace_only: false,
            loose: false,
            square: false,
            hollow: false,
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
