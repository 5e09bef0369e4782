//! An edit in serde is the text of its table, so what arrives is checked as a file's would be.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{Edit, text::Reader, writing};
use crate::base::fields;

impl Serialize for Edit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut text = String::new();
        writing::table(&mut text, self, None);
        serializer.serialize_str(&text)
    }
}

impl<'de> Deserialize<'de> for Edit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (table, []) =
            fields::parse("edit", &String::deserialize(deserializer)?, []).map_err(Error::custom)?;
        Reader::default().read(&table, None).map(|edit| edit.action.into()).map_err(Error::custom)
    }
}
