//! Hashes values as they are, so that no file format or codec has a say in the result.

use toml::Value;
use xxhash_rust::xxh3::Xxh3Default;

/// XXH3 of numbers, each 64 bits and little-endian, and of bytes, each run after its length.
#[derive(Default)]
pub(crate) struct Digest(Xxh3Default);

impl Digest {
    /// The values in a material file, whatever the order of its keys. An empty list counts as none.
    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Table(table) => {
                let mut entries: Vec<_> =
                    table.iter().filter(|(_, value)| !value.as_array().is_some_and(Vec::is_empty)).collect();
                entries.sort_unstable_by_key(|&(key, _)| key);
                self.count(entries.len());
                for (key, value) in entries {
                    self.text(key);
                    self.value(value);
                }
            }
            Value::Array(items) => {
                self.count(items.len());
                items.iter().for_each(|item| self.value(item));
            }
            Value::String(text) => self.text(text),
            Value::Integer(whole) => self.number((*whole as f64).to_bits()),
            Value::Float(number) => self.number(number.to_bits()),
            Value::Boolean(flag) => self.number(*flag),
            Value::Datetime(time) => self.text(&time.to_string()),
        }
    }

    /// The digest of what `describe` adds.
    pub fn of(describe: impl FnOnce(&mut Self)) -> u128 {
        let mut digest = Self::default();
        describe(&mut digest);
        digest.0.digest128()
    }

    /// A number of any type of up to 64 bits counts the same.
    pub fn number(&mut self, number: impl Into<i128>) {
        self.0.update(&(number.into() as u64).to_le_bytes());
    }

    pub fn numbers<T: Into<i128>>(&mut self, numbers: impl IntoIterator<Item = T>) {
        numbers.into_iter().for_each(|number| self.number(number));
    }

    pub fn count(&mut self, count: usize) {
        self.number(count as u64);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.0.update(bytes);
    }

    pub fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    /// Adds the result of another digest.
    pub fn nested(&mut self, digest: u128) {
        self.0.update(&digest.to_le_bytes());
    }
}
