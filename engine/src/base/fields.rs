//! Reads the TOML that people write, for material and scene files alike.
//!
//! Each value keeps its file and line, also when it is inherited. Field names and words ignore letter
//! case and stray spaces.

use std::{fmt::Display, io::Read, ops::RangeInclusive, path::Path, sync::Arc};

use serde::{Deserialize, de::IntoDeserializer};
use toml::{
    Value,
    de::{DeTable, DeValue},
};

use super::{
    error::{Error, Result, unknown},
    files,
};

/// The largest material or scene file.
const MAX_FILE_BYTES: u64 = 256 << 20;

const MAX_FIELDS: usize = 100;

pub(crate) fn read_text(path: &Path) -> Result<String> {
    if std::fs::metadata(path).is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
        return Err(Error::file(path, "the file is larger than the limit of 256 MiB"));
    }
    let mut text = String::new();
    files::open(path)?.read_to_string(&mut text).map_err(|error| Error::of_file(path, error))?;
    Ok(text)
}

/// The form in which names are compared.
pub(crate) fn normal(word: &str) -> String {
    word.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    file: Arc<str>,
    line: usize,
}

impl Place {
    pub fn is_in(&self, file: &str) -> bool {
        *self.file == *file
    }

    pub fn error(&self, cause: impl ToString) -> Error {
        Error::Definition {
            file: self.file.to_string(),
            line: self.line,
            cause: cause.to_string(),
            source: None,
        }
    }

    pub fn blame(&self, source: Error) -> Error {
        self.error(&source).because(source)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub key: String,
    pub value: Value,
    pub place: Place,
}

impl Field {
    pub fn expected(&self, what: &str) -> Error {
        self.place.error(format!("`{}` must be {what}, not {}", self.key, self.value))
    }

    pub fn text(&self) -> Result<&str> {
        self.value.as_str().map(str::trim).ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn texts(&self) -> Result<Vec<&str>> {
        let list = self.value.as_array().map_or(std::slice::from_ref(&self.value), Vec::as_slice);
        let texts: Option<_> = list.iter().map(|item| item.as_str().map(str::trim)).collect();
        texts.ok_or_else(|| self.expected("a list of texts in quotes"))
    }

    /// With its keys in the form in which names are compared.
    pub fn table(&self) -> Result<toml::Table> {
        let given = self.value.as_table().ok_or_else(|| self.expected("a table"))?;
        let table: toml::Table = given.iter().map(|(key, value)| (normal(key), value.clone())).collect();
        (table.len() == given.len())
            .then_some(table)
            .ok_or_else(|| self.expected("a table with each key once"))
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let word = normal(self.text()?);
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        let found = choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1);
        found.ok_or_else(|| {
            let cause = unknown(&self.key, &word, names.iter().copied());
            self.place.error(format!("{cause} (one of: {})", names.join(", ")))
        })
    }

    pub fn whole(&self, range: RangeInclusive<i64>) -> Result<i64> {
        let whole = whole(&self.value).filter(|value| range.contains(value));
        whole.ok_or_else(|| {
            self.expected(&format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub fn numbers(&self, range: RangeInclusive<f64>) -> Result<[f64; 2]> {
        let numbers = self.value.clone().try_into::<[f64; 2]>().ok();
        let numbers = numbers.filter(|numbers| numbers.iter().all(|number| range.contains(number)));
        numbers
            .ok_or_else(|| self.expected(&format!("two numbers from {} to {}", range.start(), range.end())))
    }

    pub fn pair<T: TryFrom<i64> + PartialOrd + Display>(&self, range: RangeInclusive<T>) -> Result<(T, T)> {
        let item = |value| T::try_from(whole(value)?).ok().filter(|value| range.contains(value));
        let pair = match self.value.as_array().map(Vec::as_slice) {
            Some([x, y]) => item(x).zip(item(y)),
            _ => None,
        };
        pair.ok_or_else(|| {
            self.expected(&format!("two whole numbers from {} to {}", range.start(), range.end()))
        })
    }
}

fn whole(value: &Value) -> Option<i64> {
    value.as_integer().or(value.as_float().filter(|float| float.fract() == 0.0).map(|float| float as i64))
}

/// One flat table.
#[derive(Clone, Debug)]
pub(crate) struct Fields {
    pub place: Place,
    pub fields: Vec<Field>,
}

impl Fields {
    pub fn get(&self, key: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.key == key)
    }

    pub fn require(&self, key: &str) -> Result<&Field> {
        self.get(key).ok_or_else(|| self.place.error(format!("`{key}` is missing")))
    }

    pub fn add(&mut self, field: Field) -> Result<()> {
        if self.get(&field.key).is_some() {
            return Err(field.place.error(format!("`{}` is given twice", field.key)));
        }
        if self.fields.len() == MAX_FIELDS {
            return Err(field.place.error(format!("a table may have at most {MAX_FIELDS} fields")));
        }
        self.fields.push(field);
        Ok(())
    }

    pub fn remove(&mut self, key: &str) {
        self.fields.retain(|field| field.key != key);
    }

    /// Refuses any field that is not in one of the lists.
    pub fn allow(&self, lists: &[&[&str]]) -> Result<()> {
        let known = || lists.iter().flat_map(|list| list.iter().copied());
        match self.fields.iter().find(|field| !known().any(|key| key == field.key)) {
            Some(field) => Err(field.place.error(unknown("field", &field.key, known()))),
            None => Ok(()),
        }
    }

    pub fn text(&self, key: &str) -> Result<Option<&str>> {
        self.get(key).map(Field::text).transpose()
    }

    pub fn number(&self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        let Some(field) = self.get(key) else { return Ok(None) };
        let number = field.value.as_float().or(field.value.as_integer().map(|whole| whole as f64));
        let number = number.filter(|number| range.contains(number)).map(Some);
        number.ok_or_else(|| field.expected(&format!("a number from {} to {}", range.start(), range.end())))
    }

    pub fn whole(&self, key: &str, range: RangeInclusive<i64>) -> Result<Option<i64>> {
        self.get(key).map(|field| field.whole(range)).transpose()
    }

    pub fn flag(&self, key: &str, default: bool) -> Result<bool> {
        self.get(key)
            .map_or(Ok(default), |field| field.value.as_bool().ok_or_else(|| field.expected("true or false")))
    }

    pub fn to_table(&self) -> toml::Table {
        self.fields.iter().map(|field| (field.key.clone(), field.value.clone())).collect()
    }
}

/// A file's top-level fields, and the tables of each `[[list]]` named in `lists`.
pub(crate) fn parse<const N: usize>(
    file: &str,
    text: &str,
    lists: [&str; N],
) -> Result<(Fields, [Vec<Fields>; N])> {
    parse_piece(file, text, 0, lists)
}

/// Like [`parse`], for text that comes after this many lines of its file.
pub(crate) fn parse_piece<const N: usize>(
    file: &str,
    text: &str,
    lines_before: usize,
    lists: [&str; N],
) -> Result<(Fields, [Vec<Fields>; N])> {
    let breaks = text.match_indices('\n').map(|found| found.0).collect();
    let source = Source { file: file.into(), lines_before, breaks };
    let mut root = DeTable::parse(text).map_err(|error| source.syntax(&error, text))?.into_inner();
    let mut tables = lists.map(|_| Vec::new());
    let mut spellings: [Option<String>; N] = lists.map(|_| None);
    for key in root.keys().cloned().collect::<Vec<_>>() {
        let Some(index) = lists.iter().position(|list| *list == normal(key.get_ref())) else { continue };
        let place = source.place(key.span().start);
        // TOML keeps two spellings as two lists, which loses the order of their entries.
        if let Some(other) = spellings[index].replace(key.get_ref().to_string()) {
            return Err(place.error(format!("`{}` is also spelt `{other}`; use one spelling", key.get_ref())));
        }
        let misshapen =
            || place.error(format!("start each entry with [[{}]], in double brackets", lists[index]));
        let Some(DeValue::Array(items)) = root.remove(&key).map(toml::Spanned::into_inner) else {
            return Err(misshapen());
        };
        for item in items {
            let start = item.span().start;
            let DeValue::Table(table) = item.into_inner() else { return Err(misshapen()) };
            tables[index].push(source.fields(table, start)?);
        }
    }
    Ok((source.fields(root, 0)?, tables))
}

struct Source {
    file: Arc<str>,
    lines_before: usize,
    breaks: Vec<usize>,
}

impl Source {
    fn place(&self, offset: usize) -> Place {
        Place {
            file: self.file.clone(),
            line: self.lines_before + self.breaks.partition_point(|&at| at < offset) + 1,
        }
    }

    fn syntax(&self, error: &toml::de::Error, text: &str) -> Error {
        let place = self.place(error.span().map_or(0, |span| span.start));
        let line = text.lines().nth(place.line - self.lines_before - 1).unwrap_or_default();
        let hint =
            if line.contains('\u{a0}') { " (the line has a no-break space; type a plain one)" } else { "" };
        place.error(format!("{}{hint}", error.message()))
    }

    fn fields(&self, table: DeTable, start: usize) -> Result<Fields> {
        let mut fields = Fields { place: self.place(start), fields: Vec::new() };
        for (key, value) in table {
            let place = self.place(key.span().start);
            let key = normal(key.get_ref()).replace(['-', ' '], "_").replace("color", "colour");
            let value = Value::deserialize(value.into_deserializer())
                .map_err(|error| place.error(error.message()))?;
            fields.add(Field { key, value, place })?;
        }
        Ok(fields)
    }
}
