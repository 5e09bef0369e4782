//! The built-in scenes, pinned. A change here is a change of behaviour: look at the frames, then update.

use grainfall::World;

/// The tick at which each sleeps, or `None` if a source or battery keeps it going; and its hash then, or at
/// tick 600, or 70 in the largest box.
pub const PINNED: [(&str, Option<u64>, &str); 31] = [
    ("endless", Some(1), "048017b5fe908da849abb68335e68cbe"),
    ("wilds", None, "707112b2a33e9d7fc72a85c108065f90"),
    ("u-tube", Some(1397), "ec21eb2325143b749e107fefcfb53f64"),
    ("hourglass", Some(4197), "0d8d2e66e7826a2550d7e3c7573f8952"),
    ("waterfall", None, "553a374da4715c3a33b15c335f3258b7"),
    ("flood", Some(1633), "fd262aba6839500a944b2806b73362ae"),
    ("siphon", Some(1256), "f59437b28f2e9d7352640f448faa6209"),
    ("river", None, "65da4961083da69ec721b07daa950d1e"),
    ("layers", Some(556), "70bf9117726d2c9924b0c9f6f3f7210e"),
    ("volcano", None, "167fad149dabdfe915b9743dffcb48f2"),
    ("forest-fire", Some(5010), "327925324afcd09991f4f77ddc8adbbb"),
    ("circuit", None, "6ee0f2685bfe057a225f11aedbf7a3df"),
    ("timber", Some(4130), "3c617274115e14e3f4273ebd97a53600"),
    ("demolition", Some(6866), "c6ed17d67cb4fd9f72cb93803599f134"),
    ("harbour", Some(2730), "f36d8433acf3d0b7cc91ae4fe017782a"),
    ("watermill", None, "dd1a025fcaa598799b0362cbe12edec2"),
    ("cannon", None, "cd57d821fe5a28c1d57757e96cae2b10"),
    ("boiler", None, "ea1b0ba9b1f09eff0a1aab6d40374c25"),
    ("storm", Some(5545), "71bdc435af2421b9c4c2977bcded5525"),
    ("adder", None, "0f411502511bf33e3a2686f8a3406ce7"),
    ("factory", None, "49b376aa3fbb1cf32430b77f0a15dddd"),
    ("reactor", None, "94a08d665deef687c60248328e5a2d0e"),
    ("aquarium", None, "f4ba6e4116627936f75eff9d3446e96f"),
    ("garden", None, "b9219772d4022024f697bab76381aca4"),
    ("sandfall-300", Some(51), "bdcbfc92141e08a33f6bffc2899bb710"),
    ("mix-300", Some(1052), "cf0fcae58d8ffa480a2adcc49f87496a"),
    ("dam-300", Some(887), "5557c05d8a5d35f39fd8c6d2bda0dd31"),
    ("settled-300", Some(1), "9f78b50cc8e642e8a011955919fa75f0"),
    ("acid-100", Some(893), "fe2ea9b53de230ea4427c0dc3b030465"),
    ("nitro-100", None, "64512cbc51f1db7589ac0b2b0c78d2f3"),
    ("mayhem", None, "410e9aca487f5e9c3ba29d97b5e1c5bf"),
];

/// What is pinned of a world that is expected to `sleep` then.
pub fn outcome(world: &mut World, sleep: Option<u64>) -> (Option<u64>, String) {
    let ticks = if world.bounds().width() == 2048 { 70 } else { 600 };
    while !world.is_asleep() && world.tick() < sleep.map_or(ticks, |_| 30_000) {
        world.step().unwrap();
    }
    (world.is_asleep().then_some(world.tick()), world.hash().unwrap().to_string())
}
