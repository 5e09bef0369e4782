//! The built-in scenes, pinned. A change here is a change of behaviour: look at the frames, then update.

use grainfall::World;

/// The tick at which each sleeps, or `None` if a source or battery keeps it going; and its hash then, or at
/// tick 600, or 70 in the largest box.
pub const PINNED: [(&str, Option<u64>, &str); 31] = [
    ("endless", Some(1), "048017b5fe908da849abb68335e68cbe"),
    ("wilds", None, "3cd2878acd6d7a99a600b1e1738cadfc"),
    ("u-tube", Some(1394), "04506af8762f5aa6cb6dde73eb3501f1"),
    ("hourglass", Some(4197), "0d8d2e66e7826a2550d7e3c7573f8952"),
    ("waterfall", None, "4b33d95e288534d23ea6d025987cffd0"),
    ("flood", Some(1616), "b73707a34787d59c79b66343bd6dda62"),
    ("siphon", Some(1247), "2509268e73bf63579cbc7ab8d272f8e3"),
    ("river", None, "bc1c10cfc486bf16f25113752d136171"),
    ("layers", Some(556), "70bf9117726d2c9924b0c9f6f3f7210e"),
    ("volcano", None, "53506b5ff9f200514955a2804cd1adf0"),
    ("forest-fire", Some(5138), "c29870ea2ffd23d905a93c90b5507f10"),
    ("circuit", None, "c26a4b81720ebd2346630dc81544aee9"),
    ("timber", Some(4050), "60a2b10b69d3eedd4274e4df89400538"),
    ("demolition", Some(6794), "bee7e16e86dfee48807c3c9ebc1cc51b"),
    ("harbour", Some(2738), "f0c6eaaf00a18a2898cf0a28e3ca4ba4"),
    ("watermill", None, "55c641b8fb9dea279add27cea92cf435"),
    ("cannon", None, "5fc451fb0a3684d74eea75371e6bf7ad"),
    ("boiler", None, "cdd33b5aea0a105a95b54e2e5aa284d2"),
    ("storm", Some(4402), "8918d121e12f98d819f508ace23a0084"),
    ("adder", None, "0f411502511bf33e3a2686f8a3406ce7"),
    ("factory", None, "279fcca65fd0e8db547c0b6ced97e1d2"),
    ("reactor", None, "a3c8a02ff790fbd5e7e2b6c9ba894252"),
    ("aquarium", None, "f4ba6e4116627936f75eff9d3446e96f"),
    ("garden", None, "b9219772d4022024f697bab76381aca4"),
    ("sandfall-300", Some(51), "bdcbfc92141e08a33f6bffc2899bb710"),
    ("mix-300", Some(1280), "70fc5c2c3fc254680f445c68de68535a"),
    ("dam-300", Some(887), "5c86f608b9e91f579ae6b26be8ec0908"),
    ("settled-300", Some(1), "9f78b50cc8e642e8a011955919fa75f0"),
    ("acid-100", Some(424), "d0a7c50e4cb7822a2fbb3126623ba673"),
    ("nitro-100", None, "64512cbc51f1db7589ac0b2b0c78d2f3"),
    ("mayhem", None, "07cb3ccd558967c75ca3da8c73bb5ee5"),
];

/// What is pinned of a world that is expected to `sleep` then.
pub fn outcome(world: &mut World, sleep: Option<u64>) -> (Option<u64>, String) {
    let ticks = if world.bounds().width() == 2048 { 70 } else { 600 };
    while !world.is_asleep() && world.tick() < sleep.map_or(ticks, |_| 30_000) {
        world.step().unwrap();
    }
    (world.is_asleep().then_some(world.tick()), world.hash().unwrap().to_string())
}
