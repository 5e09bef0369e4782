//! Shares out work on scattered cells by upright strips of the world.
//!
//! A strip is two chunks wide, and its job may reach one more to each side. So even strips run at once, and then odd ones.

use std::collections::BTreeMap;

use super::workers::Workers;
use crate::{
    base::geometry::CellPos,
    grid::{Entry, Grid, lease::Lease},
};

/// The items in one strip, in the order that they came in, and what its job has made.
pub(super) struct Strip<T, R> {
    number: i32,
    pub items: Vec<T>,
    pub outcome: R,
    woken: Vec<Entry>,
}

/// Returns the strips from left to right. `rows` estimates the work.
pub(super) fn run<T: Send, R: Default + Send>(
    items: impl Iterator<Item = (CellPos, T)>,
    rows: usize,
    grid: &mut Grid,
    workers: &mut Workers,
    job: &(dyn Fn(&mut Vec<T>, &mut Lease) -> R + Sync),
) -> Vec<Strip<T, R>> {
    let (mut lists, mut items) =
        (BTreeMap::<i32, Vec<T>>::new(), items.map(|(pos, item)| (pos.chunk().x >> 1, item)).peekable());
    while let Some(&(number, _)) = items.peek() {
        let list = lists.entry(number).or_default();
        while let Some((_, item)) = items.next_if(|it| it.0 == number) {
            list.push(item);
        }
    }
    let strip = |(number, items)| Strip { number, items, outcome: R::default(), woken: Vec::new() };
    let mut strips: Vec<_> = lists.into_iter().map(strip).collect();
    for parity in [0, 1] {
        let mut due: Vec<_> = strips.iter_mut().filter(|strip| strip.number & 1 == parity).collect();
        workers.for_each(&mut due, rows / 2, &|_, strip| {
            let mut lease = grid.lease(2 * strip.number - 1..=2 * strip.number + 2);
            strip.outcome = job(&mut strip.items, &mut lease);
            strip.woken = lease.end();
        });
    }
    strips.iter_mut().for_each(|strip| grid.woken.append(&mut strip.woken));
    strips
}
