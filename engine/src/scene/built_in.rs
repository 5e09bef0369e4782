//! The built-in scenes, defined once for the window, the tests and the benchmarks.

const FILES: [(&str, &str); 24] = [
    ("endless", ""),
    ("wilds", "terrain = 'wilds'"),
    ("u-tube", include_str!("u-tube.toml")),
    ("hourglass", include_str!("hourglass.toml")),
    ("waterfall", include_str!("waterfall.toml")),
    ("flood", include_str!("flood.toml")),
    ("siphon", include_str!("siphon.toml")),
    ("river", include_str!("river.toml")),
    ("layers", include_str!("layers.toml")),
    ("volcano", include_str!("volcano.toml")),
    ("forest-fire", include_str!("forest-fire.toml")),
    ("circuit", include_str!("circuit.toml")),
    ("timber", include_str!("timber.toml")),
    ("demolition", include_str!("demolition.toml")),
    ("harbour", include_str!("harbour.toml")),
    ("watermill", include_str!("watermill.toml")),
    ("cannon", include_str!("cannon.toml")),
    ("boiler", include_str!("boiler.toml")),
    ("storm", include_str!("storm.toml")),
    ("adder", include_str!("adder.toml")),
    ("factory", include_str!("factory.toml")),
    ("reactor", include_str!("reactor.toml")),
    ("aquarium", include_str!("aquarium.toml")),
    ("garden", include_str!("garden.toml")),
];

const SIZED: [&str; 6] = ["sandfall", "mix", "dam", "settled", "acid", "nitro"];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    FILES.into_iter().map(|file| file.0).chain(SIZED).chain(["mayhem"])
}

pub(super) fn text(name: &str) -> Option<String> {
    if name == "mayhem" {
        return Some(super::mayhem::text());
    }
    FILES.iter().find(|file| file.0 == name).map(|file| file.1.to_owned()).or_else(|| sized(name))
}

/// The baseline has the first four too.
fn sized(name: &str) -> Option<String> {
    let (name, size) = name.split_once('-').unwrap_or((name, "1024"));
    let (width, height) = size.split_once('x').unwrap_or((size, size));
    let (width, height) = (i64::from(width.parse::<u32>().ok()?), i64::from(height.parse::<u32>().ok()?));
    let rect = |top: i64, right: i64, bottom: i64, material: &str, chance: f64| {
        let corners = format!("from = [0, {top}]\nto = [{}, {}]", right - 1, bottom - 1);
        format!("[[edit]]\ntool = 'rect'\n{corners}\nmaterial = '{material}'\nchance = {chance}\n")
    };
    let edits = match name {
        "sandfall" => rect(0, width, height / 2, "sand", 0.5),
        // Each layer covers part of the one before, leaving 25% sand, 25% water, 10% oil and 2% steel.
        "mix" => [("sand", 25.0 / 63.0), ("water", 25.0 / 88.0), ("oil", 10.0 / 98.0), ("steel", 0.02)]
            .map(|(material, chance)| rect(0, width, height, material, chance))
            .concat(),
        "dam" => rect(0, width / 2, height, "water", 1.0),
        "settled" => rect(height / 2, width, height, "sand", 1.0),
        "acid" => rect(0, width, height, "stone", 1.0) + &rect(0, width, height, "acid", 0.5),
        "nitro" => {
            let heat =
                format!("at = [{}, {}]\nradius = {}", width / 2, height / 2, width.max(height).min(4096));
            rect(0, width, height, "nitroglycerin", 1.0)
                + &format!("[[edit]]\ntick = 1\ntool = 'heat'\n{heat}\ndegrees = 1000\n")
        }
        _ => return None,
    };
    Some(format!("size = [{width}, {height}]\n{edits}"))
}
