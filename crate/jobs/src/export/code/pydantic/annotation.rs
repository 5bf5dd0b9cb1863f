//! The annotations of Pydantic's fields.

use ajar_analysis::{
    graph::{Limits, Written},
    model::{OtherKeys, ROOT, Shape, Type, TypeId, split_null},
};
use ajar_engine::{json::Tree, schema::TypeSet};

use super::attributes::attributes;
use crate::export::code::{
    file::{File, WIDTH},
    names::{string, words},
    printer::Printer,
    syntax::{PYTHON, is_digits},
};

/// What `Annotated` adds to a type.
#[derive(Default)]
struct Metadata {
    /// The arguments of its `Field`.
    limits: Vec<String>,
    validators: Vec<String>,
}

/// The annotation of a type that is no class. With `keeps_integers`, a number that was sent as one stays an `int`.
pub fn annotation(printer: &mut Printer, id: TypeId, keeps_integers: bool) -> String {
    let (ty, mut metadata) = (&printer.types[id], Metadata::default());
    let text = match &ty.shape {
        Shape::Any => printer.file.need("Any").to_owned(),
        Shape::Never => printer.file.need("Forbidden").to_owned(),
        Shape::Null => "None".to_owned(),
        Shape::Boolean => "bool".to_owned(),
        Shape::Number { is_integer, bounds } => {
            let name = |test| ["ge", "gt", "le", "lt", "multiple_of"][test as usize];
            metadata
                .limits
                .extend(bounds.iter().map(|bound| format!("{}={}", name(bound.rule.test), bound.limit)));
            match is_integer {
                true if ty.refuses_decimals || printer.is_own_column() => "int",
                // Bounds that followed the validator would be checked in Python, and not be published.
                true if bounds.is_empty() => printer.file.need("Integer"),
                true => {
                    metadata.before(printer.file, "whole");
                    "int"
                }
                false if keeps_integers => "int | float",
                false => "float",
            }
            .to_owned()
        }
        Shape::String { length, patterns, formats } => match printer.format_type(formats) {
            Some(own) => {
                printer.file.need(words(own).next().unwrap_or(own));
                own.to_owned()
            }
            None => metadata.string(printer, *length, patterns),
        },
        Shape::Choice(values) => metadata.choice(printer, ty, values),
        Shape::Array { prefix, rest, count } => metadata.array(printer, prefix, *rest, *count),
        Shape::Object { others: OtherKeys::Allow(id), .. } => format!("dict[str, {}]", child(printer, *id)),
        Shape::Object { .. } => printer.name(id).to_owned(),
        Shape::Union { members, tag, .. } => union(printer, members, *tag),
    };
    let Metadata { limits, mut validators } = metadata;
    validators.splice(..0, (!limits.is_empty()).then(|| printer.file.call("Field", &limits)));
    for rule in &ty.rules {
        let test = printer.test(&rule.test);
        let test = if test.contains('\n') { format!("(\n{}\n)", printer.file.indent(&test)) } else { test };
        validators.push(printer.file.call("rule", &[format!("lambda value: {test}"), string(rule.message)]));
    }
    annotated(printer.file, text, validators)
}

impl Metadata {
    fn before(&mut self, file: &mut File, helper: &'static str) {
        self.validators.push(format!("{}({})", file.need("BeforeValidator"), file.need(helper)));
    }

    fn limit_length(&mut self, length: Limits) {
        self.limits.extend(length.min.map(|min| format!("min_length={}", min.value)));
        self.limits.extend(length.max.map(|max| format!("max_length={}", max.value)));
    }

    fn string(&mut self, printer: &mut Printer, length: Limits, patterns: &[Written<String>]) -> String {
        self.limit_length(length);
        for (index, pattern) in patterns.iter().enumerate() {
            let mut source = PYTHON.patterns.literal(&pattern.value);
            // Given a string, Pydantic matches it in Rust's dialect.
            if index > 0 || !printer.is_own_column() {
                source = format!("{}.compile({source})", printer.file.need("re"));
            }
            match index {
                0 => self.limits.push(format!("pattern={source}")),
                _ => self.validators.push(format!(
                    "{}({source}.search, \"Does not match a pattern\")",
                    printer.file.need("rule")
                )),
            }
        }
        "str".to_owned()
    }

    fn choice(&mut self, printer: &mut Printer, ty: &Type, values: &[Tree]) -> String {
        let (is_mode, texts) = (!printer.is_own_column(), printer.file.values(values));
        let is_literal = |value: &Tree| matches!(value, Tree::Scalar(json) if json.starts_with(['"', 't', 'f', 'n']) || is_digits(json));
        let are_literals = values.iter().all(is_literal);
        // A `Literal` finds `True` equal to 1.
        if !are_literals || (is_mode && !(TypeSet::STRING | TypeSet::NULL).contains(ty.kinds)) {
            self.validators.push(printer.file.call("among", &texts));
        }
        if ty.refuses_decimals && is_mode {
            self.before(printer.file, "no_fraction");
        }
        match are_literals {
            true => printer.file.need("Literal").to_owned() + &printer.file.list("[", &texts, "]"),
            false => printer.file.need("Any").to_owned(),
        }
    }

    fn array(&mut self, printer: &mut Printer, prefix: &[TypeId], rest: TypeId, limits: Limits) -> String {
        let (mut items, count): (Vec<_>, _) =
            (prefix.iter().map(|&id| child(printer, id)).collect(), limits.counts());
        let has_no_rest = count.max == prefix.len() || matches!(printer.types[rest].shape, Shape::Never);
        if !prefix.is_empty() && has_no_rest && count.min == prefix.len() && count.max >= count.min {
            self.before(printer.file, "as_tuple");
            return printer.file.list("tuple[", &items, "]");
        }
        self.limit_length(limits);
        items.push(child(printer, rest));
        if let [every] = items.as_slice() {
            return format!("list[{every}]");
        }
        self.validators.push(printer.file.call("by_position", &items));
        format!("list[{}]", printer.file.need("Any"))
    }
}

fn reference(printer: &Printer, id: TypeId) -> String {
    if printer.texts[id].is_empty() { string(printer.name(id)) } else { printer.texts[id].clone() }
}

/// The annotation of a key or an item. The root already has its conversion.
pub fn child(printer: &mut Printer, id: TypeId) -> String {
    let text = reference(printer, id);
    if id == ROOT { text } else { converted(printer, id, text) }
}

pub fn converted(printer: &mut Printer, id: TypeId, text: String) -> String {
    let conversion = printer.conversion(id).map(|call| call + ")");
    annotated(printer.file, text, Vec::from_iter(conversion))
}

fn annotated(file: &mut File, text: String, mut metadata: Vec<String>) -> String {
    if metadata.is_empty() {
        return text;
    }
    metadata.insert(0, text);
    file.need("Annotated");
    file.list("Annotated[", &metadata, "]")
}

fn union(printer: &mut Printer, members: &[TypeId], tag: Option<&str>) -> String {
    let types = printer.types;
    let (mut others, has_null) = split_null(members, types);
    // A `float` that comes first would dump `True` as 1.0.
    let first = |kinds| others.iter().position(|&id| types[id].kinds == kinds);
    if let (Some(number), Some(boolean)) = (first(TypeSet::NUMBERS), first(TypeSet::BOOLEAN))
        && number < boolean
        && !printer.is_own_column()
    {
        others.swap(number, boolean);
    }
    let mut texts: Vec<_> = others.iter().map(|&id| reference(printer, id)).collect();
    // The tag must be the same attribute in each class, and each must be declared by now.
    let mut tags = others.iter().map(|&id| {
        let Shape::Object { fields, .. } = &types[id].shape else { return None };
        let index = types[id].tag_field(tag?, types).filter(|_| !printer.texts[id].is_empty())?;
        Some(attributes(fields).swap_remove(index))
    });
    let shared =
        tags.next().flatten().filter(|first| others.len() > 1 && tags.all(|tag| tag.as_ref() == Some(first)));
    if let Some(name) = shared {
        let (joined, field) = (either_of(printer.file, &texts), printer.file.need("Field"));
        texts =
            vec![annotated(printer.file, joined, vec![format!("{field}(discriminator={})", string(&name))])];
    }
    texts.extend(has_null.then(|| "None".to_owned()));
    either_of(printer.file, &texts)
}

pub fn either_of(file: &mut File, texts: &[String]) -> String {
    let inline = texts.join(" | ");
    // A string has no `|`, and nor has `None` with itself.
    let is_plain = inline.len() <= WIDTH
        && !texts.iter().any(|text| text.starts_with('"'))
        && !inline.starts_with("None | None");
    match texts {
        [] => file.need("Forbidden").to_owned(),
        _ if is_plain || texts.len() == 1 => inline,
        _ => file.need("Union").to_owned() + &file.list("[", texts, "]"),
    }
}
