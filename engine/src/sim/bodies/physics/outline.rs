//! The outline of the ground in one tile, as lines that run straight along slopes, so that wheels meet no stairs.

use crate::sim::bodies::vector::Vector;

pub(super) const TILE: usize = 32;

/// Whether each cell is firm, with the next row and column too.
pub(super) type Samples = [u64; TILE + 1];

/// A line may run this far inside the ground, and this far outside it, where it would push what only touches.
const INSIDE: f64 = 0.9;
const OUTSIDE: f64 = 0.1;

/// In halves of a cell.
type Point = (u8, u8);

/// For each way that four cells can be firm, the sides between which the outline runs: 0 is the top one, and on
/// clockwise. The ground is on its right. Cells that meet at a corner hang together.
const CUTS: [&[(usize, usize)]; 16] = [
    &[],
    &[(0, 3)],
    &[(1, 0)],
    &[(1, 3)],
    &[(3, 2)],
    &[(0, 2)],
    &[(3, 0), (1, 2)],
    &[(1, 2)],
    &[(2, 1)],
    &[(0, 1), (2, 3)],
    &[(2, 0)],
    &[(2, 3)],
    &[(3, 1)],
    &[(0, 1)],
    &[(3, 0)],
    &[],
];

/// Chains of points, from the middle of the tile's first cell.
pub(super) fn trace(samples: &Samples) -> Vec<Vec<Vector>> {
    // For each point, where the outline goes from there.
    let (mut steps, mut keys) = ([[None; 2 * TILE + 1]; 2 * TILE + 1], Vec::<Point>::new());
    for (y, rows) in samples.windows(2).enumerate() {
        let mixed = (rows[0] ^ rows[1]) | (rows[0] ^ rows[1]) >> 1 | rows[0] ^ rows[0] >> 1;
        for x in crate::base::bits::bits(mixed & ((1 << TILE) - 1)) {
            let case = (rows[0] >> x & 3) | (rows[1] >> x & 3) << 2;
            let side = |side: usize| {
                let (dx, dy) = [(1, 0), (2, 1), (1, 2), (0, 1)][side];
                (2 * x as u8 + dx, 2 * y as u8 + dy)
            };
            for (from, to) in CUTS[case as usize].iter().map(|&(from, to)| (side(from), side(to))) {
                steps[usize::from(from.0)][usize::from(from.1)] = Some(to);
                keys.push(from);
            }
        }
    }
    let is_on_border = |&(x, y): &Point| [x, y].iter().any(|&at| at == 0 || at == 2 * TILE as u8);
    keys.sort_unstable();
    let starts = keys.iter().copied().filter(is_on_border).chain(keys.iter().copied());
    let follow = |start: Point| {
        steps[usize::from(start.0)][usize::from(start.1)]?;
        let points =
            std::iter::successors(Some(start), |at| steps[usize::from(at.0)][usize::from(at.1)].take());
        let mut corners: Vec<Vector> = Vec::new();
        for point in points.map(|(x, y)| Vector::new(x.into(), y.into()) * 0.5) {
            // It goes right into a hollow corner, which is where four cells meet.
            if let Some(&last) = corners.last().filter(|last| last.x != point.x && last.y != point.y) {
                let corner = if f64::from(last.x as i32) == last.x {
                    Vector::new(point.x, last.y)
                } else {
                    Vector::new(last.x, point.y)
                };
                corners.extend(((point - last).cross(corner - last) > 0.0).then_some(corner));
            }
            corners.push(point);
        }
        let points = corners;
        let mut chain = vec![points[0]];
        straighten(&points, &mut chain);
        (points.len() > 1).then_some(chain)
    };
    starts.filter_map(follow).collect()
}

/// Adds the points after the first that are needed to stay near enough to all.
fn straighten(points: &[Vector], chain: &mut Vec<Vector>) {
    let (first, last) = (points[0], points[points.len() - 1]);
    let line = last - first;
    // The steps of a slope are deepest at 45°.
    let stairs = if line == Vector::ZERO { 1.0 } else { (line.x.abs() + line.y.abs()) / line.length() };
    let off = |index: &usize| {
        let along = if line == Vector::ZERO {
            0.0
        } else {
            ((points[*index] - first).dot(line) / line.dot(line)).clamp(0.0, 1.0)
        };
        let slack = if line.cross(points[*index] - first) > 0.0 { OUTSIDE } else { INSIDE * stairs };
        (points[*index] - first - line * along).length() / slack
    };

    match (1..points.len().saturating_sub(1))
        .map(|index| (index, off(&index)))
        .max_by(|a, b| a.1.total_cmp(&b.1))
    {
        Some((index, off)) if off > 1.0 || line == Vector::ZERO => {
            straighten(&points[..=index], chain);
            straighten(&points[index..], chain);
        }
        _ => chain.push(last),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slope_has_no_stairs_and_runs_with_the_ground_on_its_right() {
        let samples =
            std::array::from_fn(|y| (0..=TILE).fold(0, |row, x| row | u64::from(4 * y > 40 + x) << x));
        let chains = trace(&samples);
        let [chain] = &chains[..] else { panic!("{chains:?}") };
        assert!(chain.len() <= 4 && chain[0].x == 0.0 && chain[chain.len() - 1].x == 32.0, "{chain:?}");
    }
}
