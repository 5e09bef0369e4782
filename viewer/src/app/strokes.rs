//! What the mouse does to the world. Each stroke is one step of undo.

use grainfall::{CellPos, CellRect, Edit, Kind, MaterialId};

use super::{
    App,
    tools::{Stroke, Tool},
};
use crate::base::input::{Button, Key};

/// Degrees added each tick by the heat tool.
const HEATING: f32 = 25.0;
/// The share of a brush that loose matter covers at once, so that it pours and does not drop as a lump.
const AERATION: f64 = 0.3;
/// Creatures are painted sparsely, and only into what the stroke starts in.
const CREATURES_PER_DAB: f64 = 4.0;
const CREATURE_SHARE: f64 = 0.01;

/// The wind gains a cell a tick for this many pixels of drag, and a new gust starts once in `GUST_TICKS`.
const PIXELS_PER_SPEED: f64 = 30.0;
const FASTEST_WIND: f64 = 12.0;
const GUST_TICKS: u64 = 6;

/// A drag of no more cells than this is a click.
const CLICK: u32 = 2;
/// In degrees a tick.
const MOTOR_SPEED: f64 = 3.0;

impl App {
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

    fn is_fluid(&self, material: MaterialId) -> bool {
        !matches!(self.world.materials()[material].kind(), Kind::Solid | Kind::Air)
    }

    /// Gives a shape the brush's form, and limits what it paints over.
    fn styled(&self, shape: Edit, stroke: Stroke) -> Edit {
        let shape = self.trimmed(if self.tools.square { shape.square() } else { shape }, stroke.material);
        if self.world.materials()[stroke.material].is_creature() {
            let (home, side) = (
                self.world.get(stroke.start).filter(|it| it.kind != Kind::Solid),
                f64::from(2 * self.tools.radius + 1),
            );
            let chance =
                if stroke.tool == Tool::Brush { CREATURES_PER_DAB / (side * side) } else { CREATURE_SHARE };
            return shape.chance(chance.min(1.0)).replacing(home.map_or(MaterialId::AIR, |it| it.material));
        }
        match stroke.only {
            Some(only) => shape.replacing(only),
            None if self.is_fluid(stroke.material) && !self.settings.paint_over_all => shape.open_only(),
            None => shape,
        }
    }

    pub(super) fn press(&mut self, button: Button) {
        if self.tools.stroke.is_some() {
            return;
        }
        self.follow();
        let (at, erases) = (self.cell(), button == Button::Right);
        let under = self.world.get(at).map(|cell| cell.material);
        let material = if erases { MaterialId::AIR } else { self.tools.material };
        let tool = if erases && !self.tools.tool.is_shape() { Tool::Brush } else { self.tools.tool };
        // A brush of loose matter could do nothing else there.
        let presses = matches!(tool, Tool::Hand | Tool::Spark | Tool::Adjust)
            || tool == Tool::Brush && self.is_fluid(material) && !self.settings.paint_over_all;
        if presses && under.is_some_and(|it| self.world.materials()[it].is_switch()) {
            return self.edit_once(&Edit::press(at));
        }
        if tool == Tool::Brush || tool.is_shape() {
            self.note_recent(material);
        }
        match tool {
            Tool::Fill => self.edit_once(&self.trimmed(Edit::fill(at, material), material)),
            Tool::Spark => self.place_spark(),
            Tool::Adjust => self.start_adjusting(),
            Tool::Blast => self.edit_once(&Edit::blast(at, self.tools.blast_radius())),
            Tool::Loosen => self.edit_once(&Edit::loosen(at)),
            Tool::Pick => self.pick(at),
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
                let aerated = self.is_fluid(stroke.material)
                    && radius > 1
                    && stroke.only.is_none_or(|only| only == MaterialId::AIR);
                let line = Edit::line(from, at, radius, stroke.material).chance(if aerated {
                    AERATION
                } else {
                    1.0
                });
                self.styled(line, stroke)
            }
        };
        self.edit(&edit);
    }

    pub(super) fn release(&mut self, button: Button) {
        let Some(stroke) = self.tools.stroke.take_if(|stroke| stroke.button == button) else { return };
        let rect = CellRect::between(stroke.start, self.cell());
        let walled =
            |shape: Edit| if self.tools.hollow { shape.hollow(self.tools.radius.max(1)) } else { shape };
        let shape = match stroke.tool {
            Tool::Line => Edit::line(stroke.start, self.cell(), self.tools.radius, stroke.material),
            Tool::Rect => walled(Edit::rect(rect, stroke.material)),
            Tool::Ellipse => walled(Edit::ellipse(rect, stroke.material)),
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
        self.edit_once(&self.styled(shape, stroke));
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
        dab.into_iter()
            .chain(lines)
            .for_each(|edit| self.edit(&self.styled(edit, Stroke { only: None, ..stroke })));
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
}
