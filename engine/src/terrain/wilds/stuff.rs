//! What the wilds are made of, by name, and what those names are in one world.

use crate::materials::{Facing, Kind, MaterialId, Materials};

/// A place in a list of entries, which starts with the constants below and goes on with those of pieces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stuff(pub u16);

macro_rules! stuff {
    ($($constant:ident $name:literal,)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "it only numbers the constants")]
        enum Index { $($constant,)* }

        $(pub(super) const $constant: Stuff = Stuff(Index::$constant as u16);)*
        const NAMES: &[&str] = &[$($name,)*];
    };
}

// `WAY` is the air of a tunnel, in which nothing is put that would bar it. What is from `STONE` to `GLASS` is rock.
stuff! {
    AIR "air", WAY "air", WATER "water", BRINE "brine", LAVA "lava", ACID "acid",
     TAR "tar", MERCURY "mercury", SAND "sand", DIRT "dirt", SNOW "snow",
    GRAVEL "gravel", SALT "salt", ASH "ash", STONE "stone", BASALT "basalt", SANDSTONE "sandstone",
    LIMESTONE "limestone", GRANITE "granite", MARBLE "marble", OBSIDIAN "obsidian", ROCK_SALT "rock salt", SHALE "shale",
    PEAT "peat", ICE "ice",  COAL "coal", COPPER "copper", IRON "iron",
    GOLD "gold", CRYSTAL "crystal", SULPHUR "sulphur", SKYSTONE "skystone", GLASS "glass", GRASS "grass",
    MOSS "moss", LIVING_WOOD "living wood", LEAVES "leaves", CACTUS "cactus", STALK "stalk", PETALS "petals",
    VINE "vine", KELP "kelp", CORAL "coral", FERN "fern", LICHEN "lichen", FROST_FERN "frost fern",
    EMBER_BLOOM "ember bloom", GLOW_BERRIES "glow berries", MUSHROOM_STEM "mushroom stem", MUSHROOM_CAP "mushroom cap", BIRD "bird", FIREFLY "firefly",
    FISH "fish", BAT "bat", MOTH "moth", RAT "rat", BEETLE "beetle", CRAB "crab",
    SNOW_FLEA "snow flea", JELLYFISH "jellyfish", SALAMANDER "salamander", OOZE "ooze",
}

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Entry {
    pub name: String,
    pub facing: Facing,
    pub setting: Option<u8>,
    /// It goes only where there is nothing firm.
    pub is_behind: bool,
}

impl Entry {
    pub fn first() -> Vec<Self> {
        NAMES.iter().map(|&name| Self { name: name.into(), ..Self::default() }).collect()
    }
}

/// A material that a world has no room for is stone if it is rock, and else left out.
pub(super) struct Palette(Vec<Found>);

#[derive(Clone, Copy)]
struct Found {
    id: MaterialId,
    kind: Kind,
    density: f32,
    is_machine: bool,
}

impl Palette {
    pub fn new(entries: &[Entry], materials: &Materials) -> Self {
        let own = |(entry, index): (&Entry, u16)| {
            let material = materials
                .slotted(&entry.name)
                .or_else(|| materials.slotted("stone").filter(|_| (STONE.0..=GLASS.0).contains(&index)));
            let it = material.unwrap_or(&materials[MaterialId::AIR]);
            Found {
                id: it.id(),
                kind: it.kind(),
                density: it.density(),
                is_machine: it.faces() || it.dial().is_some(),
            }
        };
        Self(entries.iter().zip(0..).map(own).collect())
    }

    pub fn id(&self, stuff: Stuff) -> MaterialId {
        self.0[usize::from(stuff.0)].id
    }

    pub fn kind(&self, stuff: Stuff) -> Kind {
        self.0[usize::from(stuff.0)].kind
    }

    pub fn is_machine(&self, stuff: Stuff) -> bool {
        self.0[usize::from(stuff.0)].is_machine
    }

    pub fn floats_on(&self, stuff: Stuff, other: Stuff) -> bool {
        let [own, other] = [stuff, other].map(|it| self.0[usize::from(it.0)]);
        other.kind == Kind::Liquid && other.density > own.density
    }

    pub fn is_firm(&self, stuff: Stuff) -> bool {
        matches!(self.kind(stuff), Kind::Solid | Kind::Powder)
    }
}

/// What loose matter becomes where it would move.
pub(super) fn crust(stuff: Stuff) -> Stuff {
    match stuff {
        SAND => SANDSTONE,
        DIRT => PEAT,
        SNOW => ICE,
        SALT => ROCK_SALT,
        LAVA | ACID | ASH => BASALT,
        _ => STONE,
    }
}
