//! Reads what the user types.

/// Exactly `N` numbers, with any of `separators` between them.
pub fn numbers<const N: usize>(text: &str, separators: &[char]) -> Option<[i32; N]> {
    let parts =
        text.split(|c: char| separators.contains(&c) || c.is_whitespace()).filter(|part| !part.is_empty());
    parts.map(|part| part.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}
