//! The doors that are open, whose cells are out of the grid.

use serde::{Deserialize, Serialize};

use crate::{
    base::{
        digest::Digest,
        error::{Error, Result},
        geometry::{CellPos, CellRect},
        seal,
        tagged::{Sections, Writer},
    },
    grid::{grain::Grain, named::NamedCells},
    sim::part::{Part, View},
};

const LIST_TAG: &str = "list";

pub(super) struct Door {
    pub frame: Vec<CellPos>,
    pub cells: Vec<(CellPos, Grain)>,
}

#[derive(Default)]
pub(crate) struct Doors(pub(super) Vec<Door>);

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
