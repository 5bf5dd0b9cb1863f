//! What the printers of types share: the text of each type so far, and rules as expressions.

use ajar_engine::schema::{Counts, NumberTest};

use super::{
    file::{File, string},
    job::Job,
    model::{Order, Test, Type, TypeId},
    pattern,
};

/// Names that every JavaScript object seems to have.
pub const INHERITED: &str = "constructor toString toLocaleString valueOf hasOwnProperty isPrototypeOf propertyIsEnumerable \
    __proto__ __defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__";

pub fn is_inherited(name: &str) -> bool {
    INHERITED.split(' ').any(|inherited| inherited == name)
}

pub struct Printer<'a, 's> {
    pub job: &'a mut Job<'s>,
    pub file: &'a mut File,
    pub types: &'a [Type<'s>],
    pub order: &'a Order,
    /// How to refer to each type. Empty until it has been printed.
    pub texts: Vec<String>,
    /// A rule may ask whether a number was written as an integer, which a `float` would forget.
    pub keeps_integers: bool,
}

impl Printer<'_, '_> {
    /// The first in TypeScript, and the second in Python.
    fn either(&self, typescript: &'static str, python: &'static str) -> &'static str {
        if self.file.is_python { python } else { typescript }
    }

    /// A test of `value`.
    pub fn test(&mut self, test: &Test) -> String {
        let is_python = self.file.is_python;
        match test {
            Test::Always(holds) => self.file.value(&ajar_engine::json::Tree::scalar(holds)),
            Test::Not(inner) => match **inner {
                Test::Has(name) if is_python => format!("{} not in value", string(name)),
                _ if is_python => format!("not {}", self.operand(inner)),
                _ => format!("!({})", self.test(inner)),
            },
            Test::All(parts) => self.joined(parts, self.either("&&", "and")),
            Test::Any(parts) => self.joined(parts, self.either("||", "or")),
            Test::One(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.test(part)).collect();
                self.file.list("[", &parts, "]")
                    + self.either(".filter(Boolean).length === 1", ".count(True) == 1")
            }
            Test::Is(id) => self.fits(*id, "value"),
            Test::Number(NumberTest::MultipleOf, limit) => {
                format!("{}(value, {limit})", self.file.need(self.either("isMultiple", "is_multiple")))
            }
            Test::Number(test, limit) => format!("value {} {limit}", [">=", ">", "<=", "<"][*test as usize]),
            Test::Has(name) if !is_python && is_inherited(name) => {
                format!("Object.keys(value).includes({})", string(name))
            }
            Test::Has(name) => format!("{} in value", string(name)),
            Test::At(name, id) => {
                let (absent, fits) =
                    (self.test(&Test::Has(name).not()), self.fits(*id, &format!("value[{}]", string(name))));
                format!("{absent} {} {fits}", self.either("||", "or"))
            }
            Test::KeyCount(count) => {
                self.within(self.either("Object.keys(value).length", "len(value)"), *count)
            }
            Test::Entries(inner) if is_python => format!("all({} for key in value)", self.test(inner)),
            Test::Entries(inner) => format!("Object.keys(value).every((key) => {})", self.test(inner)),
            Test::KeyIn(names) => {
                self.among(&names.iter().map(|name| string(name)).collect::<Vec<_>>(), "key")
            }
            Test::KeyMatches(source) if is_python => {
                format!(
                    "{}.search({}, key) is not None",
                    self.file.need("re"),
                    pattern::literal(source, true)
                )
            }
            Test::KeyMatches(source) => format!("{}.test(key)", pattern::literal(source, false)),
            Test::KeyIs(id) => self.fits(*id, "key"),
            Test::ItemIs(id) => self.fits(*id, "value[key]"),
            Test::Items(id) if is_python => format!("all({} for item in value)", self.fits(*id, "item")),
            Test::Items(id) => format!("value.every((item) => {})", self.fits(*id, "item")),
            Test::Contains(id, count) => {
                let fits = self.fits(*id, "item");
                let matches = if is_python {
                    format!("sum({fits} for item in value)")
                } else {
                    format!("value.filter((item) => {fits}).length")
                };
                self.within(&matches, *count)
            }
            Test::Unique => {
                self.file.need("canonical");
                self.either(
                    "new Set(value.map(canonical)).size === value.length",
                    "len(set(map(canonical, value))) == len(value)",
                )
                .to_owned()
            }
        }
    }

    fn operand(&mut self, test: &Test) -> String {
        let text = self.test(test);
        let is_compound = matches!(
            test,
            Test::All(_) | Test::Any(_) | Test::At(..) | Test::KeyCount(_) | Test::Contains(..)
        );
        if is_compound { format!("({text})") } else { text }
    }

    fn joined(&mut self, parts: &[Test], operator: &str) -> String {
        let mut texts = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            texts.push(match part {
                // The key has just been required.
                Test::At(name, id)
                    if index > 0
                        && matches!(operator, "&&" | "and")
                        && parts[index - 1] == Test::Has(name) =>
                {
                    self.fits(*id, &format!("value[{}]", string(name)))
                }
                _ => self.operand(part),
            });
        }
        match texts.iter().map(String::len).sum::<usize>() {
            ..80 => texts.join(&format!(" {operator} ")),
            _ if self.file.is_python => texts.join(&format!("\n{operator} ")),
            _ => texts.join(&format!(" {operator}\n")),
        }
    }

    fn within(&self, number: &str, count: Counts) -> String {
        let min = format!("{number} >= {}", count.min);
        match count.max {
            usize::MAX => min,
            max if count.min == 0 => format!("{number} <= {max}"),
            max => format!("{min} {} {number} <= {max}", self.either("&&", "and")),
        }
    }

    fn among(&self, values: &[String], subject: &str) -> String {
        match values {
            [only] => format!("{subject} {} {only}", self.either("===", "==")),
            _ if self.file.is_python => format!("{subject} in {}", self.file.list("(", values, ")")),
            _ => format!("{}.some((known) => known === {subject})", self.file.list("[", values, "]")),
        }
    }

    fn fits(&mut self, id: TypeId, subject: &str) -> String {
        match self.types[id].strings().filter(|values| values.len() <= 4) {
            Some(values) => self.among(&self.file.values(values), subject),
            None => format!("{}({}, {subject})", self.file.need("fits"), self.order.names[id]),
        }
    }

    /// The helper that converts a value on its way into a type, and the kinds to give it.
    pub fn conversion(&mut self, id: TypeId) -> Option<(&'static str, String)> {
        let ty = &self.types[id];
        let helper = if self.job.guesses() { "guessing" } else { "converting" };
        (ty.converts != 0).then(|| (self.file.need(helper), super::job::kind_names(ty.converts, ty.wraps)))
    }
}
