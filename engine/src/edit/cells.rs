//! Edits that a game makes to single cells, and to make room.

use super::{Action, Edit, Image, Paint, in_units, nearest};
use crate::{
    base::geometry::{CellPos, CellRect},
    grid::trim::Trim,
    materials::{MaterialId, Rgb},
};

impl Edit {
    /// [`World::set`](crate::World::set) as an edit.
    pub fn set(at: impl Into<CellPos>, material: MaterialId) -> Self {
        Action::Set { at: at.into(), paint: Paint::Handle(material) }.into()
    }

    /// [`World::swap`](crate::World::swap) as an edit.
    pub fn swap(a: impl Into<CellPos>, b: impl Into<CellPos>) -> Self {
        Action::Swap([a.into(), b.into()]).into()
    }

    /// [`World::push_aside`](crate::World::push_aside) as an edit.
    pub fn push_aside(rect: CellRect) -> Self {
        Action::PushAside(rect).into()
    }

    /// Adds one flying cell of `material`, at up to 24 cells a tick.
    pub fn launch(at: impl Into<CellPos>, material: MaterialId, velocity: (f32, f32)) -> Self {
        let (at, paint, trim) = (at.into(), Paint::Handle(material), Trim::default());
        Self::from(Action::Launch { at, paint, velocity: in_units(velocity), trim })
            .given(<[_; 2]>::from(velocity))
    }

    /// Gives each solid and powder under `image`, whose top left is at `at`, the colour of its pixel.
    ///
    /// The colour moves with the cell and is saved. It lasts through breaking, but not melting or burning.
    pub fn recolour(at: impl Into<CellPos>, image: &Image) -> Self {
        Action::Colour { at: at.into(), image: image.clone() }.into()
    }

    /// Makes a shape change only solids and powders, and only those of at most this
    /// [`hardness`](crate::Material::hardness). What has a hardness of 1 always stays.
    #[must_use]
    pub fn digging(mut self, hardness: f32) -> Self {
        if let Action::Paint { digging, .. } = &mut self.action {
            *digging = Some(nearest(hardness, 0.0..=1.0) as f32);
        }
        self.given([hardness])
    }

    /// Makes each cell that a shape, a fill, a paste, a launch or an [`adjust`](Self::adjust) leaves this full, in 255ths.
    #[must_use]
    pub fn amount(self, fill: u8) -> Self {
        self.trimmed(|trim| trim.fill = Some(fill))
    }

    /// Gives the solids and powders among those cells a colour of their own, as [`recolour`](Self::recolour) does.
    #[must_use]
    pub fn colour(self, colour: Rgb) -> Self {
        self.trimmed(|trim| trim.colour = Some(colour))
    }
}
