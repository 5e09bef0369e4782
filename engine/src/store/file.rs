//! One SQLite database: a world file, or the temporary file that chunks spill to.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, params};

use super::codec::{Packed, key};
use crate::base::{
    error::{Error, Result},
    geometry::ChunkPos,
    seal,
};

/// "GRFL".
const APPLICATION: i32 = 0x4752_464c;
const FORMAT: i32 = 1;

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS chunks (key INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS world (name TEXT PRIMARY KEY, data BLOB NOT NULL) WITHOUT ROWID;";

pub(crate) struct Database {
    connection: Connection,
    pub path: PathBuf,
}

fn explain(path: &Path, error: &rusqlite::Error) -> Error {
    let cause = match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => return Error::InUse(path.into()),
        Some(ErrorCode::NotADatabase) => "not a Grainfall world, or its header is damaged".into(),
        Some(ErrorCode::DiskFull) => "the disk is full".into(),
        Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => {
            "the file or its folder is read-only".into()
        }
        Some(ErrorCode::CannotOpen) => "cannot open the file; is its folder read-only or missing?".into(),
        Some(ErrorCode::SystemIoFailure) => {
            format!("{error}; the disk may be full, or the file at a size limit")
        }
        _ => format!("the world is damaged: {error}"),
    };
    Error::file(path, cause)
}

impl Database {
    fn sql<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.connection).map_err(|error| explain(&self.path, &error))
    }

    /// SQLite deletes it, even after a crash.
    pub fn temporary() -> Result<Self> {
        let path = PathBuf::from("the temporary file for far chunks");
        let database =
            Self { connection: Connection::open("").map_err(|error| explain(&path, &error))?, path };
        database.sql(|sql| sql.execute_batch(SCHEMA))?;
        Ok(database)
    }

    /// Opens a world, or with `create` also a new or empty file. No other process can write to it until
    /// this is dropped.
    pub fn open(path: &Path, create: bool) -> Result<Self> {
        // The standard library gives a better reason than SQLite for a file that cannot be opened.
        match std::fs::metadata(path) {
            Ok(found) if !found.is_file() => {
                return Err(Error::file(path, "not a Grainfall world, nor a file"));
            }
            Ok(_) => {}
            Err(_) if create => {
                let unwritable = |error| {
                    Error::file(
                        path,
                        format!("cannot create it, as the folder is read-only or missing: {error}"),
                    )
                };
                std::fs::File::create_new(path).map_err(unwritable)?;
            }
            Err(error) => return Err(Error::file(path, error)),
        }
        // An absolute path is never one of SQLite's special names.
        let absolute = std::path::absolute(path).map_err(|error| Error::file(path, error))?;
        let connection = Connection::open_with_flags(absolute, OpenFlags::SQLITE_OPEN_READ_WRITE);
        let database =
            Self { connection: connection.map_err(|error| explain(path, &error))?, path: path.into() };
        let [application, format, pages] = database.sql(|sql| {
            sql.busy_timeout(Duration::from_millis(200))?;
            sql.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
            let read = |name| sql.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
            Ok([read("application_id")?, read("user_version")?, read("page_count")?])
        })?;
        let cause = match (application, format) {
            _ if pages == 0 && create => return Ok(database),
            _ if pages == 0 => "not a Grainfall world: the file is empty".into(),
            (APPLICATION, FORMAT) => return Ok(database),
            (APPLICATION, newer) if newer > FORMAT => {
                format!("the world has format {newer}, newer than this version of Grainfall reads ({FORMAT})")
            }
            (APPLICATION, _) => "the world is damaged: it has no format version".into(),
            _ => "not a Grainfall world, but another program's database".into(),
        };
        Err(Error::file(path, cause))
    }

    /// This must not open the file: closing it again would drop SQLite's locks.
    pub fn is_at(&self, path: &Path) -> bool {
        self.path.canonicalize().is_ok_and(|own| path.canonicalize().is_ok_and(|other| own == other))
    }

    /// If the file holds a world, checks it and keeps a copy as `NAME.old.grainfall`.
    pub fn back_up(&self) -> Result<()> {
        if self.sql(|sql| sql.table_exists(None, "world"))? {
            self.verify(&mut |pos, packed| {
                seal::open(packed, key(pos)).map(drop).ok_or_else(|| super::codec::damaged(pos))
            })?;
            let copy = std::path::absolute(self.path.with_extension("old.grainfall"));
            let copy = copy.map_err(|error| Error::file(&self.path, error))?;
            _ = std::fs::remove_file(&copy);
            self.sql(|sql| sql.execute("VACUUM INTO ?1", [copy.to_string_lossy()]))?;
        }
        Ok(())
    }

    /// Makes all of `work` last, or none of it.
    pub fn transaction(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        self.sql(|sql| sql.execute_batch("BEGIN EXCLUSIVE"))?;
        let result = work().and_then(|()| self.sql(|sql| sql.execute_batch("COMMIT")));
        if !self.connection.is_autocommit() {
            _ = self.connection.execute_batch("ROLLBACK");
        }
        result
    }

    /// Makes it an empty world.
    pub fn reset(&self) -> Result<()> {
        let header = format!("PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT};");
        self.sql(|sql| {
            sql.execute_batch(&format!("{header} {SCHEMA} DELETE FROM chunks; DELETE FROM world;"))
        })
    }

    pub fn chunk(&self, pos: ChunkPos) -> Result<Option<Packed>> {
        self.sql(|sql| {
            let mut query = sql.prepare_cached("SELECT data FROM chunks WHERE key = ?1")?;
            query.query_row([key(pos) as i64], |row| row.get::<_, Vec<u8>>(0).map(Packed::from)).optional()
        })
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
                let key: i64 = row.get(0)?;
                if let Err(error) =
                    visit(ChunkPos { x: (key >> 32) as i32, y: key as i32 }, row.get_ref(1)?.as_blob()?)
                {
                    return Ok(Err(error));
                }
            }
            Ok(Ok(()))
        })?
    }

    /// Checks the database, passes every chunk to `check`, and makes sure that none is missing.
    pub fn verify(&self, check: &mut dyn FnMut(ChunkPos, &[u8]) -> Result<()>) -> Result<()> {
        let verdict: String = self.sql(|sql| sql.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)))?;
        let mut count = 0u64;
        self.visit(&mut |pos, packed| {
            count += 1;
            check(pos, packed).map_err(|error| Error::file(&self.path, error))
        })?;
        if verdict != "ok" || count != self.record::<u64>("count")? {
            return Err(Error::file(&self.path, "the world is damaged: parts of it are missing"));
        }
        Ok(())
    }

    pub fn record<T: serde::de::DeserializeOwned>(&self, name: &str) -> Result<T> {
        let query = "SELECT data FROM world WHERE name = ?1";
        let sealed: Vec<u8> = self.sql(|sql| sql.query_row(query, [name], |row| row.get(0)))?;
        let damaged =
            || Error::file(&self.path, format!("the world is damaged: its {name} record fails its checksum"));
        seal::open_value(&sealed).ok_or_else(damaged)
    }

    pub fn put_record(&self, name: &str, value: &impl serde::Serialize) -> Result<()> {
        let insert = "INSERT OR REPLACE INTO world VALUES (?1, ?2)";
        self.sql(|sql| sql.execute(insert, params![name, seal::value(value)]).map(drop))
    }
}
