//! The currents, and the chunks that are watched for progress, in a world file, in the hash and in undo.

use super::{Liquid, patience::Watch, survey::Surveys};
use crate::{
    base::{
        digest::Digest,
        error::{Error, Result},
        geometry::{ChunkPos, WORLD_LIMIT},
        seal,
    },
    sim::{
        currents::Current,
        part::{Part, View},
    },
};

type Record = (Vec<Current>, Vec<([i32; 2], Watch)>);

impl Liquid {
    fn all(&self) -> Vec<Current> {
        let mut all = [&self.currents.0[..], &self.frozen.0].concat();
        all.sort();
        all
    }
}

impl Part for Liquid {
    fn tag(&self) -> &'static str {
        "currents"
    }

    fn is_empty(&self, _: View) -> bool {
        self.currents.0.is_empty() && self.frozen.0.is_empty() && self.patience.watches.is_empty()
    }

    fn save(&self, _: View) -> Vec<u8> {
        let watches = self.patience.watches.iter().map(|(pos, watch)| ([pos.x, pos.y], watch.clone()));
        let record: Record = (self.all(), watches.collect());
        seal::plain(&record)
    }

    fn load(&mut self, record: Option<&[u8]>, _: View) -> Result<()> {
        let inside = |it: &Current| {
            [it.x, it.bottom, it.top].iter().all(|at| at.unsigned_abs() <= WORLD_LIMIT as u32 + 1)
        };
        let read = record.map_or(Some(Record::default()), |record| postcard::from_bytes(record).ok());
        let read = read.filter(|(all, _)| all.is_sorted() && all.iter().all(inside));
        let (currents, watches) = read.ok_or_else(|| Error::damaged("its currents cannot be read"))?;
        self.currents.0 = currents;
        self.patience.watches =
            watches.into_iter().map(|([x, y], watch)| (ChunkPos { x, y }, watch)).collect();
        self.frozen.0.clear();
        self.layout = None;
        // The materials may have been numbered anew.
        self.surveys = Surveys::default();
        Ok(())
    }

    fn hash(&self, digest: &mut Digest, _: View) {
        let all = self.all();
        digest.count(all.len());
        for Current { x, downwards, bottom, top, speed } in all {
            digest.numbers([x, downwards.into(), bottom, top, speed]);
        }
        for (pos, watch) in &self.patience.watches {
            digest.numbers([pos.x, pos.y, watch.boredom.into(), watch.stirred.into()]);
            digest.count(watch.census.0.len());
            for (&density, &blocks) in &watch.census.0 {
                digest.number(density);
                digest.numbers(blocks);
            }
        }
    }
}
