//! The materials of the built-in terrain.

macro_rules! stuff {
    ($($variant:ident $name:literal,)*) => {
        /// What terrain is made of: fluids, then powders, then solids.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
        pub(super) enum Stuff { $($variant,)* }

        pub(super) const NAMES: &[&str] = &[$($name,)*];
    };
}

stuff! {
    Air "air", Methane "methane",
    Water "water", Oil "oil", Tar "tar", Lava "lava", Mercury "mercury", Acid "acid",
    Sand "sand", Dirt "dirt", Snow "snow", Gravel "gravel", Salt "salt", Gunpowder "gunpowder",
    GoldDust "gold dust",
    Stone "stone", Basalt "basalt", Sandstone "sandstone", Limestone "limestone", Ice "ice", Grass "grass",
    Wood "wood", Leaves "leaves", Cactus "cactus", Coal "coal", Copper "copper", Iron "iron", Gold "gold",
    Crystal "crystal", Brick "brick", Tnt "tnt",
}

impl Stuff {
    pub fn is_fluid(self) -> bool {
        self < Self::Sand
    }

    /// What it becomes where it would move.
    pub fn crust(self) -> Self {
        match self {
            Self::Sand => Self::Sandstone,
            Self::Snow => Self::Ice,
            Self::Lava | Self::Acid => Self::Basalt,
            _ => Self::Stone,
        }
    }
}
