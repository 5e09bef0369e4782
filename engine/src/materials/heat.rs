//! Temperatures as cells store them.

/// A temperature in sixteenths of a degree above -273 °C. In a cell, 0 means "at rest".
pub(crate) type Heat = u16;

pub(crate) const DEGREE: i32 = 16;
pub(crate) const AMBIENT: Heat = (20 + 273) * DEGREE as Heat;
pub(crate) const CELSIUS: std::ops::RangeInclusive<f64> = -272.0..=3800.0;

pub(crate) fn heat_of(celsius: f64) -> Heat {
    ((celsius + 273.0) * f64::from(DEGREE)).round() as Heat
}

/// For any number that a program may give.
pub(crate) fn nearest_heat(celsius: f32) -> Heat {
    heat_of(f64::from(celsius).max(*CELSIUS.start()).min(*CELSIUS.end()))
}

pub(crate) fn celsius_of(heat: Heat) -> f32 {
    f32::from(heat) / DEGREE as f32 - 273.0
}

pub(crate) fn warmer(heat: Heat, by: i32) -> Heat {
    (i32::from(heat) + by).clamp(DEGREE, Heat::MAX.into()) as Heat
}
