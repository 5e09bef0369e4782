//! A body's shape as a few convex pieces, with the stairs of its cells smoothed away.

use rapier2d_f64::prelude as rapier;

use super::to_rapier;
use crate::sim::bodies::{
    shape::{Run, Shape},
    vector::Vector,
};

/// A piece bridges a hollow in its side of less than this many cells.
const HOLLOW: f64 = 1.0;
/// Pieces are larger than their cells by half of what the solver lets them overlap, so that a stack keeps its height.
const SKIN: f64 = 0.02;
/// Smaller discs are no rounder than their outlines.
const SMALLEST_DISC: f64 = 2.5;

/// Runs in rows that follow each other.
type Piece = Vec<Run>;

/// The corners that a string would touch along one side, from the top. `out` is how far out each row reaches.
fn chain(out: impl Iterator<Item = (f64, f64)>) -> Vec<Vector> {
    let mut chain: Vec<Vector> = Vec::new();
    for point in out.map(|(x, y)| Vector::new(x, y)) {
        while let [.., a, b] = chain[..]
            && (b - a).cross(point - b) <= 0.0
        {
            chain.pop();
        }
        chain.push(point);
    }
    chain
}

/// `side` is -1 for the left, and 1 for the right.
fn reach(run: &Run, side: f64) -> f64 {
    side * f64::from(if side < 0.0 { run.left } else { run.right })
}

fn is_convex(piece: &[Run]) -> bool {
    [-1.0, 1.0].into_iter().all(|side| {
        let chain = chain(piece.iter().map(|run| (reach(run, side), f64::from(run.y))));
        // Only the last stretch is new.
        let [.., a, b] = chain[..] else { return true };
        let length = (b - a).length();
        let mut under = piece.iter().rev().take_while(|run| f64::from(run.y) > a.y);
        under.all(|run| (b - a).cross(Vector::new(reach(run, side), f64::from(run.y)) - a) < HOLLOW * length)
    })
}

fn pieces(shape: &Shape) -> Vec<Piece> {
    let (mut done, mut open) = (Vec::new(), Vec::<Piece>::new());
    for row in shape.0.chunk_by(|a, b| a.y == b.y) {
        let mut above = std::mem::take(&mut open);
        for &run in row {
            let mut goes_on = |piece: &mut Piece| {
                let last = piece[piece.len() - 1];
                piece.push(run);
                let fits = last.y + 1 == run.y && last.touches(run) && is_convex(piece);
                piece.truncate(piece.len() - usize::from(!fits));
                fits
            };
            let found = above.iter_mut().position(&mut goes_on);
            open.push(found.map_or_else(|| vec![run], |index| above.remove(index)));
        }
        done.append(&mut above);
    }
    done.append(&mut open);
    done
}

/// Its corners, clockwise.
fn polygon(piece: &[Run]) -> Vec<rapier::Vector> {
    let half = 0.5 + SKIN;
    let side = |side: f64| {
        let corners = piece
            .iter()
            .flat_map(|run| [-0.5, 0.5].map(|dy| (reach(run, side) + half, f64::from(run.y) + dy)));
        let ends = [piece[0].y, piece[piece.len() - 1].y].map(f64::from);
        let grown = move |y: f64| {
            if y < ends[0] {
                y - SKIN
            } else if y > ends[1] {
                y + SKIN
            } else {
                y
            }
        };
        chain(corners).into_iter().map(move |corner| to_rapier(Vector::new(side * corner.x, grown(corner.y))))
    };
    side(1.0).chain(side(-1.0).rev()).collect()
}

/// The centre and radius of a shape that is as round as cells can be. A wheel must not roll on corners.
fn disc(shape: &Shape) -> Option<(Vector, f64)> {
    let bounds =
        shape.bounds().filter(|it| it.width() == it.height() && it.height() as usize == shape.0.len())?;
    let (centre, radius) = (
        (Vector::from(bounds.min()) + bounds.max().into()) * 0.5,
        (shape.len() as f64 / std::f64::consts::PI).sqrt(),
    );
    let is_round =
        shape.ends().all(|end| (-1.3..0.3).contains(&((Vector::from(end) - centre).length() - radius)));
    (is_round && radius > SMALLEST_DISC && (shape.len() as u64) * 8 < bounds.area() * 7)
        .then_some((centre, radius))
}

pub(super) fn collider(shape: &Shape) -> rapier::ColliderBuilder {
    let shapes: Vec<_> = match disc(shape) {
        Some((centre, radius)) => {
            vec![(rapier::Pose::from_translation(to_rapier(centre)), rapier::SharedShape::ball(radius))]
        }
        None => {
            let polygons = pieces(shape)
                .into_iter()
                .filter_map(|piece| rapier::SharedShape::convex_polyline(polygon(&piece)));
            polygons.map(|polygon| (rapier::Pose::IDENTITY, polygon)).collect()
        }
    };
    rapier::ColliderBuilder::new(match &shapes[..] {
        [(pose, only)] if *pose == rapier::Pose::IDENTITY => only.clone(),
        _ => rapier::SharedShape::compound(shapes),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::CellRect;

    fn shape(has: impl Fn(i32, i32) -> bool) -> Shape {
        Shape::of(CellRect::new((-20, -20), 41, 41).cells().filter(|pos| has(pos.x, pos.y)).collect())
    }

    #[test]
    fn a_slanted_beam_is_one_piece_a_cup_three_and_only_a_disc_is_round() {
        let (beam, cup) = (shape(|x, y| (x - 3 * y).abs() < 9), shape(|x, y| x.abs() > 18 || y > 18));
        assert_eq!((pieces(&beam).len(), pieces(&cup).len()), (1, 3));
        assert!((3..20).all(|radius| disc(&shape(|x, y| x * x + y * y <= radius * radius)).is_some()));
        assert!((1..20).all(|half| disc(&shape(|x, y| x.abs().max(y.abs()) <= half)).is_none()));
    }
}
