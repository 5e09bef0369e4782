//! Doors. One that has power leaves the grid, all but its frame: the cells that touch a wire or a battery. It comes back
//! once the frame has no power, pushes loose matter aside, and waits for solids.

use serde::{Deserialize, Serialize};

use super::site::Site;
use crate::{
    base::{
        digest::Digest,
        error::{Error, Result},
        geometry::{AROUND, CellPos, CellRect},
        seal,
        tagged::{Sections, Writer},
    },
    grid::{grain::Grain, named::NamedCells},
    materials::tables::Id,
    sim::part::{Part, View},
};

const LIST_TAG: &str = "list";

struct Door {
    frame: Vec<CellPos>,
    cells: Vec<(CellPos, Grain)>,
}

/// Those that are open.
#[derive(Default)]
pub(crate) struct Doors(Vec<Door>);

fn is_frame(pos: CellPos, id: Id, site: &mut Site) -> bool {
    let mut around = AROUND.into_iter().map(|(dx, dy)| site.grid.peek(pos.offset(dx, dy)).0);
    let tables = site.tables;
    around.any(|other| {
        other != id
            && tables.is_solid(other)
            && (tables[other].conduction.is_some() || tables[other].pulse > 0)
    })
}

pub(super) fn open(pos: CellPos, grain: Grain, site: &mut Site) {
    if is_frame(pos, grain.id, site) || site.bodies.has_cell(pos) {
        return;
    }
    let (frame, mut cells): (Vec<_>, Vec<_>) =
        site.part(pos).into_iter().partition(|it| is_frame(it.0, grain.id, site));
    // With no frame, as after a spark by hand, the cell that has power stays.
    let frame = if frame.is_empty() { cells.drain(..cells.len().min(1)).collect() } else { frame };
    for (pos, grain) in &mut cells {
        *grain = Grain { timer: 0, ..grain.stopped() };
        site.set(*pos, Grain::air(site.tables));
    }
    site.doors.0.extend(
        (!cells.is_empty()).then(|| Door { frame: frame.into_iter().map(|it| it.0).collect(), cells }),
    );
}

pub(super) fn close(site: &mut Site) {
    let mut doors = std::mem::take(&mut site.doors.0);
    doors.retain_mut(|door| {
        let holds = |&pos: &CellPos| {
            site.grid.is_frozen(pos)
                || site.tables[site.id(pos)].verbs.work.is_some() && site.grid.get(pos).timer > 0
        };
        if !door.frame.iter().any(holds) {
            door.cells.retain(|&(pos, grain)| {
                site.tables.is_solid(site.id(pos)) || {
                    site.crowd_in(pos, grain);
                    false
                }
            });
        }
        !door.cells.is_empty()
    });
    site.doors.0 = doors;
}

/// Stored with postcard: the order of fields is the format. The grains are in the other sections.
#[derive(Serialize, Deserialize)]
struct Record {
    frame: Vec<[i32; 2]>,
    cells: Vec<[i32; 2]>,
}

impl Doors {
    /// The cells that are out of the grid, each at its place.
    pub fn hidden(&self) -> impl Iterator<Item = (CellPos, Grain)> {
        self.0.iter().flat_map(|door| &door.cells).copied()
    }

    pub fn clear(&mut self, rect: CellRect) {
        self.0.retain_mut(|door| {
            door.cells.retain(|cell| !rect.contains(cell.0));
            !door.cells.is_empty()
        });
    }

    fn contents(&self, View { materials, .. }: View) -> (Vec<Record>, NamedCells) {
        let record = |door: &Door| Record {
            frame: door.frame.iter().map(|pos| [pos.x, pos.y]).collect(),
            cells: door.cells.iter().map(|(pos, _)| [pos.x, pos.y]).collect(),
        };
        (self.0.iter().map(record).collect(), NamedCells::of_grains(self.hidden().map(|it| it.1), materials))
    }
}

impl Part for Doors {
    fn tag(&self) -> &'static str {
        "doors"
    }

    fn is_empty(&self, _: View) -> bool {
        self.0.is_empty()
    }

    fn save(&self, view: View) -> Vec<u8> {
        let ((list, cells), mut sections) = (self.contents(view), Writer::default());
        sections.put(LIST_TAG, &seal::plain(&list));
        cells.write(&mut sections);
        sections.finish()
    }

    fn load(&mut self, record: Option<&[u8]>, View { materials, .. }: View) -> Result<()> {
        self.0.clear();
        let Some(record) = record else { return Ok(()) };
        let sections = Sections::read(record, |tag| tag == LIST_TAG || NamedCells::knows(tag))?;
        let list: Option<Vec<Record>> =
            sections.get(LIST_TAG).and_then(|bytes| postcard::from_bytes(bytes).ok());
        let list = list.ok_or_else(|| Error::damaged("its doors cannot be read"))?;
        let mut grains = NamedCells::read(&sections, list.iter().map(|it| it.cells.len()).sum())?
            .into_grains(materials)?;
        let places = |places: Vec<[i32; 2]>| places.into_iter().map(|[x, y]| CellPos::new(x, y));
        self.0.extend(list.into_iter().map(|it| Door {
            frame: places(it.frame).collect(),
            cells: places(it.cells).zip(&mut grains).collect(),
        }));
        Ok(())
    }

    fn hash(&self, digest: &mut Digest, view: View) {
        let (list, cells) = self.contents(view);
        for places in list.iter().flat_map(|it| [&it.frame, &it.cells]) {
            digest.count(places.len());
            digest.numbers(places.as_flattened().iter().copied());
        }
        cells.hash(digest);
    }
}
