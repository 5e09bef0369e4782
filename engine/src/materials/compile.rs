//! Checks definitions and turns them into tables.

use super::{
    Kind, Material, MaterialId, Rgb,
    colour::SHADES,
    names::find,
    reactions,
    tables::{
        AMBIENT, Ageing, Burning, CELSIUS, Conduction, DEGREE, Id, Tables, Traits, Transition, heat_of,
    },
};
use crate::base::{
    chance::Odds,
    error::{Error, Result},
    fields::{Field, Fields, normal},
};

const KINDS: [(&str, Kind); 5] = [
    ("air", Kind::Air),
    ("solid", Kind::Solid),
    ("powder", Kind::Powder),
    ("liquid", Kind::Liquid),
    ("gas", Kind::Gas),
];

pub(super) fn compile(
    definitions: &[(String, Fields)],
    reactions: &[&Fields],
) -> Result<(Vec<Material>, Tables)> {
    let mut materials = Vec::new();
    let mut order = Vec::new();
    for (index, (name, fields)) in definitions.iter().enumerate() {
        let material = describe(MaterialId(index as u8), name, fields)?;
        let band = match material.kind {
            Kind::Gas if !fields.flag("heavy", false)? => 0,
            Kind::Air => 1,
            Kind::Gas => 2,
            Kind::Liquid => 3,
            Kind::Powder => 4,
            Kind::Solid => 5,
        };
        // Ties go by name, so the order of definitions never changes what happens.
        order.push((band, material.density.to_bits(), name, index));
        materials.push(material);
    }
    order.sort_unstable();
    for (rank, entry) in order.iter().enumerate() {
        materials[entry.3].rank = rank as Id;
    }
    assign_keys(&mut materials, definitions)?;
    let read = |entry: &(_, _, _, usize)| traits(&materials[entry.3], &definitions[entry.3].1, &materials);
    let mut traits = order.iter().map(read).collect::<Result<Vec<_>>>()?;
    for id in 0..traits.len() {
        // Cooling gives back the heat that the opposite change took.
        let Some(cooled) = traits[id].cooled else { continue };
        let opposite =
            traits[usize::from(cooled.into)].heated.filter(|heated| usize::from(heated.into) == id);
        traits[id].cooled = Some(Transition { latent: opposite.map_or(0, |heated| heated.latent), ..cooled });
    }
    reactions::compile(reactions, &materials, &mut traits)?;
    let air = materials[0].rank;
    Ok((materials, Tables::new(air, traits)))
}

fn describe(id: MaterialId, name: &str, fields: &Fields) -> Result<Material> {
    let kind_field = fields.require("kind")?;
    let kind = kind_field.choice(&KINDS)?;
    if (kind == Kind::Air) != (id == MaterialId::AIR) {
        return Err(kind_field.place.error("only `air` is of kind air, and it stays so; make others a gas"));
    }
    if kind == Kind::Air {
        fields.allow(&[&[
            "name",
            "kind",
            "category",
            "description",
            "density",
            "colour",
            "key",
            "conductivity",
        ]])?;
    }
    let mut tags = vec![kind.to_string()];
    tags.extend(fields.get("ignites_at").map(|_| "flammable".to_owned()));
    tags.extend(fields.get("tags").map(Field::texts).transpose()?.into_iter().flatten().map(normal));
    let usual_density = match kind {
        Kind::Air => 0.0,
        Kind::Gas => 0.01,
        Kind::Liquid => 0.3,
        Kind::Powder => 0.5,
        Kind::Solid => 0.8,
    };
    let colour = shades(fields)?[SHADES / 2];
    Ok(Material {
        id,
        rank: 0,
        name: name.to_owned(),
        kind,
        category: fields.text("category")?.map_or("custom".into(), normal),
        description: fields.text("description")?.unwrap_or_default().to_owned(),
        density: fields.number("density", 0.0..=1.0)?.unwrap_or(usual_density).abs() as f32,
        key: colour,
        colour,
        tags,
    })
}

fn colour(field: &Field, text: &str) -> Result<Rgb> {
    text.parse().map_err(|error| field.place.error(error))
}

fn shades(fields: &Fields) -> Result<[Rgb; SHADES]> {
    let field = fields.get("colours").map_or_else(|| fields.require("colour"), Ok)?;
    match field.texts()?[..] {
        [one] => Ok(colour(field, one)?.varied()),
        [first, second] => Ok(colour(field, first)?.blended(colour(field, second)?)),
        _ => Err(field.expected("one colour, or a list of two")),
    }
}

/// Takes the keys that are given, then finds a free one near the colour of each other material.
fn assign_keys(materials: &mut [Material], definitions: &[(String, Fields)]) -> Result<()> {
    let mut taken = vec![(Rgb(0, 0, 0), "air"), (Rgb(255, 255, 255), "air")];
    let mut given: Vec<_> =
        definitions.iter().enumerate().filter_map(|(at, it)| Some((at, it.1.get("key")?))).collect();
    // The later file is the one to blame for a clash.
    given.sort_by_key(|(_, field)| !field.place.is_in(super::BUILT_IN));
    for (index, field) in given {
        let (key, name) = (colour(field, field.text()?)?, definitions[index].0.as_str());
        if let Some((_, owner)) = taken.iter().find(|known| known.0 == key && known.1 != name) {
            return Err(field.place.error(format!("duplicate key: {key} already belongs to `{owner}`")));
        }
        materials[index].key = key;
        taken.push((key, name));
    }
    for (material, (name, _)) in
        materials.iter_mut().zip(definitions).filter(|(_, it)| it.1.get("key").is_none())
    {
        let near = material.colour.pixel();
        let free = |key: &Rgb| taken.iter().all(|known| known.0 != *key);
        material.key =
            (0..).map(|flip| Rgb::from_pixel(near ^ flip)).find(free).expect("keys outnumber materials");
        taken.push((material.key, name));
    }
    Ok(())
}

fn traits(material: &Material, fields: &Fields, all: &[Material]) -> Result<Traits> {
    let named = |key| fields.get(key).map(|field| find(field, field.text()?, all)).transpose();
    // As a product that may be left out, air is the same as nothing.
    let product = |key| Ok(named(key)?.filter(|&id| id != all[0].rank));
    let unit = |key, default| Ok::<_, Error>(fields.number(key, 0.0..=1.0)?.unwrap_or(default));
    let byte = |key, default| unit(key, default).map(|share| (share * 255.0).ceil() as u8);
    let heat = |key| Ok::<_, Error>(fields.number(key, CELSIUS)?.map(heat_of));
    let sometimes = |key, odds| Ok::<_, Error>(product(key)?.zip(Some(Odds::new(unit(odds, 1.0)?))));
    let latent = (fields.number("latent_heat", 0.0..=4000.0)?.unwrap_or(0.0) * f64::from(DEGREE)) as u32;
    let transition = |at, into| match (heat(at)?, named(into)?) {
        (Some(at), Some(into)) => Ok(Some(Transition { at, into, latent })),
        (None, None) => Ok(None),
        _ => Err(fields.place.error(format!("`{at}` and `{into}` go together"))),
    };
    let ignition = heat("ignites_at")?;
    let burning = Burning {
        at: ignition.unwrap_or(0),
        heat: heat("burn_temperature")?.unwrap_or(heat_of(800.0)).max(ignition.unwrap_or(0)),
        rate: (255 * 256 / fields.whole("burn_ticks", 1..=60_000)?.unwrap_or(100)) as u32,
        needs_air: fields.flag("needs_air", true)?,
        flame: product("flame")?,
        smoke: product("smoke")?,
        residue: sometimes("residue", "residue_chance")?,
        blast_radius: fields.whole("blast_radius", 0..=64)?.unwrap_or(0) as u8,
    };
    let lifetime = fields.whole("lifetime", 0..=1_000_000)?.filter(|&ticks| ticks > 0);
    let decay = sometimes("decays_into", "decay_chance")?;
    let conductions =
        [("always", Conduction::Always), ("pressed", Conduction::Pressed), ("hot", Conduction::Hot)];
    // Degrees to slope by a table, since `tan` may round differently on another platform.
    let repose = fields.number("repose", 45.0..=70.0)?.unwrap_or(45.0);
    let slopes = [256.0, 305.0, 366.0, 443.0, 549.0, 703.0, 703.0];
    let (step, part) = (((repose - 45.0) / 5.0) as usize, (repose - 45.0) % 5.0 / 5.0);
    let capacity = fields.number("heat_capacity", 1.0..=50.0)?.unwrap_or(1.0);
    let traits = Traits {
        density: (f64::from(material.density) * 10_000.0).round() as u32,
        fluidity: Odds::new((1.0 - unit("viscosity", 0.0)?).max(1.0 / 256.0)),
        slope: (slopes[step] + (slopes[step + 1] - slopes[step]) * part) as u32,
        hardness: byte("hardness", if material.kind == Kind::Solid { 0.3 } else { 0.02 })?,
        debris: product("debris")?,
        rest: heat("temperature")?.unwrap_or(AMBIENT),
        // Never 0, which is how the heat rule marks a dormant cell.
        conductivity: byte("conductivity", 0.1)?.max(1),
        warming: if material.kind == Kind::Air { 0 } else { (255.0 / capacity) as u8 },
        heated: transition("melts_at", "melts_into")?.or(transition("boils_at", "boils_into")?),
        cooled: transition("freezes_at", "freezes_into")?.or(transition("condenses_at", "condenses_into")?),
        burning: ignition.map(|_| burning),
        ageing: lifetime
            .map(|ticks| Ageing { step: Odds::new((SHADES as f64 - 1.5) / ticks as f64), into: decay }),
        igniting: fields.flag("igniting", false)?,
        conduction: fields.get("conducts").map(|field| field.choice(&conductions)).transpose()?,
        pulse: fields.whole("pulse", 10..=1_000_000)?.unwrap_or(0) as u32,
        spark_heat: (fields.number("spark_heat", -4000.0..=4000.0)?.unwrap_or(0.0) * f64::from(DEGREE))
            as i32,
        spark_ignites: fields.flag("spark_ignites", false)?,
        source: fields.flag("source", false)?,
        shades: shades(fields)?.map(Rgb::pixel),
        opacity: byte("opacity", 1.0)?,
        glow: byte("glow", 0.0)?,
        ..Traits::inert(material.id, material.kind)
    };
    check(&traits, fields)?;
    Ok(traits)
}

/// Refuses combinations that would do nothing, or never come to rest.
fn check(traits: &Traits, fields: &Fields) -> Result<()> {
    let refuse = |keys: &[&str], cause: &str| match keys.iter().find_map(|key| fields.get(key)) {
        Some(field) => Err(field.place.error(format!("`{}` {cause}", field.key))),
        None => Ok(()),
    };
    if traits.kind != Kind::Solid && (traits.conduction.is_some() || traits.pulse > 0 || traits.source) {
        refuse(&["conducts", "pulse", "source"], "is for solids only")?;
    }
    if traits.burning.is_none() {
        refuse(
            &["blast_radius", "burn_ticks", "burn_temperature", "flame", "residue"],
            "needs `ignites_at`",
        )?;
    }
    if traits.source && (traits.burning.is_some() || traits.heated.or(traits.cooled).is_some()) {
        refuse(&["source"], "cannot go with burning or a change of phase")?;
    }
    if traits.heated.is_some_and(|change| change.at < traits.rest) {
        refuse(&["melts_at", "boils_at"], "is below the material's own `temperature`")?;
    }
    if traits.cooled.is_some_and(|change| change.at > traits.rest) {
        refuse(&["freezes_at", "condenses_at"], "is above the material's own `temperature`")?;
    }
    Ok(())
}
