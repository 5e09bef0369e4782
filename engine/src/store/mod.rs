//! Changed chunks that are not simulated, kept by a thread of their own unless the world may have none.
//!
//! It takes its messages in order. A checkpoint therefore holds exactly the chunks that were put
//! away before it, and a load sees every earlier store, however slow the disk is.

#[cfg(feature = "storage")]
pub(crate) mod archive;
#[cfg(feature = "storage")]
mod backup;
pub(crate) mod codec;
#[cfg(feature = "storage")]
pub(crate) mod file;
#[cfg(feature = "storage")]
pub(crate) mod format;
#[cfg(feature = "storage")]
mod format_1;
mod mailbox;
pub(crate) mod records;

use std::sync::{Arc, Weak};

use ahash::AHashMap;
#[cfg(feature = "storage")]
pub(crate) use archive::Archive;
use mailbox::Keeper;
pub(crate) use mailbox::Mailbox;
use parking_lot::Mutex;

use crate::{
    base::{
        bits::bits,
        error::{Error, Result},
        geometry::{CellRect, ChunkPos},
    },
    grid::cells::Cells,
    materials::Materials,
};

/// With no disk to spill to, chunks stay in memory, compressed.
#[cfg(not(feature = "storage"))]
#[derive(Default)]
pub(crate) struct Archive(AHashMap<ChunkPos, codec::Packed>);

#[cfg(not(feature = "storage"))]
impl Archive {
    fn put(&mut self, pos: ChunkPos, packed: codec::Packed) {
        self.0.insert(pos, packed);
    }

    fn remove(&mut self, pos: ChunkPos) {
        self.0.remove(&pos);
    }

    fn get(&self, pos: ChunkPos) -> Result<codec::Packed> {
        self.0.get(&pos).cloned().ok_or_else(|| codec::damaged(pos))
    }

    fn visit(&self, visit: &mut dyn FnMut(ChunkPos, &[u8]) -> Result<()>) -> Result<()> {
        self.0.iter().try_for_each(|(pos, packed)| visit(*pos, packed))
    }
}

pub(crate) struct Store {
    /// Which chunks are stored, a bit each, so that new terrain never waits for the disk.
    index: AHashMap<(i32, i32), u64>,
    keeper: Option<Keeper>,
    has_thread: bool,
    /// Counts changes.
    version: u64,
    journals: Mutex<Vec<Weak<Journal>>>,
}

/// How to get back to one version of the store. It is kept up for as long as a snapshot has it.
pub(crate) struct Journal {
    version: u64,
    /// What each chunk that has changed since was: `None` if it was not stored, and empty if it could not be read.
    before: Mutex<AHashMap<ChunkPos, Option<codec::Packed>>>,
}

fn bit(pos: ChunkPos) -> ((i32, i32), u64) {
    ((pos.x >> 3, pos.y >> 3), 1 << ((pos.y & 7) * 8 + (pos.x & 7)))
}

impl Store {
    pub fn new(has_thread: bool) -> Self {
        Self { index: AHashMap::new(), keeper: None, has_thread, version: 0, journals: Mutex::default() }
    }

    /// Starts the thread when it is first needed.
    pub fn mailbox(&mut self) -> &Mailbox {
        &self.keeper.get_or_insert_with(|| Keeper::new(self.has_thread)).mailbox
    }

    /// Where to ask for this chunk, if it is stored.
    pub fn holder(&self, pos: ChunkPos) -> Option<&Mailbox> {
        let (block, bit) = bit(pos);
        self.index
            .get(&block)
            .filter(|&bits| bits & bit != 0)
            .and(self.keeper.as_ref())
            .map(|keeper| &keeper.mailbox)
    }

    /// The stored chunks in `area`.
    pub fn within(&self, area: CellRect) -> impl Iterator<Item = ChunkPos> {
        let blocks = self.index.iter().filter(move |((x, y), _)| {
            CellRect::new((x << 9, y << 9), 512, 512).intersection(area).is_some()
        });
        let chunks = blocks.flat_map(|(&(x, y), &stored)| {
            bits(stored).map(move |bit| ChunkPos { x: x * 8 + bit as i32 % 8, y: y * 8 + bit as i32 / 8 })
        });
        chunks.filter(move |pos| area.contains(pos.origin()))
    }

    #[cfg(feature = "storage")]
    pub fn note(&mut self, pos: ChunkPos) {
        let (block, bit) = bit(pos);
        *self.index.entry(block).or_default() |= bit;
    }

    #[cfg(feature = "storage")]
    pub fn count(&self) -> u64 {
        self.index.values().map(|bits| u64::from(bits.count_ones())).sum()
    }

    pub fn put(&mut self, chunks: Vec<(ChunkPos, Cells)>, materials: &Materials) {
        let materials = materials.clone();
        self.change(
            chunks.into_iter().map(|(pos, cells)| (pos, Some(cells))).collect(),
            move |pos, cells| codec::pack(pos, &cells, &materials),
        );
    }

    pub fn put_packed(&mut self, chunks: Vec<(ChunkPos, Option<codec::Packed>)>) {
        self.change(chunks, |_, packed| packed);
    }

    /// Stores each chunk, or forgets one that is `None`.
    fn change<T: Send + 'static>(
        &mut self,
        chunks: Vec<(ChunkPos, Option<T>)>,
        pack: impl Fn(ChunkPos, T) -> codec::Packed + Send + 'static,
    ) {
        if chunks.is_empty() {
            return;
        }
        let journals: Vec<_> = self.journals.get_mut().iter().filter_map(Weak::upgrade).collect();
        let mut were_stored = Vec::new();
        for (pos, new) in &chunks {
            let (block, bit) = bit(*pos);
            let stored = self.index.entry(block).or_default();
            were_stored.push(*stored & bit != 0);
            *stored = if new.is_some() { *stored | bit } else { *stored & !bit };
        }
        self.version += 1;
        self.mailbox().tell(move |archive| {
            for ((pos, new), was_stored) in chunks.into_iter().zip(were_stored) {
                let old =
                    std::cell::LazyCell::new(|| was_stored.then(|| archive.get(pos).unwrap_or_default()));
                journals
                    .iter()
                    .for_each(|journal| _ = journal.before.lock().entry(pos).or_insert_with(|| old.clone()));
                match new {
                    Some(new) => archive.put(pos, pack(pos, new)),
                    None => archive.remove(pos),
                }
            }
        });
    }

    pub fn journal(&self) -> Arc<Journal> {
        let mut journals = self.journals.lock();
        journals.last().and_then(Weak::upgrade).filter(|it| it.version == self.version).unwrap_or_else(|| {
            let journal = Arc::new(Journal { version: self.version, before: Mutex::default() });
            journals.retain(|it| it.strong_count() > 0);
            journals.push(Arc::downgrade(&journal));
            journal
        })
    }

    /// Returns the chunks that it has changed.
    pub fn go_back(&mut self, journal: &Arc<Journal>) -> Result<Vec<ChunkPos>> {
        if !self.journals.get_mut().iter().any(|it| it.as_ptr() == Arc::as_ptr(journal)) {
            return Err(Error::ForeignSnapshot);
        }
        if journal.version == self.version {
            return Ok(Vec::new());
        }
        let journal = journal.clone();
        let chunks: Vec<_> =
            self.mailbox().ask(move |_| Ok(journal.before.lock().clone().into_iter().collect()))?;
        if let Some((pos, _)) = chunks.iter().find(|it| it.1.as_ref().is_some_and(|packed| packed.is_empty()))
        {
            return Err(codec::damaged(*pos));
        }
        let changed = chunks.iter().map(|it| it.0).collect();
        self.put_packed(chunks);
        Ok(changed)
    }

    /// What `read` makes of each stored chunk.
    pub fn read_all<T: Send + 'static>(
        &self,
        read: impl Fn(ChunkPos, &[u8]) -> Result<T> + Send + 'static,
    ) -> Result<AHashMap<ChunkPos, T>> {
        let Some(keeper) = &self.keeper else { return Ok(AHashMap::new()) };
        keeper.mailbox.ask(move |archive| {
            let mut results = AHashMap::new();
            archive
                .visit(&mut |pos, packed| read(pos, packed).map(|result| _ = results.insert(pos, result)))?;
            Ok(results)
        })
    }

    /// What `measure` makes of each stored chunk, as it would be if it were loaded now.
    pub fn measure<T: Send + 'static>(
        &self,
        materials: &Materials,
        measure: fn(&Cells, &Materials) -> T,
    ) -> Result<AHashMap<ChunkPos, T>> {
        let materials = materials.clone();
        self.read_all(move |pos, packed| Ok(measure(&codec::unpack(pos, packed, &materials)?, &materials)))
    }
}
