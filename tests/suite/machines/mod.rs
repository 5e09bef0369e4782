//! Machines and living things.

mod always;
mod circuits;
mod copies;
mod life;
mod rays;
mod works;

use grainfall::{Edit, Facing};

use crate::rig::Rig;

type At = (i32, i32);

impl Rig {
    fn machine(&mut self, from: At, to: At, name: &str, facing: Facing) {
        self.apply(Edit::rect(self.area(from, to), self.id(name)).facing(facing));
    }

    fn dial(&mut self, at: At, number: u8) {
        self.apply(Edit::adjust(self.at(at)).setting(number));
    }

    fn press(&mut self, at: At) {
        self.apply(Edit::press(self.at(at)));
    }

    /// Takes every battery away, after which all must sleep.
    #[track_caller]
    fn cut_power(&mut self) {
        for name in ["battery", "dynamo"] {
            self.apply(Edit::rect(self.inside, self.id("air")).replacing(self.id(name)));
        }
        self.settle(self.world.tick() + 12_000);
    }
}
