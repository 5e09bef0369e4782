//! The built-in scenes, pinned. A change here is a change of behaviour: look at the frames, then update.

use grainfall::World;

/// The tick at which each sleeps, or `None` if a source or battery keeps it going; and its hash then, or at
/// tick 600, or 70 in the largest box.
pub const PINNED: [(&str, Option<u64>, &str); 31] = [
    ("endless", Some(1), "048017b5fe908da849abb68335e68cbe"),
    ("wilds", None, "707112b2a33e9d7fc72a85c108065f90"),
    ("u-tube", Some(1_397), "9e66c3e125ae977d1e704d99c18c4967"),
    ("hourglass", Some(4197), "0d8d2e66e7826a2550d7e3c7573f8952"),
    ("waterfall", None, "90ee4464b3ea9dd7948aec10f9f4e111"),
    ("flood", Some(1_685), "1793f779c13e17a65fca1551c03f4b05"),
    ("siphon", Some(1_238), "8b8e55e3323de17a2287dc037cb124de"),
    ("river", None, "673de8130a60022e6ed5babfc5b16ef4"),
    ("layers", Some(712), "83c93c0bc21fd762ee1c83ffcdfb4544"),
    ("volcano", None, "1cc8ab588a8b6e5a6957984960288a73"),
    ("forest-fire", Some(4_898), "e0d7f8b549dd94617b7a01b802fafd32"),
    ("circuit", None, "bcd3d7d29876376d3afad473361472ce"),
    ("timber", Some(4_106), "3863a15a9b295e51282e0271c589af43"),
    ("demolition", Some(7_194), "21270a9ba0831e5c13f3ed81f3f75372"),
    ("harbour", Some(2_730), "446911b7d719f0cb3c70c8f45ee3b414"),
    ("watermill", None, "78a952b33c1193cbb04de90392095f0d"),
    ("cannon", None, "735098ccc75012bfa4652d81c279f897"),
    ("boiler", None, "bb889af929012815c37f900306f7c641"),
    ("storm", Some(4_090), "d34aa5566d4e0d5524f386399a3adbad"),
    ("adder", None, "0f411502511bf33e3a2686f8a3406ce7"),
    ("factory", None, "84438e31966d5b0761b8b513f0c0fb20"),
    ("reactor", None, "fc3f1af7d2c039f3fce6f02a83e7f157"),
    ("aquarium", None, "f4ba6e4116627936f75eff9d3446e96f"),
    ("garden", None, "b9219772d4022024f697bab76381aca4"),
    ("sandfall-300", Some(51), "bdcbfc92141e08a33f6bffc2899bb710"),
    ("mix-300", Some(593), "77ceb03b633d4c70c8c017aa759bd5c4"),
    ("dam-300", Some(887), "3cd55e63c4059f19c5066a538d3c2ffd"),
    ("settled-300", Some(1), "9f78b50cc8e642e8a011955919fa75f0"),
    ("acid-100", Some(795), "3c6d0e6e9a761ac5e7f6904b9b3a1a41"),
    ("nitro-100", None, "64512cbc51f1db7589ac0b2b0c78d2f3"),
    ("mayhem", None, "aedacd58130c54026fe26be764991245"),
];

/// What is pinned of a world that is expected to `sleep` then.
pub fn outcome(world: &mut World, sleep: Option<u64>) -> (Option<u64>, String) {
    let ticks = if world.bounds().width() == 2048 { 70 } else { 600 };
    while !world.is_asleep() && world.tick() < sleep.map_or(ticks, |_| 30_000) {
        world.step().unwrap();
    }
    (world.is_asleep().then_some(world.tick()), world.hash().unwrap().to_string())
}
