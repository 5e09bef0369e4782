//! One SQLite database: a world file, or the temporary file that chunks spill to.

use std::{
    cell::{Cell, RefCell},
    io::Read,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, params};

use super::codec::{Packed, Rows, key};
use crate::base::{
    error::{Error, Result},
    files::{self, FileId, Hold},
    geometry::ChunkPos,
};

/// "GRFL".
const APPLICATION: i32 = 0x4752_464c;
pub(super) const FORMAT: i32 = 2;

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS chunks (key INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS world (name TEXT PRIMARY KEY, data BLOB NOT NULL) WITHOUT ROWID;";

/// How every SQLite file starts, and where its header has the application.
const MAGIC: &[u8] = b"SQLite format 3\0";
const APPLICATION_AT: usize = 68;

/// How long to wait for another process to let go of the file.
const PATIENCE: Duration = Duration::from_millis(200);

/// A file is rebuilt when it is replaced as a whole, if more than one page in this many is then unused.
const SLACK: i64 = 4;

/// The format of a file that holds nothing yet.
const EMPTY: i32 = 0;

/// The bytes that the journal keeps between transactions. An upgrade makes it as large as the world.
const JOURNAL_KEPT: i64 = 4 << 20;

/// What changes when anyone writes to a file.
#[derive(Clone, Copy, PartialEq)]
struct Traces {
    length: u64,
    modified: Option<SystemTime>,
}

pub(crate) struct Database {
    connection: Connection,
    pub path: PathBuf,
    format: Cell<i32>,
    /// The file's real name when it was opened, from which SQLite names the journal. `None` once it has
    /// given that journal up.
    home: Option<PathBuf>,
    /// As this connection last left the file.
    traces: Cell<Option<Traces>>,
    /// The checksums of its records then.
    checksums: RefCell<Vec<Vec<u8>>>,
    /// After the connection, so that it is dropped later.
    hold: Option<Hold>,
}

/// Whether the file starts as a world does, whatever its name and however whole the rest is.
pub(crate) fn is_world(path: &Path) -> bool {
    let mut header = [0; APPLICATION_AT + size_of::<i32>()];
    files::is_held(path)
        || path.is_file()
            && files::open(path).is_ok_and(|mut file| file.read_exact(&mut header).is_ok())
            && header.starts_with(MAGIC)
            && header.ends_with(&APPLICATION.to_be_bytes())
}

fn position(key: i64) -> ChunkPos {
    ChunkPos { x: (key >> 32) as i32, y: key as i32 }
}

fn explain(path: &Path, error: rusqlite::Error) -> Error {
    let cause = match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => return Error::InUse(path.into()),
        Some(ErrorCode::NotADatabase) => return not_a_world(path, ", or its header is damaged"),
        Some(ErrorCode::DiskFull) => "the disk is full".into(),
        Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => {
            "the file or its folder is read-only".into()
        }
        Some(ErrorCode::CannotOpen) => "cannot open the file; is its folder read-only or missing?".into(),
        Some(ErrorCode::SystemIoFailure) => {
            format!("{error}; the disk may be full, or the file at a size limit")
        }
        _ => return Error::of_file(path, Error::damaged(error)),
    };
    Error::file(path, cause).because(error)
}

fn not_a_world(path: &Path, detail: &'static str) -> Error {
    Error::of_file(path, Error::NotAWorld { detail })
}

impl Database {
    fn sql<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.connection).map_err(|error| explain(&self.path, error))
    }

    fn new(connection: Connection, path: PathBuf, home: Option<PathBuf>, hold: Option<Hold>) -> Self {
        Self {
            connection,
            path,
            format: EMPTY.into(),
            home,
            traces: None.into(),
            checksums: RefCell::default(),
            hold,
        }
    }

    /// SQLite deletes it, even after a crash.
    pub fn temporary() -> Result<Self> {
        let path = PathBuf::from("the temporary file for far chunks");
        let connection = Connection::open("").map_err(|error| explain(&path, error))?;
        let database = Self::new(connection, path, None, None);
        database.format.set(FORMAT);
        database.sql(|sql| sql.execute_batch(SCHEMA))?;
        Ok(database)
    }

    /// Opens a world to read it. Others may read it too, but none can write until this is dropped.
    pub fn open(path: &Path) -> Result<Self> {
        let database = Self::connect(path)?;
        if database.is_empty() {
            return Err(not_a_world(path, ": the file is empty"));
        }
        Ok(database)
    }

    /// Opens a world, or a new or empty file, to write it. Nobody else can open it until this is dropped.
    pub fn claim(path: &Path) -> Result<Self> {
        if path.metadata().is_err() {
            let cause = "cannot create it, as the folder is read-only or missing";
            std::fs::File::create_new(path)
                .map_err(|error| Error::file(path, format!("{cause}: {error}")).because(error))?;
        }
        let database = Self::connect(path)?;
        database.lock()?;
        Ok(database)
    }

    fn connect(path: &Path) -> Result<Self> {
        // The standard library gives a better reason than SQLite for a file that cannot be opened.
        let found = path.metadata().map_err(|error| Error::of_file(path, error))?;
        if !found.is_file() {
            return Err(not_a_world(path, ", nor a file"));
        }
        // SQLite would take it for an empty file.
        if found.len() == 1 {
            return Err(not_a_world(path, ""));
        }
        let hold = Some(Hold::new(path)?);
        // An absolute path is never one of SQLite's special names.
        let absolute = std::path::absolute(path).map_err(|error| Error::of_file(path, error))?;
        let connection = Connection::open_with_flags(absolute, OpenFlags::SQLITE_OPEN_READ_WRITE)
            .map_err(|error| explain(path, error))?;
        let home = path.canonicalize().ok();
        let database = Self::new(connection, path.into(), home, hold);
        database.sql(|sql| sql.busy_timeout(PATIENCE))?;
        database.keep_locks(true)?;
        database.format.set(database.read_format()?);
        database.sql(|sql| sql.pragma_update(None, "journal_size_limit", JOURNAL_KEPT))?;
        database.remember();
        Ok(database)
    }

    fn pragma(&self, name: &str) -> Result<i64> {
        self.sql(|sql| sql.pragma_query_value(None, name, |row| row.get(0)))
    }

    fn read_format(&self) -> Result<i32> {
        if self.pragma("page_count")? == 0 {
            return Ok(EMPTY);
        }
        let cause = match (self.pragma("application_id")? as i32, self.pragma("user_version")? as i32) {
            (APPLICATION, format @ 1..=FORMAT) => return Ok(format),
            (APPLICATION, newer) if newer > FORMAT => Error::newer(format!("format {newer}")),
            (APPLICATION, _) => Error::damaged("it has no format version"),
            _ => Error::NotAWorld { detail: ", but another program's database" },
        };
        Err(Error::of_file(&self.path, cause))
    }

    /// The mode takes effect at the next read.
    fn keep_locks(&self, keep: bool) -> Result<()> {
        let mode = if keep { "EXCLUSIVE" } else { "NORMAL" };
        self.sql(|sql| sql.pragma_update(None, "locking_mode", mode))?;
        self.pragma("page_count").map(drop)
    }

    /// Shuts out readers as well as writers.
    pub fn lock(&self) -> Result<()> {
        self.sql(|sql| sql.execute_batch("BEGIN EXCLUSIVE; ROLLBACK"))
    }

    pub fn format(&self) -> i32 {
        self.format.get()
    }

    pub fn is_empty(&self) -> bool {
        self.format.get() == EMPTY
    }

    pub fn identity(&self) -> Option<FileId> {
        self.hold.as_ref().map(Hold::identity)
    }

    /// Whether `path` leads to this very file, and not to a copy in its place.
    pub fn is(&self, path: &Path) -> bool {
        self.identity().is_some_and(|own| files::identity(path) == Some(own))
    }

    /// Whether the journal would be found by one who opened `path` after a crash.
    pub fn is_at_home(&self, path: &Path) -> bool {
        self.is(path) && self.home.is_some() && self.home == path.canonicalize().ok()
    }

    /// If the file has been moved or replaced, lets go of its journal and leaves it only fit to read. The
    /// journal's name now belongs to another file, and SQLite would delete it on closing.
    pub fn notice_move(&mut self) {
        if self.home.as_ref().is_some_and(|home| !self.is(home)) {
            self.home = None;
            _ = self.connection.pragma_update(None, "journal_mode", "MEMORY");
        }
    }

    fn traces(&self) -> Option<Traces> {
        let found = self.home.as_ref().filter(|home| self.is(home))?.metadata().ok()?;
        Some(Traces { length: found.len(), modified: found.modified().ok() })
    }

    fn checksums(&self) -> Result<Vec<Vec<u8>>> {
        let query = "SELECT substr(data, 1, 8) FROM world";
        self.sql(|sql| sql.prepare_cached(query)?.query_map([], |row| row.get(0))?.collect())
    }

    fn remember(&self) {
        self.traces.set(self.traces());
        self.checksums.replace(self.checksums().unwrap_or_default());
    }

    /// Whether a program that knows nothing of locks, such as `cp`, has written something else into the file.
    /// SQLite would not notice, and would mix the two.
    pub fn is_overwritten(&self) -> bool {
        let Some((now, before)) = self.traces().zip(self.traces.get()).filter(|(now, before)| now != before)
        else {
            return false;
        };
        // It may only have been touched. Pages that SQLite has cached cannot tell.
        _ = self.connection.execute_batch("PRAGMA shrink_memory");
        now.length != before.length || !self.checksums().is_ok_and(|found| found == *self.checksums.borrow())
    }

    /// Opens the same file again under another of its names.
    pub fn follow(&mut self, path: &Path) -> Result<()> {
        self.keep_locks(false)?;
        *self = Self::claim(path).inspect_err(|_| _ = self.keep_locks(true))?;
        Ok(())
    }

    /// Makes it hold just what `other` does.
    pub fn copy_from(&self, other: &Self) -> Result<()> {
        self.replace(other.format.get(), || {
            other.visit(&mut |pos, packed| self.put_chunk(pos, packed))?;
            other.rows()?.iter().try_for_each(|(name, sealed)| self.put_row(name, sealed))
        })
    }

    /// In one transaction, empties it and lets `fill` write a world of this format.
    pub fn replace(&self, format: i32, fill: impl FnOnce() -> Result<()>) -> Result<()> {
        let empty =
            format!("PRAGMA application_id = {APPLICATION}; {SCHEMA} DELETE FROM chunks; DELETE FROM world;");
        self.transaction_to(format, || self.sql(|sql| sql.execute_batch(&empty)).and_then(|()| fill()))?;
        // The world is saved, whether or not there is room to do this.
        _ = self.shrink();
        Ok(())
    }

    fn shrink(&self) -> Result<()> {
        if self.pragma("freelist_count")? * SLACK > self.pragma("page_count")? {
            let result = self.sql(|sql| sql.execute_batch("VACUUM"));
            self.remember();
            result?;
        }
        Ok(())
    }

    /// A transaction that leaves the file with this format. Until it is over, the file has its old one.
    pub fn transaction_to(&self, format: i32, work: impl FnOnce() -> Result<()>) -> Result<()> {
        self.transaction(|| {
            if format != self.format() {
                self.sql(|sql| sql.pragma_update(None, "user_version", format))?;
            }
            work()
        })?;
        self.format.set(format);
        Ok(())
    }

    /// Makes all of `work` last, or none of it.
    pub fn transaction(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        self.sql(|sql| sql.execute_batch("BEGIN EXCLUSIVE"))?;
        let result = work().and_then(|()| self.sql(|sql| sql.execute_batch("COMMIT")));
        if !self.connection.is_autocommit() {
            _ = self.connection.execute_batch("ROLLBACK");
        }
        self.remember();
        result
    }

    pub fn chunk(&self, pos: ChunkPos) -> Result<Option<Packed>> {
        self.sql(|sql| {
            let mut query = sql.prepare_cached("SELECT data FROM chunks WHERE key = ?1")?;
            query.query_row([key(pos) as i64], |row| row.get::<_, Vec<u8>>(0).map(Packed::from)).optional()
        })
    }

    pub fn delete_chunk(&self, pos: ChunkPos) -> Result<()> {
        self.sql(|sql| sql.execute("DELETE FROM chunks WHERE key = ?1", [key(pos) as i64]).map(drop))
    }

    pub fn put_chunk(&self, pos: ChunkPos, packed: &[u8]) -> Result<()> {
        let insert = "INSERT OR REPLACE INTO chunks VALUES (?1, ?2)";
        self.sql(|sql| sql.prepare_cached(insert)?.execute(params![key(pos) as i64, packed]).map(drop))
    }

    pub fn visit(&self, visit: &mut dyn FnMut(ChunkPos, &[u8]) -> Result<()>) -> Result<()> {
        self.sql(|sql| {
            let mut query = sql.prepare("SELECT key, data FROM chunks")?;
            let mut rows = query.query([])?;
            while let Some(row) = rows.next()? {
                if let Err(error) = visit(position(row.get(0)?), row.get_ref(1)?.as_blob()?) {
                    return Ok(Err(error));
                }
            }
            Ok(Ok(()))
        })?
    }

    pub fn positions(&self) -> Result<Vec<ChunkPos>> {
        self.sql(|sql| {
            sql.prepare("SELECT key FROM chunks")?.query_map([], |row| row.get(0).map(position))?.collect()
        })
    }

    /// Checks the database, passes every chunk to `check`, and makes sure that there are `count`.
    pub fn verify(&self, count: u64, check: &mut dyn FnMut(ChunkPos, &[u8]) -> Result<()>) -> Result<()> {
        let verdict: String = self.sql(|sql| sql.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)))?;
        let mut found = 0;
        self.visit(&mut |pos, packed| {
            found += 1;
            check(pos, packed)
        })?;
        if verdict != "ok" || found != count {
            return Err(Error::damaged("parts of it are missing"));
        }
        Ok(())
    }

    pub fn delete_rows_except(&self, name: Option<&str>) -> Result<()> {
        self.sql(|sql| sql.execute("DELETE FROM world WHERE name IS NOT ?1", [name]).map(drop))
    }

    pub fn rows(&self) -> Result<Rows> {
        self.sql(|sql| {
            let mut query = sql.prepare("SELECT name, data FROM world")?;
            query.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect()
        })
    }

    pub fn put_row(&self, name: &str, sealed: &[u8]) -> Result<()> {
        let insert = "INSERT OR REPLACE INTO world VALUES (?1, ?2)";
        self.sql(|sql| sql.execute(insert, params![name, sealed]).map(drop))
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.notice_move();
    }
}
