//! Reads a world file of any format as if it had the present one, and upgrades it.

use super::{
    codec::{self, Packed},
    file::{Database, FORMAT},
    format_1,
    records::{Records, Unsealed},
};
use crate::{
    base::{
        error::{Error, Result},
        geometry::ChunkPos,
    },
    grid::named::NamedCells,
};

fn is_current(file: &Database) -> bool {
    file.format() == FORMAT
}

pub(crate) fn records(file: &Database) -> Result<Records> {
    if is_current(file) { Unsealed::new(file.rows()?)?.records() } else { format_1::records(&file.rows()?) }
}

fn cells(file: &Database, pos: ChunkPos, packed: &[u8]) -> Result<NamedCells> {
    if is_current(file) { codec::read(pos, packed) } else { format_1::chunk(pos, packed) }
}

fn current(file: &Database, pos: ChunkPos, packed: &[u8]) -> Result<Packed> {
    if is_current(file) { Ok(packed.into()) } else { Ok(codec::write(pos, &cells(file, pos, packed)?)) }
}

pub(super) fn chunk(file: &Database, pos: ChunkPos) -> Result<Option<Packed>> {
    file.chunk(pos)?.map(|packed| current(file, pos, &packed)).transpose()
}

pub(super) fn visit(file: &Database, visit: &mut dyn FnMut(ChunkPos, &[u8]) -> Result<()>) -> Result<()> {
    file.visit(&mut |pos, packed| visit(pos, &current(file, pos, packed)?))
}

/// Checks the database, passes every chunk to `check`, and makes sure that there are `count`.
pub(crate) fn verify(
    file: &Database,
    count: u64,
    check: &mut dyn FnMut(ChunkPos, NamedCells) -> Result<()>,
) -> Result<()> {
    file.verify(count, &mut |pos, packed| check(pos, cells(file, pos, packed)?))
}

/// Checks that nothing is damaged or missing, whether or not this version understands it all.
pub(super) fn check_seals(file: &Database) -> Result<()> {
    let check = || {
        let count =
            if is_current(file) { Unsealed::new(file.rows()?)?.chunks } else { records(file)?.chunks };
        file.verify(count, &mut |pos, packed| codec::unseal(pos, packed).map(drop))
    };
    check().map_err(|error: Error| error.in_file(&file.path))
}

/// Runs `write`, which must replace the records, in one transaction with bringing the chunks up to date.
pub(super) fn update(file: &Database, write: impl FnOnce() -> Result<()>) -> Result<()> {
    file.transaction_to(FORMAT, || {
        if !is_current(file) {
            for pos in file.positions()? {
                file.put_chunk(pos, &chunk(file, pos)?.ok_or_else(|| codec::damaged(pos))?)?;
            }
        }
        write()
    })
}
