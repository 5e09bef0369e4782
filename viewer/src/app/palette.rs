//! The palette's buttons: where they are, and what a click does. It never reaches the middle of the window.

use grainfall::{Material, MaterialId};

use super::{
    App,
    prompt::{Prompt, Question},
    tools::{TOOLS, Tool, ToolButton},
};
use crate::base::area::{Area, LETTER};

const WIDTH: i32 = 156;
const ROW: i32 = 17;
const GAP: i32 = 3;
/// A palette narrower than this is of no use, and is left out.
const MIN_WIDTH: i32 = 60;
/// Panels grow by a step for each time that this many pixels fit in the window.
const ROOM_PER_SCALE: (u32, u32) = (1200, 700);

#[derive(Default)]
pub struct Palette {
    pub hidden: bool,
    pub category: String,
    /// Rows scrolled away, in a window too low for them all.
    pub scrolled: i32,
}

#[derive(Clone, PartialEq)]
pub enum Choice {
    Tool(Tool),
    ReplaceOnly,
    Loose,
    Search,
    Category(String),
    Material(MaterialId),
}

pub struct Widget {
    pub area: Area,
    pub label: String,
    pub hint: String,
    pub chosen: bool,
    pub choice: Choice,
}

impl App {
    /// How many times larger than usual the panels are drawn.
    pub fn ui_scale(&self) -> i32 {
        (self.view.size.0 / ROOM_PER_SCALE.0).min(self.view.size.1 / ROOM_PER_SCALE.1).max(1) as i32
    }

    /// The materials of the open category, or those that match the search, best first.
    pub(super) fn listed(&self) -> Vec<&Material> {
        let all = self.world.materials().iter();
        let Some(prompt) = self.prompt.as_ref().filter(|prompt| prompt.question == Question::Material) else {
            return all.filter(|material| material.category() == self.palette.category).collect();
        };
        let wanted = prompt.text.trim().to_lowercase();
        let rank = |material: &Material| {
            let (name, described) =
                (material.name(), material.description().to_lowercase().contains(&wanted));
            [name == wanted, name.starts_with(&wanted), name.contains(&wanted), described]
                .iter()
                .position(|&fits| fits)
        };
        let mut found: Vec<_> = all.filter(|material| rank(material).is_some()).collect();
        found.sort_by_key(|material| rank(material));
        found
    }

    /// The panel and its buttons, unless it is hidden or the window has no room.
    pub fn panel(&self) -> Option<(Area, Vec<Widget>)> {
        let scale = self.ui_scale();
        let width = WIDTH.min(self.view.size.0 as i32 / scale * 2 / 5);
        if self.palette.hidden || width < MIN_WIDTH {
            return None;
        }
        let mut widgets = Vec::new();
        let (mut x, mut y) = (GAP, GAP - self.palette.scrolled * ROW);
        let mut group = |buttons: Vec<(String, String, bool, Choice)>| {
            for (label, hint, chosen, choice) in buttons {
                let fills_row = matches!(choice, Choice::Material(_));
                let wide = if fills_row { width } else { label.chars().count() as i32 * LETTER.0 + 6 }
                    .min(width - 2 * GAP);
                if x > GAP && x + wide > width - GAP {
                    (x, y) = (GAP, y + ROW);
                }
                let area =
                    Area { x: x * scale, y: y * scale, width: wide * scale, height: (ROW - 2) * scale };
                widgets.push(Widget { area, label, hint, chosen, choice });
                x += wide + 2;
            }
            (x, y) = (GAP, y + ROW + 2 * GAP);
        };
        let tools = TOOLS.iter().map(|&ToolButton { tool, key, name, hint }| {
            (
                name.into(),
                format!("{}: {hint}", key.to_ascii_uppercase()),
                tool == self.tools.tool,
                Choice::Tool(tool),
            )
        });
        let switches = [
            (
                "replace",
                "O: Paint only over the material that a stroke starts on.",
                self.tools.replace_only,
                Choice::ReplaceOnly,
            ),
            ("loose", "P: Solids that you paint are free to fall.", self.tools.loose, Choice::Loose),
        ];
        group(
            tools
                .chain(switches.map(|(name, hint, on, choice)| (name.into(), hint.into(), on, choice)))
                .collect(),
        );

        let searching = self.prompt.as_ref().is_some_and(|prompt| prompt.question == Question::Material);
        let mut categories = Vec::new();
        // Air comes first among the materials, but should not put its category first.
        for category in self.world.materials().iter().skip(1).map(Material::category) {
            if !categories.contains(&category) {
                categories.push(category);
            }
        }
        let tab = |name: &str| {
            (
                name.into(),
                String::new(),
                !searching && name == self.palette.category,
                Choice::Category(name.into()),
            )
        };
        let search = ("find".into(), "/: Search by name or description.".into(), searching, Choice::Search);
        group(categories.into_iter().map(tab).chain([search]).collect());

        let row = |it: &Material| {
            (
                it.name().into(),
                it.description().into(),
                it.id() == self.tools.material,
                Choice::Material(it.id()),
            )
        };
        group(self.listed().into_iter().map(row).collect());
        Some((Area { x: 0, y: 0, width: width * scale, height: (y - 2 * GAP) * scale }, widgets))
    }

    /// Returns whether the pointer is on the palette or the minimap.
    pub(super) fn click_panels(&mut self) -> bool {
        if let Some((camera, (x, y))) = self.view.minimap(self.ui_scale()).filter(|_| self.minimap)
            && Area::new((x, y), camera.size()).contains(self.pointer)
        {
            let cell = camera.cell_at(self.pointer.0 - x, self.pointer.1 - y);
            self.jump(|view| view.go_to(cell));
            return true;
        }
        let panel = self.panel().filter(|panel| panel.0.contains(self.pointer));
        self.prompt = None;
        let Some((_, widgets)) = panel else { return false };
        match widgets
            .into_iter()
            .find(|widget| widget.area.contains(self.pointer))
            .map(|widget| widget.choice)
        {
            Some(Choice::Tool(tool)) => self.tools.tool = tool,
            Some(Choice::ReplaceOnly) => self.tools.replace_only ^= true,
            Some(Choice::Loose) => self.toggle_loose(),
            Some(Choice::Search) => {
                self.prompt = Some(Prompt { question: Question::Material, text: String::new() })
            }
            Some(Choice::Category(category)) => self.palette.category = category,
            Some(Choice::Material(material)) => self.choose(material),
            None => {}
        }
        true
    }

    /// Returns whether the pointer is on a palette that is too long for the window.
    pub(super) fn scroll_palette(&mut self, direction: i32) -> bool {
        let Some((area, _)) = self.panel().filter(|panel| panel.0.contains(self.pointer)) else {
            return false;
        };
        let more_below = area.height > self.view.size.1 as i32 - 3 * ROW * self.ui_scale();
        let scrolls = more_below || self.palette.scrolled > 0;
        if direction > 0 || more_below {
            self.palette.scrolled = (self.palette.scrolled - 2 * direction).max(0);
        }
        scrolls
    }
}
