//! The way to the archive: through its thread, or at once in a world that has none.

use std::{sync::Arc, thread::JoinHandle};

use crossbeam_channel::{Sender, bounded};
use parking_lot::Mutex;

use super::{Archive, codec};
use crate::{
    base::{
        error::{Error, Result},
        geometry::ChunkPos,
    },
    grid::cells::Cells,
    materials::Materials,
};

/// Messages that may wait for the thread before the simulation waits for it.
const BACKLOG: usize = 64;

type Task = Box<dyn FnOnce(&mut Archive) + Send>;

/// `None` closes either, since a picture may keep a copy of this after the world has gone.
#[derive(Clone)]
pub(crate) enum Mailbox {
    Thread(Sender<Option<Task>>),
    Direct(Arc<Mutex<Option<Archive>>>),
}

impl Mailbox {
    pub fn tell(&self, task: impl FnOnce(&mut Archive) + Send + 'static) {
        match self {
            // If the thread has died, the next question finds out.
            Self::Thread(tasks) => _ = tasks.send(Some(Box::new(task))),
            Self::Direct(archive) => _ = archive.lock().as_mut().map(task),
        }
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

/// Owns the archive.
pub(super) struct Keeper {
    pub mailbox: Mailbox,
    thread: Option<JoinHandle<()>>,
}

impl Keeper {
    pub fn new(has_thread: bool) -> Self {
        if !has_thread {
            return Self {
                mailbox: Mailbox::Direct(Arc::new(Mutex::new(Some(Archive::default())))),
                thread: None,
            };
        }
        let (tasks, inbox) = bounded::<Option<Task>>(BACKLOG);
        let serve = move || {
            let mut archive = Archive::default();
            inbox.iter().map_while(|task| task).for_each(|task| task(&mut archive));
        };
        Self { mailbox: Mailbox::Thread(tasks), thread: Some(std::thread::spawn(serve)) }
    }
}

impl Drop for Keeper {
    /// Lets a checkpoint finish, and releases the file.
    fn drop(&mut self) {
        match &self.mailbox {
            Mailbox::Thread(tasks) => _ = tasks.send(None),
            Mailbox::Direct(archive) => *archive.lock() = None,
        }
        self.thread.take().map(JoinHandle::join);
    }
}
