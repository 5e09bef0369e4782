//! The report as a plot of speed-up against threads.

use std::path::Path;

use anyhow::{Context, Result};
use plotters::prelude::*;

use super::Report;

/// A tick shorter than this, in milliseconds, is of a sleeping world, which has nothing to speed up.
const ASLEEP: f64 = 0.001;

pub(super) fn plot(report: &Report, path: &Path) -> Result<()> {
    let runs = || report.strong.iter().flat_map(|series| &series.runs);
    let most = runs().map(|run| run.measured.threads).max().unwrap_or(1).max(2) as f64;
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (640, 420)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .caption(format!("Grainfall on {}, {} cores", report.cpu, report.cores), ("sans-serif", 18))
            .margin(14)
            .x_label_area_size(40)
            .y_label_area_size(44)
            .build_cartesian_2d(1.0..most, 0.0..most * 1.1)?;
        let whole = |threads: &f64| if threads.fract() == 0.0 { format!("{threads}") } else { String::new() };
        chart
            .configure_mesh()
            .light_line_style(WHITE)
            .x_label_formatter(&whole)
            .x_desc("threads")
            .y_desc("speed-up")
            .draw()?;
        let ideal = ("ideal", vec![(1.0, 1.0), (most, most)], BLACK.mix(0.4));
        let busy =
            report.strong.iter().filter(|series| series.runs[0].measured.median_ms > ASLEEP).enumerate();
        let measured = busy.map(|(index, series)| {
            let points = series.runs.iter().map(|run| (run.measured.threads as f64, run.speed_up)).collect();
            (series.scene.as_str(), points, Palette99::pick(index).to_rgba())
        });
        for (name, points, colour) in [ideal].into_iter().chain(measured) {
            let style = colour.stroke_width(2);
            let line = chart.draw_series(LineSeries::new(points, style).point_size(3))?;
            line.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::LowerRight)
            .background_style(WHITE)
            .draw()?;
        area.present()?;
    }
    std::fs::write(path, svg).with_context(|| format!("cannot write {}", path.display()))
}
