//! Imports run one way: down the layers that `lib.rs` and `main.rs` list, and never in a circle.
//!
//! A folder's `mod.rs` and the files in it are one unit, and may name each other.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

/// Names from the crate's root down.
type Module = Vec<String>;
type Sources = BTreeMap<Module, String>;

fn read(folder: &Path, module: &Module, sources: &mut Sources) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let child = [&module[..], &[name.into()]].concat();
        if path.is_dir() {
            read(&path, &child, sources);
        } else if path.extension().is_some_and(|it| it == "rs") && name != "tests" {
            let own = if ["mod", "lib", "main"].contains(&name) { module.clone() } else { child };
            sources.insert(own, std::fs::read_to_string(path).unwrap());
        }
    }
}

/// Every path that the code spells out, with the braces of `use` multiplied out.
fn paths(text: &str) -> Vec<Module> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
    let code: Vec<_> = code.lines().filter_map(|line| line.split("//").next()).collect();
    let spaced = code.join(" ").replace("::{", " ⟨ ").replace("::", " → ");
    let (mut found, mut prefixes, mut path) = (Vec::new(), Vec::<Module>::new(), Module::new());
    let mut joined = false;
    for piece in spaced.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
        if !word.is_empty() {
            if !std::mem::take(&mut joined) {
                found.push(std::mem::replace(&mut path, prefixes.last().cloned().unwrap_or_default()));
            }
            path.push(word.into());
        }
        match &piece[word.len()..] {
            "→" => joined = true,
            "⟨" => prefixes.push(std::mem::take(&mut path)),
            "}" => drop(prefixes.pop()),
            _ => {}
        }
    }
    found.into_iter().chain([path]).filter(|path| path.len() > 1).collect()
}

/// The file that a path in `from` leads to, through any re-exports.
fn resolve(sources: &Sources, from: &Module, path: &[String]) -> Option<Module> {
    let mut module = from.clone();
    for (index, name) in path.iter().enumerate() {
        let child = [&module[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            _ if sources.contains_key(&child) => module = child,
            _ if index == 0 => return None,
            _ => {
                let passed_on = paths(&sources[&module]).into_iter().find(|other| {
                    other.last() == Some(name) && sources.contains_key(&[&module[..], &other[..1]].concat())
                });
                return passed_on.map_or(Some(module.clone()), |other| resolve(sources, &module, &other));
            }
        }
    }
    Some(module)
}

fn faults(sources: &Sources) -> Vec<String> {
    // Between files or folders that stand side by side.
    let mut uses = BTreeSet::new();
    for (from, text) in sources {
        for to in paths(text).iter().filter_map(|path| resolve(sources, from, path)) {
            if let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) {
                uses.insert((from[..=fork].join("::"), to[..=fork].join("::")));
            }
        }
    }
    let root = &sources[&Module::new()];
    let layer = |name: &str| root.find(&format!("mod {name};"));
    let upwards = uses.iter().filter(|(from, to)| layer(from) < layer(to));
    let mut faults: Vec<_> = upwards.map(|(from, to)| format!("{from} uses {to}, above it")).collect();
    loop {
        let (users, used): (BTreeSet<_>, BTreeSet<_>) = uses.iter().cloned().unzip();
        let before = uses.len();
        uses.retain(|(from, to)| used.contains(from) && users.contains(to));
        if uses.len() == before {
            break;
        }
    }
    faults.extend(uses.iter().map(|(from, to)| format!("{from} uses {to}, in a circle")));
    faults
}

#[test]
fn imports_run_one_way() {
    for package in ["engine", "viewer"] {
        let mut sources = Sources::new();
        read(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(package).join("src"),
            &vec![],
            &mut sources,
        );
        assert!(sources.len() > 20);
        assert_eq!(faults(&sources), [""; 0], "{package}");
    }
}

#[test]
fn an_import_upwards_and_a_circle_are_caught() {
    let sources = [
        ("", "mod low; mod high;"),
        ("low", "fn f() { crate::high::g() }"),
        ("high", "mod a; mod b; use a::A;"),
        ("high a", "use crate::{high::{b::{B, C}}};"),
        ("high b", "use super::A;"),
    ];
    let sources =
        sources.map(|(name, text)| (name.split_whitespace().map(String::from).collect(), text.into()));
    assert_eq!(
        faults(&sources.into()),
        ["low uses high, above it", "high::a uses high::b, in a circle", "high::b uses high::a, in a circle"]
    );
}
