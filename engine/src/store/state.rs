//! All that a world file holds besides chunks. Stored with postcard: the order of fields is the format.

use serde::{Deserialize, Serialize};

use super::codec::Flock;
use crate::base::geometry::CellRect;

/// Left, top, width and height.
pub(crate) type Area = (i32, i32, u32, u32);

pub(crate) fn area(rect: CellRect) -> Area {
    (rect.min().x, rect.min().y, rect.width(), rect.height())
}

pub(crate) fn rect((x, y, width, height): Area) -> CellRect {
    CellRect::new((x, y), width, height)
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Ground {
    Boxed { width: u32, height: u32 },
    Endless { generator: String, version: u32 },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    pub ground: Ground,
    pub seed: u64,
    pub tick: u64,
    pub max_fall: u8,
    pub view: Area,
    pub regions: Vec<Area>,
    /// The name and text of each custom material file.
    pub custom: Vec<(String, String)>,
    /// Each awake chunk's position and dirty rows.
    pub awake: Vec<(i32, i32, u64)>,
    pub particles: Flock,
    pub note: String,
}
