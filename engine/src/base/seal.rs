//! Compressed bytes with a checksum: eight bytes of XXH3 of the plain bytes, their length, an LZ4 block.

use serde::{Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// LZ4 cannot shrink anything further than this, so a larger claim is damage.
const BEST_RATIO: usize = 256;

pub(crate) fn digest(plain: &[u8], key: u64) -> u64 {
    xxh3_64_with_seed(plain, key)
}

/// `key` seeds the checksum, so that bytes that turn up in the wrong place count as damaged.
pub(crate) fn bytes(plain: &[u8], key: u64) -> Vec<u8> {
    [&digest(plain, key).to_le_bytes()[..], &lz4_flex::compress_prepend_size(plain)].concat()
}

/// The digest that sealed bytes carry.
fn digest_in(sealed: &[u8]) -> Option<u64> {
    sealed.first_chunk().copied().map(u64::from_le_bytes)
}

/// `None` if the bytes are damaged.
pub(crate) fn open(sealed: &[u8], key: u64) -> Option<Vec<u8>> {
    let (length, block) = lz4_flex::block::uncompressed_size(sealed.get(8..)?).ok()?;
    let plain = (length / BEST_RATIO <= block.len()).then(|| lz4_flex::decompress(block, length))?.ok()?;
    (digest_in(sealed)? == digest(&plain, key)).then_some(plain)
}

pub(crate) fn plain(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("plain data always serialises")
}

pub(crate) fn value(value: &impl Serialize) -> Vec<u8> {
    bytes(&plain(value), 0)
}

pub(crate) fn open_value<T: DeserializeOwned>(sealed: &[u8]) -> Option<T> {
    postcard::from_bytes(&open(sealed, 0)?).ok()
}
