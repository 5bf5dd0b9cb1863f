//! What tells a union's branches apart: a key that they fix to different values.

use hashbrown::{HashMap, HashSet};

use super::{Schema, SchemaId, Union};
use crate::json::{NodeId, Tape, Value};

/// The key whose value tells a union's branches apart.
#[derive(Debug)]
pub struct Tag {
    pub name: Box<str>,
    /// For each branch, the subschema whose `const` or `enum` the key must meet there.
    pub schemas: Vec<Option<SchemaId>>,
    /// Every branch fixes it to strings that no other branch allows.
    pub is_discriminator: bool,
    /// Every branch requires it.
    pub is_required: bool,
}

/// A key that some branches fix.
struct Candidate<'schema> {
    name: &'schema str,
    uses: Vec<FixedIn>,
}

struct FixedIn {
    branch: usize,
    schema: SchemaId,
}

impl Schema {
    /// The key that the branches fix to the most different values, if there are at least two.
    #[inline]
    pub fn tag<'a>(&self, union: &'a Union) -> Option<&'a Tag> {
        union.tag.get_or_init(|| self.find_tag(union)).as_ref()
    }

    /// The subschema whose `const` or `enum` the tag must meet in one branch.
    #[inline]
    pub fn tag_schema(&self, union: &Union, branch: usize) -> Option<SchemaId> {
        self.tag(union)?.schemas[branch]
    }

    /// The tag, if it is a discriminator.
    pub fn discriminator<'a>(&self, union: &'a Union) -> Option<&'a Tag> {
        self.tag(union).filter(|tag| tag.is_discriminator)
    }

    /// The keys that a subschema always ties to a `const` or `enum`, each with the subschema that holds it.
    pub fn fixed_keys(&self, id: SchemaId) -> impl Iterator<Item = (&str, SchemaId)> {
        self.properties(self.certain(id)).filter_map(|property| {
            let schema = property.schema?;
            let fixes = |&id: &SchemaId| !self.get(id).choices.is_empty();
            let fixed = match self.get(schema).in_place.is_empty() {
                true => Some(schema).filter(fixes),
                false => self.certain(schema).into_iter().find(fixes),
            };
            Some((&*property.name, fixed?))
        })
    }

    /// The start of each value that a subschema's `const` or `enum` allows, as JSON for a message.
    pub fn allowed_values(&self, id: SchemaId) -> impl Iterator<Item = String> {
        let (tape, values) = self.fixed_values(id);
        values.iter().map(|&value| tape.excerpt(value, 60))
    }

    /// The values of a subschema's first `const` or `enum`, and the tape that they are on.
    pub(super) fn fixed_values(&self, id: SchemaId) -> (&Tape, &[NodeId]) {
        let subschema = self.get(id);
        (self.tape(subschema), subschema.choices.first().map_or(&[], |choices| &choices.values))
    }

    fn find_tag(&self, union: &Union) -> Option<Tag> {
        let may_have_keys =
            |&&id: &&SchemaId| self.get(id).object.is_some() || !self.get(id).in_place.is_empty();
        union.branches.iter().filter(may_have_keys).nth(1)?;
        // `max_by_key` takes the last of equals, so going backwards prefers the key that is written first.
        let candidates = self.tag_candidates(union).into_iter().rev();
        let scored = candidates.map(|candidate| (self.variety(&candidate), candidate));
        let (_, best) = scored.filter(|&(variety, _)| variety > 1).max_by_key(|&(variety, _)| variety)?;
        let mut schemas = vec![None; union.branches.len()];
        for FixedIn { branch, schema } in best.uses {
            schemas[branch] = Some(schema);
        }
        Some(Tag {
            name: best.name.into(),
            is_discriminator: self.allow_distinct_strings(&schemas),
            is_required: union.branches.iter().all(|&branch| self.requires(branch, best.name)),
            schemas,
        })
    }

    fn allow_distinct_strings(&self, schemas: &[Option<SchemaId>]) -> bool {
        let mut seen = HashSet::new();
        let mut has_own_strings = |id: SchemaId| {
            let (tape, values) = self.fixed_values(id);
            values.iter().all(|&value| tape.string(value).is_some_and(|text| seen.insert(text)))
        };
        schemas.iter().all(|id| id.is_some_and(&mut has_own_strings))
    }

    fn requires(&self, id: SchemaId, name: &str) -> bool {
        let mut rules = self.certain(id).into_iter().filter_map(|id| self.get(id).object.as_ref());
        rules.any(|rules| rules.named(name).is_some_and(|property| property.required))
    }

    /// In the order written.
    fn tag_candidates(&self, union: &Union) -> Vec<Candidate<'_>> {
        let (mut candidates, mut by_name) = (Vec::new(), HashMap::new());
        for (branch, &id) in union.branches.iter().enumerate() {
            for (name, schema) in self.fixed_keys(id) {
                let index = *by_name.entry(name).or_insert(candidates.len());
                if index == candidates.len() {
                    candidates.push(Candidate { name, uses: Vec::new() });
                }
                match candidates[index].uses.last_mut() {
                    // A base and its extension may both fix the key, and the narrower one is the tag.
                    Some(last) if last.branch == branch => {
                        let size = |&id: &SchemaId| self.get(id).choices[0].values.len();
                        last.schema = std::cmp::min_by_key(last.schema, schema, size)
                    }
                    _ => candidates[index].uses.push(FixedIn { branch, schema }),
                }
            }
        }
        candidates
    }

    /// How many different values a key has, going by the first that each branch allows.
    fn variety(&self, candidate: &Candidate) -> usize {
        let first_value = |used: &FixedIn| {
            let (tape, values) = self.fixed_values(used.schema);
            values.first().map(|&node| Value { tape, node })
        };
        candidate.uses.iter().map(first_value).collect::<HashSet<_>>().len()
    }
}
