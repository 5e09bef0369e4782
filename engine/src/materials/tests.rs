//! Files of release 1 under stand-ins for later catalogues. The fixtures were written by release 1.

use std::path::{Path, PathBuf};

use super::{Kind, Materials, Rgb};
use crate::{CellRect, Edit, Options, Scene, Stamp, World};

/// It takes the name `lamp`, the key of `jelly`, the key that `moss` is given, and the tag `alkali`.
const SECOND: &str = "
    material = [
        { name = 'lamp', kind = 'solid', colour = 'yellow', key = '#ffee01', density = 0.77, tags = ['bulb'] },
        { name = 'lit lamp', parent = 'lamp', key = '#ffee02', lifetime = 2, decays_into = 'lamp' },
        { name = 'molten iron', parent = 'lava', key = '#2040ff', freezes_into = 'iron' },
        { name = 'lye', kind = 'solid', colour = 'white', key = '#123456', tags = ['alkali'] },
        { name = 'fish', parent = 'wood', key = '#edd0a8', debris = 'roe' },
        { name = 'roe', parent = 'sand', key = '#ff8001' },
        { name = 'iron', melts_at = 1300, melts_into = 'molten iron' },
        { name = 'sand', colour = 'tan' },
    ]
    reaction = [
        { inputs = ['lamp', 'water'], outputs = ['same', 'oil'] },
        { inputs = ['tag:alkali', 'steel'], outputs = ['same', 'gold'] },
        { inputs = ['tag:bulb', 'glass'], outputs = ['same', 'gold'] },
    ]";

const THIRD: &str = "material = [
    { name = 'shard', parent = 'gravel', key = '#00c001' },
    { name = 'lamp', colour = 'orange', debris = 'shard', melts_at = 500, melts_into = 'molten glass' },
]";

fn later() -> Materials {
    Materials::with_later(&[SECOND, THIRD]).unwrap()
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/crowded").join(name)
}

fn named(materials: &Materials) -> Materials {
    materials.with_file(fixture("named.toml")).unwrap()
}

fn crowded(materials: &Materials) -> Materials {
    named(materials).with_file(fixture("filler.toml")).unwrap()
}

fn with(text: &str) -> Materials {
    later().with_toml("mine.toml", text).unwrap()
}

/// A file that leaves this many slots for later built-ins.
fn leaving(room: usize) -> String {
    (room..171).map(|index| format!("[[material]]\nname = 'grit {index}'\nparent = 'sand'\n")).collect()
}

fn options(materials: &Materials) -> Options {
    Options::new().threads(1).materials(materials.clone())
}

fn newcomers(materials: &Materials) -> Vec<&str> {
    materials.iter().skip(84).map(|it| it.name()).filter(|name| !name.starts_with("grit")).collect()
}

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

fn name_at(world: &World, at: (i32, i32)) -> &str {
    world.materials()[world.get(at).unwrap().material].name()
}

fn total(world: &World, name: &str) -> f64 {
    world.totals(world.bounds()).unwrap().of(world.materials().id(name).unwrap()).cells()
}

/// The names in `map.png`, from the left.
fn row() -> Vec<String> {
    let first = ["lamp", "jelly", "moss", "hot iron", "soot"].map(String::from);
    first.into_iter().chain((0..166).map(|index| format!("dust {index}"))).collect()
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
fn a_crowded_world_and_scene_play_as_without_later_catalogues() {
    for (scene, custom) in [("world.grainfall", Clone::clone as fn(&_) -> _), ("scene.toml", crowded)] {
        let [old, new] = [Materials::with_later(&[]).unwrap(), later()].map(|built_in| {
            let mut scene = Scene::open(fixture(scene), &options(&custom(&built_in))).unwrap();
            assert_eq!((0..171).map(|x| name_at(&scene.world, (x, 11))).collect::<Vec<_>>(), row());
            (0..40).for_each(|_| scene.world.step().unwrap());
            scene
        });
        assert_eq!(["lamp", "moss"].map(|name| total(&new.world, name)), [9.0, 3.0]);
        assert_eq!(old.world.hash().unwrap(), new.world.hash().unwrap());
        assert!(old.notes.is_empty());
        assert!(
            new.notes.iter().any(|note| note.contains("give way: lit lamp, molten iron")),
            "{:?}",
            new.notes
        );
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

#[test]
fn handles_stay_valid_and_never_paint_another_material() {
    let built_in = later();
    let materials = crowded(&built_in);
    assert!(built_in.iter().all(|material| materials[material.id()].name() == material.name()));
    let mut world = World::boxed(8, 8, &options(&materials)).unwrap();
    assert!(world.set((0, 0), built_in.id("fish").unwrap()).unwrap_err().to_string().contains("no room"));
    assert!(materials.id("fish").unwrap_err().to_string().contains("no room"));
    world.set((0, 0), materials.id("dust 165").unwrap()).unwrap();
    assert_eq!(world.copy(world.bounds()).unwrap().name_at(0, 0), Some("dust 165"));
}

#[test]
fn a_scene_or_map_brings_back_what_it_uses() {
    let materials = with(&leaving(2));
    let text = "size = [8, 8]\nedit = [
        { tool = 'rect', from = [0, 7], to = [1, 7], material = 'lye' },
        { tool = 'rect', from = [4, 7], to = [6, 7], material = 'shard', tick = 2 },
    ]";
    let mut world = Scene::from_toml("s.toml", text, &options(&materials)).unwrap().world;
    (0..2).for_each(|_| world.step().unwrap());
    assert_eq!(newcomers(world.materials()), ["lye", "shard"]);
    assert_eq!([total(&world, "lye"), total(&world, "shard")], [2.0, 3.0]);
    assert!(world.set((0, 0), materials.id("lamp").unwrap()).is_err());

    let map = Scene::open(fixture("painted.png"), &options(&materials)).unwrap();
    assert_eq!(name_at(&map.world, (0, 0)), "molten iron");
    assert!(map.notes.iter().any(|note| note.contains("give way: lit lamp, lye")), "{:?}", map.notes);
}

#[test]
fn a_world_keeps_what_it_holds_near_or_far() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w.grainfall");
    let mut world = World::endless(&options(&later())).unwrap();
    let [near, far] = [(0, -400), (90_000, -900)];
    world.apply(&Edit::view(CellRect::centred(near, 8, 8))).unwrap();
    world.set(near, world.materials().id("lye").unwrap()).unwrap();
    world.set(far, world.materials().id("fish").unwrap()).unwrap();
    world.save_to(&path).unwrap();

    let hash = world.hash().unwrap();
    let error = world.apply(&Edit::materials(&with(&leaving(1)))).unwrap_err().to_string();
    assert!(error.contains("no room") && world.hash().unwrap() == hash, "{error}");
    drop(world);
    let error = World::open(&path, &options(&with(&leaving(0)))).unwrap_err().to_string();
    assert!(error.contains("no room for the built-in `lye`"), "{error}");

    let mut world = World::open(&path, &options(&with(&leaving(3)))).unwrap();
    assert_eq!(newcomers(world.materials()), ["lye", "fish", "roe"]);
    world.save_to(&path).unwrap();
    let hash = world.hash().unwrap();
    drop(world);
    let world = World::open(&path, &options(&later())).unwrap();
    assert_eq!(newcomers(world.materials()), ["lye", "fish", "roe"]);
    assert_eq!([name_at(&world, near), name_at(&world, far)], ["lye", "fish"]);
    assert_eq!(world.hash().unwrap(), hash);
}

#[test]
fn a_reload_can_take_a_name_that_the_world_holds() {
    let mut world = World::boxed(8, 8, &options(&later())).unwrap();
    let lamp = world.materials().id("lamp").unwrap();
    world.set((1, 1), lamp).unwrap();
    world.apply(&Edit::materials(&named(world.materials()))).unwrap();
    assert!(world.get((1, 1)).is_some_and(|cell| cell.material == lamp && cell.kind == Kind::Powder));
    let emptied = world.materials().with_toml("named.toml", "").unwrap();
    assert_eq!(emptied[lamp].kind(), Kind::Powder);
}
