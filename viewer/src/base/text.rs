//! Reads what the user types, and words what is shown.

/// Exactly `N` numbers, with any of `separators` between them.
pub fn numbers<const N: usize>(text: &str, separators: &[char]) -> Option<[i32; N]> {
    let parts =
        text.split(|c: char| separators.contains(&c) || c.is_whitespace()).filter(|part| !part.is_empty());
    parts.map(|part| part.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// The Latin letter or sign on the same key as a Cyrillic letter, in lower case.
pub fn latin(typed: char) -> Option<char> {
    const CYRILLIC: &str = "йцукенгшщзхъфывапролджэячсмитьбюіїє";
    const LATIN: &str = "qwertyuiop[]asdfghjkl;'zxcvbnm,.s]'";
    let pair = CYRILLIC.chars().zip(LATIN.chars()).find(|pair| typed.to_lowercase().eq([pair.0]));
    pair.map(|pair| match (typed.is_uppercase(), pair.1) {
        (true, ',') => '<',
        (true, '.') => '>',
        (_, key) => key,
    })
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A whole number, which may be negative.
pub fn seed(text: &str) -> anyhow::Result<u64> {
    Ok(text.trim().parse().or_else(|_| text.trim().parse::<i64>().map(|seed| seed as u64))?)
}

/// An error with its causes. The library's errors already include theirs.
pub fn explained(error: &anyhow::Error) -> String {
    let causes = error.chain().position(|it| it.is::<grainfall::Error>()).map_or(usize::MAX, |last| last + 1);
    error.chain().take(causes).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
