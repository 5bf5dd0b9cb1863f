//! Routes: the way from the root of a payload to one place in it, with the branches that lead there.

use ajar_engine::{
    json::Tree,
    schema::{InPlace, Schema, SchemaId},
};

use crate::{
    graph::{Graph, Selector},
    objects::{Edge, Fact, Literal, Sites},
};

/// How many routes to one subschema are kept.
const ROUTES_PER_SUBSCHEMA: usize = 4;

/// One value on a route.
#[derive(Clone)]
pub struct Waypoint<'s> {
    /// The branches and conditions that the value must pass.
    pub branches: Vec<SchemaId>,
    /// The keys that it must have.
    pub keys: Vec<&'s str>,
    pub goal: Goal<'s>,
}

/// What a route wants of a value. All but `Child` end the route.
#[derive(Clone, Copy)]
pub enum Goal<'s> {
    Child(Selector<'s>),
    /// Any valid value.
    Value,
    /// A gap, to be filled later. The values that hold it cannot be checked, but those beside it are.
    Gap,
    Object,
    /// An object with a key that nothing declares.
    InventedKey,
    /// An object with this declared key.
    Key(&'s str),
}

/// A value, and the end of the route if that lies within it.
#[derive(Clone)]
pub struct Sample {
    pub value: Tree,
    pub destination: Option<Destination>,
}

#[derive(Clone)]
pub struct Destination {
    /// The position of each member or item on the way to it, the innermost first.
    positions: Vec<usize>,
    /// The subschemas that the value there was handed.
    pub ids: Vec<SchemaId>,
}

impl<'s> Waypoint<'s> {
    pub fn new(goal: Goal<'s>) -> Self {
        Self { branches: Vec::new(), keys: Vec::new(), goal }
    }

    /// One at which these hold. A fact that must not hold is left to the retries.
    fn assuming(literals: &[Literal<'s>], goal: Goal<'s>) -> Self {
        let mut waypoint = Self::new(goal);
        for literal in literals.iter().filter(|literal| literal.holds) {
            match literal.fact {
                Fact::Passes(id) => waypoint.branches.push(id),
                Fact::Has(name) => waypoint.keys.push(name),
                Fact::Unevaluated(_) => {}
            }
        }
        waypoint
    }
}

impl Sample {
    pub fn destination(value: Tree, ids: &[SchemaId]) -> Self {
        Self { value, destination: Some(Destination { positions: Vec::new(), ids: ids.to_vec() }) }
    }

    /// The value at the end of the route.
    pub fn at_destination(&mut self) -> Option<&mut Tree> {
        let mut positions = self.destination.as_ref()?.positions.iter().rev();
        positions.try_fold(&mut self.value, |parent, &position| match parent {
            Tree::Array(items) => items.get_mut(position),
            Tree::Object(members) => members.get_mut(position).map(|(_, value)| value),
            Tree::Scalar(_) => None,
        })
    }

    /// The value of a key, with the destination if the route goes through it.
    pub fn member(&self, name: &str) -> Option<Self> {
        let Tree::Object(members) = &self.value else { return None };
        let (position, (_, value)) = members.iter().enumerate().find(|(_, (own, _))| own == name)?;
        let destination = self.destination.clone().and_then(|mut destination| {
            (destination.positions.pop() == Some(position)).then_some(destination)
        });
        Some(Self { value: value.clone(), destination })
    }
}

impl From<Tree> for Sample {
    fn from(value: Tree) -> Self {
        Self { value, destination: None }
    }
}

impl Destination {
    /// The same place, seen from the array or object that has its holder at this position.
    pub fn within(mut self, position: usize) -> Self {
        self.positions.push(position);
        self
    }
}

/// The route from the root through the edge `last`, to an object of which `assumed` holds.
pub fn to_site<'s>(
    sites: &Sites<'s>,
    last: Option<Edge>,
    assumed: &[Literal<'s>],
    goal: Goal<'s>,
) -> Vec<Waypoint<'s>> {
    let waypoint =
        |edge| Waypoint::assuming(&sites.when(edge).one_way(), Goal::Child(sites.child(edge).selector));
    sites.way_through(last).into_iter().map(waypoint).chain([Waypoint::assuming(assumed, goal)]).collect()
}

/// The shortest few routes to each subschema that a value can be held to.
pub struct Routes<'s> {
    /// The root comes first, and the rest by their distance from it.
    visits: Vec<Visit<'s>>,
    /// For each subschema, the indexes of its visits.
    visits_of: Vec<Vec<usize>>,
}

struct Visit<'s> {
    id: SchemaId,
    previous: Option<usize>,
    link: Link<'s>,
}

/// How one subschema leads to another.
#[derive(Clone, Copy)]
enum Link<'s> {
    /// By a reference or `allOf`.
    Merged,
    /// As a branch of a union, or as an `else`.
    Branch,
    /// As the `then` of this `if`.
    Then(SchemaId),
    /// As the dependent schema of this key.
    Dependent(&'s str),
    Child(Selector<'s>),
}

impl<'s> Routes<'s> {
    pub fn new(graph: &Graph<'s>) -> Self {
        let visits_of = vec![Vec::new(); graph.schema.subschemas().len()];
        let mut routes = Self { visits: Vec::new(), visits_of };
        routes.add(Visit { id: Schema::ROOT, previous: None, link: Link::Merged });
        let mut next = 0;
        while let Some(&Visit { id, .. }) = routes.visits.get(next) {
            let mut add = |id, link| routes.add(Visit { id, previous: Some(next), link });
            for rule in &graph.schema.get(id).in_place {
                match rule {
                    InPlace::If(rule) => {
                        rule.then.into_iter().for_each(|id| add(id, Link::Then(rule.test)));
                        rule.otherwise.into_iter().chain([rule.test]).for_each(|id| add(id, Link::Branch));
                    }
                    InPlace::Dependent { trigger, schema } => add(*schema, Link::Dependent(trigger)),
                    InPlace::Union(_) => rule.branches().for_each(|id| add(id, Link::Branch)),
                    _ => rule.branches().for_each(|id| add(id, Link::Merged)),
                }
            }
            graph.children(id).for_each(|(selector, id)| add(id, Link::Child(selector)));
            next += 1;
        }
        routes
    }

    fn add(&mut self, visit: Visit<'s>) {
        let known = &mut self.visits_of[visit.id as usize];
        if known.len() < ROUTES_PER_SUBSCHEMA {
            known.push(self.visits.len());
            self.visits.push(visit);
        }
    }

    /// Each ends at a value that is held to the subschema.
    pub fn to(&self, id: SchemaId) -> impl Iterator<Item = Vec<Waypoint<'s>>> {
        self.visits_of[id as usize].iter().map(|&last| {
            let backwards = std::iter::successors(Some(last), |&index| self.visits[index].previous);
            let visits: Vec<_> = backwards.map(|index| &self.visits[index]).collect();
            let (mut route, mut here) = (Vec::new(), Waypoint::new(Goal::Value));
            for visit in visits.into_iter().rev() {
                match visit.link {
                    Link::Merged => {}
                    Link::Branch => here.branches.push(visit.id),
                    Link::Then(test) => here.branches.extend([test, visit.id]),
                    Link::Dependent(trigger) => {
                        here.keys.push(trigger);
                        here.branches.push(visit.id);
                    }
                    Link::Child(selector) => {
                        let parent = std::mem::replace(&mut here, Waypoint::new(Goal::Value));
                        route.push(Waypoint { goal: Goal::Child(selector), ..parent });
                    }
                }
            }
            route.push(here);
            route
        })
    }
}
