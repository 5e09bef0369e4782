//! Changed chunks that are not simulated, kept by a thread of their own.
//!
//! That thread takes its messages in order. A checkpoint therefore holds exactly the chunks that were put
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
#[cfg(feature = "storage")]
pub(crate) mod records;

use std::thread::JoinHandle;

use ahash::AHashMap;
#[cfg(feature = "storage")]
pub(crate) use archive::Archive;
use crossbeam_channel::{Sender, bounded};

use crate::{
    base::{
        bits::bits,
        error::{Error, Result},
        geometry::{CellRect, ChunkPos},
    },
    grid::cells::Cells,
    materials::Materials,
};

/// Messages that may wait for the thread before the simulation waits for it.
const BACKLOG: usize = 64;

/// With no disk to spill to, chunks stay in memory, compressed.
#[cfg(not(feature = "storage"))]
#[derive(Default)]
pub(crate) struct Archive(AHashMap<ChunkPos, codec::Packed>);

#[cfg(not(feature = "storage"))]
impl Archive {
    fn put(&mut self, pos: ChunkPos, packed: codec::Packed) {
        self.0.insert(pos, packed);
    }

    fn get(&self, pos: ChunkPos) -> Result<codec::Packed> {
        self.0.get(&pos).cloned().ok_or_else(|| codec::damaged(pos))
    }

    fn visit(&self, visit: &mut dyn FnMut(ChunkPos, &[u8]) -> Result<()>) -> Result<()> {
        self.0.iter().try_for_each(|(pos, packed)| visit(*pos, packed))
    }
}

type Task = Box<dyn FnOnce(&mut Archive) + Send>;

/// The way to the thread. `None` stops it, since a picture may keep a copy of this after the world has gone.
#[derive(Clone)]
pub(crate) struct Mailbox(Sender<Option<Task>>);

impl Mailbox {
    pub fn tell(&self, task: impl FnOnce(&mut Archive) + Send + 'static) {
        // If the thread has died, the next question finds out.
        _ = self.0.send(Some(Box::new(task)));
    }

    pub fn ask<T: Send + 'static>(
        &self,
        task: impl FnOnce(&mut Archive) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = bounded(1);
        self.tell(move |archive| _ = reply.send(task(archive)));
        answer.recv().map_err(|_| Error::Invalid("the thread that stores chunks has stopped".into()))?
    }

    pub fn load(&self, pos: ChunkPos, materials: &Materials) -> Result<Cells> {
        codec::unpack(pos, &self.ask(move |archive| archive.get(pos))?, materials)
    }
}

#[derive(Default)]
pub(crate) struct Store {
    /// Which chunks are stored, a bit each, so that new terrain never waits for the disk.
    index: AHashMap<(i32, i32), u64>,
    thread: Option<Thread>,
}

struct Thread {
    mailbox: Mailbox,
    handle: JoinHandle<()>,
}

fn bit(pos: ChunkPos) -> ((i32, i32), u64) {
    ((pos.x >> 3, pos.y >> 3), 1 << ((pos.y & 7) * 8 + (pos.x & 7)))
}

impl Store {
    /// Starts the thread when it is first needed.
    pub fn mailbox(&mut self) -> &Mailbox {
        let start = || {
            let (tasks, inbox) = bounded::<Option<Task>>(BACKLOG);
            let serve = move || {
                let mut archive = Archive::default();
                inbox.iter().map_while(|task| task).for_each(|task| task(&mut archive));
            };
            Thread { mailbox: Mailbox(tasks), handle: std::thread::spawn(serve) }
        };
        &self.thread.get_or_insert_with(start).mailbox
    }

    /// Where to ask for this chunk, if it is stored.
    pub fn holder(&self, pos: ChunkPos) -> Option<&Mailbox> {
        let (block, bit) = bit(pos);
        self.index
            .get(&block)
            .filter(|&bits| bits & bit != 0)
            .and(self.thread.as_ref())
            .map(|thread| &thread.mailbox)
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

    pub fn note(&mut self, pos: ChunkPos) {
        let (block, bit) = bit(pos);
        *self.index.entry(block).or_default() |= bit;
    }

    #[cfg(feature = "storage")]
    pub fn count(&self) -> u64 {
        self.index.values().map(|bits| u64::from(bits.count_ones())).sum()
    }

    pub fn put(&mut self, chunks: Vec<(ChunkPos, Cells)>, materials: &Materials) {
        chunks.iter().for_each(|chunk| self.note(chunk.0));
        if !chunks.is_empty() {
            let materials = materials.clone();
            self.mailbox().tell(move |archive| {
                chunks
                    .into_iter()
                    .for_each(|(pos, cells)| archive.put(pos, codec::pack(pos, &cells, &materials)));
            });
        }
    }

    /// What `measure` makes of each stored chunk, as it would be if it were loaded now.
    pub fn measure<T: Send + 'static>(
        &self,
        materials: &Materials,
        measure: fn(&Cells, &Materials) -> T,
    ) -> Result<AHashMap<ChunkPos, T>> {
        let Some(thread) = &self.thread else { return Ok(AHashMap::new()) };
        let materials = materials.clone();
        thread.mailbox.ask(move |archive| {
            let mut results = AHashMap::new();
            archive.visit(&mut |pos, packed| {
                results.insert(pos, measure(&codec::unpack(pos, packed, &materials)?, &materials));
                Ok(())
            })?;
            Ok(results)
        })
    }
}

impl Drop for Store {
    /// Lets a checkpoint finish, and releases the file.
    fn drop(&mut self) {
        if let Some(Thread { mailbox, handle }) = self.thread.take() {
            _ = mailbox.0.send(None);
            _ = handle.join();
        }
    }
}
