//! The planes of bytes that a chunk is made of.
//!
//! Every chunk has three. An optional plane exists only where some cell has a byte other than 0 in it, and
//! travels with its cell: whatever moves, copies, saves or hashes cells walks `OPTIONAL`, and names none.
//! To add one, give it a variant here and a field in `Grain`.

use std::{ops::Range, sync::Arc};

use crate::base::lanes::Line;

pub(crate) const ID: usize = 0;
pub(crate) const FILL: usize = 1;
pub(crate) const STATE: usize = 2;
/// The low bytes of temperatures. The high ones are in the next plane.
pub(crate) const HEAT: usize = Optional::Heat.planes().start;

/// A machine's or a living thing's three bytes. See `Grain`.
pub(crate) const SETTING: usize = Optional::Works.planes().start;
pub(crate) const TIMER: usize = SETTING + 1;
pub(crate) const MEMORY: usize = SETTING + 2;

/// Red. Green and blue follow.
pub(crate) const COLOUR: usize = Optional::Colour.planes().start;

/// How many planes every chunk has, and how many there can be.
pub(crate) const FIXED: usize = 3;
pub(crate) const PLANES: usize = Optional::ALL[Optional::ALL.len() - 1].planes().end;
pub(crate) const OPTIONAL: Range<usize> = FIXED..PLANES;

/// Something that only some cells have, in one plane or several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Optional {
    Heat,
    Works,
    Colour,
}

impl Optional {
    /// In the order of their planes.
    pub const ALL: [Self; 3] = [Self::Heat, Self::Works, Self::Colour];

    /// Its name in a world file, which never changes once it has been released.
    pub const fn tag(self) -> &'static str {
        match self {
            Self::Heat => "heat",
            Self::Works => "works",
            Self::Colour => "colour",
        }
    }

    #[inline(always)]
    pub const fn planes(self) -> Range<usize> {
        match self {
            Self::Heat => FIXED..FIXED + 2,
            Self::Works => FIXED + 2..FIXED + 5,
            Self::Colour => FIXED + 5..FIXED + 8,
        }
    }
}

/// `N` planes, interleaved by row so that a row's bytes share neighbouring cache lines.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Planes<const N: usize>(pub [[Line; N]; 64]);

static BLANK: Planes<1> = Planes([[[0; 64]]; 64]);

/// The optional planes of one chunk, copied on write. One that is missing reads as zeros.
#[derive(Clone, Default)]
pub(crate) struct OptionalPlanes([Option<Arc<Planes<1>>>; PLANES - FIXED]);

impl OptionalPlanes {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    #[inline(always)]
    pub fn has(&self, optional: Optional) -> bool {
        optional.planes().any(|plane| self.has_plane(plane))
    }

    #[inline(always)]
    pub fn has_plane(&self, plane: usize) -> bool {
        self.0[plane - FIXED].is_some()
    }

    /// Whether some cell has a byte other than 0 in it.
    pub fn is_used(&self, optional: Optional) -> bool {
        optional.planes().filter_map(|plane| self.0[plane - FIXED].as_deref()).any(|plane| !is_blank(plane))
    }

    #[inline(always)]
    pub fn line(&self, plane: usize, y: usize) -> &Line {
        self.0[plane - FIXED].as_ref().map_or(&[0; 64], |plane| &plane.0[y][0])
    }

    /// Every optional plane, with zeros for those that are missing.
    #[inline(always)]
    pub fn all(&self) -> [&Planes<1>; PLANES - FIXED] {
        std::array::from_fn(|index| self.0[index].as_deref().unwrap_or(&BLANK))
    }

    /// Makes the plane if it is missing.
    pub fn plane_mut(&mut self, plane: usize) -> &mut Planes<1> {
        writable(&mut self.0[plane - FIXED])
    }

    /// Each plane that is here, with the same plane of `other`, which is made if it is missing.
    #[inline(always)]
    pub fn paired<'a>(&'a mut self, other: Option<&'a mut Self>) -> [Option<Pair<'a>>; PLANES - FIXED] {
        let mut others = other.into_iter().flat_map(|other| &mut other.0);
        self.0.each_mut().map(|own| {
            let other = others.next();
            Some((Arc::make_mut(own.as_mut()?), other.map(writable)))
        })
    }

    pub fn shares_all(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a.as_ref().map(Arc::as_ptr) == b.as_ref().map(Arc::as_ptr))
    }

    /// Drops the planes that hold only zeros.
    pub fn trim(&mut self) {
        self.0.iter_mut().for_each(|plane| _ = plane.take_if(|plane| is_blank(plane)));
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().flatten().count() * size_of::<Planes<1>>()
    }
}

type Pair<'a> = (&'a mut Planes<1>, Option<&'a mut Planes<1>>);

fn writable(plane: &mut Option<Arc<Planes<1>>>) -> &mut Planes<1> {
    Arc::make_mut(plane.get_or_insert_with(|| Arc::new(BLANK.clone())))
}

fn is_blank(plane: &Planes<1>) -> bool {
    plane.0.iter().all(|row| *row == [[0; 64]])
}
