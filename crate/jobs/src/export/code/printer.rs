//! What the printers of types share: the text of each type so far, and rules as expressions.

use ajar_analysis::{
    graph::Written,
    model::{self, ROOT, Shape, Test, Type, TypeId},
};
use ajar_engine::{
    double,
    json::Tree,
    schema::{Counts, NumberTest, Schema},
};

use super::{
    adapt::adapt,
    export::Export,
    file::{File, WIDTH},
    names::{pascal, string},
    order::{Order, compared_strings},
    syntax::{fill, is_digits, kind_names},
    target::TypeSystem,
};

/// How many nested unions are searched for a member that a default is plainly of.
const MAX_NESTED_UNIONS: usize = 2;

pub struct Printer<'a, 's> {
    pub export: &'a mut Export<'s>,
    pub system: &'a TypeSystem,
    pub file: &'a mut File,
    pub types: &'a [Type<'s>],
    pub order: &'a Order,
    /// How to refer to each type. Empty until it has been printed.
    pub texts: Vec<String>,
}

/// Adds a schema's types to a file, and returns the root's name.
pub fn print_types(export: &mut Export, system: &TypeSystem, file: &mut File, tool: &str) -> String {
    let names = [tool, &export.schema.name(Schema::ROOT).unwrap_or_default(), "Payload"].map(pascal);
    let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
    let mut types = model::build(export.graph, export.settings, &name, pascal);
    types.iter_mut().for_each(|ty| adapt(export, system, ty));
    let (order, texts) = (Order::new(&types, system, file), vec![String::new(); types.len()]);
    (system.print)(&mut Printer { export, system, file, types: &types, order: &order, texts });
    order.usage[ROOT].name.clone()
}

impl<'a> Printer<'a, '_> {
    /// Empty for a type that is written where it is used.
    pub fn name(&self, id: TypeId) -> &'a str {
        &self.order.usage[id].name
    }

    /// Whether the column is one of the target's own library.
    pub fn is_own_column(&self) -> bool {
        self.export.runtime.is_some()
    }

    /// The call that converts a value on its way into a type, without its closing bracket.
    pub fn conversion(&mut self, id: TypeId) -> Option<String> {
        let (ty, helper) =
            (&self.types[id], if self.export.settings.guesses() { "guessing" } else { "converting" });
        (!ty.converts.is_empty())
            .then(|| format!("{}({}", self.file.need(helper), kind_names(ty.converts, ty.wraps)))
    }

    /// The library's own type for a string's format.
    pub fn format_type(&self, formats: &[Written<&str>]) -> Option<&'static str> {
        let known = self
            .system
            .format_types
            .iter()
            .find(|known| formats.iter().any(|own| own.value == known.format))?;
        if self.is_own_column() { Some(known.in_its_columns) } else { known.in_modes }
    }

    /// Whether a value is plainly of a type, as a type checker sees it.
    pub fn is_of_type(&self, value: &Tree, id: TypeId) -> bool {
        self.is_within(value, id, MAX_NESTED_UNIONS)
    }

    fn is_within(&self, value: &Tree, id: TypeId, unions: usize) -> bool {
        let json = if let Tree::Scalar(json) = value { json.as_str() } else { "" };
        match &self.types[id].shape {
            Shape::Any => true,
            Shape::Null => json == "null",
            Shape::Boolean => json == "true" || json == "false",
            Shape::Number { is_integer: true, .. } => is_digits(json),
            Shape::Number { .. } => double::parse(json).is_some(),
            Shape::String { formats, .. } => {
                json.starts_with('"') && (formats.is_empty() || self.system.formats_stay_strings)
            }
            Shape::Choice(values) => !json.is_empty() && values.contains(value),
            Shape::Array { prefix, .. } => prefix.is_empty() && *value == Tree::Array(Vec::new()),
            Shape::Union { members, .. } => {
                unions > 0 && members.iter().any(|&id| id != ROOT && self.is_within(value, id, unions - 1))
            }
            Shape::Never | Shape::Object { .. } => false,
        }
    }

    /// A test of the variable `value`.
    pub fn test(&mut self, test: &Test) -> String {
        let syntax = self.file.syntax;
        let words = &syntax.tests;
        match test {
            Test::Always(holds) => self.file.value(&Tree::scalar(holds)),
            Test::Not(inner) => match **inner {
                Test::Has(name) if !syntax.inherits(name) => fill(words.lacks_key, &string(name)),
                _ => fill(if is_compound(inner) { words.not_compound } else { words.not }, &self.test(inner)),
            },
            Test::All(parts) => self.joined(parts, words.and),
            Test::Any(parts) => self.joined(parts, words.or),
            Test::ExactlyOne(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.test(part)).collect();
                fill(words.exactly_one, &self.file.list("[", &parts, "]"))
            }
            Test::Is(id) => self.fits(*id, "value"),
            Test::Number(NumberTest::MultipleOf, limit) => {
                format!("{}(value, {limit})", self.file.need(words.is_multiple))
            }
            Test::Number(test, limit) => format!("value {} {limit}", [">=", ">", "<=", "<"][*test as usize]),
            Test::Has(name) => {
                fill(if syntax.inherits(name) { words.has_own_key } else { "{} in value" }, &string(name))
            }
            Test::At(name, id) => {
                format!("{} {} {}", self.test(&Test::Has(name).negated()), words.or, self.key_fits(name, *id))
            }
            Test::KeyCount(count) => self.within(words.key_count, count.counts()),
            Test::EveryKey(inner) => fill(words.every_key, &self.test(inner)),
            Test::KeyIn(names) => {
                self.among(&names.iter().map(|name| string(name)).collect::<Vec<_>>(), "key")
            }
            Test::KeyMatches(pattern) => {
                let source = syntax.patterns.translate(pattern.source()).unwrap_or_default();
                // Only Python has a module of this name to import.
                self.file.need("re");
                fill(words.key_matches, &syntax.patterns.literal(&source))
            }
            Test::KeyIs(id) => self.fits(*id, "key"),
            Test::ValueIs(id) => self.fits(*id, "value[key]"),
            Test::Items(id) => fill(words.every_item, &self.fits(*id, "item")),
            Test::Contains(id, count) => {
                let matches = fill(words.item_count, &self.fits(*id, "item"));
                self.within(&matches, *count)
            }
            Test::Unique => {
                self.file.need("canonical");
                words.unique_items.to_owned()
            }
        }
    }

    fn joined(&mut self, parts: &[Test], operator: &str) -> String {
        let (words, mut texts) = (&self.file.syntax.tests, Vec::new());
        for (index, part) in parts.iter().enumerate() {
            texts.push(match part {
                // The key has just been required.
                Test::At(name, id)
                    if operator == words.and && parts[..index].last() == Some(&Test::Has(name)) =>
                {
                    self.key_fits(name, *id)
                }
                _ if is_compound(part) => format!("({})", self.test(part)),
                _ => self.test(part),
            });
        }
        let is_short = texts.iter().map(String::len).sum::<usize>() < WIDTH;
        texts.join(&fill(if is_short { " {} " } else { words.broken_operator }, operator))
    }

    fn within(&self, number: &str, count: Counts) -> String {
        let min = format!("{number} >= {}", count.min);
        match count.max {
            usize::MAX => min,
            max if count.min == 0 => format!("{number} <= {max}"),
            max => format!("{min} {} {number} <= {max}", self.file.syntax.tests.and),
        }
    }

    fn among(&self, values: &[String], subject: &str) -> String {
        let words = &self.file.syntax.tests;
        match values {
            [only] => format!("{subject} {} {only}", words.equals),
            _ => {
                let [before, open, close] = words.among.map(|piece| fill(piece, subject));
                before + &self.file.list(&open, values, &close)
            }
        }
    }

    fn key_fits(&mut self, name: &str, id: TypeId) -> String {
        self.fits(id, &format!("value[{}]", string(name)))
    }

    fn fits(&mut self, id: TypeId, subject: &str) -> String {
        match compared_strings(&self.types[id]) {
            Some(values) => self.among(&self.file.values(values), subject),
            None => format!("{}({}, {subject})", self.file.need("fits"), self.name(id)),
        }
    }
}

/// Whether it needs brackets as an operand.
fn is_compound(test: &Test) -> bool {
    matches!(test, Test::All(_) | Test::Any(_) | Test::At(..) | Test::KeyCount(_) | Test::Contains(..))
}
