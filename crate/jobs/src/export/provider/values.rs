//! Values that fit a copy's model, for witnesses to be built from.

use ajar_engine::json::Tree;

use super::{
    model::{Node, Presence, Shape},
    witness::Finder,
};

const MAX_DEPTH: usize = 24;
/// Nothing longer is made.
pub const MAX_LENGTH: usize = 70_000;

/// A value as the model sends it, and as the validator reads it once absent keys and JSON text are undone.
#[derive(Clone)]
pub struct Value {
    pub sent: Tree,
    pub read: Tree,
}

impl<'m> Finder<'m, '_> {
    /// The plainest value that the original takes too, or failing that the plainest.
    pub fn valid(&mut self, node: &'m Node, depth: usize) -> Option<Value> {
        if let Some(known) = self.valid.get(&std::ptr::from_ref(node)) {
            // A copy costs as much as making it did, or nested arrays would multiply for nothing.
            self.fuel = self.fuel.checked_sub(known.as_ref().map_or(0, |known| size(&known.sent)) / 16)?;
            return known.clone();
        }
        // A recursion that comes back here finds nothing, and takes another way.
        self.valid.insert(node, None);
        let plainest = self.make(node, 0, depth);
        let mut tries = plainest.clone().into_iter();
        let value = (1..24).find_map(|variant| {
            let value = tries.next().or_else(|| self.make(node, variant, depth))?;
            self.passes(&node.ids, &value.read).then_some(value)
        });
        let value = value.or(plainest);
        match &value {
            Some(_) => self.valid.insert(node, value.clone()),
            None => self.valid.remove(&std::ptr::from_ref(node)),
        };
        value
    }

    /// Variant 0 is the plainest, and any other a random one.
    pub fn make(&mut self, node: &'m Node, variant: usize, depth: usize) -> Option<Value> {
        self.fuel = self.fuel.checked_sub(1).filter(|_| depth < MAX_DEPTH)?;
        let null = || Value::plain(Tree::scalar("null"));
        if let Some(values) = node.choices() {
            return Some(Value::plain(values[variant % values.len()].clone()));
        }
        let value = match &node.shape {
            Shape::Null => Some(null()),
            Shape::Scalar(name) => self.scalar(node, name, variant).map(Value::plain),
            Shape::JsonText => Some(Value { sent: Tree::string("{}"), read: Tree::EMPTY }),
            Shape::Reference(index) => self.inner(&self.model.definitions[*index].1, variant, depth),
            Shape::Union(branches) => {
                let mut in_turn =
                    branches.iter().cycle().skip(variant % branches.len()).take(branches.len().min(8));
                in_turn.find_map(|branch| self.inner(branch, variant, depth))
            }
            Shape::Array { .. } => {
                let count = self.length(node) + variant % 3;
                let items = (0..count).map(|index| self.item(node, index, index + variant, depth));
                items.collect::<Option<_>>().map(Value::array)
            }
            Shape::Object { fields, .. } => {
                let (mut sent, mut read, odds) = (Vec::new(), Vec::new(), variant % 4);
                let complete = fields.iter().try_for_each(|field| {
                    let is_sent = field.presence == Presence::Required
                        || (variant > 0 && depth < 3 && self.random.usize(..4) <= odds);
                    let variant =
                        if variant > 0 && self.random.bool() { self.random.usize(1..64) } else { 0 };
                    match is_sent.then(|| self.inner(&field.node, variant, depth)).flatten() {
                        Some(value) => {
                            sent.push((field.name.clone(), value.sent));
                            read.push((field.name.clone(), value.read));
                        }
                        None if field.presence == Presence::Required => return None,
                        None => sent.extend(
                            (field.presence == Presence::NullForAbsent)
                                .then(|| (field.name.clone(), null().sent)),
                        ),
                    }
                    Some(())
                });
                self.fuel = self.fuel.checked_sub(sent.len())?;
                complete.map(|()| Value { sent: Tree::Object(sent), read: Tree::Object(read) })
            }
        };
        value.or_else(|| node.nullable.then(null))
    }

    fn inner(&mut self, node: &'m Node, variant: usize, depth: usize) -> Option<Value> {
        if variant == 0 || depth > 3 {
            self.valid(node, depth + 1)
        } else {
            self.make(node, variant, depth + 1)
        }
    }

    pub fn length(&self, node: &Node) -> usize {
        let fewest =
            node.ids.iter().filter_map(|&id| self.schema.get(id).array.as_ref()).map(|rules| rules.count.min);
        fewest.max().unwrap_or(0).min(MAX_LENGTH)
    }

    pub fn item(&mut self, array: &'m Node, index: usize, variant: usize, depth: usize) -> Option<Value> {
        let Shape::Array { prefix, items } = &array.shape else { return None };
        self.fuel = self.fuel.checked_sub(1)?;
        match prefix.get(index).or(items.as_deref()) {
            Some(node) => self.inner(node, variant, depth),
            None => Some(Value::plain(Tree::scalar(variant))),
        }
    }

    fn scalar(&mut self, node: &Node, name: &str, variant: usize) -> Option<Tree> {
        let fixed = node.ids.iter().find_map(|&id| self.first_choice(id));
        let (made, plain) = match name {
            "string" => (self.sampler.string(&node.ids, variant), Tree::string("text")),
            "boolean" => (None, Tree::scalar(variant.is_multiple_of(2))),
            _ => (self.sampler.number(&node.ids, variant), Tree::scalar(1)),
        };
        // The copy asserts a format that the original only names, and only the first variants meet it.
        let has_format = node.keywords.iter().any(|kept| kept.0 == "format");
        if has_format && variant > 0 { self.scalar(node, name, 0) } else { made.or(fixed).or(Some(plain)) }
    }
}

fn size(tree: &Tree) -> usize {
    match tree {
        Tree::Scalar(json) => 1 + json.len() / 16,
        Tree::Array(items) => 1 + items.iter().map(size).sum::<usize>(),
        Tree::Object(members) => 1 + members.iter().map(|member| size(&member.1)).sum::<usize>(),
    }
}

impl Value {
    pub fn plain(tree: Tree) -> Self {
        Self { sent: tree.clone(), read: tree }
    }

    pub fn array(items: Vec<Self>) -> Self {
        let (sent, read) = items.into_iter().map(|item| (item.sent, item.read)).unzip();
        Self { sent: Tree::Array(sent), read: Tree::Array(read) }
    }

    /// With one key set, if it is an object.
    pub fn with(mut self, name: &str, value: Self) -> Self {
        for (object, value) in [(&mut self.sent, value.sent), (&mut self.read, value.read)] {
            let Tree::Object(members) = object else { continue };
            match members.iter_mut().find(|member| member.0 == name) {
                Some(member) => member.1 = value,
                None => members.push((name.to_owned(), value)),
            }
        }
        self
    }
}
