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
    ("flood", Some(1_681), "0dc721f32ca308fc0aa9c36b5b8e5df4"),
    ("siphon", Some(1_239), "c8d5a9ce9a22b569b056302b18ff8980"),
    ("river", None, "24efac152a8682bc4cb7e4ec6a04ad27"),
    ("layers", Some(539), "d61201fe9f0f4f28823c9a52369bfe04"),
    ("volcano", None, "bc44fb6744be3b8ec28a679313bd7814"),
    ("forest-fire", Some(5_066), "81bfb8f0e736aa5caeb9438b2a238074"),
    ("circuit", None, "230448b853e900e4cbe519cb30250e2b"),
    ("timber", Some(4_154), "2d1347755753e0d0f59655c9261df2a9"),
    ("demolition", Some(6866), "c6ed17d67cb4fd9f72cb93803599f134"),
    ("harbour", Some(2_634), "e5fb612bdfc4bb5adec9ab94a64c6c5f"),
    ("watermill", None, "6ddf34334366ba0ec681fe5d7cae58ee"),
    ("cannon", None, "cd57d821fe5a28c1d57757e96cae2b10"),
    ("boiler", None, "e4d485df25b746812e3aba4bba1ce298"),
    ("storm", Some(4_042), "37e461e488b4c47cb7b303152676c80f"),
    ("adder", None, "0f411502511bf33e3a2686f8a3406ce7"),
    ("factory", None, "e94ea8d31ff1aad707c507e64dcd9330"),
    ("reactor", None, "3115547953b3c2d1a384bc59c1a21431"),
    ("aquarium", None, "f4ba6e4116627936f75eff9d3446e96f"),
    ("garden", None, "b9219772d4022024f697bab76381aca4"),
    ("sandfall-300", Some(51), "bdcbfc92141e08a33f6bffc2899bb710"),
    ("mix-300", Some(1_225), "ddc4e82d9dfa943ded02697207a3ba0e"),
    ("dam-300", Some(887), "3cd55e63c4059f19c5066a538d3c2ffd"),
    ("settled-300", Some(1), "9f78b50cc8e642e8a011955919fa75f0"),
    ("acid-100", Some(481), "2eb28548de6e87dfea5280abb4fe24a0"),
    ("nitro-100", None, "64512cbc51f1db7589ac0b2b0c78d2f3"),
    ("mayhem", None, "f45ad38a835a98a043e975f38df702f5"),
];

/// What is pinned of a world that is expected to `sleep` then.
pub fn outcome(world: &mut World, sleep: Option<u64>) -> (Option<u64>, String) {
    let ticks = if world.bounds().width() == 2048 { 70 } else { 600 };
    while !world.is_asleep() && world.tick() < sleep.map_or(ticks, |_| 30_000) {
        world.step().unwrap();
    }
    (world.is_asleep().then_some(world.tick()), world.hash().unwrap().to_string())
}
