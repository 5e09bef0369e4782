//! How long ticks and pictures have taken lately.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use grainfall::Stats;

pub const STAGES: [&str; 8] =
    ["Falling", "Cell rules", "Liquid", "Particles", "Bodies", "Air", "Machines, life", "Other"];
pub const SAMPLES: usize = 120;
/// A sample is the mean of this many ticks.
const TICKS_PER_SAMPLE: usize = 4;

/// Milliseconds in each stage.
pub type Sample = [f32; STAGES.len()];

#[derive(Default)]
pub struct Meter {
    pub samples: VecDeque<Sample>,
    pub ticks_per_second: f64,
    pub frames_per_second: f64,
    pub drawing: Duration,
    sum: (Sample, usize),
    since: Option<Instant>,
    ticks: u32,
    frames: (u32, Duration),
}

impl Meter {
    pub fn note_tick(&mut self, stats: Option<Stats>) {
        self.ticks += 1;
        let Some(it) = stats else { return };
        let known = [
            it.fall_time,
            it.rules_time,
            it.pressure_time,
            it.particles_time,
            it.bodies_time,
            it.air_time,
            it.machines_time,
        ];
        let times = known.into_iter().chain([it.tick_time.saturating_sub(known.iter().sum())]);
        self.sum
            .0
            .iter_mut()
            .zip(times)
            .for_each(|(sum, time)| *sum += time.as_secs_f32() * 1e3 / TICKS_PER_SAMPLE as f32);
        self.sum.1 += 1;
        if self.sum.1 == TICKS_PER_SAMPLE {
            self.samples.drain(..self.samples.len().saturating_sub(SAMPLES - 1));
            self.samples.push_back(std::mem::take(&mut self.sum).0);
        }
    }

    pub fn note_frame(&mut self, time: Duration) {
        self.frames = (self.frames.0 + 1, self.frames.1 + time);
    }

    pub fn update(&mut self) {
        let seconds = self.since.get_or_insert_with(Instant::now).elapsed().as_secs_f64();
        if seconds >= 1.0 {
            let (frames, time) = std::mem::take(&mut self.frames);
            self.ticks_per_second = f64::from(std::mem::take(&mut self.ticks)) / seconds;
            (self.frames_per_second, self.drawing) = (f64::from(frames) / seconds, time / frames.max(1));
            self.since = Some(Instant::now());
        }
    }
}
