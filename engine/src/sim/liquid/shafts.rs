//! The shafts that have been read in this tick, found by any of their cells.
//!
//! A column of a lake has one tall shaft, and one of rubble has hundreds of short ones. So tall shafts are listed by
//! column and short ones by band of rows, and no list grows long.

use std::ops::Range;

const BUCKETS: usize = 1 << 16;
/// The rows in a band. A shaft that is no taller is in one or two.
const BAND: i32 = 16;

/// A column's cells from one wall up to the next.
#[derive(Clone)]
pub(super) struct Shaft {
    pub x: i32,
    pub floor: i32,
    pub roof: i32,
    /// Those rows, and some of the wall at each end.
    pub known: Range<i32>,
    pub stacks: Range<usize>,
}

/// A shaft in one bucket's list.
struct Listing {
    bucket: u32,
    shaft: u32,
    next: Option<u32>,
}

#[derive(Default)]
pub(super) struct Shafts {
    /// The first listing of each.
    buckets: Vec<Option<u32>>,
    listings: Vec<Listing>,
    shafts: Vec<Shaft>,
    /// Some are short.
    banded: bool,
}

/// Neighbouring columns get neighbouring buckets.
#[inline(always)]
fn bucket(x: i32, band: Option<i32>) -> usize {
    x.wrapping_add(band.map_or(0, |band| band.wrapping_mul(1_031).wrapping_add(BUCKETS as i32 / 2))) as usize
        % BUCKETS
}

impl Shafts {
    pub fn clear(&mut self) {
        self.listings.drain(..).for_each(|listing| self.buckets[listing.bucket as usize] = None);
        self.shafts.clear();
        self.banded = false;
    }

    #[inline(always)]
    pub fn add(&mut self, shaft: Shaft) {
        self.buckets.resize(BUCKETS, None);
        let mut list = |band| {
            let bucket = bucket(shaft.x, band);
            let next = self.buckets[bucket].replace(self.listings.len() as u32);
            self.listings.push(Listing { bucket: bucket as u32, shaft: self.shafts.len() as u32, next });
        };
        if shaft.known.end - shaft.known.start > BAND {
            list(None);
        } else {
            (shaft.known.start.div_euclid(BAND)..(shaft.known.end - 1).div_euclid(BAND) + 1)
                .for_each(|band| list(Some(band)));
            self.banded = true;
        }
        self.shafts.push(shaft);
    }

    /// One that knows a cell. Two may know the wall between them, and either leads to the same shaft.
    #[inline(always)]
    pub fn find(&self, x: i32, height: i32) -> Option<&Shaft> {
        let search = |band| {
            let mut next = *self.buckets.get(bucket(x, band))?;
            while let Some(index) = next {
                let listing = &self.listings[index as usize];
                let shaft = &self.shafts[listing.shaft as usize];
                if shaft.x == x && shaft.known.contains(&height) {
                    return Some(shaft);
                }
                next = listing.next;
            }
            None
        };
        search(None).or_else(|| if self.banded { search(Some(height.div_euclid(BAND))) } else { None })
    }
}
