//! A set of materials, and the sets that can be made from it.

use std::{
    collections::BTreeSet,
    fmt,
    ops::Index,
    path::Path,
    sync::{Arc, LazyLock},
};

use super::{
    MAX_BUILT_IN, Material, MaterialId,
    catalogue::{Catalogue, LATER},
    compile,
    files::Files,
    layer::{Layer, no_room},
    notes,
    plan::{Lineage, Plan},
    tables::{Id, Tables, Traits},
};
use crate::base::{
    digest::Digest,
    error::{Error, Result, unknown},
    fields::normal,
};

/// The name under which the later built-ins that were kept are stored among the files, one to a line.
const KEPT: &str = "<kept>";

/// A checked set of materials and reactions. Cloning is cheap, and the default is the built-in set.
///
/// ```
/// use grainfall::{Kind, Materials};
///
/// let materials = Materials::default().with_toml(
///     "mine.toml",
///     r#"
///     [[material]]
///     name = "ink"
///     parent = "water"
///     colour = "midnightblue"
///     "#,
/// )?;
/// assert_eq!(materials[materials.id("Ink")?].kind(), Kind::Liquid);
/// # Ok::<(), grainfall::Error>(())
/// ```
#[derive(Clone)]
pub struct Materials(Arc<Compiled>);

/// All that a set is made from.
#[derive(Clone)]
struct Recipe {
    catalogue: Arc<Catalogue>,
    files: Files,
    /// Later built-ins that a world used when slots ran short.
    kept: Vec<String>,
    lineage: Lineage,
}

struct Compiled {
    recipe: Recipe,
    /// By handle, with those that have given way.
    list: Vec<Material>,
    /// Those that have a slot: the built-in ones, then the user's.
    listed: Vec<MaterialId>,
    by_name: ahash::AHashMap<String, MaterialId>,
    /// How many slots there are for later built-ins.
    room: usize,
    notes: Vec<String>,
    tables: Tables,
}

impl Recipe {
    fn bare(catalogue: Arc<Catalogue>) -> Self {
        Self { catalogue, files: Files::default(), kept: Vec::new(), lineage: Lineage::default() }
    }

    fn compile(self) -> Result<Materials> {
        let Plan { entries, reactions, lineage, room } =
            Plan::new(&self.catalogue, &self.files.layers, &self.kept, &self.lineage)?;
        let (mut list, tables) = compile::compile(&entries, &reactions, &self.catalogue.tags)?;
        let notes = notes::write(&self.catalogue, &lineage.own, &entries, &list);
        let listed = list.iter().filter(|material| material.rank.is_some()).map(Material::id).collect();
        let by_name = list.iter().map(|material| (material.name.clone(), material.id)).collect();
        list.sort_by_key(Material::id);
        let recipe = Self { lineage, ..self };
        Ok(Materials(Arc::new(Compiled { recipe, list, listed, by_name, room, notes, tables })))
    }
}

impl Default for Materials {
    fn default() -> Self {
        static SET: LazyLock<Materials> = LazyLock::new(|| {
            Materials::with_later(LATER)
                .unwrap_or_else(|error| panic!("the built-in materials are tested: {error}"))
        });
        SET.clone()
    }
}

impl Materials {
    /// Release 1's catalogue, and these after it. Public only for tests, and no part of the API.
    #[doc(hidden)]
    pub fn with_later(catalogues: &[&str]) -> Result<Self> {
        Recipe::bare(Arc::new(Catalogue::new(catalogues)?)).compile()
    }

    /// This set with the definitions in `text` added, or overriding those of the same name.
    ///
    /// `file` names the text in errors. Text with a `file` that was given before takes the place of the
    /// earlier text, except that no custom material ever goes away: a world may still hold it.
    pub fn with_toml(&self, file: &str, text: &str) -> Result<Self> {
        self.with_layer(Layer::parse_typed(file, text)?)
    }

    /// Like [`with_toml`](Self::with_toml), from a file. Files of one name in different folders all apply.
    pub fn with_file(&self, path: impl AsRef<Path>) -> Result<Self> {
        self.with_layer(self.0.recipe.files.read(path.as_ref())?)
    }

    fn with_layer(&self, layer: Layer) -> Result<Self> {
        let mut recipe = self.0.recipe.clone();
        recipe.files.add(layer, &recipe.catalogue);
        recipe.compile()
    }

    /// The handle of the material with this name, in any letter case.
    ///
    /// A built-in that has given way has one too, unless custom materials fill every slot. A world takes
    /// it back, in place of one that it does not use, when an edit needs it.
    pub fn id(&self, name: &str) -> Result<MaterialId> {
        match self.0.by_name.get(name).or_else(|| self.0.by_name.get(&normal(name))) {
            Some(&id) if self.is_usable(&self[id]) => Ok(id),
            Some(&id) => Err(Error::Invalid(no_room(self[id].name()))),
            None => Err(Error::Invalid(unknown("material", &normal(name), self.iter().map(Material::name)))),
        }
    }

    /// The one with exactly this name, if it has a slot.
    pub(crate) fn slotted(&self, name: &str) -> Option<&Material> {
        self.0.by_name.get(name).map(|&id| &self[id]).filter(|it| it.rank.is_some())
    }

    /// Every material, air first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Material> {
        self.0.listed.iter().map(|&id| &self[id])
    }

    /// Lines for the user about built-in materials that have given up a name, key or slot to custom ones.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    fn is_usable(&self, material: &Material) -> bool {
        material.rank.is_some() || self.0.room > 0
    }

    /// Every material that has a slot or could be given one.
    #[cfg(feature = "image")]
    pub(crate) fn usable(&self) -> impl Iterator<Item = &Material> {
        self.0.list.iter().filter(|material| self.is_usable(material))
    }

    /// The material for a colour that is no key. Later built-ins never are, or old maps would change.
    #[cfg(feature = "image")]
    pub(crate) fn nearest(&self, colour: super::Rgb) -> MaterialId {
        let candidates = self.iter().filter(|material| !material.is_exact);
        candidates
            .min_by_key(|material| material.key.distance_squared(colour))
            .map_or(MaterialId::AIR, Material::id)
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.0.tables
    }

    /// The material of a handle. Unlike indexing, it does not panic if this set has none of that name.
    pub fn get(&self, id: MaterialId) -> Result<&Material> {
        let list = &self.0.list;
        let place = || list.binary_search_by_key(&id, Material::id).ok();
        let material = list.get(id.0 as usize).filter(|it| it.id == id).or_else(|| list.get(place()?));
        material.ok_or_else(|| Error::Invalid("the material handle is from another set of materials".into()))
    }

    pub(crate) fn rank(&self, id: MaterialId) -> Result<Id> {
        let material = self.get(id)?;
        material.rank.ok_or_else(|| Error::Invalid(no_room(&material.name)))
    }

    /// The rank of every handle. Those that have none count as air.
    pub(crate) fn ranks(&self) -> impl Fn(MaterialId) -> Id {
        let rank = |id| self.get(id).ok().and_then(|it| it.rank).unwrap_or(self.tables().air);
        let mut built_in = [self.tables().air; MAX_BUILT_IN];
        for material in self.iter().filter(|it| it.id.0 < MAX_BUILT_IN as u32) {
            built_in[material.id.0 as usize] = rank(material.id);
        }
        move |id| built_in.get(id.0 as usize).copied().unwrap_or_else(|| rank(id))
    }

    /// Adds all that the rules and a game can know of each material, but for its looks.
    pub(crate) fn hash(&self, digest: &mut Digest) {
        for (id, material) in
            (0..self.iter().len()).map(|id| (id as Id, &self[self.tables()[id as Id].handle]))
        {
            let traits = Traits { shades: [0; _], texture: None, ..self.tables()[id].clone() };
            digest.text(&format!("{} {:?} {traits:?}", material.name, material.tags));
            digest.value(&material.game.clone().into());
        }
    }

    pub(crate) fn name_of(&self, id: Id) -> &str {
        self[self.tables()[id].handle].name()
    }

    /// Whether no built-in has given way.
    pub(crate) fn is_complete(&self) -> bool {
        self.0.listed.len() == self.0.list.len()
    }

    pub(crate) fn has_given_way(&self, id: MaterialId) -> bool {
        self.get(id).is_ok_and(|material| material.rank.is_none())
    }

    /// This set with a slot for each of `used`, for which other later built-ins give way.
    pub(crate) fn keeping(&self, used: &BTreeSet<MaterialId>) -> Result<Self> {
        if !used.iter().any(|&id| self.has_given_way(id)) {
            return Ok(self.clone());
        }
        let mut recipe = self.0.recipe.clone();
        let names = used.iter().filter_map(|&id| self.get(id).ok()).map(|material| material.name.clone());
        recipe.kept = names.filter(|name| recipe.catalogue.newcomer(name).is_some()).collect();
        let set = recipe.compile()?;
        match used.iter().find(|&&id| set.has_given_way(id)) {
            Some(&id) => Err(Error::Invalid(no_room(set[id].name()))),
            None => Ok(set),
        }
    }

    /// The name and text of every file on top of the built-in set.
    pub(crate) fn custom(&self) -> Vec<(String, String)> {
        let Recipe { files, kept, .. } = &self.0.recipe;
        let kept = (!kept.is_empty()).then(|| (KEPT.to_owned(), kept.join("\n")));
        files.layers.iter().map(|layer| (layer.file.clone(), layer.to_toml())).chain(kept).collect()
    }

    /// This set with the result of [`custom`](Self::custom) on top.
    pub(crate) fn with_custom(&self, custom: &[(String, String)]) -> Result<Self> {
        Self::add_custom(self.0.recipe.clone(), custom)
    }

    /// The built-in materials of this set, with only the result of [`custom`](Self::custom) on top.
    pub(crate) fn with_only(&self, custom: &[(String, String)]) -> Result<Self> {
        Self::add_custom(Recipe::bare(self.0.recipe.catalogue.clone()), custom)
    }

    fn add_custom(mut recipe: Recipe, custom: &[(String, String)]) -> Result<Self> {
        let mut layers = Vec::new();
        for (file, text) in custom {
            if file == KEPT {
                recipe.kept = text.lines().map(normal).collect();
            } else {
                layers.push(Layer::parse(file, text)?);
            }
        }
        recipe.files.add_all(layers, &recipe.catalogue);
        recipe.compile()
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Index<MaterialId> for Materials {
    type Output = Material;

    /// Panics if this set has no material of that name.
    fn index(&self, id: MaterialId) -> &Material {
        self.get(id).unwrap_or_else(|error| panic!("{error}"))
    }
}

impl fmt::Debug for Materials {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter().map(Material::name)).finish()
    }
}
