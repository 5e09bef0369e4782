//! Where the player has been, and the places that they have named.

use std::collections::{BTreeMap, BTreeSet};

use grainfall::{CellPos, CellRect};
use serde::{Deserialize, Serialize};

pub const TILE: i32 = 128;
/// The most that counts as seen around one place.
const SIGHT: (u32, u32) = (1280, 720);
const MAX_BOOKMARKS: usize = 1000;
const MAX_NAME: usize = 60;

/// Saved in the world's note as JSON.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Atlas {
    /// For each row of tiles, the first and last of each run that has been seen.
    seen: BTreeMap<i32, BTreeMap<i32, i32>>,
    pub bookmarks: BTreeMap<String, (i32, i32)>,
}

pub fn tiles(rect: CellRect) -> CellRect {
    let tile = |pos: CellPos| (pos.x.div_euclid(TILE), pos.y.div_euclid(TILE));
    CellRect::between(tile(rect.min()), tile(rect.max()))
}

impl Atlas {
    pub fn has_seen(&self, tile: CellPos) -> bool {
        self.seen
            .get(&tile.y)
            .and_then(|runs| runs.range(..=tile.x).next_back())
            .is_some_and(|run| *run.1 >= tile.x)
    }

    /// Returns whether any of it is new.
    pub fn see(&mut self, view: CellRect) -> bool {
        let area =
            tiles(CellRect::centred(view.centre(), view.width().min(SIGHT.0), view.height().min(SIGHT.1)));
        let rows: BTreeSet<_> =
            area.cells().filter(|&tile| !self.has_seen(tile)).map(|tile| tile.y).collect();
        for &y in &rows {
            let (runs, mut run) = (self.seen.entry(y).or_default(), (area.min().x, area.max().x));
            while let Some((&first, &last)) = runs
                .range(..=run.1.saturating_add(1))
                .next_back()
                .filter(|it| it.1.saturating_add(1) >= run.0)
            {
                runs.remove(&first);
                run = (run.0.min(first), run.1.max(last));
            }
            runs.insert(run.0, run.1);
        }
        !rows.is_empty()
    }

    pub fn mark(&mut self, name: &str, at: CellPos) -> anyhow::Result<String> {
        let name = name.trim();
        anyhow::ensure!(
            (1..=MAX_NAME).contains(&name.chars().count()),
            "Type a name of up to {MAX_NAME} letters."
        );
        anyhow::ensure!(!self.bookmarks.contains_key(name), "There is a bookmark called `{name}` already.");
        anyhow::ensure!(self.bookmarks.len() < MAX_BOOKMARKS, "There is room for {MAX_BOOKMARKS} bookmarks.");
        self.bookmarks.insert(name.into(), (at.x, at.y));
        Ok(format!("`{name}` is at {}, {}.", at.x, at.y))
    }
}
