//! Zod schemas.

use ajar_engine::{json::Tree, schema::Counts};

use super::{
    file::string,
    job::{ARRAY, NUMBER, OBJECT},
    model::{Field, Others, Shape, TypeId, split_null},
    pattern,
    printer::{Printer, is_inherited},
};
use crate::predict::Runtime;

impl Printer<'_, '_> {
    pub fn zod(&mut self) {
        // TypeScript cannot infer a type from itself, so with a recursion every type is written out.
        let written = self.order.is_recursive.contains(&true).then(|| self.type_declarations());
        self.texts = vec![String::new(); self.types.len()];
        self.file.need("z");
        for &id in &self.order.sequence {
            let (mut text, name) = (self.zod_type(id), &self.order.names[id]);
            if name.is_empty() {
                self.texts[id] = text;
                continue;
            }
            if id == 0 {
                text = self.converted(id, text);
            }
            let export = if self.order.is_private[id] { "" } else { self.file.export };
            let annotation =
                if self.order.is_recursive[id] { format!(": z.ZodType<{name}>") } else { String::new() };
            let constant = format!("{export}const {name}{annotation} = {text};");
            self.file.add(&match &written {
                Some(written) => format!("{}\n{constant}", written[id]),
                None if export.is_empty() => constant,
                None => format!("{constant}\nexport type {name} = z.infer<typeof {name}>;"),
            });
            self.texts[id].clone_from(name);
        }
    }

    fn zod_reference(&self, id: TypeId) -> String {
        if self.texts[id].is_empty() {
            format!("z.lazy(() => {})", self.order.names[id])
        } else {
            self.texts[id].clone()
        }
    }

    fn converted(&mut self, id: TypeId, text: String) -> String {
        self.conversion(id).map(|(helper, kinds)| format!("{helper}({kinds}, {text})")).unwrap_or(text)
    }

    /// The type of a key or an item.
    fn zod_slot(&mut self, id: TypeId) -> String {
        let text = self.zod_reference(id);
        if id == 0 { text } else { self.converted(id, text) }
    }

    fn zod_type(&mut self, id: TypeId) -> String {
        let (ty, is_runtime) = (&self.types[id], self.job.runtime.is_some());
        let scalars = if self.job.runtime == Some(Runtime::ZodCoerce) { "z.coerce" } else { "z" };
        let mut text = match &ty.shape {
            Shape::Any => "z.unknown()".to_owned(),
            Shape::Never => "z.never()".to_owned(),
            Shape::Null => "z.null()".to_owned(),
            Shape::Boolean => format!("{scalars}.boolean()"),
            Shape::Number { is_integer, bounds, .. } => {
                let start = match is_integer {
                    true if scalars == "z" => "z.int()".to_owned(),
                    _ => format!("{scalars}.number(){}", if *is_integer { ".int()" } else { "" }),
                };
                let method = |test| ["min", "gt", "max", "lt", "multipleOf"][test as usize];
                bounds.iter().fold(start, |text, &(test, limit)| format!("{text}.{}({limit})", method(test)))
            }
            Shape::Text { builtin, length, patterns } => {
                let start = match builtin {
                    Some(builtin) if scalars == "z" => (*builtin).to_owned(),
                    Some(builtin) => format!("{scalars}.string().check({builtin})"),
                    None => format!("{scalars}.string()"),
                };
                patterns.iter().fold(start + &bounded(*length), |text, source| match is_runtime {
                    true => format!("{text}.regex(new RegExp({}))", string(source)),
                    false => format!("{text}.regex({})", pattern::literal(source, false)),
                })
            }
            Shape::Choice(values) => self.zod_choice(id, values),
            Shape::List { prefix, rest, count } if prefix.is_empty() => {
                format!("z.array({}){}", self.zod_slot(*rest), bounded(*count))
            }
            Shape::List { prefix, rest, count } => self.zod_tuple(prefix, *rest, *count),
            Shape::Object { fields, others } => self.zod_object(fields, *others),
            Shape::Union { members, tag, is_exclusive } => self.zod_union(members, *tag, *is_exclusive),
        };
        for rule in &ty.rules {
            let kind = match ty.kinds {
                OBJECT if !matches!(ty.shape, Shape::Choice(_)) => self.file.need("JsonObject"),
                ARRAY => "unknown[]",
                kinds if kinds & !NUMBER == 0 => "number",
                _ => "unknown",
            };
            let test = self.test(&rule.test);
            let body = if test.contains('\n') {
                format!("\n{}", self.file.indent(&test))
            } else {
                format!(" {test}")
            };
            text += &self.file.list(
                ".refine(",
                &[format!("(value: {kind}): boolean =>{body}"), string(rule.message)],
                ")",
            );
        }
        described(text, ty.description)
    }

    fn zod_choice(&mut self, id: TypeId, values: &[Tree]) -> String {
        let (texts, kinds) = (self.file.values(values), self.types[id].kinds);
        match texts.as_slice() {
            _ if kinds & (OBJECT | ARRAY) != 0 => {
                let (canonical, listed) = (self.file.need("canonical"), self.file.list("[", &texts, "]"));
                let test = format!("(value) => {listed}.map({canonical}).includes({canonical}(value))");
                self.file.list(
                    &format!("z.custom<{}>(", texts.join(" | ")),
                    &[test, string("Not one of the allowed values")],
                    ")",
                )
            }
            [only] => format!("z.literal({only})"),
            // `z.enum` keeps its values as an object's keys.
            _ if kinds == super::job::STRING && !values.contains(&Tree::string("__proto__")) => {
                self.file.list("z.enum([", &texts, "])")
            }
            _ => self.file.list("z.literal([", &texts, "])"),
        }
    }

    fn zod_tuple(&mut self, prefix: &[TypeId], rest: TypeId, count: Counts) -> String {
        let item =
            |(at, &id): (usize, &TypeId)| self.zod_slot(id) + if at < count.min { "" } else { ".optional()" };
        let items: Vec<_> = prefix.iter().enumerate().map(item).collect();
        let mut text = self.file.list("z.tuple([", &items, "])");
        if count.max > prefix.len() && !matches!(self.types[rest].shape, Shape::Never) {
            text += &format!(".rest({})", self.zod_slot(rest));
        }
        if count.min > prefix.len() {
            text += &format!(".check(z.minLength({}))", count.min);
        }
        if count.max != usize::MAX && count.max != prefix.len() {
            text += &format!(".check(z.maxLength({}))", count.max);
        }
        text
    }

    fn zod_object(&mut self, fields: &[Field], others: Others) -> String {
        let lines: Vec<_> = fields
            .iter()
            .map(|field| format!("{}: {}", self.file.key(field.name), self.zod_field(field)))
            .collect();
        let shape = if lines.len() > 1 || lines.concat().len() > 40 {
            format!("{{\n{},\n}}", self.file.indent(&lines.join(",\n")))
        } else {
            self.file.list("{", &lines, "}")
        };
        let mut text = match others {
            Others::Forbid => format!("z.strictObject({shape})"),
            Others::Drop => format!("z.object({shape})"),
            Others::Allow(id) if fields.is_empty() => format!("z.record(z.string(), {})", self.zod_slot(id)),
            Others::Allow(id) if matches!(self.types[id].shape, Shape::Any) => {
                format!("z.looseObject({shape})")
            }
            Others::Allow(id) => format!("z.object({shape}).catchall({})", self.zod_slot(id)),
        };
        if fields.iter().any(|field| field.drops_null) {
            text += &format!(".overwrite({})", self.file.need("withoutAbsent"));
        }
        match self.needs_own_keys(fields) {
            true => format!("z.preprocess({}, {text})", self.file.need("ownKeys")),
            false => text,
        }
    }

    fn needs_own_keys(&self, fields: &[Field]) -> bool {
        self.job.runtime.is_none() && fields.iter().any(|field| is_inherited(field.name))
    }

    fn zod_field(&mut self, field: &Field) -> String {
        let (ty, mut text) = (&self.types[field.ty], self.zod_slot(field.ty));
        let default =
            field.default.as_ref().map(|value| (self.file.value(value), ty.holds(value, self.types, 2)));
        match &default {
            _ if field.is_required => {}
            _ if field.drops_null => text = format!("{}({text})", self.file.need("absentIfNull")),
            // Zod delivers a default without checking it.
            Some((value, holds)) if self.job.runtime.is_some() => {
                text += &format!(".default({value}{})", if *holds { "" } else { " as never" })
            }
            _ => text += ".optional()",
        }
        // The column fills in no default, so it is only published.
        if let Some((value, _)) = default.filter(|_| self.job.runtime.is_none()) {
            text += &format!(".meta({{ default: {value} }})");
        }
        described(text, if field.description == ty.description { "" } else { field.description })
    }

    fn zod_union(&mut self, members: &[TypeId], tag: Option<&str>, is_exclusive: bool) -> String {
        let (others, has_null) = split_null(members, self.types);
        let mut texts: Vec<_> = others.iter().map(|&id| self.zod_reference(id)).collect();
        let is_plain = |tag: &&str| {
            others.iter().all(|&id| {
                let ty = &self.types[id];
                let is_wrapped =
                    matches!(&ty.shape, Shape::Object { fields, .. } if self.needs_own_keys(fields));
                ty.tag_field(tag, self.types).is_some()
                    && !self.order.is_recursive[id]
                    && !is_wrapped
                    && id != 0
            })
        };
        if is_exclusive {
            let nulls = members.iter().filter(|&&id| split_null(&[id], self.types).1);
            texts.extend(nulls.map(|_| "z.null()".to_owned()));
            return self.file.list("z.xor([", &texts, "])");
        }
        let text = match (texts.len(), tag.filter(is_plain)) {
            (0, _) => return if has_null { "z.null()" } else { "z.never()" }.to_owned(),
            (1, _) => texts.remove(0),
            (_, Some(tag)) => {
                self.file.list(&format!("z.discriminatedUnion({}, [", string(tag)), &texts, "])")
            }
            (_, None) => self.file.list("z.union([", &texts, "])"),
        };
        text + if has_null { ".nullable()" } else { "" }
    }
}

fn bounded(count: Counts) -> String {
    let min = if count.min > 0 { format!(".min({})", count.min) } else { String::new() };
    if count.max < usize::MAX { format!("{min}.max({})", count.max) } else { min }
}

fn described(text: String, description: &str) -> String {
    if description.is_empty() { text } else { format!("{text}.describe({})", string(description)) }
}
