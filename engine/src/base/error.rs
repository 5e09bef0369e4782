//! The one error type.

use std::{fmt::Display, path::PathBuf};

/// What went wrong, in words that can be shown to a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A mistake in a material or scene file.
    #[error("{file}:{line}: {cause}")]
    #[non_exhaustive]
    Definition {
        /// The name of the file.
        file: String,
        /// The line, counted from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// Another process, or another `World`, has the world file open.
    #[error("{}: the world is in use by another process", .0.display())]
    InUse(PathBuf),
    /// An argument makes no sense, or is past a stated limit.
    #[error("{0}")]
    Invalid(String),
}

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn file(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }

    /// The error with the name of a file, unless it has one.
    #[cfg(feature = "storage")]
    pub(crate) fn in_file(self, path: &std::path::Path) -> Self {
        if matches!(self, Self::File { .. } | Self::InUse(_)) { self } else { Self::file(path, self) }
    }

    pub(crate) fn damaged(how: impl Display) -> Self {
        Self::Invalid(format!("the world is damaged: {how}"))
    }

    /// A world has something that this version does not know.
    pub(crate) fn newer(what: impl Display) -> Self {
        Self::Invalid(format!("the world is from a newer version of Grainfall: it has {what}"))
    }
}

/// Says that `word` is unknown, and names the nearest known word if one is close.
pub(crate) fn unknown<'a>(what: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let nearest = known.into_iter().map(|name| (strsim::damerau_levenshtein(word, name), name)).min();
    match nearest {
        Some((distance, name)) if distance <= 1 + word.len() / 4 => {
            format!("unknown {what} `{word}`; did you mean `{name}`?")
        }
        _ => format!("unknown {what} `{word}`"),
    }
}
