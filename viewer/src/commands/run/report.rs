//! What `run` prints at the end.

use anyhow::Result;
use grainfall::{CellRect, World};
use serde_json::{Map, Value, json};

use crate::base::console;

pub fn print(world: &World, region: CellRect, ms_per_tick: f64, as_json: bool) -> Result<()> {
    let stats = world.stats();
    let hash = world.hash()?.to_string();
    let number = |cells: f64| if cells.fract() == 0.0 { json!(cells as u64) } else { json!(cells) };
    let totals = world.totals(region)?;
    let totals: Map<_, _> = totals
        .iter()
        .map(|(id, amount)| (world.materials()[id].name().into(), number(amount.cells())))
        .collect();
    if as_json {
        let report = json!({
            "tick": world.tick(),
            "hash": hash,
            "asleep": world.is_asleep(),
            "awake_chunks": stats.awake_chunks,
            "loaded_chunks": stats.loaded_chunks,
            "particles": stats.particles,
            "bodies": stats.bodies,
            "air_chunks": stats.air_chunks,
            "totals": totals,
            "ms_per_tick": ms_per_tick,
            "threads": stats.threads,
            "simd": stats.simd,
            "seed": world.seed(),
        });
        return console::print(&report.to_string());
    }
    let total =
        |(name, cells): (&String, &Value)| format!("\n{:>14.2}  {name}", cells.as_f64().unwrap_or_default());
    console::print(&format!(
        "tick {}, hash {hash}\n{} of {} chunks awake; {ms_per_tick:.3} ms a tick; threads {}, SIMD {}{}",
        world.tick(),
        stats.awake_chunks,
        stats.loaded_chunks,
        stats.threads,
        stats.simd,
        totals.iter().map(total).collect::<String>(),
    ))
}
