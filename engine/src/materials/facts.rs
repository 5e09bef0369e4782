//! What a material does, read from its tables, for a card or a search.

use super::{
    Kind, MaterialId, Materials,
    reaction::Reaction,
    tables::{AMBIENT, Heat, Id, IdSet, Tables, celsius_of},
    verbs::{Conduction, Nucleus},
};

/// One thing that a material does. See [`Materials::facts`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fact {
    /// Such as `melts`, `boils`, `freezes`, `condenses`, `burns`, `explodes`, `reacts` or `decays`.
    pub verb: &'static str,
    /// The temperature from which it happens, in °C.
    pub celsius: Option<f32>,
    /// What it must touch: any one of these.
    pub with: Vec<MaterialId>,
    /// What comes of it.
    pub into: Vec<MaterialId>,
}

impl Fact {
    fn new(
        verb: &'static str,
        at: Option<Heat>,
        into: impl IntoIterator<Item = Option<Id>>,
        tables: &Tables,
    ) -> Self {
        let mut into: Vec<_> =
            into.into_iter().flatten().filter(|&id| id != tables.air).map(|id| tables[id].handle).collect();
        into.dedup();
        Self { verb, celsius: at.map(celsius_of), with: Vec::new(), into }
    }

    /// As seen from one `side`: its first input or its second.
    fn of(reaction: &Reaction, side: usize, with: IdSet, tables: &Tables) -> Self {
        let from = Some(*reaction.heats.start()).filter(|&heat| heat > 0);
        let is_taken_over = reaction.outputs[1 - side].is_none()
            && reaction.outputs[side].is_some_and(|made| with == IdSet::from_iter([made]));
        let fact =
            Self::new("reacts", from, if is_taken_over { [None; 2] } else { reaction.outputs }, tables);
        let verb = match (fact.into.is_empty(), reaction.outputs[side]) {
            _ if is_taken_over => "is taken over in contact",
            (false, _) => fact.verb,
            (true, None) => "does away",
            (true, Some(_)) => "is used up in contact",
        };
        Self { verb, with: with.iter().map(|id| tables[id].handle).collect(), ..fact }
    }
}

impl Materials {
    /// How a material changes, burns and reacts. There are none for a handle that this set has no slot for.
    ///
    /// ```
    /// let materials = grainfall::Materials::default();
    /// let facts = materials.facts(materials.id("water")?);
    /// let boils = facts.iter().find(|fact| fact.verb == "boils").unwrap();
    /// assert_eq!((boils.celsius, &boils.into[..]), (Some(100.0), &[materials.id("steam")?][..]));
    /// # Ok::<(), grainfall::Error>(())
    /// ```
    pub fn facts(&self, material: MaterialId) -> Vec<Fact> {
        let (Ok(id), tables) = (self.rank(material), self.tables()) else { return Vec::new() };
        let (own, mut facts) = (&tables[id], Vec::new());
        let mut add =
            |verb, at, into: &[Option<Id>]| facts.push(Fact::new(verb, at, into.iter().copied(), tables));
        if own.rest != AMBIENT {
            add("starts", Some(own.rest), &[]);
        }
        if let Some(change) = own.heated {
            let gives = |kind: Kind| {
                [Some(change.into), change.also].into_iter().flatten().any(|id| tables[id].kind == kind)
            };
            let verb = if gives(Kind::Gas) {
                "boils"
            } else if gives(Kind::Liquid) {
                "melts"
            } else {
                "bakes"
            };
            add(verb, Some(change.at), &[Some(change.into), change.also]);
        }
        if let Some(change) = own.cooled {
            add(
                if tables.is_liquid(change.into) { "condenses" } else { "freezes" },
                Some(change.at),
                &[Some(change.into)],
            );
        }
        if let Some(it) = own.burning {
            add(
                if it.blast_radius > 0 { "explodes" } else { "burns" },
                Some(it.at),
                &[it.flame, it.residue.map(|it| it.0)],
            );
        }
        own.ageing.into_iter().for_each(|it| add("decays", None, &[it.into.map(|it| it.0)]));
        own.debris.into_iter().for_each(|id| add("breaks", None, &[Some(id)]));
        own.verbs.shoot.into_iter().for_each(|it| add("grows", None, &[Some(it.stem), it.crown]));
        own.verbs.becoming.clicked.into_iter().for_each(|id| add("turns at a click", None, &[Some(id)]));
        let traits = [
            ("lights fuel", own.igniting || own.spark_ignites),
            (
                "gives light",
                own.reactions
                    .iter()
                    .flat_map(|it| it.outputs)
                    .flatten()
                    .any(|made| tables[made].glow > 0 && made != id)
                    && own.reactions.iter().any(|it| it.partners.contains(tables.air))
                    || own.verbs.becoming.powered.is_some_and(|lit| tables[lit].glow > 0),
            ),
            ("feeds fire", own.feeds_fire),
            ("conducts sparks", own.conduction == Some(Conduction::Always)),
            ("conducts sparks when pressed", own.conduction == Some(Conduction::Pressed)),
            ("conducts sparks when hot", own.conduction == Some(Conduction::Hot)),
            ("sends sparks", own.pulse > 0),
            ("needs power", own.conduction == Some(Conduction::Machine)),
            ("switches sparks", matches!(own.conduction, Some(Conduction::Gate(_)))),
            ("senses, and sends sparks", matches!(own.conduction, Some(Conduction::Sensor(_)))),
            ("reflects beams", own.verbs.is_mirror),
            ("slows neutrons", own.verbs.nucleus == Some(Nucleus::Slows)),
            ("absorbs neutrons", own.verbs.nucleus == Some(Nucleus::Absorbs)),
            ("spreads", own.verbs.spreading.is_some()),
            ("glows, and gives light", own.glow > 0),
            ("never breaks", own.kind == Kind::Solid && own.hardness == u8::MAX),
        ];
        traits.into_iter().filter(|it| it.1).for_each(|it| add(it.0, None, &[]));
        let with = |verb, ids: IdSet| Fact {
            with: ids.iter().map(|id| tables[id].handle).collect(),
            ..Fact::new(verb, None, [], tables)
        };
        facts.extend(own.verbs.creature.filter(|it| it.eats.any()).map(|it| with("is fed", it.eats)));
        // One that only repeats its change of phase says nothing new.
        let is_new =
            |it: &&Reaction| own.heated.is_none_or(|change| it.outputs != [Some(change.into), change.also]);
        facts.extend(own.reactions.iter().filter(is_new).map(|it| Fact::of(it, 0, it.partners, tables)));
        for other in tables.sets.reactive.iter().filter(|&other| other != id && id != tables.air) {
            // What takes a whole kind, as a drain does, says nothing of this material.
            let sets = &tables.sets;
            let is_telling = |it: &&Reaction| {
                it.partners.contains(id)
                    && [sets.powders, sets.liquids, sets.gases].iter().all(|&kind| (kind - it.partners).any())
            };
            let theirs = tables[other].reactions.iter().filter(is_telling);
            facts.extend(theirs.map(|it| Fact::of(it, 1, IdSet::from_iter([other]), tables)));
        }
        facts
    }
}
