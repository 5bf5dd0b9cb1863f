//! Pydantic models: the classes and their fields.

mod annotation;

use ajar_engine::{json::Tree, schema::Schema};
use hashbrown::HashMap;

use super::{
    CodeLossKind,
    file::{File, is_identifier, snake, string, unique, words},
    job::NULL,
    model::{Field, Others, Shape, TypeId, is_class, split_null},
    printer::Printer,
};
use crate::{handler::KEYWORDS, predict::Runtime};

/// What a `BaseModel` has already, besides names that start with `model_`.
const ATTRIBUTES: &str = "construct copy dict from_orm json parse_file parse_obj parse_raw schema schema_json update_forward_refs validate self";

/// Pydantic builds the models of a recursion inside one another, on Python's stack.
const MAX_RECURSION_DEPTH: usize = 20;

impl Printer<'_, '_> {
    pub fn pydantic(&mut self) {
        self.texts = vec![String::new(); self.types.len()];
        for &id in &self.order.sequence {
            let (ty, name) = (&self.types[id], &self.order.names[id]);
            let declaration = match &ty.shape {
                Shape::Object { fields, others } if is_class(ty) => self.class(id, fields, *others),
                _ => {
                    let text = self.annotation(id);
                    if name.is_empty() {
                        self.texts[id] = text;
                        continue;
                    }
                    self.alias(id, text)
                }
            };
            self.file.add(&declaration);
            self.texts[id].clone_from(name);
        }
        if self.order.recursion_depth > MAX_RECURSION_DEPTH {
            self.job.lose(Schema::ROOT, "", CodeLossKind::DeepRecursion);
        }
        if self.order.is_recursive.contains(&true) {
            let models = self.order.sequence.iter().filter(|&&id| id == 0 || is_class(&self.types[id]));
            let calls: Vec<_> =
                models.map(|&id| format!("{}.model_rebuild()", self.order.names[id])).collect();
            self.file.add(&calls.join("\n"));
        }
    }

    fn is_strict(&self) -> bool {
        self.job.runtime.is_none_or(|runtime| runtime == Runtime::PydanticStrict)
    }

    fn alias(&mut self, id: TypeId, mut text: String) -> String {
        let name = &self.order.names[id];
        if id == 0 {
            let mut body = vec![self.file.documentation(self.types[id].description)];
            body.extend(
                self.is_strict()
                    .then(|| format!("model_config = {}(strict=True)", self.file.need("ConfigDict"))),
            );
            body.push(format!("root: {}", self.with_conversion(id, text)));
            return self.class_of(&format!("{name}(RootModel[Any])"), &["RootModel", "Any"], body);
        }
        // A type checker follows an alias back to itself only through a class, or inside a string.
        let is_of_classes = |members: &[TypeId]| {
            split_null(members, self.types).0.iter().all(|&id| is_class(&self.types[id]))
        };
        if self.order.is_recursive[id]
            && !matches!(&self.types[id].shape, Shape::Union { members, .. } if is_of_classes(members))
        {
            text = string(&text.lines().map(str::trim).collect::<Vec<_>>().join(" "));
        }
        // A bare `None` or string would be a variable.
        match self.order.is_recursive[id] || text == "None" || text.starts_with('"') {
            true => format!(
                "{name} = {}{}",
                self.file.need("TypeAliasType"),
                self.file.list("(", &[string(name), text], ")")
            ),
            false => format!("{name} = {text}"),
        }
    }

    fn class_of(&mut self, head: &str, needs: &[&'static str], mut body: Vec<String>) -> String {
        for name in needs {
            self.file.need(name);
        }
        body.retain(|part| !part.is_empty());
        format!("class {head}:\n{}", self.file.indent(&body.join("\n\n")))
    }

    fn class(&mut self, id: TypeId, fields: &[Field], others: Others) -> String {
        let (ty, names) = (&self.types[id], field_names(fields));
        let mut lines: Vec<_> =
            fields.iter().zip(&names).map(|(field, name)| self.field(field, name)).collect();
        let extra = match others {
            Others::Forbid => "forbid",
            Others::Drop => "ignore",
            Others::Allow(_) => "allow",
        };
        if extra == "allow"
            && self.job.runtime.is_none()
            && fields.iter().zip(&names).any(|(field, name)| field.name != name)
        {
            self.job.note(Schema::ROOT, "", CodeLossKind::AttributeName);
        }
        if let Others::Allow(id) = others
            && !matches!(self.types[id].shape, Shape::Any)
        {
            lines.push(format!(
                "__pydantic_extra__: dict[str, {}] = {}(init=False)",
                self.slot(id),
                self.file.need("Field")
            ));
        }
        let config = format!(
            "model_config = ConfigDict(extra=\"{extra}\"{})",
            if self.is_strict() { ", strict=True" } else { "" }
        );
        let mut body = vec![self.file.documentation(ty.description), config, lines.join("\n")];
        let dropped: Vec<_> =
            fields.iter().filter(|field| field.drops_null).map(|field| string(field.name)).collect();
        if !dropped.is_empty() {
            body.push(format!(
                "_nulls = {}{}",
                self.file.need("absent_if_null"),
                self.file.list("(", &dropped, ")")
            ));
        }
        if id == 0 && ty.converts != 0 {
            let validator = self.file.need("model_validator");
            let (any, helper) = (self.file.need("Any"), self.file.need("convert"));
            body.push(format!(
                "@{validator}(mode=\"before\")\n@classmethod\ndef _convert(cls, data: {any}) -> {any}:\n    return {helper}(data, [\"object\"])"
            ));
        }
        if !ty.rules.is_empty() {
            let mut lines = vec![format!("value = {}(self)", self.file.need("plain"))];
            for rule in &ty.rules {
                let test = self.test(&rule.test);
                let test =
                    if test.contains('\n') { format!("\n{}\n", self.file.indent(&test)) } else { test };
                lines.push(format!("if not ({test}):\n    raise ValueError({})", string(rule.message)));
            }
            let (validator, own) = (self.file.need("model_validator"), self.file.need("Self"));
            let lines = self.file.indent(&(lines.join("\n") + "\nreturn self"));
            body.push(format!("@{validator}(mode=\"after\")\ndef _check(self) -> {own}:\n{lines}"));
        }
        self.class_of(&format!("{}(BaseModel)", self.order.names[id]), &["BaseModel", "ConfigDict"], body)
    }

    fn field(&mut self, field: &Field, name: &str) -> String {
        let (ty, mut text, mut arguments) = (&self.types[field.ty], self.slot(field.ty), Vec::new());
        // A model at the root holds its value, and is not one.
        let holds = |value: &Tree| field.ty != 0 && ty.holds(value, self.types, 2);
        match &field.default {
            _ if field.is_required => {}
            Some(value) if holds(value) => arguments.push(format!("default={}", self.file.value(value))),
            Some(value) if self.job.runtime.is_some() => arguments.push(format!(
                "default={}({}, {})",
                self.file.need("cast"),
                self.file.need("Any"),
                self.file.value(value)
            )),
            _ if holds(&Tree::scalar("null")) => arguments.push("default=None".to_owned()),
            // Only the type knows whether it takes null, and a default is not validated.
            _ if ty.kinds & NULL != 0 && !field.drops_null => {
                arguments.push(format!("default={}({}, None)", self.file.need("cast"), self.file.need("Any")))
            }
            _ => {
                arguments.push("default=None".to_owned());
                text = match field.drops_null && ty.kinds != 0 {
                    true => self.either_of(&[text, "None".to_owned()]),
                    false => format!("{}[{text}]", self.file.need("Omittable")),
                };
            }
        }
        arguments.extend((name != field.name).then(|| format!("alias={}", string(field.name))));
        let description =
            if field.description.is_empty() && !is_class(ty) { ty.description } else { field.description };
        let is_repeated = is_class(ty) && description == ty.description;
        arguments.extend(
            (!description.is_empty() && !is_repeated).then(|| format!("description={}", string(description))),
        );
        match arguments.as_slice() {
            [] => format!("{name}: {text}"),
            [only] if only.starts_with("default=") => {
                format!("{name}: {text} = {}", &only["default=".len()..])
            }
            _ => {
                let start = format!("{name}: {text} = {}(", self.file.need("Field"));
                self.file.list(&start, &arguments, ")")
            }
        }
    }
}

/// Each key as an attribute: itself where it can be, and otherwise something like it, to be given an alias.
fn field_names(fields: &[Field]) -> Vec<String> {
    let is_taken = |name: &str| {
        words(KEYWORDS).chain(words(ATTRIBUTES)).any(|word| word == name) || File::is_python_name(name)
    };
    // A capital could hide a class from the annotations that follow.
    let is_usable = |name: &str| {
        is_identifier(name)
            && !name.starts_with(|first: char| first == '_' || first.is_ascii_uppercase())
            && !name.starts_with("model_")
            && !is_taken(name)
    };
    let mut names: HashMap<String, usize> = fields.iter().map(|field| (field.name.to_owned(), 1)).collect();
    let name = |field: &Field| match snake(field.name) {
        _ if is_usable(field.name) => field.name.to_owned(),
        like if is_usable(&like) => unique(&mut names, &like),
        like if is_taken(&like) => unique(&mut names, &(like + "_")),
        like => unique(&mut names, format!("field_{like}").trim_end_matches('_')),
    };
    fields.iter().map(name).collect()
}
