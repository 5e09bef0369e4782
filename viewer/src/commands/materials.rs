//! `grainfall materials`.

use anyhow::Result;
use grainfall::{Fact, Material, MaterialId, Materials};
use serde_json::json;

use crate::base::console;

pub fn list(materials: &Materials, json: bool, markdown: bool) -> Result<()> {
    materials.notes().iter().for_each(console::tell);
    let rows = |row: &dyn Fn(&Material) -> String| materials.iter().map(row).collect::<Vec<_>>().join("\n");
    let text = if json {
        let names = |ids: &[MaterialId]| ids.iter().map(|&id| materials[id].name()).collect::<Vec<_>>();
        let fact = |it: &Fact| json!({"verb": it.verb, "celsius": it.celsius, "with": names(&it.with), "into": names(&it.into)});
        let object = |it: &Material| {
            json!({
                "name": it.name(),
                "kind": it.kind().to_string(),
                "key": it.key().to_string(),
                "category": it.category(),
                "density": (f64::from(it.density()) * 1e4).round() / 1e4,
                "colour": it.colour().to_string(),
                "description": it.description(),
            "tags": it.tags(),
            "facts": materials.facts(it.id()).iter().map(fact).collect::<Vec<_>>(),
            })
        };
        serde_json::to_string_pretty(&materials.iter().map(object).collect::<Vec<_>>())?
    } else if markdown {
        let cell = |text: &str| text.replace('|', "\\|").replace('\n', " ");
        let row = |it: &Material| {
            let [name, category, description] = [it.name(), it.category(), it.description()].map(cell);
            format!(
                "| {name} | {} | {category} | {} | `{}` | {description} |",
                it.kind(),
                it.density(),
                it.key()
            )
        };
        format!(
            "| Name | Kind | Category | Density | Key | What it does |\n|---|---|---|---|---|---|\n{}",
            rows(&row)
        )
    } else {
        rows(&|it| {
            format!("{:16} {:7} {} {:<6} {}", it.name(), it.kind(), it.key(), it.density(), it.description())
        })
    };
    console::print(&text)
}
