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
    ("flood", Some(1637), "e3a902ae2c0568236b194b2b1e8bb7ba"),
    ("siphon", Some(1256), "f59437b28f2e9d7352640f448faa6209"),
    ("river", None, "65da4961083da69ec721b07daa950d1e"),
    ("layers", Some(556), "70bf9117726d2c9924b0c9f6f3f7210e"),
    ("volcano", None, "78c898eed8b19cb39bdc70a89fb05770"),
    ("forest-fire", Some(4882), "570714f48c02fc52d9c3eec8a764a038"),
    ("circuit", None, "43c87e06198e2876fcfa6bd4d8e3d44e"),
    ("timber", Some(4130), "1f8103f12bd2d832370740db273a574c"),
    ("demolition", Some(6130), "e7f770bc92c63ef7a29ce38d99aec7da"),
    ("harbour", Some(3018), "dd7b5e1cace437136a9d78c1b0f20219"),
    ("watermill", None, "051db4aa96fe7035c47d739af6514c8e"),
    ("cannon", None, "cd57d821fe5a28c1d57757e96cae2b10"),
    ("boiler", None, "9f52b555bc13dc404fd82ceeb1c21a57"),
    ("storm", Some(21476), "14d8e17a8cf0ca1f85083907ecefe709"),
    ("adder", None, "0f411502511bf33e3a2686f8a3406ce7"),
    ("factory", None, "49b376aa3fbb1cf32430b77f0a15dddd"),
    ("reactor", None, "572b2afb8b9fffa4110f17c07c023542"),
    ("aquarium", None, "f4ba6e4116627936f75eff9d3446e96f"),
    ("garden", None, "b9219772d4022024f697bab76381aca4"),
    ("sandfall-300", Some(51), "bdcbfc92141e08a33f6bffc2899bb710"),
    ("mix-300", Some(986), "329557cdf168ad7d23df25f420aab0b2"),
    ("dam-300", Some(887), "5557c05d8a5d35f39fd8c6d2bda0dd31"),
    ("settled-300", Some(1), "9f78b50cc8e642e8a011955919fa75f0"),
    ("acid-100", Some(671), "e8761e5782ca97957fd8fbb9c94aa6a5"),
    ("nitro-100", None, "64512cbc51f1db7589ac0b2b0c78d2f3"),
    ("mayhem", None, "3c068a22ddbd32b5f2d9563bf86aa557"),
];

/// What is pinned of a world that is expected to `sleep` then.
pub fn outcome(world: &mut World, sleep: Option<u64>) -> (Option<u64>, String) {
    let ticks = if world.bounds().width() == 2048 { 70 } else { 600 };
    while !world.is_asleep() && world.tick() < sleep.map_or(ticks, |_| 30_000) {
        world.step().unwrap();
    }
    (world.is_asleep().then_some(world.tick()), world.hash().unwrap().to_string())
}
