//! The built-in scenes, pinned. A change here is a change of behaviour: look at the frames, then update.

use grainfall::World;

/// The tick at which each sleeps, or `None` if a source or battery keeps it going; and its hash then, or at
/// tick 600, or 70 in the largest box.
pub const PINNED: [(&str, Option<u64>, &str); 31] = [
    ("endless", Some(1), "048017b5fe908da849abb68335e68cbe"),
    ("wilds", None, "707112b2a33e9d7fc72a85c108065f90"),
    ("u-tube", Some(1_397), "9e66c3e125ae977d1e704d99c18c4967"),
    ("hourglass", Some(4_192), "d34338ed644a96a265c3d7d244ff012f"),
    ("waterfall", None, "90ee4464b3ea9dd7948aec10f9f4e111"),
    ("flood", Some(1_685), "53e173147215e1ef0695d5006f563b80"),
    ("siphon", Some(1_238), "8b8e55e3323de17a2287dc037cb124de"),
    ("river", None, "4259f320fa0062bea7e83d7a9308cf56"),
    ("layers", Some(636), "c68888e74ceeba4ca49d129e98421299"),
    ("volcano", None, "833dfb9e9f05fc515c1137340a5359da"),
    ("forest-fire", Some(5_258), "393c2f28c602be939afa92ecf971ba05"),
    ("circuit", None, "2691b9f620fa2b7c8a5dbe419c359dc1"),
    ("timber", Some(4_146), "8142c39807a44912de951ea9d823da8c"),
    ("demolition", Some(7_242), "38e117c11e7bed243ae85e4358f82e38"),
    ("harbour", Some(2_730), "446911b7d719f0cb3c70c8f45ee3b414"),
    ("watermill", None, "78a952b33c1193cbb04de90392095f0d"),
    ("cannon", None, "492eb6a19f3209346d82d0fbcc396fe7"),
    ("boiler", None, "e4b97cc92e03bdf59363e2bcb37b8e57"),
    ("storm", Some(4_026), "1c65da16a37eb637c935189865cf9350"),
    ("adder", None, "0f411502511bf33e3a2686f8a3406ce7"),
    ("factory", None, "fab1f9399a4bb5a0349ae494e8d9f3d2"),
    ("reactor", None, "90aa6fbb2e1ffd169af33bb57ae9a5a6"),
    ("aquarium", None, "f4ba6e4116627936f75eff9d3446e96f"),
    ("garden", None, "b9219772d4022024f697bab76381aca4"),
    ("sandfall-300", Some(51), "bdcbfc92141e08a33f6bffc2899bb710"),
    ("mix-300", Some(663), "5b4fcfac9729403189a6015bd90263eb"),
    ("dam-300", Some(887), "3cd55e63c4059f19c5066a538d3c2ffd"),
    ("settled-300", Some(1), "9f78b50cc8e642e8a011955919fa75f0"),
    ("acid-100", Some(795), "3c6d0e6e9a761ac5e7f6904b9b3a1a41"),
    ("nitro-100", None, "64512cbc51f1db7589ac0b2b0c78d2f3"),
    ("mayhem", None, "cbae97599e77c5a189e789df52435e71"),
];

/// What is pinned of a world that is expected to `sleep` then.
pub fn outcome(world: &mut World, sleep: Option<u64>) -> (Option<u64>, String) {
    let ticks = if world.bounds().width() == 2048 { 70 } else { 600 };
    while !world.is_asleep() && world.tick() < sleep.map_or(ticks, |_| 30_000) {
        world.step().unwrap();
    }
    (world.is_asleep().then_some(world.tick()), world.hash().unwrap().to_string())
}
