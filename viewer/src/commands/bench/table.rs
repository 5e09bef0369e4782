//! The report as text.

use super::Report;

pub(super) fn table(report: &Report) -> String {
    let mut lines = vec![format!("{}, {} cores, SIMD {}", report.cpu, report.cores, report.simd)];
    for series in &report.strong {
        let baseline =
            series.baseline_ms_per_tick.map_or(String::new(), |ms| format!(", baseline {ms:.3} ms a tick"));
        let hashes = if series.hashes_match { "same hash on every thread count" } else { "HASHES DIFFER" };
        lines.push(format!("\n{}: {} ticks{baseline}, {hashes}", series.scene, series.ticks));
        lines.push(
            "threads  ms/tick   median      p99  slowest   Mcells/s speed-up efficiency ×baseline  ×copy"
                .into(),
        );
        lines.extend(series.runs.iter().map(|run| {
            let it = &run.measured;
            format!(
                "{:7} {:8.4} {:8.4} {:8.4} {:8.3} {:10.0} {:8.2} {:9.0}% {:>9} {:6.1}",
                it.threads,
                it.ms_per_tick,
                it.median_ms,
                it.p99_ms,
                it.slowest_ms,
                it.cells_per_second / 1e6,
                run.speed_up,
                run.efficiency * 100.0,
                run.times_baseline.map_or("-".into(), |ratio| format!("{ratio:.1}")),
                run.times_copy,
            )
        }));
    }
    lines.push(
        "\nMilliseconds per stage\nscene        threads     fall    rules pressure particles   bodies      air machines serial share"
            .into(),
    );
    for series in &report.strong {
        lines.extend(series.runs.iter().map(|run| &run.measured).map(|it| {
            let stages = format!(
                "{:8.3} {:8.3} {:8.3} {:9.3} {:8.3} {:8.3} {:8.3}",
                it.fall_ms,
                it.rules_ms,
                it.pressure_ms,
                it.particles_ms,
                it.bodies_ms,
                it.air_ms,
                it.machines_ms
            );
            format!("{:12} {:7} {stages} {:11.1}%", series.scene, it.threads, it.serial_share * 100.0)
        }));
    }
    if !report.weak.is_empty() {
        lines.push(
            "\nWeak scaling: the world grows with the threads\nscene            threads  ms/tick efficiency"
                .into(),
        );
    }
    lines.extend(report.weak.iter().map(|it| {
        format!("{:16} {:7} {:8.3} {:9.0}%", it.scene, it.threads, it.ms_per_tick, it.efficiency * 100.0)
    }));
    lines.push(String::new());
    lines.extend(report.ceilings.iter().map(|it| {
        format!(
            "This machine's ceiling: {:.2}× on {} threads, from as many worlds of mix that share nothing",
            it.speed_up, it.threads
        )
    }));
    lines.extend(report.projections.iter().map(|it| {
        let (scene, cores, speed_up) = (&it.scene, it.cores, it.projected_speed_up);
        format!("Projection, not measured: at most {speed_up:.1}× on {cores} cores for {scene}, by its serial share")
    }));
    lines.join("\n")
}
