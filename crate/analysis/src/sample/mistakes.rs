//! Payloads with the mistakes that models make, each one step away from a valid payload.

use ajar_engine::{json::Tree, report::plain_data};

use super::{Hop, Next, Sampler, witness::goal};
use crate::{
    graph::Selector,
    objects::{INVENTED_KEYS, Members, Sites},
};

/// How many objects get an invented key, and how many keys are tried for each other mistake.
const OBJECTS: usize = 12;
const KEYS: usize = 60;

plain_data! {
    #[derive(Copy)]
    pub enum Mistake { None, InventedKey, MisspeltKey, StringifiedNumber, StringifiedObject, NullForOptional, EnumCase }

    pub struct Attempt { pub mistake: Mistake, pub payload: String }
}

/// A valid payload first, then one for each mistake that the schema has room for. Nothing if no payload can be made.
pub fn mistakes<'s>(sampler: &mut Sampler<'s>, sites: &Sites<'s>) -> Vec<Attempt> {
    let mut found: Vec<Attempt> = Vec::new();
    let mut add = |mistake, payload: Option<String>| {
        let payload = payload.filter(|payload| found.iter().all(|known| known.payload != *payload));
        found.extend(payload.map(|payload| Attempt { mistake, payload }));
    };
    add(Mistake::None, sampler.payload(&[], 0).map(|payload| payload.inline(" ")));
    let mut objects: Vec<_> =
        sites.plain().filter_map(|(index, site)| Some((index, site.object.as_ref()?))).collect();
    objects.retain(|(_, members)| members.applying().any(|member| member.subschema.object.is_some()));
    let goal_at =
        |site: usize, take: &[_], next| goal(sites, sites.ways_in[site].first().copied(), take, next);
    for &(site, members) in objects.iter().take(OBJECTS) {
        // An object that is already closed has no witness, and shows its rejection instead.
        let rejected = |sampler: &mut Sampler<'s>| {
            sampler.spoilt(&goal_at(site, &[], Next::Reach), |sent| {
                let name = INVENTED_KEYS.into_iter().find(|name| is_new(name, members, sent))?;
                sent.push((name.to_owned(), Tree::scalar(true)));
                Some(())
            })
        };
        add(Mistake::InventedKey, sampler.witness(sites, site).or_else(|| rejected(sampler)));
    }
    let keys = objects.iter().flat_map(|&(site, members)| {
        members.applying().flat_map(move |member| {
            let keys = sites.graph.schema.properties([member.id]).filter(|key| key.schema.is_some());
            keys.map(move |key| (site, members, member, key))
        })
    });
    let keys: Vec<_> = keys.take(KEYS).collect();
    use Mistake::{EnumCase, MisspeltKey, NullForOptional, StringifiedNumber, StringifiedObject};
    for mistake in [MisspeltKey, StringifiedNumber, StringifiedObject, NullForOptional, EnumCase] {
        let mut candidates = keys.iter().copied().filter(|(_, members, _, key)| match mistake {
            MisspeltKey | NullForOptional => {
                members.applying().all(|other| !sites.graph.node(&[other.id]).requires(&key.name))
            }
            EnumCase => key.schema.is_some_and(|id| {
                sites
                    .graph
                    .schema
                    .certain(id)
                    .iter()
                    .any(|&id| sites.graph.schema.allowed_values(id).next().is_some())
            }),
            _ => true,
        });
        add(
            mistake,
            candidates.find_map(|(site, members, member, key)| {
                let goal = goal_at(site, &members.literals(&member.route), Next::Include(&key.name));
                sampler.spoilt(&goal, |sent| {
                    let misspelt = misspell(&key.name).filter(|name| is_new(name, members, sent));
                    spoil(mistake, sent.iter_mut().find(|member| *member.0 == *key.name)?, misspelt)
                })
            }),
        );
    }
    found
}

impl<'s> Sampler<'s> {
    /// A valid payload that reaches the goal, once `change` has been at the object there.
    fn spoilt(
        &mut self,
        goal: &[Hop<'s>],
        change: impl FnOnce(&mut Vec<(String, Tree)>) -> Option<()>,
    ) -> Option<String> {
        let mut payload = self.payload(goal, 0)?;
        let mut here = &mut payload;
        for hop in goal {
            here = match (hop.next, here) {
                (Next::Into(Selector::Key(name)), Tree::Object(members)) => {
                    &mut members.iter_mut().find(|member| member.0 == name)?.1
                }
                (Next::Into(Selector::Item(index) | Selector::ItemsFrom(index)), Tree::Array(items)) => {
                    items.get_mut(index)?
                }
                // A key that was made up for a map comes after the declared ones.
                (Next::Into(_), Tree::Object(members)) => &mut members.last_mut()?.1,
                (_, here) => here,
            };
        }
        let Tree::Object(members) = here else { return None };
        change(members)?;
        Some(payload.inline(" "))
    }
}

/// A key that is already sent would be repeated, and one that the schema names would be no mistake.
fn is_new(name: &str, members: &Members, sent: &[(String, Tree)]) -> bool {
    let mut rules = members.all.iter().filter_map(|member| member.subschema.object.as_ref());
    sent.iter().all(|member| member.0 != name) && rules.all(|rules| rules.named(name).is_none())
}

fn spoil(mistake: Mistake, (name, value): &mut (String, Tree), misspelt: Option<String>) -> Option<()> {
    let json = value.inline("");
    match mistake {
        Mistake::MisspeltKey => *name = misspelt?,
        Mistake::StringifiedNumber
            if json.starts_with(|first: char| first.is_ascii_digit() || first == '-') =>
        {
            *value = Tree::string(&json)
        }
        Mistake::StringifiedObject if json.starts_with(['{', '[']) => *value = Tree::string(&json),
        Mistake::NullForOptional => *value = Tree::scalar("null"),
        Mistake::EnumCase => {
            let text: String = serde_json::from_str(&json).ok()?;
            let cases: [String; 2] = [
                text.chars().flat_map(char::to_uppercase).collect(),
                text.chars().flat_map(char::to_lowercase).collect(),
            ];
            *value = Tree::string(cases.iter().find(|other| **other != text)?);
        }
        _ => return None,
    }
    Some(())
}

/// Swaps two letters in the middle.
fn misspell(name: &str) -> Option<String> {
    let mut letters: Vec<char> = name.chars().collect();
    let at = (letters.len() / 2..letters.len()).find(|&at| at > 0 && letters[at - 1] != letters[at])?;
    letters.swap(at - 1, at);
    Some(letters.into_iter().collect())
}
