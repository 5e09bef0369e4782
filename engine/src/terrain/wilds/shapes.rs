//! Plants and formations, each drawn from its foot.

use super::{canvas::Canvas, chance::Roll, stuff::*};
use crate::base::geometry::CellPos;

/// No shape reaches further than this to a side, or along.
pub(super) const WIDEST: i32 = 60;
pub(super) const TALLEST: i32 = 170;

/// A number is its greatest height.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Tree(i32),
    Giant,
    Willow,
    Pine,
    Palm,
    Snag,
    Cactus,
    Flower,
    Reeds,
    Berries,
    Bush(Stuff),
    Tuft(Stuff),
    Frond(Stuff),
    Boulder(Stuff),
    Mushroom(i32),
    Strand(Stuff, i32),
    Branches(Stuff, i32),
    Spike(Stuff, i32),
    Cluster(Stuff, i32),
}

pub(super) struct Pen<'a, 'b> {
    pub canvas: &'a mut Canvas<'b>,
    pub roll: Roll,
    pub foot: CellPos,
    /// -1 for what stands, and 1 for what hangs.
    pub way: i32,
    /// The most that it may reach along.
    pub room: i32,
}

impl Shape {
    pub fn grows_in_water(self) -> bool {
        matches!(
            self,
            Self::Strand(KELP, _)
                | Self::Branches(CORAL, _)
                | Self::Boulder(_)
                | Self::Spike(..)
                | Self::Cluster(CRYSTAL, _)
                | Self::Tuft(LICHEN)
        )
    }

    pub fn needs_water(self) -> bool {
        matches!(self, Self::Strand(KELP, _) | Self::Branches(CORAL, _) | Self::Boulder(CORAL))
    }
}

impl Pen<'_, '_> {
    fn at(&self, across: i32, along: i32) -> CellPos {
        self.foot.offset(across, along * self.way)
    }

    fn size(&mut self, most: i32) -> i32 {
        self.roll.within(most * 2 / 5, most).min(self.room).max(2)
    }

    pub fn draw(&mut self, shape: Shape) {
        use Shape::*;
        self.canvas.bars =
            matches!(shape, Boulder(_) | Spike(..) | Cluster(..) | Mushroom(_) | Branches(CORAL | MARBLE, _));
        match shape {
            Tree(most) => self.tree(most, 3, 0),
            Giant => self.tree(150, 6, 44),
            Willow => self.tree(52, 4, 30),
            Pine => self.pine(),
            Palm => self.palm(),
            Cactus => self.cactus(),
            Snag => self.draw(Branches(LIVING_WOOD, 34)),
            Flower => {
                let top = (self.size(9), self.roll.within(1, 2));
                self.canvas.blob(self.at(0, top.0), (top.1, top.1), 0, false, PETALS);
                self.canvas.limb(self.at(0, -2), self.at(0, top.0), (1, 1), STALK);
                (0..5).for_each(|down| self.canvas.root(self.at(0, -down), STALK));
            }
            Reeds => self.fan(STALK, 22, 3, 1),
            Tuft(stuff) => self.fan(stuff, 7, 4, 1),
            Cluster(stuff, most) => self.fan(stuff, most, most / 2, 3 + most / 7),
            Frond(stuff) => self.frond(stuff),
            Bush(stuff) | Boulder(stuff) => {
                let radii = (self.size(11), self.size(9));
                self.canvas.blob(self.at(0, 1), radii, if stuff == LEAVES { 50 } else { 12 }, false, stuff);
            }
            Mushroom(most) => self.mushroom(most),
            Strand(stuff, most) => _ = self.strand(self.at(0, -1), self.way, most.min(self.room), stuff),
            Berries => {
                let end = self.strand(self.at(0, -1), self.way, 40.min(self.room), VINE);
                self.canvas.blob(end, (2, 2), 0, false, GLOW_BERRIES);
            }
            Branches(stuff, most) => {
                let length = self.size(most) * 2 / 5;
                self.branch(self.at(0, -2), (0, length + 2), 3, 2 + most / 24, stuff, &mut Vec::new());
            }
            Spike(stuff, most) => {
                let (length, lean) = (self.size(most), self.roll.either_way(2));
                self.canvas.limb(self.at(0, -6), self.at(lean, length), (3 + length / 4, 1), stuff);
            }
        }
    }

    /// Forks so many times, and notes its tips.
    fn branch(
        &mut self,
        from: CellPos,
        (across, along): (i32, i32),
        forks: u8,
        width: i32,
        stuff: Stuff,
        tips: &mut Vec<CellPos>,
    ) {
        let to = from.offset(across, along * self.way);
        self.canvas.limb(from, to, (width, (width * 3 / 4).max(1)), stuff);
        if forks == 0 {
            return tips.push(to);
        }
        for side in [-1, 1] {
            let length = along * self.roll.within(48, 72) / 100;
            let step = (across / 3 + side * length * self.roll.within(35, 85) / 100, length);
            self.branch(to, step, forks - 1, (width * 2 / 3).max(1), stuff, tips);
        }
    }

    fn tree(&mut self, most: i32, width: i32, vines: i32) {
        let (height, lean, mut tips) =
            (self.roll.within(most * 3 / 5, most), self.roll.either_way(4), Vec::new());
        let fork = self.at(lean, height * 2 / 5);
        self.canvas.limb(self.at(0, -6), fork, (width + 1, width), LIVING_WOOD);
        self.branch(fork, (lean / 2, height / 5), 2, width, LIVING_WOOD, &mut tips);
        let crown = 6 + height / 10;
        if vines == 0 {
            let radii = (crown + self.roll.within(3, 8), height * self.roll.within(22, 34) / 100);
            self.canvas.blob(self.at(lean, height * 2 / 3), radii, 40, false, LEAVES);
        }
        for tip in tips {
            let radii = (crown + self.roll.within(0, 3), crown * 3 / 4);
            self.canvas.blob(tip, radii, 34, false, LEAVES);
            for _ in 0..vines / 14 {
                let start = tip.offset(self.roll.either_way(crown - 2), 0);
                self.strand(start, 1, vines + crown, VINE);
            }
        }
    }

    fn pine(&mut self) {
        let height = self.size(74).max(24);
        for along in height / 5..=height {
            let half = (height - along) / 6 + (height - along) % 7 / 2;
            self.canvas.limb(self.at(-half, along), self.at(half, along), (1, 1), LEAVES);
        }
        self.canvas.limb(self.at(0, -8), self.at(0, height / 5), (3, 3), LIVING_WOOD);
    }

    fn palm(&mut self) {
        let (height, lean) = (self.size(60).max(28), self.roll.either_way(12));
        let (knee, top) = (self.at(lean * 3 / 4, height / 2), self.at(lean, height));
        self.canvas.limb(self.at(0, -4), knee, (3, 2), LIVING_WOOD);
        self.canvas.limb(knee, top, (2, 2), LIVING_WOOD);
        for (across, up) in [(-9, 2), (-6, 6), (-2, 8), (3, 8), (7, 5), (9, 1)] {
            self.canvas.limb(top, top.offset(across, -up), (1, 3), LEAVES);
            self.canvas.limb(top.offset(across, -up), top.offset(2 * across, 4 - up), (3, 1), LEAVES);
        }
    }

    fn cactus(&mut self) {
        let height = self.size(34);
        self.canvas.limb(self.at(0, -3), self.at(0, height), (3, 3), CACTUS);
        for side in [-6, 6] {
            let elbow = self.roll.within(height / 4, height * 2 / 3);
            self.canvas.limb(self.at(0, elbow), self.at(side, elbow), (2, 2), CACTUS);
            self.canvas.limb(self.at(side, elbow), self.at(side, elbow + height / 4), (2, 2), CACTUS);
        }
    }

    /// Straight blades from one foot.
    fn fan(&mut self, stuff: Stuff, most: i32, spread: i32, width: i32) {
        for blade in -2..=2 {
            let (length, lean) = (self.size(most), blade * spread / 2 + self.roll.either_way(1));
            self.canvas.limb(
                self.at(2 * blade, -3),
                self.at(2 * blade + lean * length / most, length),
                (1 + width * length / most, 1).min((width, 1)),
                stuff,
            );
        }
    }

    fn frond(&mut self, stuff: Stuff) {
        let size = self.size(13);
        for side in [-4, -2, 1, 3] {
            let bend = self.at(side * size / 8, size - side.abs() * size / 9);
            self.canvas.limb(self.at(0, -2), bend, (1, 1), stuff);
            self.canvas.limb(
                bend,
                bend.offset(side.signum() * size / 3, -self.way * side.abs() / 2),
                (2, 1),
                stuff,
            );
        }
    }

    fn mushroom(&mut self, most: i32) {
        let (height, lean) = (self.size(most) * 4 / 5, self.roll.either_way(most / 10));
        let wide = 2 + height * self.roll.within(30, 55) / 100;
        self.canvas.blob(self.at(lean, height), (wide, 1 + wide / 2), 0, true, MUSHROOM_CAP);
        self.canvas.bars = false;
        self.canvas.limb(
            self.at(0, -3),
            self.at(lean, height),
            (1 + height / 7, 1 + height / 12),
            MUSHROOM_STEM,
        );
    }

    /// Returns its end.
    fn strand(&mut self, mut pos: CellPos, way: i32, most: i32, stuff: Stuff) -> CellPos {
        for _ in 0..self.roll.within(most / 3, most) / 4 {
            let next = pos.offset(self.roll.either_way(1), 4 * way);
            self.canvas.limb(std::mem::replace(&mut pos, next), next, (1, 1), stuff);
        }
        pos
    }
}
