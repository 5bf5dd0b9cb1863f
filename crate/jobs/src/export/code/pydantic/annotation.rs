//! The annotations of Pydantic's fields.

use ajar_engine::{json::Tree, schema::Counts};

use super::field_names;
use crate::export::code::{
    file::{string, words},
    job::{BOOLEAN, NULL, NUMBER, STRING},
    model::{Others, Shape, TypeId, is_digits, split_null},
    pattern,
    printer::Printer,
};

impl Printer<'_, '_> {
    fn reference(&self, id: TypeId) -> String {
        if self.texts[id].is_empty() { string(&self.order.names[id]) } else { self.texts[id].clone() }
    }

    /// The type of a key or an item.
    pub(super) fn slot(&mut self, id: TypeId) -> String {
        let text = self.reference(id);
        if id == 0 { text } else { self.with_conversion(id, text) }
    }

    pub(super) fn with_conversion(&mut self, id: TypeId, text: String) -> String {
        let conversion = self.conversion(id).map(|(helper, kinds)| format!("{helper}({kinds})"));
        self.annotated(text, conversion.into_iter().collect())
    }

    fn annotated(&mut self, text: String, mut notes: Vec<String>) -> String {
        if notes.is_empty() {
            return text;
        }
        notes.insert(0, text);
        self.file.need("Annotated");
        self.file.list("Annotated[", &notes, "]")
    }

    pub(super) fn annotation(&mut self, id: TypeId) -> String {
        let (ty, is_runtime) = (&self.types[id], self.job.runtime.is_some());
        let (mut limits, mut notes) = (Vec::new(), Vec::new());
        let mut bound = |count: Counts| {
            limits.extend((count.min > 0).then(|| format!("min_length={}", count.min)));
            limits.extend((count.max < usize::MAX).then(|| format!("max_length={}", count.max)));
        };
        let text = match &ty.shape {
            Shape::Any => self.file.need("Any").to_owned(),
            Shape::Never => self.file.need("Forbidden").to_owned(),
            Shape::Null => "None".to_owned(),
            Shape::Boolean => "bool".to_owned(),
            Shape::Number { is_integer, bounds } => {
                let name = |test| ["ge", "gt", "le", "lt", "multiple_of"][test as usize];
                limits.extend(bounds.iter().map(|&(test, limit)| format!("{}={limit}", name(test))));
                match is_integer {
                    true if ty.refuses_decimals || is_runtime => "int",
                    // Bounds that followed the validator would be checked in Python, and not be published.
                    true if limits.is_empty() => self.file.need("Integer"),
                    true => {
                        notes.push(format!(
                            "{}({})",
                            self.file.need("BeforeValidator"),
                            self.file.need("whole")
                        ));
                        "int"
                    }
                    false if self.keeps_integers => "int | float",
                    false => "float",
                }
                .to_owned()
            }
            Shape::Text { builtin: Some(builtin), .. } => {
                self.file.need(words(builtin).next().unwrap_or(builtin));
                (*builtin).to_owned()
            }
            Shape::Text { length, patterns, .. } => {
                bound(*length);
                for (index, source) in patterns.iter().enumerate() {
                    let source = pattern::literal(source, true);
                    match index {
                        0 if is_runtime => limits.push(format!("pattern={source}")),
                        0 => limits.push(format!("pattern={}.compile({source})", self.file.need("re"))),
                        _ => notes.push(format!(
                            "{}({}.compile({source}).search, \"Does not match a pattern\")",
                            self.file.need("rule"),
                            self.file.need("re")
                        )),
                    }
                }
                "str".to_owned()
            }
            Shape::Choice(values) => {
                let texts = self.file.values(values);
                let is_literal = |value: &Tree| matches!(value, Tree::Scalar(json) if json.starts_with(['"', 't', 'f', 'n']) || is_digits(json));
                let is_literal = values.iter().all(is_literal);
                if !is_literal || (ty.kinds & !(STRING | NULL) != 0 && !is_runtime) {
                    notes.push(self.file.need("among").to_owned() + &self.file.list("(", &texts, ")"));
                }
                if ty.refuses_decimals && !is_runtime {
                    notes.push(format!(
                        "{}({})",
                        self.file.need("BeforeValidator"),
                        self.file.need("no_fraction")
                    ));
                }
                match is_literal {
                    true => self.file.need("Literal").to_owned() + &self.file.list("[", &texts, "]"),
                    false => self.file.need("Any").to_owned(),
                }
            }
            Shape::List { prefix, rest, count } => {
                let mut items: Vec<_> = prefix.iter().map(|&id| self.slot(id)).collect();
                let is_full = count.max == prefix.len() || matches!(self.types[*rest].shape, Shape::Never);
                if prefix.is_empty() {
                    bound(*count);
                    format!("list[{}]", self.slot(*rest))
                } else if is_full && count.min == prefix.len() && count.max >= count.min {
                    notes.push(format!(
                        "{}({})",
                        self.file.need("BeforeValidator"),
                        self.file.need("as_tuple")
                    ));
                    self.file.list("tuple[", &items, "]")
                } else {
                    bound(*count);
                    items.push(self.slot(*rest));
                    notes.push(self.file.need("by_position").to_owned() + &self.file.list("(", &items, ")"));
                    format!("list[{}]", self.file.need("Any"))
                }
            }
            Shape::Object { others, .. } => match others {
                Others::Allow(id) => format!("dict[str, {}]", self.slot(*id)),
                _ => String::new(),
            },
            Shape::Union { members, tag, .. } => self.union(members, *tag),
        };
        if !limits.is_empty() {
            notes.insert(0, self.file.need("Field").to_owned() + &self.file.list("(", &limits, ")"));
        }
        for rule in &ty.rules {
            let test = self.test(&rule.test);
            let test = if test.contains('\n') { format!("(\n{}\n)", self.file.indent(&test)) } else { test };
            notes.push(
                self.file.need("rule").to_owned()
                    + &self.file.list("(", &[format!("lambda value: {test}"), string(rule.message)], ")"),
            );
        }
        self.annotated(text, notes)
    }

    fn union(&mut self, members: &[TypeId], tag: Option<&str>) -> String {
        let (mut others, has_null) = split_null(members, self.types);
        // A `float` that comes first would dump `True` as 1.0.
        let first = |kind: u8| others.iter().position(|&id| self.types[id].kinds == kind);
        if let (Some(number), Some(boolean), None) = (first(NUMBER), first(BOOLEAN), self.job.runtime)
            && number < boolean
        {
            others.swap(number, boolean);
        }
        let mut texts: Vec<_> = others.iter().map(|&id| self.reference(id)).collect();
        let tag_name = |&id: &TypeId| {
            let Shape::Object { fields, .. } = &self.types[id].shape else { return None };
            let at = self.types[id].tag_field(tag?, self.types).filter(|_| !self.texts[id].is_empty())?;
            Some(field_names(fields).swap_remove(at))
        };
        let mut names = others.iter().map(tag_name);
        let first = names
            .next()
            .flatten()
            .filter(|first| others.len() > 1 && names.all(|name| name.as_ref() == Some(first)));
        if let Some(name) = first {
            let (note, joined) = (
                format!("{}(discriminator={})", self.file.need("Field"), string(&name)),
                self.either_of(&texts),
            );
            texts = vec![self.annotated(joined, vec![note])];
        }
        texts.extend(has_null.then(|| "None".to_owned()));
        self.either_of(&texts)
    }

    pub(super) fn either_of(&mut self, texts: &[String]) -> String {
        let inline = texts.join(" | ");
        // A string has no `|`, and nor has `None` with itself.
        let is_plain = inline.len() <= 80
            && !texts.iter().any(|text| text.starts_with('"'))
            && !inline.starts_with("None | None");
        match texts {
            [] => self.file.need("Forbidden").to_owned(),
            _ if is_plain || texts.len() == 1 => inline,
            _ => self.file.need("Union").to_owned() + &self.file.list("[", texts, "]"),
        }
    }
}
