//! Material files and maps of release 1 under stand-ins for later catalogues.
//!
//! Tests that make a `World` are in `tests/suite`. One here would have the whole engine optimised a second time.

#[path = "../../../tests/suite/catalogues/stand_in.rs"]
mod stand_in;

use stand_in::{SECOND, crowded, fixture, later, leaving, named, newcomers, row, with};

use super::{Kind, Materials, Rgb, tables::Id};
use crate::Stamp;

fn key(materials: &Materials, name: &str) -> String {
    materials[materials.id(name).unwrap()].key().to_string()
}

fn traits<'a>(materials: &'a Materials, name: &str) -> &'a super::tables::Traits {
    &materials.tables()[materials.rank(materials.id(name).unwrap()).unwrap()]
}

fn melts_into<'a>(materials: &'a Materials, name: &str) -> Option<&'a str> {
    traits(materials, name).heated.map(|change| materials.name_of(change.into))
}

fn reacts(materials: &Materials, first: &str, second: &str) -> bool {
    let second = materials.rank(materials.id(second).unwrap()).unwrap();
    traits(materials, first).reactions.iter().any(|reaction| reaction.partners.contains(second))
}

#[test]
fn a_catalogue_adds_amends_and_reacts() {
    let materials = later();
    assert_eq!(newcomers(&materials), ["lamp", "lit lamp", "molten iron", "lye", "fish", "roe", "shard"]);
    assert_eq!(melts_into(&materials, "iron"), Some("molten iron"));
    assert!(reacts(&materials, "lamp", "water") && reacts(&materials, "lye", "steel"));
    assert!(materials.notes().is_empty() && Materials::default().notes().is_empty());
    for mistake in ["{ name = 'sand', key = 'red' }", "{ name = 'keyless', parent = 'sand' }"] {
        let error = Materials::with_later(&[&format!("material = [{mistake}]")]).unwrap_err();
        assert!(error.to_string().contains("`key`"), "{error}");
    }
}

#[test]
fn a_map_keeps_its_given_and_chosen_keys() {
    let materials = crowded(&later());
    let (stamp, note) = Stamp::read_png(fixture("map.png"), &materials, &[]).unwrap();
    assert_eq!((0..171).map(|x| stamp.name_at(x, 0).unwrap()).collect::<Vec<_>>(), row());
    assert_eq!(note, None);

    let materials = named(&later());
    let keys = ["jelly", "lye", "moss", "fish"].map(|name| key(&materials, name));
    assert_eq!(keys, ["#123456", "#123457", "#edd0a8", "#edd0a9"]);
    assert!(materials.notes().iter().any(|note| note.contains("#123456") && note.contains("`lye`")));
}

#[test]
fn chosen_keys_go_by_age_even_under_a_built_in_name() {
    let text = "material = [{ name = 'grit', parent = 'sand' }, { name = 'lamp', parent = 'sand' }]";
    assert_eq!(["grit", "lamp"].map(|name| key(&with(text), name)), ["#edd0a8", "#edd0a9"]);
}

#[test]
fn later_keys_match_only_exactly() {
    let read = |materials: &Materials| {
        let (stamp, _) = Stamp::read_png(fixture("painted.png"), materials, &[]).unwrap();
        [0, 1, 2].map(|x| stamp.name_at(x, 0).unwrap().to_owned())
    };
    assert_eq!(read(&crowded(&later())), ["switch", "switch", "jelly"]);
    assert_eq!(read(&later())[..2], ["molten iron", "switch"]);
    let rekeyed = with("material = [{ name = 'roe', key = '#2042ff' }]");
    assert_eq!(read(&rekeyed)[..2], ["molten iron", "roe"]);
}

#[test]
fn a_users_name_inherits_nothing_from_a_later_built_in() {
    let materials = named(&later());
    let lamp = &materials[materials.id("lamp").unwrap()];
    assert_eq!((lamp.kind(), lamp.density(), lamp.key()), (Kind::Powder, 0.5, Rgb(0xf1, 0xce, 0x0f)));
    assert!(traits(&materials, "lamp").reactions.is_empty() && melts_into(&materials, "lamp").is_none());
    assert!(materials.notes()[0].ends_with("same name: lamp"));
    // The built-in's child is as it was, but does not turn into the user's.
    let lit = traits(&materials, "lit lamp");
    assert!(lit.kind == Kind::Solid && lit.ageing.is_none());

    let materials = with("material = [{ name = 'molten iron', parent = 'wax' }]");
    assert_eq!(melts_into(&materials, "iron"), Some("molten steel"));
}

#[test]
fn a_users_tag_is_not_a_later_catalogues() {
    let materials = named(&later());
    assert!(reacts(&materials, "jelly", "acid") && !reacts(&materials, "jelly", "steel"));
    assert!(reacts(&materials, "lye", "steel") && !reacts(&materials, "lye", "acid"));

    let materials = with(
        "material = [{ name = 'soda', parent = 'salt', tags = ['built-in:alkali'] }]
         reaction = [{ inputs = ['tag:alkali', 'oil'], outputs = ['same', 'wax'] }]",
    );
    assert!(reacts(&materials, "soda", "steel") && reacts(&materials, "lye", "oil"));
}

#[test]
fn a_catalogue_never_makes_a_users_file_wrong() {
    assert_eq!(melts_into(&named(&later()), "hot iron"), Some("molten steel"));
    let materials =
        with("material = [{ name = 'lamp', temperature = 900 }, { name = 'wood', kind = 'gas' }]");
    assert_eq!(melts_into(&materials, "lamp"), None);
    assert_eq!(traits(&materials, "fish").kind, Kind::Solid);
}

#[test]
fn users_amend_and_inherit_from_later_built_ins() {
    let text = "material = [{ name = 'lamp', density = 0.6 }, { name = 'torch lamp', parent = 'lamp' }]";
    let materials = with(text);
    assert_eq!(traits(&materials, "torch lamp").density, 6_000);
    assert!(reacts(&materials, "lamp", "water") && materials.notes().is_empty());
    let second = Materials::with_later(&[SECOND]).unwrap().with_toml("mine.toml", text).unwrap();
    assert_eq!(key(&materials, "torch lamp"), key(&second, "torch lamp"));
    // Unlike a material of the user's own, an amendment goes when its file is read again without it.
    assert_eq!(traits(&materials.with_toml("mine.toml", "").unwrap(), "lamp").density, 7_700);
}

#[test]
fn built_ins_give_way_from_the_end_and_with_what_they_need() {
    assert_eq!(newcomers(&with(&leaving(3))), ["lamp", "lit lamp", "molten iron"]);
    assert_eq!(newcomers(&with(&leaving(5))), ["lamp", "lit lamp", "molten iron", "lye", "roe"]);
    assert_eq!(melts_into(&with(&leaving(2)), "iron"), Some("molten steel"));

    let rule = "[[reaction]]\ninputs = ['fish', 'tag:alkali']\noutputs = ['air', 'same']\n";
    assert_eq!(newcomers(&with(&(leaving(2) + rule))), ["fish", "roe"]);
    let error = later().with_toml("mine.toml", &(rule.to_owned() + &leaving(0))).unwrap_err().to_string();
    assert!(error.starts_with("mine.toml:1: no room for the built-in `fish`"), "{error}");
}

/// Heat changes these for good, as it does in a kiln or a meltdown.
const BAKED: [&str; 10] = [
    "clay",
    "limestone",
    "concrete",
    "granite",
    "shale",
    "cactus",
    "frost fern",
    "glow berries",
    "uranium",
    "spent fuel",
];

#[test]
fn every_change_of_phase_has_its_way_back() {
    let materials = Materials::default();
    let tables = materials.tables();
    let cooled = |id: Id| tables[id].cooled.map_or(id, |change| change.into);
    let mixes_into = |a: Id, b: Id, id: Id| {
        tables[a].reactions.iter().any(|it| it.partners.contains(b) && it.outputs.contains(&Some(id)))
    };
    for material in materials.iter() {
        let (id, name) = (materials.rank(material.id()).unwrap(), material.name());
        let own = &tables[id];
        if let Some(change) = own.cooled {
            let back = tables[change.into].heated;
            assert!(back.is_some_and(|back| back.into == id && back.at >= change.at), "{name} never thaws");
        }
        if let Some(change) = own.heated.filter(|_| !BAKED.contains(&name)) {
            let comes_back = match change.also {
                Some(also) => {
                    [also, cooled(also)].into_iter().any(|liquid| mixes_into(change.into, liquid, id))
                }
                // A powder comes back as the solid that breaks into it.
                None => cooled(change.into) == id || tables[cooled(change.into)].debris == Some(id),
            };
            assert!(comes_back, "{name} does not come back");
        }
        if own.kind == Kind::Liquid {
            assert!(own.cooled.is_some() && (own.heated.is_some() || own.burning.is_some()), "{name}");
        }
    }
    for metal in ["steel", "iron", "copper", "gold", "sodium", "frozen mercury"] {
        let molten = traits(&materials, metal).heated.unwrap().into;
        assert_eq!((tables[molten].kind, materials.name_of(cooled(molten))), (Kind::Liquid, metal));
    }
}
