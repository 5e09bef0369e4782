//! A symmetric system of equations whose entries lie near the diagonal, solved directly.
//!
//! Each row is kept from its first entry to the diagonal. In order of column, a body's rows are only as long
//! as it has pools in one column, so the cost is linear in its length.

#[derive(Default)]
pub(super) struct Matrix {
    /// For each row, its first column.
    first: Vec<usize>,
    /// For each row, where its diagonal is in `entries`.
    diagonals: Vec<usize>,
    entries: Vec<f64>,
    /// The right-hand side, and after `solve` the answer.
    pub values: Vec<f64>,
}

impl Matrix {
    /// Makes room for these pairs of unknowns. Returns about how many operations one solution takes.
    pub fn shape(&mut self, size: usize, pairs: impl Iterator<Item = [usize; 2]>) -> usize {
        self.first.clear();
        self.first.extend(0..size);
        pairs.for_each(|[a, b]| self.first[a.max(b)] = self.first[a.max(b)].min(a.min(b)));
        self.diagonals.clear();
        let (mut length, mut work) = (0, 0);
        for (row, first) in self.first.iter().enumerate() {
            length += row - first + 1;
            work += (row - first).pow(2) / 2;
            self.diagonals.push(length - 1);
        }

        self.values.resize(size, 0.0);
        work
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.entries.resize(self.diagonals.last().map_or(0, |last| last + 1), 0.0);
        self.values.fill(0.0);
    }

    /// Ties one unknown to zero.
    #[inline(always)]
    pub fn ground(&mut self, index: usize, strength: f64) {
        self.entries[self.diagonals[index]] += strength;
    }

    /// Ties two unknowns to each other.
    #[inline(always)]
    pub fn couple(&mut self, a: usize, b: usize, strength: f64) {
        self.ground(a, strength);
        self.ground(b, strength);
        self.entries[self.diagonals[a.max(b)] - a.abs_diff(b)] -= strength;
    }

    /// By LDLᵀ, which leaves the reciprocal of each pivot on the diagonal.
    pub fn solve(&mut self) {
        let Self { first, diagonals, entries, values } = self;
        // The reciprocal pivot and the value of the row before, which would be slower to read back.
        let mut last = (0.0, 0.0);
        for row in 0..values.len() {
            let start = first[row];
            // Along a plain channel, each row is tied only to the one before.
            if start + 1 == row {
                let at = diagonals[row];
                let factor = entries[at - 1] * last.0;
                last = (1.0 / (entries[at] - factor * entries[at - 1]), values[row] - factor * last.1);
                entries[at - 1] = factor;
                (entries[at], values[row]) = last;
                continue;
            }
            let (done, rest) = entries.split_at_mut(diagonals[row] - (row - start));
            let (own, pivot) = rest.split_at_mut(row - start);
            for column in start + 1..row {
                let shared = column - start.max(first[column]);
                let (before, entry) = own.split_at_mut(column - start);
                let other = &done[diagonals[column] - shared..diagonals[column]];
                entry[0] -=
                    before[before.len() - shared..].iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
            }
            let (mut diagonal, mut value) = (pivot[0], values[row]);
            for (entry, column) in own.iter_mut().zip(start..) {
                let factor = *entry * done[diagonals[column]];
                diagonal -= factor * *entry;
                value -= factor * values[column];
                *entry = factor;
            }
            last = (1.0 / diagonal, value);
            (pivot[0], values[row]) = last;
        }
        values.iter_mut().zip(&*diagonals).for_each(|(value, &diagonal)| *value *= entries[diagonal]);
        let mut value = values.last().copied().unwrap_or_default();
        for row in (1..values.len()).rev() {
            let start = first[row];
            if start + 1 == row {
                value = values[start] - entries[diagonals[row] - 1] * value;
                values[start] = value;
                continue;
            }
            for (earlier, factor) in
                values[start..row].iter_mut().zip(&entries[diagonals[row] - (row - start)..])
            {
                *earlier -= factor * value;
            }
            value = values[row - 1];
        }
    }
}
