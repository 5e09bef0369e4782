//! Fetches chunks ahead of the view, on background threads.
//!
//! It only saves time. A chunk that is not ready when it is needed is fetched on the spot, with the same
//! result, and one that has changed since it was asked for is thrown away.

use std::{sync::Arc, thread::JoinHandle};

use ahash::AHashMap;
use crossbeam_channel::{Receiver, Sender, unbounded};
use parking_lot::Mutex;

use crate::{
    base::{error::Result, geometry::ChunkPos},
    grid::cells::Cells,
    store::Mailbox,
    terrain::Land,
};

/// How to get one chunk.
pub(crate) fn fetch(land: &Land, holder: Option<&Mailbox>, pos: ChunkPos) -> Result<Cells> {
    holder.map_or_else(|| Ok(land.generate(pos)), |mailbox| mailbox.load(pos, &land.materials))
}

struct Order {
    pos: ChunkPos,
    ticket: u64,
    land: Land,
    holder: Option<Mailbox>,
}

type Tickets = Arc<Mutex<AHashMap<ChunkPos, u64>>>;

pub(crate) struct Stream {
    ready: AHashMap<ChunkPos, Cells>,
    /// The orders that are still wanted.
    tickets: Tickets,
    issued: u64,
    orders: Option<Sender<Order>>,
    deliveries: Receiver<(ChunkPos, u64, Cells)>,
    threads: Vec<JoinHandle<()>>,
}

impl Stream {
    pub fn new(threads: usize) -> Self {
        let ((orders, inbox), (outbox, deliveries)) = (unbounded::<Order>(), unbounded());
        let tickets = Tickets::default();
        let start = |_| {
            let (inbox, outbox, tickets) = (inbox.clone(), outbox.clone(), tickets.clone());
            std::thread::spawn(move || {
                for Order { pos, ticket, land, holder } in inbox {
                    let wanted = tickets.lock().get(&pos) == Some(&ticket);
                    // An error comes up again when the chunk is needed.
                    if wanted && let Ok(cells) = fetch(&land, holder.as_ref(), pos) {
                        _ = outbox.send((pos, ticket, cells));
                    }
                }
            })
        };
        let threads = (0..threads).map(start).collect();
        Self { ready: AHashMap::new(), tickets, issued: 0, orders: Some(orders), deliveries, threads }
    }

    pub fn busy_threads(&self) -> usize {
        self.orders.as_ref().map_or(0, Sender::len).min(self.threads.len())
    }

    pub fn collect(&mut self) {
        let mut tickets = self.tickets.lock();
        for (pos, ticket, cells) in self.deliveries.try_iter() {
            if tickets.get(&pos) == Some(&ticket) {
                tickets.remove(&pos);
                self.ready.insert(pos, cells);
            }
        }
    }

    pub fn order(&mut self, pos: ChunkPos, land: &Land, holder: Option<&Mailbox>) {
        let mut tickets = self.tickets.lock();
        if !self.ready.contains_key(&pos) && !tickets.contains_key(&pos) {
            self.issued += 1;
            tickets.insert(pos, self.issued);
            let order = Order { pos, ticket: self.issued, land: land.clone(), holder: holder.cloned() };
            if let Some(orders) = &self.orders {
                _ = orders.send(order);
            }
        }
    }

    pub fn peek(&self, pos: ChunkPos) -> Option<&Cells> {
        self.ready.get(&pos)
    }

    /// Takes a chunk if it is ready, and forgets it either way.
    pub fn take(&mut self, pos: ChunkPos) -> Option<Cells> {
        self.tickets.lock().remove(&pos);
        self.ready.remove(&pos)
    }

    /// Keeps a chunk that has just left the simulation, in case the view turns back.
    pub fn keep(&mut self, pos: ChunkPos, cells: Cells) {
        self.ready.insert(pos, cells);
    }

    pub fn retain(&mut self, wanted: impl Fn(ChunkPos) -> bool) {
        self.ready.retain(|pos, _| wanted(*pos));
        self.tickets.lock().retain(|pos, _| wanted(*pos));
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.tickets.lock().clear();
        self.orders = None;
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}
