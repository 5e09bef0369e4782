//! Which kinds of weather a world has.

use super::part::{Part, View};
use crate::base::{
    digest::Digest,
    error::{Error, Result},
};

/// Which kinds of weather a world has, as far as its generator gives any. At first it has all.
///
/// ```
/// use grainfall::{Climate, Edit, Options, Wilds, World};
///
/// let mut world = World::endless(&Options::new().generator(Wilds::new()))?;
/// let mut climate = world.climate();
/// climate.nights = false;
/// world.apply(&Edit::climate(climate))?;
/// # Ok::<(), grainfall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Climate {
    /// Without them it is always day.
    pub nights: bool,
    /// It puts out fires under the open sky.
    pub rain: bool,
    /// So does snow.
    pub snow: bool,
    /// It blows smoke and flames.
    pub wind: bool,
    /// Their lightning sparks what it strikes.
    pub storms: bool,
}

impl Default for Climate {
    fn default() -> Self {
        Self::of([true; 5])
    }
}

impl Climate {
    pub(crate) const NAMES: [&str; 5] = ["nights", "rain", "snow", "wind", "storms"];

    pub(crate) fn of([nights, rain, snow, wind, storms]: [bool; 5]) -> Self {
        Self { nights, rain, snow, wind, storms }
    }

    pub(crate) fn flags(self) -> [bool; 5] {
        [self.nights, self.rain, self.snow, self.wind, self.storms]
    }
}

impl Part for Climate {
    fn tag(&self) -> &'static str {
        "climate"
    }

    fn is_empty(&self, _: View) -> bool {
        *self == Self::default()
    }

    fn save(&self, _: View) -> Vec<u8> {
        self.flags().map(u8::from).into()
    }

    fn load(&mut self, record: Option<&[u8]>, _: View) -> Result<()> {
        let bytes = record
            .map_or(Ok([1; 5]), <[u8; 5]>::try_from)
            .map_err(|_| Error::damaged("its climate cannot be read"))?;
        *self = Self::of(bytes.map(|byte| byte != 0));
        Ok(())
    }

    fn hash(&self, digest: &mut Digest, view: View) {
        digest.bytes(&self.save(view));
    }
}
