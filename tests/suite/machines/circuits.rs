//! Sparks, gates and sensors.

use grainfall::{CellRect, Edit, Facing, Options, Scene};

use super::At;
use crate::rig::{Rig, rigs, steps};

const SIDE: i32 = 81;

/// A square rig whose drawing is turned by so many quarters. Its middle is at a corner of four chunks.
struct Board {
    rig: Rig,
    turns: u8,
    /// Whether its gate is a dab of the round brush, on wide wires.
    is_round: bool,
}

impl Board {
    fn all() -> impl Iterator<Item = Self> {
        let inside = |turns| CellRect::new((-40 + 6_400 * i32::from(turns), -104), SIDE as u32, SIDE as u32);
        (0..4).map(move |turns| Self {
            rig: Rig::new(inside(turns), Options::new().seed(turns.into())),
            turns,
            is_round: false,
        })
    }

    fn at(&self, at: At) -> At {
        (0..self.turns).fold(at, |(x, y), _| (SIDE - 1 - y, x))
    }

    fn put(&mut self, from: At, to: At, name: &str) {
        self.rig.machine(self.at(from), self.at(to), name, Facing::Right.turned(self.turns));
    }

    /// A gate that faces a lamp, with a wire from a lever at its back and at each side that is listed.
    fn with_gate(mut self, gate: &str, inputs: usize) -> Self {
        self.put((38, 38), (42, 42), gate);
        self.put((43, 40), (49, 40), "copper");
        self.put((50, 39), (52, 41), "lamp");
        for [end, lever, source] in &Self::INPUTS[..inputs] {
            self.put(*end, *lever, "copper");
            self.put(*lever, *lever, "lever");
            self.put(*source, *source, "dynamo");
        }
        if self.is_round {
            let ends =
                Self::INPUTS[..inputs].iter().map(|it| (40 + (it[0].0 - 40) * 2, 40 + (it[0].1 - 40) * 2));
            for end in ends.chain([(46, 40)]) {
                self.rig.apply(Edit::circle(self.rig.at(self.at(end)), 2, self.rig.id("copper")));
            }
            let dab = Edit::circle(self.rig.at((40, 40)), 6, self.rig.id(gate));
            self.rig.apply(dab.facing(Facing::Right.turned(self.turns)));
        }
        self
    }

    const INPUTS: [[At; 3]; 3] =
        [[(37, 40), (30, 40), (29, 40)], [(40, 37), (40, 30), (40, 29)], [(40, 43), (40, 50), (40, 51)]];

    fn switch(&mut self, input: usize, on: bool) {
        let lever = self.at(Self::INPUTS[input][1]);
        if (self.rig.name(lever) == "closed lever") != on {
            self.rig.press(lever);
        }
    }

    fn is_lit(&self) -> bool {
        self.rig.name(self.at((51, 40))) == "lit lamp"
    }

    /// What the lamp settles on, and stays at.
    #[track_caller]
    fn output(&mut self, inputs: &[bool]) -> bool {
        inputs.iter().enumerate().for_each(|(input, &on)| self.switch(input, on));
        self.rig.run(60);
        let is_lit = self.is_lit();
        for _ in 0..30 {
            self.rig.run(1);
            assert_eq!(self.is_lit(), is_lit, "it flickers");
        }
        is_lit
    }
}

#[test]
fn gates_follow_their_truth_tables_in_every_direction() {
    type Table = fn(u32, usize) -> bool;
    let gates: [(&str, &[usize], Table); 5] = [
        ("and gate", &[2, 3], |row, inputs| row == (1 << inputs) - 1),
        ("or gate", &[2, 3], |row, _| row != 0),
        ("xor gate", &[2, 3], |row, _| row.count_ones() % 2 == 1),
        ("not gate", &[1, 2], |row, _| row == 0),
        ("diode", &[2], |row, _| row & 1 == 1),
    ];
    for (gate, counts, table) in gates {
        for &inputs in counts {
            let round = Board::all().map(|board| Board { is_round: true, ..board });
            for mut board in Board::all().chain(round).map(|board| board.with_gate(gate, inputs)) {
                for row in (0..1 << inputs).chain([0]) {
                    let levers: Vec<_> = (0..inputs).map(|input| row >> input & 1 == 1).collect();
                    assert_eq!(
                        board.output(&levers),
                        table(row, inputs),
                        "{gate}, {levers:?}, turned {}",
                        board.turns
                    );
                }
            }
        }
    }
}

#[test]
fn a_gate_switches_within_a_few_ticks_and_as_fast_in_every_direction() {
    let ticks = |board: Board| {
        let mut board = board.with_gate("or gate", 1);
        let (input, output) = (board.at((37, 40)), board.at((43, 40)));
        board.switch(0, true);
        board.rig.run_until(100, |rig| rig.get(input).sparking);
        let start = board.rig.world.tick();
        board.rig.run_until(100, |rig| rig.get(output).sparking);
        board.rig.world.tick() - start
    };
    assert_eq!(Board::all().map(ticks).collect::<Vec<_>>(), [2; 4]);
}

#[test]
fn nothing_goes_backwards_through_a_diode() {
    for mut board in Board::all().map(|board| board.with_gate("diode", 1)) {
        board.put((53, 40), (53, 40), "dynamo");
        for _ in 0..60 {
            board.rig.run(1);
            assert!(!board.rig.get(board.at((36, 40))).sparking);
        }
        assert!(board.is_lit());
    }
}

#[test]
fn a_latch_and_a_toggle_remember() {
    for mut board in Board::all().map(|board| board.with_gate("latch", 2)) {
        let rows = [[false, false], [true, false], [false, false], [false, true], [false, false]];
        assert_eq!(rows.map(|row| board.output(&row)), [false, true, true, false, false]);
    }
    for mut board in Board::all().map(|board| board.with_gate("toggle", 1)) {
        assert_eq!(
            [false, true, false, true, false].map(|on| board.output(&[on])),
            [false, true, true, false, false]
        );
    }
}

#[test]
fn a_delay_and_a_clock_keep_the_time_that_is_set() {
    let lit_at = |mut board: Board, number| {
        board.rig.dial(board.at((40, 40)), number);
        board.switch(0, true);
        (1..).find(|_| (board.rig.run(1), board.is_lit()).1).unwrap()
    };
    for (short, long) in Board::all().zip(Board::all()) {
        assert_eq!(lit_at(long.with_gate("delay", 1), 30) - lit_at(short.with_gate("delay", 1), 5), 100);
    }
    for mut board in Board::all().map(|board| board.with_gate("clock", 0)) {
        board.rig.dial(board.at((40, 40)), 5);
        let lit: Vec<_> = (0..1_000).map(|_| (board.rig.run(1), board.is_lit()).1).collect();
        assert_eq!(lit.windows(2).filter(|pair| pair[1] && !pair[0]).count(), 10);
    }
}

#[test]
fn wires_cross_without_mixing() {
    for mut board in Board::all() {
        board.put((20, 39), (60, 41), "copper");
        board.put((40, 20), (40, 60), "copper");
        board.put((38, 37), (42, 43), "crossing");
        board.put((19, 40), (19, 40), "battery");
        [(61, 40), (40, 61), (40, 19)].into_iter().for_each(|at| board.put(at, at, "lamp"));
        board.rig.run(150);
        assert_eq!(
            [(61, 40), (40, 61), (40, 19)].map(|at| board.rig.name(board.at(at))),
            ["lit lamp", "lamp", "lamp"]
        );
    }
}

#[test]
fn the_adder_gives_every_sum() {
    let mut world = Scene::open("adder", &Options::new().threads(1)).unwrap().world;
    steps(&mut world, 1_001);
    let name = |world: &grainfall::World, at: At| {
        world.materials()[world.get(at).unwrap().material].name().to_owned()
    };
    // In this order one lever changes at a time, and most often a high one, whose carry has least far to go.
    for row in (0..256).map(|row: i32| row ^ row >> 1) {
        let number = |first: i32| (0..4).map(|bit| (row >> (first + 6 - 2 * bit) & 1) << bit).sum::<i32>();
        let (a, b) = (number(0), number(1));
        for (bit, (number, x, y)) in (0..4).flat_map(|bit| [(bit, (a, 190, 16)), (bit, (b, 196, 26))]) {
            if (name(&world, (x - 50 * bit, y)) == "closed lever") != (number >> bit & 1 == 1) {
                world.apply(&Edit::press((x - 50 * bit, y))).unwrap();
            }
        }
        // The sum is there within 520 ticks, and stays.
        let (start, mut right) = (world.tick(), 0);
        while right < 6 {
            steps(&mut world, 10);
            let sum: i32 =
                (0..5).map(|bit| i32::from(name(&world, (226 - 50 * bit, 116)) == "lit lamp") << bit).sum();
            right = if sum == a + b { right + 1 } else { 0 };
            assert!(right > 0 || world.tick() < start + 520, "{a} + {b} is not {sum}");
        }
    }
}

#[test]
fn metals_and_brine_conduct_or_say_that_they_do_not() {
    let materials = grainfall::Materials::default();
    for name in ["steel", "molten steel"] {
        assert!(materials[materials.id(name).unwrap()].description().contains("no sparks"));
    }
    let bridges = ["mercury", "brine", "gold dust", "sodium", "iron", "gold", "frozen mercury"]
        .map(|name| (name, true));
    for ((name, conducts), mut rig) in bridges
        .into_iter()
        .chain([("water", false), ("steel", false)])
        .zip(std::iter::repeat_with(|| rigs(100, 12)).flatten())
    {
        rig.rect((1, 9), (90, 11), "copper");
        rig.rect((0, 9), (0, 11), "battery");
        rig.rect((41, 9), (50, 11), name);
        rig.rect((91, 9), (92, 11), "lamp");
        rig.run(120);
        assert_eq!(rig.total("lit lamp") > 0.0, conducts, "{name}");
    }
}

#[test]
fn without_a_source_sparks_die_out_whatever_is_painted_meanwhile() {
    for (index, name) in ["copper", "iron", "lamp", "closed lever"].into_iter().cycle().take(12).enumerate() {
        for mut rig in rigs(128, 64) {
            rig.rect((4, 20), (120, 36), "copper");
            rig.set((3, 30), "dynamo");
            for dab in 0..6 {
                rig.run(11 + index as u64);
                rig.apply(Edit::circle(
                    rig.at((20 + 9 * dab, 19 + (dab * 7 + index as i32) % 18)),
                    1 + dab as u32,
                    rig.id(name),
                ));
            }
            rig.cut_power();
        }
    }
}

#[test]
fn one_spark_runs_a_wire_once_and_a_button_gives_half_a_second() {
    for mut rig in rigs(100, 10) {
        rig.rect((5, 5), (90, 5), "copper");
        rig.set((4, 5), "button");
        let fronts = |rig: &mut Rig| {
            let sparking: Vec<_> = (0..150).map(|_| (rig.run(1), rig.get((80, 5)).sparking).1).collect();
            sparking.windows(2).filter(|pair| pair[1] && !pair[0]).count()
        };
        rig.apply(Edit::spark(rig.at((10, 5))));
        assert_eq!(fronts(&mut rig), 1);
        rig.press((4, 5));
        assert_eq!(fronts(&mut rig), 5);
        rig.settle(400);
        for edit in [Edit::spark(rig.at((0, 0))), Edit::press(rig.at((10, 5))), Edit::adjust(rig.at((10, 5)))]
        {
            assert!(rig.world.apply(&edit).unwrap_err().to_string().starts_with("cannot"));
        }
    }
}

#[test]
fn antennas_talk_on_their_own_channel() {
    for mut rig in rigs(300, 40) {
        for (x, channel) in [(10, 7), (150, 8), (280, 7)] {
            rig.rect((x, 10), (x + 2, 12), "antenna");
            rig.dial((x, 10), channel);
            rig.set((x + 3, 11), "lamp");
        }
        rig.set((9, 11), "dynamo");
        rig.run(40);
        assert_eq!([153, 283].map(|x| rig.name((x, 11))), ["lamp", "lit lamp"]);
        rig.cut_power();
        assert_eq!(rig.total("lit lamp"), 0.0);
    }
}

#[test]
fn each_sensor_answers_its_own_cause() {
    type Cause = fn(&mut Rig);
    let causes: [(&str, Cause); 5] = [
        ("matter sensor", |rig| rig.rect((18, 10), (22, 12), "sand")),
        ("heat sensor", |rig| rig.heat((20, 31), 4, 300.0)),
        ("pressure sensor", |rig| {
            rig.rect((0, 0), (39, 12), "steam");
            rig.heat((20, 4), 16, 1500.0);
        }),
        ("life sensor", |rig| rig.rect((16, 29), (24, 29), "ant")),
        ("light sensor", |rig| {
            rig.machine((20, 5), (20, 5), "laser", Facing::Down);
            rig.set((20, 4), "battery");
        }),
    ];
    for (sensor, cause) in causes {
        for mut rig in rigs(40, 40) {
            rig.rect((16, 30), (24, 32), sensor);
            rig.rect((20, 33), (20, 36), "gold");
            rig.set((20, 37), "lamp");
            rig.settle(20);
            assert_eq!(rig.total("lit lamp"), 0.0, "{sensor}");
            cause(&mut rig);
            assert!((0..100).any(|_| (rig.run(1), rig.total("lit lamp")).1 == 1.0), "{sensor}");
        }
    }
}
