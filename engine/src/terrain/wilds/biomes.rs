//! The kinds of land on the surface.

use super::{
    shapes::Shape::{self, *},
    stuff::*,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Biome {
    Meadows,
    Forest,
    Mountains,
    Dunes,
    Canyons,
    Glacier,
    Volcano,
    Swamp,
    Jungle,
    Reef,
    Trench,
    Cliffs,
    Skylands,
}

pub(super) struct Traits {
    pub name: &'static str,
    pub rocks: [Stuff; 2],
    /// From the top, each with its depth.
    pub cover: [(Stuff, i32); 2],
    /// Each with the share of plots that it has, in percent.
    pub plants: &'static [(i32, Shape)],
    pub creatures: &'static [Stuff],
    /// From 0 for never any rain or snow to 1.
    pub wetness: f32,
    pub is_cold: bool,
    /// How far a cliff may lean, in cells.
    pub overhang: f32,
    /// In percent of the plots for landmarks.
    pub arches: i32,
}

/// What grows on the bed of any water.
pub(super) const WEED: &[(i32, Shape)] = &[(30, Strand(KELP, 50)), (4, Boulder(STONE))];

impl Biome {
    /// Whether it has narrow stacks and steep walls.
    pub fn is_sheer(self) -> bool {
        matches!(self, Self::Canyons | Self::Cliffs)
    }

    pub const ALL: [Self; 13] = [
        Self::Meadows,
        Self::Forest,
        Self::Mountains,
        Self::Dunes,
        Self::Canyons,
        Self::Glacier,
        Self::Volcano,
        Self::Swamp,
        Self::Jungle,
        Self::Reef,
        Self::Trench,
        Self::Cliffs,
        Self::Skylands,
    ];

    pub fn is_sea(self) -> bool {
        matches!(self, Self::Reef | Self::Trench)
    }

    pub fn traits(self) -> &'static Traits {
        match self {
            Self::Meadows => &Traits {
                name: "meadows",
                rocks: [STONE, LIMESTONE],
                cover: [(GRASS, 2), (DIRT, 20)],
                plants: &[(10, Tree(46)), (40, Flower), (12, Bush(LEAVES)), (2, Boulder(STONE))],
                creatures: &[BIRD, FIREFLY, BEETLE],
                wetness: 0.5,
                is_cold: false,
                overhang: 0.0,
                arches: 0,
            },
            Self::Forest => &Traits {
                name: "forest",
                rocks: [STONE, GRANITE],
                cover: [(GRASS, 2), (DIRT, 26)],
                plants: &[(38, Tree(76)), (20, Frond(FERN)), (10, Bush(LEAVES)), (6, Mushroom(9))],
                creatures: &[BIRD, FIREFLY, BEETLE],
                wetness: 0.65,
                is_cold: false,
                overhang: 0.0,
                arches: 0,
            },
            Self::Mountains => &Traits {
                name: "mountains",
                rocks: [GRANITE, STONE],
                cover: [(MOSS, 1), (GRAVEL, 5)],
                plants: &[(30, Pine), (5, Boulder(GRANITE))],
                creatures: &[BIRD],
                wetness: 0.7,
                is_cold: true,
                overhang: 14.0,
                arches: 0,
            },
            Self::Dunes => &Traits {
                name: "dunes",
                rocks: [SANDSTONE, LIMESTONE],
                cover: [(SAND, 30), (SANDSTONE, 20)],
                plants: &[(6, Cactus), (2, Palm), (2, Snag)],
                creatures: &[BEETLE],
                wetness: 0.0,
                is_cold: false,
                overhang: 0.0,
                arches: 12,
            },
            Self::Canyons => &Traits {
                name: "canyons",
                rocks: [SANDSTONE, GRANITE],
                cover: [(SAND, 2), (SANDSTONE, 4)],
                plants: &[(6, Cactus), (3, Snag), (4, Spike(SANDSTONE, 46))],
                creatures: &[BIRD, BEETLE],
                wetness: 0.15,
                is_cold: false,
                overhang: 18.0,
                arches: 60,
            },
            Self::Glacier => &Traits {
                name: "glacier",
                rocks: [GRANITE, STONE],
                cover: [(SNOW, 6), (ICE, 110)],
                plants: &[(7, Spike(ICE, 44)), (10, Frond(FROST_FERN))],
                creatures: &[SNOW_FLEA],
                wetness: 0.8,
                is_cold: true,
                overhang: 10.0,
                arches: 14,
            },
            Self::Volcano => &Traits {
                name: "volcano",
                rocks: [BASALT, OBSIDIAN],
                cover: [(ASH, 3), (BASALT, 30)],
                plants: &[
                    (5, Snag),
                    (8, Tuft(EMBER_BLOOM)),
                    (5, Boulder(OBSIDIAN)),
                    (3, Cluster(SULPHUR, 14)),
                ],
                creatures: &[BEETLE],
                wetness: 0.3,
                is_cold: false,
                overhang: 0.0,
                arches: 0,
            },
            Self::Swamp => &Traits {
                name: "swamp",
                rocks: [SHALE, STONE],
                cover: [(MOSS, 2), (PEAT, 34)],
                plants: &[(18, Willow), (36, Reeds), (6, Snag), (8, Mushroom(14))],
                creatures: &[FIREFLY, FIREFLY, CRAB],
                wetness: 0.9,
                is_cold: false,
                overhang: 0.0,
                arches: 0,
            },
            Self::Jungle => &Traits {
                name: "jungle",
                rocks: [LIMESTONE, STONE],
                cover: [(GRASS, 3), (DIRT, 22)],
                plants: &[(20, Giant), (16, Palm), (34, Frond(FERN)), (14, Bush(LEAVES)), (10, Flower)],
                creatures: &[BIRD, BIRD, FIREFLY, BEETLE],
                wetness: 0.95,
                is_cold: false,
                overhang: 8.0,
                arches: 0,
            },
            Self::Reef => &Traits {
                name: "reef",
                rocks: [LIMESTONE, SANDSTONE],
                cover: [(SAND, 9), (LIMESTONE, 20)],
                plants: &[(44, Branches(CORAL, 30)), (20, Strand(KELP, 44)), (8, Boulder(CORAL))],
                creatures: &[FISH, FISH, CRAB],
                wetness: 0.5,
                is_cold: false,
                overhang: 0.0,
                arches: 25,
            },
            Self::Trench => &Traits {
                name: "trench",
                rocks: [BASALT, SHALE],
                cover: [(SAND, 4), (SHALE, 14)],
                plants: &[
                    (20, Strand(KELP, 90)),
                    (7, Spike(BASALT, 56)),
                    (14, Tuft(LICHEN)),
                    (4, Cluster(CRYSTAL, 20)),
                ],
                creatures: &[FISH, JELLYFISH],
                wetness: 0.7,
                is_cold: false,
                overhang: 16.0,
                arches: 0,
            },
            Self::Cliffs => &Traits {
                name: "chalk cliffs",
                rocks: [MARBLE, LIMESTONE],
                cover: [(GRASS, 2), (DIRT, 4)],
                plants: &[(6, Tree(36)), (24, Flower), (10, Bush(LEAVES))],
                creatures: &[BIRD, CRAB],
                wetness: 0.6,
                is_cold: false,
                overhang: 16.0,
                arches: 45,
            },
            Self::Skylands => &Traits {
                name: "skylands",
                rocks: [STONE, MARBLE],
                cover: [(GRASS, 2), (DIRT, 16)],
                plants: &[(6, Tree(40)), (30, Flower), (4, Cluster(SKYSTONE, 12))],
                creatures: &[BIRD, FIREFLY],
                wetness: 0.4,
                is_cold: false,
                overhang: 0.0,
                arches: 0,
            },
        }
    }
}
