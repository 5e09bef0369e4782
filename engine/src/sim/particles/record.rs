//! Particles in a world file, in the hash and in undo: how each one flies, then their cells as a chunk has them.

use serde::{Deserialize, Serialize};

use super::{Particle, Particles};
use crate::{
    base::{
        digest::Digest,
        error::{Error, Result},
        geometry::CellPos,
        seal,
        tagged::{Sections, Writer},
    },
    grid::named::NamedCells,
    materials::Materials,
    sim::part::{Part, View},
};

pub(crate) const TAG: &str = "particles";
const FLIGHT_TAG: &str = "flight";

/// Stored with postcard: the order of fields is the format.
#[derive(Serialize, Deserialize)]
pub(crate) struct Flight {
    pub x: i32,
    pub y: i32,
    pub within: [u8; 2],
    pub velocity: [i16; 2],
    pub trapped: bool,
}

/// The record of particles that have these flights and these cells.
pub(crate) fn write(flights: &[Flight], cells: &NamedCells) -> Vec<u8> {
    let mut sections = Writer::default();
    sections.put(FLIGHT_TAG, &seal::plain(&flights));
    cells.write(&mut sections);
    sections.finish()
}

fn read(record: &[u8], materials: &Materials) -> Result<Vec<Particle>> {
    let sections = Sections::read(record, |tag| tag == FLIGHT_TAG || NamedCells::knows(tag))?;
    let flights: Option<Vec<Flight>> =
        sections.get(FLIGHT_TAG).and_then(|bytes| postcard::from_bytes(bytes).ok());
    let flights = flights.ok_or_else(|| Error::damaged("its particles cannot be read"))?;
    let grains = NamedCells::read(&sections, flights.len())?.into_grains(materials)?;
    let particle = |(Flight { x, y, within, velocity, trapped }, grain)| Particle {
        pos: CellPos { x, y },
        within,
        velocity,
        grain,
        trapped,
    };
    Ok(flights.into_iter().zip(grains).map(particle).collect())
}

impl Particles {
    fn flights(&self) -> impl Iterator<Item = Flight> {
        self.list.iter().map(|&Particle { pos: CellPos { x, y }, within, velocity, grain: _, trapped }| {
            Flight { x, y, within, velocity, trapped }
        })
    }

    fn cells(&self, materials: &Materials) -> NamedCells {
        NamedCells::of_grains(self.list.iter().map(|particle| particle.grain), materials)
    }
}

impl Part for Particles {
    fn tag(&self) -> &'static str {
        TAG
    }

    fn is_empty(&self, _: View) -> bool {
        self.list.is_empty()
    }

    fn save(&self, View { materials, .. }: View) -> Vec<u8> {
        write(&self.flights().collect::<Vec<_>>(), &self.cells(materials))
    }

    fn load(&mut self, record: Option<&[u8]>, View { materials, .. }: View) -> Result<()> {
        self.list = record.map_or(Ok(Vec::new()), |record| read(record, materials))?;
        Ok(())
    }

    fn hash(&self, digest: &mut Digest, View { materials, .. }: View) {
        digest.count(self.list.len());
        for Flight { x, y, within, velocity, trapped } in self.flights() {
            digest.numbers([x, y]);
            digest.numbers(within);
            digest.numbers(velocity);
            digest.number(trapped);
        }
        self.cells(materials).hash(digest);
    }
}
