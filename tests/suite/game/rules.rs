//! Rules, fields and events of a game's own.

use grainfall::{Edit, Event, Kind, MaterialId, Materials, Options, Rule, Turn, World};

use super::{boxed, id, paint, total};
use crate::rig::{settle, steps};

struct Closure<F>(&'static str, F);

impl<F: Fn(&mut Turn) + Send + Sync + 'static> Rule for Closure<F> {
    fn name(&self) -> &str {
        self.0
    }

    fn materials(&self) -> Vec<MaterialId> {
        vec![id(self.0)]
    }

    fn run(&self, turn: &mut Turn) {
        self.1(turn);
    }
}

#[test]
fn a_rule_gives_one_hash_on_any_threads_and_then_sleeps_soundly() {
    let (gold, stone) = (id("gold"), id("stone"));
    let creep = move |turn: &mut Turn| {
        assert!(turn.get((2, 0)).is_none());
        for side in [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, 1)] {
            if turn.get(side).is_some_and(|cell| cell.material == stone) && turn.roll(2) == 0 {
                turn.set(side, gold);
            }
        }
    };
    let run = |options: Options| {
        let mut world = World::boxed(640, 256, &options.rule(Closure("gold", creep))).unwrap();
        let bounds = world.bounds();
        paint(&mut world, (0, 0), (639, 255), "stone");
        world.apply(&Edit::rect(bounds, gold).chance(0.004)).unwrap();
        steps(&mut world, 8);
        let (hash, early) = (world.hash().unwrap(), total(&world, "gold"));
        settle(&mut world, bounds, 500);
        assert!(early > 5_000.0 && early < 150_000.0 && total(&world, "stone") == 0.0);
        hash
    };
    let one = run(Options::new().threads(1));
    assert!([Options::new().threads(3).simd(false), Options::new().host_pool()].map(run) == [one; 2]);
}

#[test]
fn a_cell_that_a_rule_moves_has_one_turn_a_tick_and_keeps_its_memory() {
    for way in [(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1)] {
        let walk = move |turn: &mut Turn| match turn.memory((0, 0)) {
            Some(steps @ ..140) => {
                turn.set_memory((0, 0), steps + 1);
                turn.swap(way);
            }
            _ => {
                turn.emit(7);
                turn.set((0, 0), id("sand"));
                turn.set_amount((0, 0), 51);
                turn.launch((0, 0), (0.0, 1.0));
            }
        };
        let mut world = World::boxed(300, 300, &Options::new().rule(Closure("steel", walk))).unwrap();
        world.set_events(true);
        world.set((150, 150), id("steel")).unwrap();
        for tick in 1..=140 {
            world.step().unwrap();
            assert_eq!(
                world.get((150 + tick * way.0, 150 + tick * way.1)).unwrap().kind,
                Kind::Solid,
                "{way:?} {tick}"
            );
        }
        world.step().unwrap();
        assert!(matches!(world.events(), [Event::Custom { code: 7, .. }]) && total(&world, "sand") == 0.2);
    }
}

#[test]
fn a_games_fields_are_inherited_key_by_key_and_saved() {
    let text = "[[material]]\nname = 'ore'\nparent = 'stone'\n[material.game]\nWorth = 3\nsounds = ['tink']\n[[material]]\nname = 'rich ore'\nparent = 'ore'\ngame.worth = 9.5";
    let world =
        World::boxed(1, 1, &Options::new().materials(Materials::default().with_toml("m", text).unwrap()))
            .unwrap();
    let world = World::from_bytes(&world.to_bytes().unwrap(), &Options::new()).unwrap();
    let [ore, rich] = ["ore", "rich ore"].map(|name| &world.materials()[world.materials().id(name).unwrap()]);
    assert_eq!([ore, rich].map(|it| it.field::<f64>("worth").unwrap()), [Some(3.0), Some(9.5)]);
    assert_eq!(rich.field("sounds").unwrap(), Some(vec!["tink".to_owned()]));
    assert!(ore.field::<bool>("worth").unwrap_err().to_string().contains("`game.worth` of `ore`"));
    assert!(
        Materials::default()
            .with_toml("m", "material = [{ name = 'sand', game = 4 }]")
            .unwrap_err()
            .to_string()
            .contains("a table")
    );
}

#[test]
fn ignition_and_changes_of_phase_are_reported_once() {
    let mut world = boxed(60, 20);
    world.set_events(true);
    paint(&mut world, (0, 19), (19, 19), "fuse");
    paint(&mut world, (50, 19), (53, 19), "ice");
    world.apply(&Edit::heat((0, 19), 0, 600.0)).unwrap();
    world.apply(&Edit::heat((52, 19), 5, 150.0)).unwrap();
    let (mut lit, mut melted) = (Vec::new(), 0);
    for _ in 0..900 {
        world.step().unwrap();
        for event in world.events() {
            match *event {
                Event::Ignition { at, material, .. } if material == id("fuse") => lit.push(at.x),
                Event::PhaseChange { from, into, .. } => {
                    melted += i32::from((from, into) == (id("ice"), id("water")))
                }
                _ => {}
            }
        }
    }
    lit.sort_unstable();
    assert_eq!((lit, melted), ((0..20).collect(), 4));
}

#[test]
fn the_event_of_an_edit_is_read_once_before_the_next_tick_or_after_it() {
    let mut world = boxed(64, 64);
    world.set_events(true);
    for is_read_at_once in [false, true] {
        world.apply(&Edit::blast((9, 9), 5)).unwrap();
        let mut heard = if is_read_at_once { world.events().to_vec() } else { Vec::new() };
        for _ in 0..3 {
            world.step().unwrap();
            heard.extend(world.events());
        }
        assert!(matches!(heard[..], [Event::Explosion { radius: 5, .. }]));
    }
}

#[test]
fn peers_can_compare_their_rules() {
    let with = |fields: &str| {
        Options::new().materials(
            Materials::default()
                .with_toml("m", &format!("material = [{{ name = 'sand', {fields} }}]"))
                .unwrap(),
        )
    };
    let hash = |options: Options| World::boxed(1, 1, &options).unwrap().rules_hash();
    let usual = hash(Options::new());
    assert_eq!(hash(with("colour = 'red', description = 'x'")), usual);
    for other in [
        with("hardness = 0.7"),
        with("game.worth = 1"),
        Options::new().bodies(false),
        Options::new().rule(Closure("sand", |_: &mut Turn| {})),
    ] {
        assert_ne!(hash(other), usual);
    }
}

#[test]
fn a_peer_who_joins_hears_the_same_events() {
    let mut world = boxed(60, 60);
    world.set_events(true);
    paint(&mut world, (0, 50), (59, 59), "wood");
    world.apply(&Edit::heat((30, 50), 9, 700.0)).unwrap();
    steps(&mut world, 30);
    let mut peer = World::from_bytes(&world.to_bytes().unwrap(), &Options::new()).unwrap();
    peer.set_events(true);
    let [own, others] = [&mut world, &mut peer].map(|world| {
        Vec::from_iter((0..40).flat_map(|_| {
            world.step().unwrap();
            world.events().to_vec()
        }))
    });
    assert!(own == others && !own.is_empty());
}
