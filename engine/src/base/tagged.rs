//! Bytes in named sections: the length of a tag in one byte, the tag, the length of the data in four, the data.
//!
//! A section that is missing means that there is none of that. One that is unknown was written by a newer
//! version, and is refused: to go on without it would lose it at the next save.

use super::error::{Error, Result};

#[derive(Default)]
pub(crate) struct Writer(Vec<u8>);

impl Writer {
    pub fn put(&mut self, tag: &str, data: &[u8]) {
        self.0.push(tag.len() as u8);
        self.0.extend_from_slice(tag.as_bytes());
        self.0.extend_from_slice(&(data.len() as u32).to_le_bytes());
        self.0.extend_from_slice(data);
    }

    pub fn finish(self) -> Vec<u8> {
        self.0
    }
}

struct Section<'a> {
    tag: &'a str,
    data: &'a [u8],
}

impl<'a> Section<'a> {
    fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let length = *bytes.split_off_first()?;
        let tag = str::from_utf8(bytes.split_off(..usize::from(length))?).ok()?;
        let length = u32::from_le_bytes(bytes.split_off(..size_of::<u32>())?.try_into().ok()?);
        Some(Self { tag, data: bytes.split_off(..length as usize)? })
    }
}

pub(crate) struct Sections<'a>(Vec<Section<'a>>);

impl<'a> Sections<'a> {
    pub fn read(mut bytes: &'a [u8], is_known: impl Fn(&str) -> bool) -> Result<Self> {
        let mut sections = Vec::new();
        while !bytes.is_empty() {
            let section =
                Section::take(&mut bytes).ok_or_else(|| Error::damaged("a section is cut short"))?;
            if !is_known(section.tag) {
                return Err(Error::newer(format!("cells with `{}`", section.tag)));
            }
            sections.push(section);
        }
        Ok(Self(sections))
    }

    pub fn get(&self, tag: &str) -> Option<&'a [u8]> {
        self.0.iter().find(|section| section.tag == tag).map(|section| section.data)
    }

    /// A section that must be there, with this length.
    pub fn sized(&self, tag: &str, length: usize) -> Result<&'a [u8]> {
        let data = self.get(tag).filter(|data| data.len() == length);
        data.ok_or_else(|| Error::damaged(format!("a `{tag}` section is missing, or has the wrong length")))
    }
}
