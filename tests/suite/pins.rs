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
    ("siphon", Some(1247), "bab2301f3615634139e62fa074528bd0"),
    ("river", None, "bc1c10cfc486bf16f25113752d136171"),
    ("layers", Some(556), "70bf9117726d2c9924b0c9f6f3f7210e"),
    ("volcano", None, "1f7ae9142811c752c7720ad1b6e4439a"),
    ("forest-fire", Some(5026), "5c50917980baa5dc624cedb5e74962a6"),
    ("circuit", None, "4972befbf95c27dea46e4a1e03b76ca9"),
    ("timber", Some(9129), "8be016c521a70c8d07ed81ae5e3ac3bb"),
    ("demolition", Some(7170), "a0fb61cb7c5a88c235f90598119d8066"),
    ("harbour", Some(2594), "62e592c9eb7a0c7b71f4ac72f856f696"),
    ("watermill", None, "55c641b8fb9dea279add27cea92cf435"),
    ("cannon", None, "1249eaf8b1c0f765a6a4240469ca0743"),
    ("boiler", None, "0358619dab3ae4990d62415a5b9a56e3"),
    ("storm", Some(4034), "0651ab2fcadb627c65785a7616c26250"),
    ("adder", None, "0f411502511bf33e3a2686f8a3406ce7"),
    ("factory", None, "279fcca65fd0e8db547c0b6ced97e1d2"),
    ("reactor", None, "7890e0ae23bec8f9e18ce3868bd393ff"),
    ("aquarium", None, "f4ba6e4116627936f75eff9d3446e96f"),
    ("garden", None, "60458a05dd69c0061948ed74a139beb9"),
    ("sandfall-300", Some(51), "bdcbfc92141e08a33f6bffc2899bb710"),
    ("mix-300", Some(1043), "e02aa11c1aa837e369d7b2c1731bcc7d"),
    ("dam-300", Some(887), "5c86f608b9e91f579ae6b26be8ec0908"),
    ("settled-300", Some(1), "9f78b50cc8e642e8a011955919fa75f0"),
    ("acid-100", None, "0"),
    ("nitro-100", None, "0"),
    ("mayhem", None, "0"),
];

/// What is pinned of a world that is expected to `sleep` then.
pub fn outcome(world: &mut World, sleep: Option<u64>) -> (Option<u64>, String) {
    let ticks = if world.bounds().width() == 2048 { 70 } else { 600 };
    while !world.is_asleep() && world.tick() < sleep.map_or(ticks, |_| 30_000) {
        world.step().unwrap();
    }
    (world.is_asleep().then_some(world.tick()), world.hash().unwrap().to_string())
}
