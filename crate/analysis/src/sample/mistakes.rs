//! Payloads with the mistakes that models make, each one step away from a valid payload.

use ajar_engine::{json::Tree, report::plain_data};

use super::{Goal, Sampler, Waypoint, route};
use crate::objects::{INVENTED_KEYS, Members, Sites};

/// How many objects get an invented key, and how many keys are tried for each other mistake.
const MAX_OBJECTS: usize = 12;
const MAX_KEYS: usize = 60;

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
    add(Mistake::None, sampler.payload(&[], 0).map(|payload| payload.value.inline(" ")));
    let mut objects: Vec<_> =
        sites.plain().filter_map(|(index, site)| Some((index, site.object.as_ref()?))).collect();
    objects.retain(|(_, members)| members.applying().any(|member| member.subschema.object.is_some()));
    let route_to = |site: usize, assumed: &[_], goal| {
        route::to_site(sites, sites.ways_in[site].first().copied(), assumed, goal)
    };
    for &(site, members) in objects.iter().take(MAX_OBJECTS) {
        // An object that is already closed has no witness, and shows its rejection instead.
        let payload = sampler.witness(sites, site).or_else(|| {
            sampler.changed_payload(&route_to(site, &[], Goal::Object), |sent| {
                let name = INVENTED_KEYS.into_iter().find(|name| is_new(name, members, sent))?;
                sent.push((name.to_owned(), Tree::scalar(true)));
                Some(())
            })
        });
        add(Mistake::InventedKey, payload);
    }
    let graph = sites.graph;
    let keys = objects.iter().flat_map(|&(site, members)| {
        members.applying().flat_map(move |member| {
            let keys = graph.schema.properties([member.id]).filter(|key| key.schema.is_some());
            keys.map(move |key| (site, members, member, key))
        })
    });
    let keys: Vec<_> = keys.take(MAX_KEYS).collect();
    use Mistake::{EnumCase, MisspeltKey, NullForOptional, StringifiedNumber, StringifiedObject};
    for mistake in [MisspeltKey, StringifiedNumber, StringifiedObject, NullForOptional, EnumCase] {
        let mut candidates = keys.iter().copied().filter(|(_, members, _, key)| match mistake {
            MisspeltKey | NullForOptional => {
                members.applying().all(|other| !graph.node(&[other.id]).requires(&key.name))
            }
            EnumCase => graph.node(key.schema.as_slice()).choices().is_some(),
            _ => true,
        });
        let payload = candidates.find_map(|(site, members, member, key)| {
            let route = route_to(site, &members.literals(&member.route), Goal::Key(&key.name));
            sampler.changed_payload(&route, |sent| {
                let misspelt = misspell(&key.name).filter(|name| is_new(name, members, sent));
                commit(mistake, sent.iter_mut().find(|(name, _)| **name == *key.name)?, misspelt)
            })
        });
        add(mistake, payload);
    }
    found
}

impl<'s> Sampler<'s> {
    /// A valid payload that follows the route, with a change to the members of the object at its end.
    fn changed_payload(
        &mut self,
        route: &[Waypoint<'s>],
        change: impl FnOnce(&mut Vec<(String, Tree)>) -> Option<()>,
    ) -> Option<String> {
        let mut payload = self.payload(route, 0)?;
        let Tree::Object(members) = payload.at_destination()? else { return None };
        change(members)?;
        Some(payload.value.inline(" "))
    }
}

/// A key that is already sent would be repeated, and one that the schema names would be no mistake.
fn is_new(name: &str, members: &Members, sent: &[(String, Tree)]) -> bool {
    let mut rules = members.all.iter().filter_map(|member| member.subschema.object.as_ref());
    sent.iter().all(|(own, _)| own != name) && rules.all(|rules| rules.named(name).is_none())
}

/// Makes a mistake in one member, if its value has room for it.
fn commit(mistake: Mistake, (name, value): &mut (String, Tree), misspelt: Option<String>) -> Option<()> {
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
            let text = value.text()?;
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
