//! `run`, `materials` and `bench`.

use serde_json::json;

use crate::Desk;

#[test]
fn run_reports_exact_totals_and_one_hash() {
    let desk = Desk::new();
    let report = desk.json("run dam-100 --ticks 5000 --until-asleep --threads 3");
    assert_eq!(
        [&report["totals"], &report["awake_chunks"], &report["loaded_chunks"], &report["threads"]],
        [&json!({"water": 5000}), &json!(0), &json!(4), &json!(3)]
    );
    assert!(report["tick"].as_u64().unwrap() < 5000 && report["ms_per_tick"].as_f64().unwrap() > 0.0);
    let portable = desk.json("run dam-100 --ticks 5000 --until-asleep --threads 1 --simd off");
    assert_eq!((&portable["hash"], &portable["simd"]), (&report["hash"], &json!("off")));
    assert_eq!(desk.json("run dam-100 --ticks 0 --region -5,0,15,10")["totals"], json!({"water": 100}));
}

#[test]
fn run_writes_a_picture_an_animation_and_a_map_that_a_scene_can_place() {
    let desk = Desk::new();
    let report =
        desk.json("run mix-80 --ticks 5000 --until-asleep --png p.png --gif a.gif --map m.png --zoom 2");
    let picture = png::Decoder::new(std::io::Cursor::new(desk.read("p.png"))).read_info().unwrap();
    assert_eq!(picture.info().size(), (160, 160));
    let animation = gif::Decoder::new(std::io::Cursor::new(desk.read("a.gif"))).unwrap();
    assert!(animation.into_iter().map(Result::unwrap).count() > 5);
    desk.write("s.toml", "size = [99, 99]\n[[edit]]\ntool = 'image'\nat = [9, 9]\nfile = 'm.png'");
    for scene in ["m.png", "s.toml"] {
        assert_eq!(desk.json(&format!("run {scene} --ticks 0"))["totals"], report["totals"]);
    }
    assert_eq!(
        desk.json("run m.png --ticks 0 --key #deb887=salt")["totals"]["salt"],
        report["totals"]["sand"]
    );
}

#[test]
fn run_says_when_a_map_leaves_out_particles() {
    let desk = Desk::new();
    let messages = |args: &str| String::from_utf8(desk.command(args).output().unwrap().stderr).unwrap();
    let flying = desk.json("run mix-80 --ticks 5")["particles"].as_u64().unwrap();
    assert!(messages("run mix-80 --ticks 5 --map m.png").contains(&format!("in flight ({flying})")));
    assert_eq!(messages("run mix-80 --ticks 0 --map m.png"), "");
}

#[test]
fn run_leaves_its_input_alone_unless_told_to_save_there() {
    let desk = Desk::new();
    desk.json("run mix-100 --ticks 10 --save w.grainfall");
    let before = desk.read("w.grainfall");
    assert_eq!(desk.json("run w.grainfall --ticks 15")["hash"], desk.json("run mix-100 --ticks 25")["hash"]);
    assert!(desk.read("w.grainfall") == before);
    desk.json("run w.grainfall --ticks 15 --save w.grainfall");
    assert_eq!(desk.json("run w.grainfall --ticks 0")["tick"], 25);
}

#[test]
fn bad_input_gets_a_message() {
    let desk = Desk::new();
    desk.write("bad.toml", "[[material]]\nname = 'x'\nparent = 'snad'");
    for (args, cause) in [
        ("run damm", "did you mean `dam`?"),
        ("run missing.toml", "missing.toml"),
        ("run dam --threads 0", "threads"),
        ("run dam --max-fall 99", "max-fall"),
        ("run dam --region 1,2,3", "four whole numbers"),
        ("run dam --png nowhere/p.png", "no such folder"),
        ("run dam-99999", "16384"),
        ("materials --materials bad.toml", "bad.toml:3: unknown material `snad`"),
        ("bench --scenes endless", "not a closed box"),
        ("--size 9x9 run dam", "command first"),
    ] {
        desk.refuses(args, cause);
    }
    if cfg!(target_os = "linux") {
        desk.refuses("", "grainfall run");
    }
}

#[test]
fn materials_are_listed_and_the_manuals_table_is_current() {
    let desk = Desk::new();
    let listed = desk.json("materials");
    let steel = listed.as_array().unwrap().iter().find(|it| it["name"] == "steel").unwrap();
    assert_eq!((&steel["kind"], &steel["key"]), (&json!("solid"), &json!("#808080")));
    let water = listed.as_array().unwrap().iter().find(|it| it["name"] == "water").unwrap();
    let boils = json!({"verb": "boils", "celsius": 100.0, "with": [], "into": ["steam"]});
    assert!(water["facts"].as_array().unwrap().contains(&boils) && water["tags"][0].is_string());
    let manual =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/materials.md")).unwrap();
    let table = desk.text("materials --markdown");
    assert!(
        manual.replace('\r', "").ends_with(&table),
        "end docs/materials.md with `grainfall materials --markdown`"
    );
}

#[test]
fn material_files_of_one_name_both_apply() {
    let desk = Desk::new();
    for (folder, name) in [("a", "sand"), ("b", "salt")] {
        std::fs::create_dir(desk.path(folder)).unwrap();
        desk.write(&format!("{folder}/m.toml"), &format!("[[material]]\nname = '{name}'\ndensity = 0.75"));
    }
    let listed = desk.json("materials --materials a/m.toml --materials b/m.toml");
    for name in ["sand", "salt"] {
        assert_eq!(listed.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["density"], 0.75);
    }
}

#[test]
fn bench_compares_threads_and_the_baseline_and_plots() {
    let desk = Desk::new();
    let report = desk.json("bench --scenes mix-128 --threads 2,300 --ticks 3 --repeats 1 --svg plot.svg");
    let (cores, ceilings) = (report["cores"].as_u64().unwrap(), report["ceilings"].as_array().unwrap());
    assert_eq!(ceilings.len(), [2, 300].into_iter().filter(|&threads| threads <= cores).count());
    assert!(ceilings.iter().all(|it| it["speed_up"].as_f64().unwrap() > 0.0));
    let series = &report["strong"][0];
    assert!(
        series["hashes_match"] == true
            && series["runs"][1]["threads"] == 2
            && series["runs"][0]["speed_up"] == 1.0
    );
    assert!(series["runs"][0]["times_baseline"].as_f64().unwrap() > 0.0);
    assert!(report["warnings"][0].as_str().unwrap().contains("exceed"));
    assert!(String::from_utf8(desk.read("plot.svg")).unwrap().contains("mix-128"));
}

#[test]
fn bench_counts_only_cells_that_are_simulated() {
    let report = Desk::new().json("bench --scenes mix-128,settled-128 --threads 1 --ticks 20 --repeats 1");
    let share = |series: usize| {
        let figure = |name: &str| report["strong"][series]["runs"][0][name].as_f64().unwrap();
        figure("cells_per_second") * figure("ms_per_tick") / 1e3 / (128.0 * 128.0)
    };
    assert!(share(0) > 0.5 && share(1) < 0.25, "{} {}", share(0), share(1));
}
