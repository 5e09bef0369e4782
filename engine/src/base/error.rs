//! The one error type.

use std::{fmt::Display, path::PathBuf};

/// What led to an [`Error`].
type Source = Box<dyn std::error::Error + Send + Sync>;

/// What went wrong, in words that can be shown to a user.
///
/// Those words include its `source`, which is there for a program to tell causes apart.
///
/// ```
/// use grainfall::{Error, Options, World};
///
/// let mut bytes = World::boxed(9, 9, &Options::new())?.to_bytes()?;
/// bytes.truncate(20);
/// let error = World::from_bytes(&bytes, &Options::new()).unwrap_err();
/// assert!(matches!(error.root(), Error::Damaged { .. }));
/// # Ok::<(), Error>(())
/// ```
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
        /// The error that the line led to.
        source: Option<Source>,
    },
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
        /// Such as a [`std::io::Error`], or [`Error::Damaged`].
        source: Option<Source>,
    },
    /// Another process, or another `World`, has the world file open.
    #[error("{}: the world is in use by another process", .0.display())]
    InUse(PathBuf),
    /// An argument makes no sense, or is past a stated limit.
    #[error("{0}")]
    Invalid(String),
    /// What was to be read as a world is something else.
    #[error("not a Grainfall world{detail}")]
    #[non_exhaustive]
    NotAWorld {
        /// The rest of the message.
        detail: &'static str,
    },
    /// Part of a stored world is lost or changed.
    #[error("the world is damaged: {how}")]
    #[non_exhaustive]
    Damaged {
        /// What was found.
        how: String,
    },
    /// A stored world has something that this version does not know.
    #[error("the world is from a newer version of Grainfall: it has {what}")]
    #[non_exhaustive]
    Newer {
        /// What that is.
        what: String,
    },
    /// A stored world was made on other terrain than was given.
    #[error("the world needs terrain generator `{}` version {}, not `{}` version {}", needed.0, needed.1, given.0, given.1)]
    #[non_exhaustive]
    Terrain {
        /// The name and version of its generator.
        needed: (String, u32),
        /// Those of the one that was given.
        given: (String, u32),
    },
    /// A [`Snapshot`](crate::Snapshot) was given to another world than the one that it is of.
    #[error("the snapshot is of another world")]
    ForeignSnapshot,
}

// An error is never changed, so a panic cannot leave its source half done.
impl std::panic::UnwindSafe for Error {}
impl std::panic::RefUnwindSafe for Error {}

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The innermost of this error and its sources that is an `Error`.
    pub fn root(&self) -> &Self {
        std::error::Error::source(self).and_then(|source| source.downcast_ref()).map_or(self, Self::root)
    }

    pub(crate) fn file(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string(), source: None }
    }

    /// An error about a file, in the words of its source.
    pub(crate) fn of_file(path: impl Into<PathBuf>, source: impl Into<Source>) -> Self {
        let source = source.into();
        Self::file(path, &source).because(source)
    }

    pub(crate) fn because(mut self, reason: impl Into<Source>) -> Self {
        if let Self::File { source, .. } | Self::Definition { source, .. } = &mut self {
            *source = Some(reason.into());
        }
        self
    }

    /// The error with the name of a file, unless it has one.
    #[cfg(feature = "storage")]
    pub(crate) fn in_file(self, path: &std::path::Path) -> Self {
        if matches!(self, Self::File { .. } | Self::InUse(_)) { self } else { Self::of_file(path, self) }
    }

    pub(crate) fn damaged(how: impl Display) -> Self {
        Self::Damaged { how: how.to_string() }
    }

    pub(crate) fn newer(what: impl Display) -> Self {
        Self::Newer { what: what.to_string() }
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
